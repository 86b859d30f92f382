"""Sight on real footage. Only cooks of the half that is not held out are used."""

import numpy as np
import pytest
from PIL import Image, ImageOps

import vnutri
from vnutri.foods.dishes import dishes
from vnutri.foods.typical import families
from vnutri.language.dishes import is_the_dish_itself
from vnutri.media.writing import write_video
from vnutri.networks.siglip import Encoded
from vnutri.selection.work import WorkMaps, box_around


@pytest.fixture(scope="module")
def cooks(data):
    return data / "head-cooks"


def names(estimate):
    return {row.name for row in estimate.ingredients if row.evidence}


def test_the_work_is_found_wherever_it_is_in_the_picture(cooks):
    still = Image.open(cooks / "stills" / "OP01-R03-BaconAndEggs" / "IMG_0006.jpg").resize(
        (140, 105)
    )
    corners = [(0, 0), (84, 0), (0, 119), (84, 119)]
    pictures = [
        np.asarray(ImageOps.expand(still, (x, y, 84 - x, 119 - y), "#6b5b4b")) for x, y in corners
    ]
    centres = 224 * WorkMaps.of(Encoded(pictures), pictures).centres() - corners
    assert np.abs(centres - (75, 70)).max() < 20, "the bowl is at (75, 80), and the hands above it"


def test_a_close_look_is_square_inside_the_picture_and_smaller_for_far_hands():
    near, far = (box_around(np.array([0.99, 0.02]), share, (360, 640)) for share in (0.15, 0.01))
    for left, top, right, bottom in (near, far):
        assert (right, top) == (360, 0) and right - left == pytest.approx(bottom)
    assert far[3] < 0.6 * near[3]


def test_a_fruit_salad_from_glasses_in_portrait(cooks):
    found = vnutri.estimate(cooks / "videos" / "wearable_fruit_salad.mp4", sources=(), start_s=60)
    assert {"apple", "grape", "orange"} <= names(found) and len(names(found)) <= 5


def test_reading_a_pizza_box_is_no_cook(cooks):
    video = cooks / "videos" / "freezer_and_pizza_box.mp4"
    found = vnutri.estimate(video, sources=["caption"], end_s=60)
    assert found.total is None and "Nothing seems to be cooked" in found.warnings[0]


def test_a_name_guides_the_list_of_a_run_of_stills(cooks):
    folder = cooks / "stills" / "OP01-R02-TurkeySandwich"
    plain, named = (vnutri.estimate(folder, sources=(), dish=d) for d in (None, "turkey sandwich"))
    assert "turkey" not in str(names(plain)) and "only part of the cook" in str(plain.warnings)
    assert {"turkey", "lettuce"} <= names(named) and named.title == "turkey sandwich"


def test_eggs_in_the_pan_are_counted(data):
    found = vnutri.estimate(data / "recipe-videos" / "shakshuka.webm", sources=(), start_s=38)
    egg = next(row for row in found.ingredients if row.name == "egg")
    assert egg.amount_source == "sight" and 200 < egg.grams.value < 400


@pytest.mark.parametrize(
    ("dish", "family", "expected"),
    [
        ("almond cookies", "cookie", True),
        ("chocolate cake", "sponge cake", True),
        ("guacamole", "guacamole", True),
        ("bread pudding", "bread", False),
        ("fried rice", "rice", False),
        ("tacos", "guacamole", False),
    ],
)
def test_a_finished_dish_is_not_its_own_ingredient(dish, family, expected):
    place = [each.name for each in dishes()].index(dish)
    assert is_the_dish_itself()[place, families()[family]] == expected


def test_what_a_name_overrules_or_supplies_is_said(cooks, tmp_path):
    folder = cooks / "stills" / "OP01-R02-TurkeySandwich"
    vegan = vnutri.estimate(folder, sources=(), dish="vegan sandwich")
    assert "said not to be in the dish" in str(vegan.warnings) and "lettuce" in names(vegan)
    write_video(tmp_path / "dark.mp4", [Image.new("RGB", (64, 64))] * 2, 1)
    soup = vnutri.estimate(tmp_path / "dark.mp4", sources=(), dish="lentil soup")
    assert names(soup) == {"lentils"} and "from its name alone" in str(soup.warnings)
