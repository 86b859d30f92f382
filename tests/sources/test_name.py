import pytest
from hypothesis import given
from hypothesis import strategies as st

from vnutri.language.lexicon import default_lexicon
from vnutri.sources.contract import Case
from vnutri.sources.evidence import Evidence
from vnutri.sources.name import NAME


def read(name):
    return NAME.observe(Case(default_lexicon(), dish=name), Evidence())


@pytest.mark.parametrize(
    ("name", "dish", "foods", "not_in"),
    [
        ("Turkey sandwich", "sandwich", {"turkey"}, set()),
        ("P02_eggFriedRice2", "fried rice", {"egg", "rice"}, set()),
        ("peanut butter cookies", "cookies", {"peanut butter"}, set()),
        ("pasta salad without olives or onion", "pasta salad", {"pasta"}, {"olive", "onion"}),
        ("egg-free banana bread", "banana bread", {"banana"}, {"egg"}),
        ("vegan chicken curry", "chicken curry", {"vegan chicken"}, {"chicken", "butter", "cod"}),
    ],
)
def test_a_name_gives_the_dish_its_foods_and_what_is_not_in_it(name, dish, foods, not_in):
    found = read(name)
    assert (found.named_dish[0], {seen.food.name for seen in found.observations}) == (dish, foods)
    assert not_in <= set(found.ruled_out) and not found.warnings


def test_a_name_that_says_nothing_is_said_to():
    found = read("monday-dinner")
    assert not (found.observations or found.named_dish) and "only the title" in found.warnings[0]


@given(st.text(min_size=1, max_size=60))
def test_any_name_is_used_or_warned_of(name):
    found = read(name)
    assert bool(found.warnings) != bool(found.observations or found.named_dish or found.ruled_out)
