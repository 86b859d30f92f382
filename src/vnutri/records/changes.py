"""A change as a person makes it, in everyday words, turned into a step of a record."""

import re
from typing import Literal

from vnutri.common.errors import InputError
from vnutri.estimation.findings import Edit
from vnutri.estimation.itemised.revise import food_of
from vnutri.estimation.result import Estimate, Ingredient
from vnutri.foods.amount import Amount, require_possible
from vnutri.foods.table import Food
from vnutri.language.lexicon import Lexicon
from vnutri.language.measures import find_measures
from vnutri.language.numbers import tidy
from vnutri.language.phrases import parse_line, weigh_text
from vnutri.language.search import search_composition
from vnutri.language.words import words
from vnutri.records.corrections import Step

_MOST_SUGGESTIONS = 12


def read_amount(text: str, food: Food) -> Amount:
    """ "2 tbsp", "150 g", "3 large". A number alone is refused where it might be a count."""
    plain = tidy(text)
    measures = find_measures(plain)
    if re.fullmatch(r"[\d.]+", plain) and measures and measures[0].count:
        each_g = food.portions_g.get("each")
        if each_g and measures[0].count <= 24:
            raise InputError(
                f'Is that {plain} g, or {plain} whole? Write "{plain} g" or "{plain} whole".'
            )
        plain += " g"
    elif plain in ("0", "none"):
        return Amount(0.0, 0.0)
    amount = weigh_text(plain, food)
    if amount is None:
        raise InputError(
            f"{text!r} is not an amount of {food.name} that can be weighed. "
            "Try grams, such as 150 g."
        )
    require_possible(amount, text)
    return amount


def suggest_foods(query: str, lexicon: Lexicon) -> list[Food]:
    """Everyday foods whose names start with the words typed, then rows of the whole of SR28."""
    said = words(query)
    if not said:
        return []
    names = [
        name
        for name in lexicon.by_words
        if all(any(w.startswith(part) for w in name) for part in said)
    ]
    foods = [
        lexicon.by_words[name]
        for name in sorted(names, key=lambda name: (name != said, len(name), name))
    ]
    foods += [phrase.food for phrase in parse_line(query, lexicon)]
    foods += search_composition(said, lexicon.table.composition, _MOST_SUGGESTIONS, strict=False)
    return list({food.name: food for food in foods}.values())[:_MOST_SUGGESTIONS]


def _row(estimate: Estimate, row_id: str) -> Ingredient:
    for row in (*estimate.ingredients, *estimate.left_out):
        if row.id == row_id:
            return row
    raise InputError(f"There is no ingredient {row_id!r}.")


def set_amount(estimate: Estimate, row_id: str, text: str) -> Step:
    """Each edit carries its food, so that it still stands if a new run no longer finds the row."""
    food = food_of(estimate, _row(estimate, row_id))
    return Step(f"{food.name}: {text}", {row_id: Edit(food, read_amount(text, food), text)})


def set_status(
    estimate: Estimate, row_id: str, status: Literal["counted", "discarded", "removed"]
) -> Step:
    food = food_of(estimate, _row(estimate, row_id))
    return Step(f"{food.name}: {status}", {row_id: Edit(food, status=status)})


def swap_food(estimate: Estimate, row_id: str, food: Food) -> Step:
    return Step(f"{_row(estimate, row_id).name}: changed to {food.name}", {row_id: Edit(food)})


def add_line(estimate: Estimate, line: str, lexicon: Lexicon) -> Step:
    phrases = parse_line(line, lexicon)
    if not phrases:
        raise InputError(f"No food in the table matches {line!r}.")
    taken, rows = {row.id for row in (*estimate.ingredients, *estimate.left_out)}, {}
    for phrase in phrases:
        require_possible(phrase.amount, line)
        row_id = phrase.food.name
        while row_id in taken or row_id in rows:
            row_id += "+"
        rows[row_id] = Edit(
            phrase.food, phrase.amount, line if phrase.amount else "", cue=phrase.cue
        )
    return Step(f"added {line}", rows)
