"""Dishes, as titles and talk name them."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from vnutri.foods.dishes import Dish, dishes
from vnutri.foods.table import Food, default_table
from vnutri.foods.typical import families, typical
from vnutri.language.lexicon import Lexicon, default_lexicon
from vnutri.language.words import Words, find_names, language, word_set, words

_USUAL_INGREDIENT = 0.2


@cache
def dish_names() -> dict[Words, Dish]:
    return {words(name): dish for dish in dishes() for name in (dish.name, *dish.aliases)}


def dish_in_title(title: str) -> Dish | None:
    """The last dish named before any "with", "in" or bracket: "Tuna Pasta Bake with Peas"."""
    said = words(title)
    spans = find_names(said, dish_names())
    joints = ("with", "in", "for", "on", "over", "(", ",", ":")
    ends = [i for i, word in enumerate(said) if word in joints]
    for end in (*ends, len(said)):
        if named := [span for span in spans if span.start < end]:
            return named[-1].value
    return None


@dataclass(frozen=True)
class DishName:
    dish: Dish | None
    foods: tuple[Food, ...]
    foods_of_dish: tuple[Food, ...]
    """Those that are only a part of the dish's own name."""
    ruled_out: tuple[str, ...]
    """Families."""


def read_dish_name(text: str, lexicon: Lexicon) -> DishName:
    """ "Vegan chilli with rice, no cheese". Words are also parted as in a file's name."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])", " ", text)
    said, dish = words(text), dish_in_title(text)
    of_dish = {
        place
        for span in find_names(said, dish_names())
        if span.value == dish
        for place in range(span.start, span.end)
    }
    diets = [diet for word, diet in language()["diets"].items() if words(word)[0] in said]
    shunned = {name for diet in diets for name in diet}
    everyday = default_table().foods.values()
    ruled_out = {food.family for food in everyday if shunned & {food.kind, food.family}}
    named: dict[Food, bool] = {}
    is_denied, last_end = False, -1
    for start, end, food in find_names(said, lexicon.without_dishes, lexicon.longest_name):
        goes_on = is_denied and said[last_end:start] in (("or",), ("and",), ("nor",))
        is_denied = goes_on or not word_set("denials").isdisjoint(said[max(0, start - 1) : start])
        if is_denied or said[end : end + 1] in (("free",), ("less",)):
            ruled_out.add(food.family)
        else:
            named[food] = of_dish > set(range(start, end))
        last_end = end
    kept = [food for food in named if food.family not in ruled_out]
    foods, own = (tuple(f for f in kept if named[f] == is_own) for is_own in (False, True))
    return DishName(dish, foods, own, tuple(sorted(ruled_out)))


def is_title(line: str) -> bool:
    """Whether a line without an amount ends in a dish, as no ingredient does: "Lamb curry"."""
    said = words(line)
    spans, foods = (
        find_names(said, dish_names()),
        find_names(said, default_lexicon().without_dishes),
    )
    return any(not any(f.start <= s.end - 1 < f.end for f in foods) for s in spans)


@cache
def is_the_dish_itself() -> NDArray[np.bool_]:
    """(dishes, families): cookies are no ingredient of cookies, nor of anything else that is baked
    and may look like them. Rice is one of rice, and biscuits of a cheesecake, as recipes show."""
    named = [dish_in_title(family) for family in families()]
    is_alike = [
        [bool(own and (own == dish or own.course == dish.course == "bake")) for own in named]
        for dish in dishes()
    ]
    return np.asarray(np.array(is_alike) & (typical().presence < _USUAL_INGREDIENT))
