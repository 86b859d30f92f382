"""Lines whose words change the food or its weight. The figures are from packets and USDA rows."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vnutri import estimate_recipe
from vnutri.language.numbers import tidy
from vnutri.language.phrases import parse_line, weigh_text
from vnutri.language.tokens import tag


def kcal(line, lexicon):
    return sum(p.amount.grams * p.food.kcal_per_g for p in parse_line(line, lexicon))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("500 ml 1% milk", 215),
        ("500 g minced beef (not over 5 percent fat)", 685),
        ("1 tbsp, 1 tsp oil", 160),
        ("Six 1/2-inch slices of bread", 465),
        ("40 g butter (8%)", 287),
        ("500 g minced beef, 10% fat", 880),
        ("1 lb 93/7 ground beef", 690),
        ("200 g turkey breast (weighed cooked)", 300),
        ("200 g leftover barley", 250),
        ("rice, 200 g cooked", 260),
        ("100 g rice (250 g cooked)", 365),
        ("100 g butter (250 g)", 717),
        ("2 x 400 g cans chickpeas (480 g drained)", 670),
        ("400 g can chickpeas (240 g drained)", 335),
        ("a 250 g pouch of quinoa", 300),
        ("200 g soaked chickpeas", 350),
        ("1 kg whole sea bass, gutted", 480),
        ("500 g walnuts in their shells", 1470),
        ("500 g whole walnuts", 3270),
        ("1 kg chicken, bone-in", 1150),
        ("10 small cherry tomatoes", 20),
        ("2 fillets of chicken", 430),
        ("2 Australian tbsp oil", 325),
        ("1 pint single cream", 1110),
        ("1 pint heavy cream", 1610),
        ("50 g each butter and sugar", 552),
        ("butter and sugar, 50 g each", 552),
        ("100 g butter and sugar", 552),
        ("30g butter 20g oil", 392),
        ("butter 30g oil 20g", 392),
        ("2 tbsp butter or 3 tbsp oil", 204),
        ("2 cups beef or vegetable stock", 33),
        ("100 g bittersweet (not unsweetened) chocolate", 580),
        ("two 1/4-ounce packets yeast", 46),
        ("12 pasta tubes (200 g)", 742),
        ("2/3rds cup sugar", 516),
        ("100 g minced ginger", 80),
        ("200 g string beans", 62),
        ("yolks of 2 eggs", 110),
        ("To finish: 100 g cheddar", 404),
    ],
)
def test_energy_of_a_line(lexicon, line, expected):
    assert kcal(line, lexicon) == pytest.approx(expected, rel=0.12)


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("200 g zorblax flour", "zorblax"),
        ("200 g flour, zorblaxed", "zorblaxed"),
        ("200 g banana lentils", "banana"),
        ("200 g flour and 50 g zorblax", "zorblax"),
        ("1 lb (200 g) flour", "200 g"),
        ("200 g low-carb couscous", "low-carb"),
    ],
)
def test_what_is_left_over_is_a_note(lexicon, line, word):
    (phrase,) = parse_line(line, lexicon)
    assert word in phrase.doubt


def test_a_word_left_over_widens_the_range(lexicon):
    plain, odd = (parse_line(f"200 g {word} flour", lexicon)[0] for word in ("sifted", "zorblax"))
    assert not plain.doubt and odd.amount.spread > plain.amount.spread + 0.2


WORDS = "2 1/2 400 g cup ( ) , or and plus for frying low-fat 5% milk juice of lemon zorblax each x"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join) | st.text(max_size=40))
def test_every_letter_and_digit_is_in_exactly_one_token(lexicon, line):
    text = tidy(line)
    places = [i for token in tag(text, lexicon) for i in range(token.start, token.end)]
    assert len(places) == len(set(places))
    assert {i for i, c in enumerate(text) if c.isascii() and c.isalnum()} <= set(places)
    parse_line(line, lexicon)


@given(st.integers(1, 9), st.sampled_from([20, 30, 50, 70]), st.integers(0, 9))
def test_spoken_numbers(hundreds, tens, ones):
    names = ["", *"one two three four five six seven eight nine".split()]
    rest = f"{ {20: 'twenty', 30: 'thirty', 50: 'fifty', 70: 'seventy'}[tens] } {names[ones]}"
    for said in (f"{names[hundreds]} hundred and {rest}", f"{names[hundreds]} {rest}"):
        assert tidy(f"{said} grams") == f"{100 * hundreds + tens + ones} grams"


@given(st.floats(0.1, 40))
def test_a_stated_fat_level_is_the_rows_own(lexicon, percent):
    (phrase,) = parse_line(f"100 g beef mince, {percent:.1f}% fat", lexicon)
    energy, protein_g, fat_g, carbs_g = phrase.food.per_100g[:4]
    assert fat_g == pytest.approx(percent, abs=0.051)
    assert energy == pytest.approx(4 * (protein_g + carbs_g) + 9 * fat_g, rel=0.11)


def test_a_typed_amount_goes_through_the_same_reader(lexicon):
    rice = lexicon["rice"]
    assert weigh_text("2 x 125 g", rice).grams == 250
    assert weigh_text("3 cups cooked", rice).grams == pytest.approx(170, rel=0.1)
    assert weigh_text("2 cups of flour", rice) is None
    assert weigh_text("2 zorblax", rice) is None


CHICKEN = "500 g chicken breast\n"


@pytest.mark.parametrize(
    ("text", "name", "low_g", "high_g"),
    [
        (CHICKEN + "For the brine:\n1 l water\n200 g sugar", "sugar", 2, 30),
        (CHICKEN + "Marinade:\n200 g oil\nMethod\nSoak, then discard the marinade.", "oil", 20, 80),
        (CHICKEN + "Marinade:\n200 g oil\nMethod\nSimmer it all together.", "oil", 200, 200),
        (CHICKEN + "300 g flour, for dredging", "flour", 30, 90),
        (CHICKEN + "20 g flour, for dredging", "flour", 20, 20),
        (CHICKEN + "3 l water\nMethod\nStrain, and discard the solids.", "chicken breast", 0, 60),
        (CHICKEN + "butter, for the dish", "butter", 2, 10),
        (CHICKEN + "rice, to serve", "rice", 100, 400),
        (CHICKEN + "parmesan, to serve", "parmesan", 5, 40),
    ],
)
def test_only_what_is_eaten_is_counted(text, name, low_g, high_g):
    (row,) = (row for row in estimate_recipe(text).ingredients if row.name == name)
    assert low_g <= row.grams.value <= high_g


def test_fat_that_is_drained_off_is_not_eaten():
    steps = ("Brown the beef.", "Brown the beef and drain off the fat.")
    kept, drained = (estimate_recipe(f"500 g ground beef\nMethod\n{s}").total for s in steps)
    assert drained["fat_g"].value == pytest.approx(0.55 * kept["fat_g"].value)
    assert drained["protein_g"].value == kept["protein_g"].value


def test_shells_are_a_row_that_is_left_out():
    dish = estimate_recipe(["shells of 6 eggs", "1 l water"])
    assert dish.total["kcal"].value == 0 and dish.left_out[0].status == "discarded"


def test_a_recipe_that_shows_a_large_tablespoon_has_it_in_every_line():
    oil, _ = estimate_recipe(["3 tbsp oil", "1 tbsp (20 ml) vinegar"]).ingredients
    assert oil.grams.value == pytest.approx(55, abs=1)
