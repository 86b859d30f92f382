from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vnutri.language.phrases import parse_line


@pytest.mark.parametrize(
    ("line", "family", "grams"),
    [
        ("200g plain flour", "flour", 200),
        ("1 1/2 cups all-purpose flour", "flour", 188),
        ("1½ cups sugar", "sugar", 300),
        ("0,5 kg potatoes", "potato", 500),
        ("1,000 g potatoes", "potato", 1000),
        ("2-3 tbsp olive oil", "oil", 34),
        ("2 x 400 g tins chopped tomatoes", "tomato", 800),
        ("1 (14 oz) can coconut milk", "coconut milk", 397),
        ("400 g tin chickpeas, drained", "chickpeas", 248),
        ("a knob of butter", "butter", 15),
        ("1 stick butter", "butter", 113),
        ("half a pound of bacon", "bacon", 227),
        ("1 lb 2 oz carrots", "carrot", 510),
        ("1 cup plus 2 tbsp milk", "milk", 275),
        ("1 cup (120 g) flour", "flour", 120),
        ("3 large eggs, beaten", "egg", 150),
        ("• 2 cloves garlic", "garlic", 6),
        ("Butter: 50 g", "butter", 50),
    ],
)
def test_amounts_as_people_write_them(lexicon, line, family, grams):
    (phrase,) = parse_line(line, lexicon)
    assert phrase.food.family == lexicon[family].family
    assert phrase.amount.grams == pytest.approx(grams, rel=0.05, abs=1.1)


@pytest.mark.parametrize(
    "names",
    [
        ("aubergine", "eggplant", "brinjal"),
        ("courgette", "zucchini"),
        ("fresh coriander", "cilantro"),
        ("besan", "gram flour", "chickpea flour"),
        ("double cream", "DOUBLE CREAM"),
        ("tomato", "tomatos", "tomatoes"),
        ("mozzarella", "mozarella"),
    ],
)
def test_names_of_one_food_agree(lexicon, names):
    assert len({parse_line(f"100 g {name}", lexicon)[0].food.name for name in names}) == 1


def test_food_is_dry_unless_the_words_say_otherwise(lexicon):
    dry, cooked = (parse_line(line, lexicon)[0] for line in ("100 g rice", "100 g cooked rice"))
    assert dry.food.kcal_per_g == pytest.approx(3.6, abs=0.1)
    assert cooked.food.kcal_per_g * cooked.amount.grams == pytest.approx(130, abs=10)


@pytest.mark.parametrize(
    "line", ["20 g sugar-free marzipan", "1 cup rice, cooked", "200 g chickpeas"]
)
def test_a_reading_that_may_be_far_off_says_so(lexicon, line):
    assert parse_line(line, lexicon)[0].doubt


def test_bones_are_not_eaten(lexicon):
    (phrase,) = parse_line("1 kg bone-in chicken thighs", lexicon)
    assert 600 < phrase.amount.grams < 850


@pytest.mark.parametrize(
    ("line", "role"), [("salt, to taste", "garnish"), ("1 litre oil, for deep frying", "frying")]
)
def test_roles(lexicon, line, role):
    assert parse_line(line, lexicon)[0].cue == role


@pytest.mark.parametrize("line", ["200 g zorblax", "-5 g sugar", "1/0 cup flour", "kitchen foil"])
def test_no_food_is_made_up(lexicon, line):
    assert parse_line(line, lexicon) == []


@given(st.integers(1, 9999), st.sampled_from([("g", 1), (" grams", 1), (" oz", 28.3495)]))
def test_a_mass_is_read_exactly(lexicon, count, unit):
    (phrase,) = parse_line(f"{count}{unit[0]} sugar", lexicon)
    assert phrase.amount.grams == pytest.approx(count * unit[1])


@given(st.integers(1, 9), st.sampled_from(["1/2", "1/3", "2/3", "1/4", "3/4", "1/8"]))
def test_mixed_numbers_add_up(lexicon, whole, part):
    one, mixed = (parse_line(f"{n} cups milk", lexicon)[0].amount for n in (1, f"{whole} {part}"))
    assert mixed.grams == pytest.approx(one.grams * (whole + Fraction(part)))


PIECES = "0 1 2 400 1/2 ½ 1.5 , ( ) - x g cup can lb of plus and or egg oil rice a drained to"


@given(st.text(max_size=60) | st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join))
def test_any_text_gives_finite_amounts(lexicon, line):
    assert all(0 <= p.amount.grams < 1e12 for p in parse_line(line, lexicon) if p.amount)
