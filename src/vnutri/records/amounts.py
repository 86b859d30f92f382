"""What is typed into a row's field, as an edit of that row."""

import math
import re
from dataclasses import replace

from vnutri.common.errors import InputError
from vnutri.estimation.findings import Edit
from vnutri.foods.amount import Amount, require_possible
from vnutri.foods.table import Food
from vnutri.language.lexicon import Lexicon
from vnutri.language.measures import find_measures
from vnutri.language.numbers import tidy
from vnutri.language.typed import is_count, measure_in, read_typed

BY_EYE_SPREAD = 0.2
"""Of an amount that a person has judged and not measured: its range is about a quarter each way."""
_BY_EYE = re.compile(r"(?:about|around|roughly|approx\w*)\b|~")
_OF_ONE = {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4}
_TIMES = {"half as much": 1 / 2, "double": 2, "twice": 2, "twice as much": 2}
_MOST_COUNTED = 24


def read_amount(text: str, food: Food, shown_g: float, lexicon: Lexicon) -> Edit:
    """ "2 tbsp", "150 g", "3 large". "Half" is of one or, if the food is not counted in ones, of
    `shown_g`. A number alone is refused where it might be a count."""
    text, plain, is_counted = " ".join(text.split()), tidy(text), "each" in food.portions_g
    factors = _TIMES if is_counted else _TIMES | _OF_ONE
    if factor := factors.get(re.sub(r"^(?:a|1) ", "", plain)):
        return by_eye(food, shown_g * factor)
    if plain in ("0", "none"):
        return Edit(food, Amount(0.0, 0.0), "0 g")
    if re.fullmatch(r"[\d.]+", plain) and (measures := find_measures(plain)):
        if is_counted and 0 < measures[0].count <= _MOST_COUNTED:
            raise InputError(
                f'Is that {plain} g, or {plain} whole? Write "{plain} g" or "{plain} whole".'
            )
        text = f"{plain} g"
    phrase = read_typed(text, food, lexicon)
    if phrase is None or phrase.amount is None:
        raise InputError(
            f"{text!r} is not an amount of {food.name} that can be weighed. "
            "Try grams, such as 150 g."
        )
    require_possible(phrase.amount, text)
    amount = phrase.amount.times(1, BY_EYE_SPREAD * bool(_BY_EYE.match(text.lower())))
    return Edit(phrase.food, amount, text, cue=None if phrase.cue == "ingredient" else phrase.cue)


def by_eye(food: Food, grams: float) -> Edit:
    return Edit(food, Amount(grams, BY_EYE_SPREAD), f"about {grams_text(grams)}")


def grams_text(grams: float) -> str:
    """As it may be typed again: no thousands are marked."""
    return f"{grams:.{0 if grams >= 9.95 else 1}f}".removesuffix(".0") + " g"


def weighed_again(typed: Edit, old: Food, new: Food, lexicon: Lexicon) -> Edit:
    """The swap of a row whose amount was typed. Where the words do not carry over, its grams do."""
    assert typed.amount is not None
    grams = typed.amount.grams
    measure = measure_in(typed.amount_text, old, grams, lexicon)
    # Two breasts are two thighs, but neither two chickens nor two onions.
    is_whole_animal = new.kind in ("meat", "fish") and new.name == new.family
    if measure and is_count(measure, lexicon) and (new.kind != old.kind or is_whole_animal):
        measure = None
    phrase = read_typed(measure, new, lexicon) if measure else None
    if not (measure and phrase and phrase.amount):
        return replace(typed, food=new, amount_text=grams_text(grams), status=None)
    if math.isclose(phrase.amount.grams, grams, rel_tol=0.01):
        return Edit(new)
    require_possible(phrase.amount, measure)
    return Edit(new, phrase.amount, measure)
