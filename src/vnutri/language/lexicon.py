"""The names by which the foods of a table are known."""

import os
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain, groupby, permutations, takewhile
from pathlib import Path

from vnutri.common.errors import InputError
from vnutri.common.files import StrPath
from vnutri.common.progress import warn
from vnutri.foods.editions import SHIPPED, USDA
from vnutri.foods.national.table import shipped
from vnutri.foods.own import OWN_SOURCE, load_table
from vnutri.foods.portions import overlay
from vnutri.foods.table import Food, FoodTable, default_table
from vnutri.language.numbers import tidy
from vnutri.language.own_table import OwnTable, load_own_table
from vnutri.language.words import Words, is_word_of_name, words

_MOST_REORDERED_CLAUSES = 3


class Lexicon:
    """The user's own foods take precedence."""

    def __init__(self, table: FoodTable) -> None:
        self.table = table
        named = (*table.everyday, *table.further)
        listed = {words(n): food for food, others in named for n in (food.name, *others)}
        own: dict[Words, Food] = {}
        for food, others in table.own:
            names, like = (food.name, *others), _like_listed(food, listed)
            # A line is tidied before it is matched, which writes "two" as "2".
            own |= {key: like for name in (*names, *map(tidy, names)) if (key := words(name))}
        # "Milk, oat (Oatly)" is also "oat milk Oatly", and all its other orders.
        self.catalogued = {
            order: food
            for name, food in own.items()
            if not all(map(str.isalpha, name))
            for order in _clause_orders(name)
        }
        if own:  # One that takes a listed name takes that food's other names with it.
            listed = {key: own.get(words(food.name), food) for key, food in listed.items()}
        self.by_words: dict[Words, Food] = self.catalogued | listed | own

    def __getitem__(self, name: str) -> Food:
        return self.by_words[words(name)]

    @cached_property
    def without_dishes(self) -> dict[Words, Food]:
        """`by_words` for the name of a dish: "banana bread" holds bananas, not banana bread."""
        return {
            name: food
            for name, food in self.by_words.items()
            if food.name not in self.table.ready_made or food.source == OWN_SOURCE
        }

    @cached_property
    def longest_name(self) -> int:
        return max(map(len, self.by_words))

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(word for name in self.by_words for word in name)


def _clause_orders(name: Words) -> list[Words]:
    clauses = [tuple(run) for is_word, run in groupby(name, is_word_of_name) if is_word]
    orders = permutations(clauses) if len(clauses) <= _MOST_REORDERED_CLAUSES else [clauses]
    return [tuple(chain.from_iterable(order)) for order in orders]


def _like_listed(food: Food, listed: dict[Words, Food]) -> Food:
    """ "Butter (light)" is a butter, and a spoon of it weighs what one of butter does."""
    name = words(food.name)
    like = listed.get(name) or listed.get(tuple(takewhile(is_word_of_name, name)))
    if like is None:
        return food
    is_same = words(like.name) == name
    return replace(
        food,
        name=like.name if is_same else food.name,
        kind=like.kind,
        family=like.family,
        portions_g=overlay(like.portions_g, food.portions_g),
    )


@cache
def default_lexicon() -> Lexicon:
    return Lexicon(default_table())


def load_lexicon(own_foods: StrPath | None = None, table: StrPath | None = None) -> Lexicon:
    """With the foods of the CSV file `own_foods` on top. `table` is the name of one that ships, or
    the file of the user's own."""
    name = str(USDA.name if table is None else table).lower()
    if name in SHIPPED and own_foods is None:
        return _shipped_lexicon(name)
    foods = load_table(own_foods)
    if name in SHIPPED:
        return Lexicon(replace(foods, national=_shipped_lexicon(name).table.national))
    if not os.path.exists(table or ""):
        raise InputError(f"{table}: no such file, and none of the tables {', '.join(SHIPPED)}")
    own = open_own_table(Path(table or ""))
    for warning in own.warnings():
        warn(warning)
    files = (*foods.files, *own.files)
    return Lexicon(replace(foods, composition=own.composition, national=own.national, files=files))


@cache
def _shipped_lexicon(name: str) -> Lexicon:
    if name == USDA.name:
        return default_lexicon()
    return Lexicon(replace(default_table(), national=shipped(name)))


def open_own_table(path: Path) -> OwnTable:
    by_words = default_lexicon().by_words
    return load_own_table(
        path, lambda name: food.name if (food := by_words.get(words(name))) else None
    )
