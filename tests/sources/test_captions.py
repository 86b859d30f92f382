from pathlib import Path

import matplotlib
import pytest
from PIL import Image, ImageDraw, ImageFont

import vnutri
from vnutri.media.writing import write_video
from vnutri.networks import ocr
from vnutri.networks.ocr import Line, read_text_lines
from vnutri.sources.captions import CAPTIONS
from vnutri.sources.captions.lines import caption_text
from vnutri.sources.captions.reading import evidence_on
from vnutri.sources.captions.wording import mended
from vnutri.sources.talk import evidence_in

FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
LIST = (("100 g", "butter"), ("250 g", "flour"), ("2", "eggs"), ("40 g", "sugar"))
GRAMS = {"butter": 100, "flour": 250, "egg": 100, "sugar": 40}


def grams(evidence):
    found = {}
    for seen in evidence.observations:
        amount = seen.amount.grams if seen.amount else 0
        found[seen.food.family] = found.get(seen.food.family, 0) + amount
    return found


@pytest.mark.parametrize(
    ("screens", "expected"),
    [
        ([(0, ["200 g"]), (0.5, ["200 g flour"]), (1, ["200 g flour"])], {"flour": 200}),
        ([(0, ["add 2 cups"]), (0.6, ["of sugar"])], {"sugar": 400}),
        (
            [(0, ["Ingredients", "50 g butter", "100 g sugar", "2 eggs"])],
            {"butter": 50, "sugar": 100, "egg": 100},
        ),
        ([(0, ["Ground Beef", "NET WT 1 lb (454 g)"])], {"minced meat": 454}),
        ([(0, ["Nutrition per 100 g", "sugar 12 g", "salt 1 g"])], {}),
        ([(0, ["60g"]), (1, ["20 g butter"])], {"butter": 20}),
        ([(0, ["Grate the cheddar"]), (2.4, ["30g"]), (3.6, ["60g"])], {"cheese": 0}),
        ([(0, ["4 oz (113 g) butter", "25Og flour"])], {"butter": 113, "flour": 250}),
        ([(0, ["Ingredients: 2 eggs, 50 g sugar"])], {"egg": 100, "sugar": 50}),
        ([(0, ["50 g flour"]), (0.3, ["250 g flour"])], {"flour": 250}),
        ([(0, ["1 egg"]), (0.6, ["2 eggs"]), (1.2, ["3 eggs"])], {"egg": 150}),
        ([(0, ["½ cup sugar"]), (0.3, ["1/4 cup sugar"]), (0.6, ["¾ cup sugar"])], {"sugar": 50}),
        (
            [(i / 3, [word]) for i, word in enumerate("50 g of butter 80 g of flour".split())],
            {"butter": 50, "flour": 80},
        ),
        ([(0, ["12:04:31 PM add butter"])], {"butter": 0}),
    ],
)
def test_text_on_screen(lexicon, screens, expected):
    talk = evidence_in(caption_text(screens, lexicon), CAPTIONS, lexicon)
    assert grams(talk) == pytest.approx(expected, abs=1)


def at(text, column, row):
    return Line(text, 0.25 * column, 0.05 * row, 0.25 * column + 0.2, 0.05 * row + 0.04)


