import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

import vnutri
from vnutri.common.progress import Quiet
from vnutri.example.displays import scale_picture
from vnutri.example.displays.panels import draw_panel
from vnutri.foods.typical import typical
from vnutri.selection.footage import Footage
from vnutri.sources.evidence import Observation
from vnutri.sources.scale.assigning import weighed_ingredients
from vnutri.sources.scale.display import read_displays
from vnutri.sources.scale.watching import find_scale
from vnutri.sources.scale.weighing import weighings, weighings_in_stills


def amounts(*levels):
    """A number is held for two seconds, and each number of a list for half a second."""
    shown = [g for level in levels for g in (level if isinstance(level, list) else [level] * 4)]
    found = weighings([(i / 2, g) for i, g in enumerate(shown)])
    return [weighing.grams for weighing in found if not weighing.may_be_a_bowl]


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        ((0, [20, 70], 120), [120]),
        ((0, 450, 0, [30, 90], 200), [200]),
        ((0, 450, [500, 600], 650, [660, 690], 700), [200, 50]),
        ((0, 450, 0, [40, 90], 200, 0, [10, 20], 35), [200, 35]),
        ((0, [50, 150], 230, 200), [200]),
        ((0, [50, 100], 180, 0, 180), [180]),
        ((0, [40, 90], 200, -450), [200]),
        ((0, [40, 90], 200, [208], 200), [200]),
        ((0, [35, 80, 3], 0), []),
        ((0, [17, 71], 372, [373, 402], 456), [372, 84]),
    ],
)
def test_tare_bowls_and_second_thoughts(levels, expected):
    assert amounts(*levels) == expected


@given(
    st.integers(100, 900),
    st.lists(st.tuples(st.integers(12, 600), st.booleans()), min_size=1, max_size=4),
)
def test_foods_poured_into_a_bowl_are_recovered(bowl, foods):
    levels = [0, bowl]
    for grams, is_tared in foods:
        levels += [0] * is_tared
        levels += [[levels[-1] + grams // 3, levels[-1] + 2 * grams // 3], levels[-1] + grams]
    assert amounts(*levels) == [grams for grams, _ in foods]


@pytest.mark.parametrize(
    ("apart_s", "shown", "expected"),
    [
        (10, (0, 200, 0, 35), [(10, 200), (30, 35)]),
        (10, (0, 450, 0, 200), [(30, 200)]),
        (10, (0, 450, 650), [(20, 200)]),
        (10, (0, 23, 60, 60), [(10, 23), (20, 37)]),
        (10, (0, 200, 208, 200), [(10, 200)]),
        (300, (120,), [(0, 120)]),
        (1, (0, 0, 20, 70, 120, 120), [(4, 120)]),
    ],
)
def test_a_reading_in_one_still_is_a_weighing_at_that_still(apart_s, shown, expected):
    found = weighings_in_stills([(apart_s * i, grams) for i, grams in enumerate(shown)])
    food = found[1:] if shown[1:2] == (450,) else found
    assert [(weighing.end_s, weighing.grams) for weighing in food] == expected
    assert found[0].may_be_a_bowl or food == found
    assert apart_s == 1 or all(weighing.start_s == weighing.end_s for weighing in found)


def on_a_counter(text, unit, degrees=0):
    picture = Image.new("RGB", (480, 480), "#b9a88f")
    picture.paste(scale_picture(text, unit, style=10**7), (120, 200))
    return picture.rotate(degrees, Image.Resampling.BICUBIC, fillcolor="#b9a88f")


@pytest.mark.parametrize("degrees", [0, 35, 90, 180, 250])
def test_a_display_is_read_at_any_rotation(degrees):
    found = read_displays(np.asarray(on_a_counter("374.5", "g", degrees)))
    assert [(reading.text, reading.unit) for reading in found] == [("374.5", "g")]


def leaning(picture, lean):
    affine = (1, lean, -240 * lean, 0, 1, 0)
    return picture.transform(picture.size, Image.Transform.AFFINE, affine, Image.Resampling.BICUBIC)


ALTERED = {
    "from the front": lambda picture: picture.resize((480, 240)),
    "from the left": lambda picture: leaning(picture, 0.5),
    "from the right": lambda picture: leaning(picture, -0.5),
    "light on dark": ImageOps.invert,
    "grey": lambda picture: picture.convert("L"),
    "of one grey level": lambda picture: ImageOps.colorize(picture.convert("L"), "#f00", "#008200"),
    "filling the frame": lambda picture: picture.crop((170, 212, 345, 276)).resize((1401, 513)),
}


@pytest.mark.parametrize("how", ALTERED)
def test_a_display_is_read_from_the_side_and_in_any_colours(how):
    found = read_displays(np.asarray(ALTERED[how](on_a_counter("374.5", "g"))))
    assert [reading.text for reading in found] == ["374.5"]


def test_most_devices_that_were_never_drawn_for_training_are_read():
    texts = ["0", "7", "15", "208", "96.4", "1350"] * 5
    panels = [draw_panel(text, "g", 10**7 + i) for i, text in enumerate(texts)]
    read = [next((r.text for r in read_displays(panel.pixels)), None) for panel in panels]
    assert sum(found == text for found, text in zip(read, texts, strict=True)) >= 25


@pytest.mark.parametrize("size", [(1, 1), (9, 300), (301, 11), (33, 35)])
def test_a_tiny_picture_holds_no_display(size):
    assert find_scale(Image.new("RGB", size, "grey")) is None


@pytest.mark.parametrize(
    ("text", "unit", "is_a_weight"),
    [("185", "g", True), ("185", "°C", False), ("185", "lb", False), ("0185", "g", False)],
)
def test_a_close_up_is_a_scale_by_its_unit(text, unit, is_a_weight):
    close_up = scale_picture(text, unit, style=10**7)
    assert read_displays(np.asarray(close_up))[0].text == text
    assert (find_scale(close_up) is not None) == is_a_weight


def test_a_timer_is_not_a_scale():
    timer = on_a_counter("12:45", "")
    assert read_displays(np.asarray(timer))[0].text == "12:45"
    assert find_scale(timer) is None


def test_fruit_on_a_real_scale_is_fruit_of_that_weight(data):
    rows = [
        line.split(",") for line in (data / "displays" / "readings.csv").read_text().splitlines()
    ]
    apples = {name: reading for name, reading, *_ in rows if "apple" in name and reading}
    exact = 0
    for name, reading in apples.items():
        found = vnutri.estimate(data / "displays" / name).ingredients
        exact += [(r.name, r.grams.value) for r in found] == [("apple", float(reading))]
    assert exact > len(apples) / 2


@pytest.mark.parametrize(
    ("first", "counted"), [("chicken", {"chicken": 400, "rice": 150}), ("rice", {"rice": 150})]
)
def test_a_first_load_is_food_or_a_bowl_that_the_result_names(example, lexicon, first, counted):
    shown = [0] * 4 + [400] * 24 + [450, 500] + [550] * 4
    named = [Observation(lexicon[name], "speech", 0.9, t) for name, t in ((first, 1), ("rice", 13))]
    readings = [(i / 2, grams) for i, grams in enumerate(shown)]
    scan = Footage.open(example, Quiet()).scan
    weighed, warnings = weighed_ingredients(readings, scan, typical().dish_prior, named, lexicon)
    assert {seen.food.name: seen.amount.grams for seen in weighed} == counted
    assert ("400 g" in " ".join(warnings)) == (first == "rice")