@pytest.mark.parametrize(
    "place",
    [
        lambda i, amount, name: [at(name, 0, 2 * i), at(amount, 0, 2 * i + 1)],
        lambda i, amount, name: [at(amount, 0, 2 * i), at(name, 0, 2 * i + 1)],
        lambda i, amount, name: [at(name, 0, i), at(amount, 3, i)],
        lambda i, amount, name: [at(name, i % 2 * 2, i // 2), at(amount, i % 2 * 2 + 1, i // 2)],
        lambda i, amount, name: [at(name, i % 2, i // 2 * 2), at(amount, i % 2, i // 2 * 2 + 1)],
        lambda i, amount, name: [at(f"{name} {amount}", i % 2, i // 2)],
    ],
)
def test_a_card_that_stays_gives_each_food_its_amount(lexicon, place):
    card = [line for i, item in enumerate(LIST) for line in place(i, *item)]
    found = evidence_on([(0, card)], [(5 * i, card) for i in range(8)], lexicon)
    assert grams(found) == pytest.approx(GRAMS, abs=1) and not found.warnings


@pytest.mark.parametrize(
    ("overlay", "named"),
    [
        (lambda i: at(str(7 + i), 1, 15), ""),
        (lambda i: at(f"lap {i * 7 % 5}", 1, 15), ""),
        (lambda i: at(f"Pancakes flipped {i}", 0, 0), "pancake"),
        (lambda i: at("Bacon Bill", 3 * (i // 3 % 2), 18 * (i % 2)), "bacon"),
        (lambda i: at(["Salmon Sue", "Salmon 5ue", "Salmon"][i % 3], 0, 0), "salmon"),
        (lambda i: at("Honey & Walnut", 0, 0), "honey"),
    ],
)
def test_what_ticks_or_stays_is_no_caption(lexicon, overlay, named):
    screens = [
        (2 * i, [overlay(i), at(LIST[i // 2][0], 1, 16), at(LIST[i // 2][1], 1, 17)])
        for i in range(8)
    ]
    found = evidence_on(screens, screens, lexicon)
    assert grams(found) == pytest.approx(GRAMS, abs=1)
    assert named in " ".join(found.warnings) and bool(named) == bool(found.warnings)


@pytest.mark.parametrize("slow", ["Now for the lovely bacon", "Bacon", "Fry the bacon"])
def test_a_slow_caption_is_still_one(lexicon, slow):
    shown = [(3 * i, [at(slow if i < 5 else "2 eggs", 1, 17)]) for i in range(8)]
    assert set(grams(evidence_on([shown[0], shown[5]], shown, lexicon))) == {"bacon", "egg"}


def test_a_fraction_that_is_not_sure_has_a_note_and_a_wider_range(lexicon):
    sure, unsure, lost = (
        evidence_on([(0, [at(f"{half} cup sugar", 0, 0)])], [], lexicon).observations[0]
        for half in ("1/2", "½3", "%")
    )
    assert not sure.doubt and "fraction" in unsure.doubt and "fraction" in lost.doubt
    assert unsure.amount.grams == sure.amount.grams
    assert unsure.amount.spread > 2 * sure.amount.spread


def lettered(lines, font="DejaVuSans", size=(480, 270)):
    picture = Image.new("RGB", size, "#27408b")
    face = ImageFont.truetype(FONTS / f"{font}.ttf", 28)
    ImageDraw.Draw(picture).multiline_text((40, 20), "\n".join(lines), "white", face, spacing=20)
    return picture


@pytest.mark.parametrize("font", ["DejaVuSans-Bold", "DejaVuSerif-Italic", "STIXGeneral"])
def test_fractions_that_the_ocr_lacks_are_read(lexicon, font):
    shown = ["⅓ cup sugar", "Add 1⅔ cups milk", "⅛ tsp salt", "½ lb beef", "13 oz 2% milk"]
    read = [mended(line.text, lexicon) for line in read_text_lines(lettered(shown, font))]
    assert read == [
        "1/3 cup sugar",
        "add 1 2/3 cups milk",
        "1/8 tsp salt",
        "1/2 lb beef",
        "13 oz 2% milk",
    ]


def test_the_dots_of_a_table_do_not_garble_its_words(lexicon):
    read = read_text_lines(lettered([f"{name} ........ {amount}" for amount, name in LIST]))
    assert grams(evidence_on([(0, read)], [], lexicon)) == pytest.approx(GRAMS, abs=1)


def test_a_ticker_is_no_caption(lexicon):
    news = "Order our smoked salmon and cheddar hampers for the holidays today"
    screens = [
        (i, [at("2 eggs", 1, 15), Line(news[6 * i : 6 * i + 36], 0, 0.9, 1, 0.94)])
        for i in range(6)
    ]
    assert grams(evidence_on(screens, [], lexicon)) == {"egg": 100}


def test_a_fraction_stays_a_glyph_unless_it_is_sure(monkeypatch):
    monkeypatch.setattr(ocr.SETTINGS, "sure_fraction", 1.1)
    assert read_text_lines(lettered(["⅓ cup sugar"]))[0].text == "⅓ cup sugar"


def test_text_that_is_not_about_cooking_gives_no_total(tmp_path):
    picture = lettered(["Turkey beats Wales", "Ham wins by 3 votes"])
    write_video(tmp_path / "a.mp4", [picture] * 10, 5)
    found = vnutri.estimate(tmp_path / "a.mp4")
    assert found.total is None and any("ham, turkey" in warning for warning in found.warnings)
