"""A change as a person makes it, in everyday words, turned into a step of a record."""

from dataclasses import replace
from typing import Literal

from vnutri.common.errors import InputError
from vnutri.estimation.findings import Edit
from vnutri.estimation.itemised.partly import eaten_parts
from vnutri.estimation.itemised.revise import food_of
from vnutri.estimation.itemised.roles import FRYING_NOTE, role_of
from vnutri.estimation.result import TYPICAL, UNIDENTIFIED, Estimate, Ingredient
from vnutri.foods.amount import Amount, require_possible
from vnutri.foods.table import Food
from vnutri.language.lexicon import Lexicon, default_lexicon
from vnutri.language.phrases import Phrase, parse_line
from vnutri.language.search import search_composition
from vnutri.language.typed import measure_in
from vnutri.language.uses import Context
from vnutri.language.words import words
from vnutri.records.amounts import by_eye, grams_text, read_amount, weighed_again
from vnutri.records.corrections import Step
from vnutri.sources import USER
from vnutri.sources.evidence import Observation

_MOST_SUGGESTIONS = 12


def suggest_foods(query: str, lexicon: Lexicon) -> list[Food]:
    """Everyday foods whose names start with the words typed, then rows of the whole tables."""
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


def set_amount(estimate: Estimate, row_id: str, text: str, lexicon: Lexicon | None = None) -> Step:
    """Each edit carries its food, so that it still stands if a new run no longer finds the row."""
    food = food_of(estimate, row := _row(estimate, row_id))
    edit = read_amount(text, food, row.grams.value, lexicon or default_lexicon())
    if FRYING_NOTE in row.notes:  # The field held what is absorbed, so only much is still a bath.
        edit = replace(edit, cue=edit.cue or "fried_dish")
    says = f"{food.name}: {edit.amount_text}"
    if edit.food and edit.food.name != food.name:
        says += f", so changed to {edit.food.name}"
    return Step(says, {row_id: edit})


def confirm_amount(estimate: Estimate, row_id: str) -> Step:
    row = _row(estimate, row_id)
    if row.amount_source != TYPICAL:
        raise InputError(f"The amount of {row.name} is not a typical one, so needs no confirming.")
    edit = by_eye(food_of(estimate, row), row.grams.value)
    edit = replace(edit, cue="ingredient") if FRYING_NOTE in row.notes else edit
    return Step(f"{row.name}: confirmed as {edit.amount_text}", {row_id: edit})


def set_status(
    estimate: Estimate, row_id: str, status: Literal["counted", "discarded", "removed"]
) -> Step:
    food = food_of(estimate, _row(estimate, row_id))
    return Step(f"{food.name}: {status}", {row_id: Edit(food, status=status)})


def swap_food(estimate: Estimate, row_id: str, food: Food, lexicon: Lexicon) -> Step:
    row, typed = _row(estimate, row_id), estimate.corrections.rows.get(row_id)
    edit, says = Edit(food), f"{row.name}: changed to {food.name}"
    if typed and typed.amount:
        edit = weighed_again(typed, food_of(estimate, row), food, lexicon)
        says += f", {grams_text(edit.amount.grams)}" if edit.amount else ""
    return Step(says, {row_id: edit})


def add_line(estimate: Estimate, line: str, lexicon: Lexicon) -> Step:
    """The line counts as it would at the end of a written list of the dish."""
    phrases = parse_line(line, lexicon)
    if not phrases:
        raise InputError(f"No food in the table matches {line!r}.")
    taken, rows = {row.id for row in (*estimate.ingredients, *estimate.left_out)}, {}
    for phrase, eaten in zip(phrases, _in_the_dish(estimate, phrases), strict=True):
        require_possible(phrase.amount, line)
        row_id = eaten.food.name
        while row_id in taken or row_id in rows:
            row_id += "+"
        is_thrown_away = role_of(eaten.food, eaten.role, eaten.amount) == "discarded"
        rows[row_id] = Edit(
            eaten.food,
            eaten.amount,
            _amount_text(line, eaten, lexicon),
            "discarded" if is_thrown_away else None,
            eaten.role,
            eaten.doubt and f"{line!r}: {eaten.doubt}",
        )
    return Step(f"added {line}", rows)


def _in_the_dish(estimate: Estimate, added: list[Phrase]) -> list[Observation]:
    """What sticks of a dredge, and whether oil is a bath, depends on the other foods."""
    rows = [row for row in estimate.ingredients if row.id != UNIDENTIFIED]
    there = [Phrase(food_of(estimate, row), Amount(row.grams.value, 0.0)) for row in rows]
    stated = [
        replace(phrase, amount=None) if row.amount_source == TYPICAL else phrase
        for row, phrase in zip(rows, there, strict=True)
    ]
    context = Context(estimate.title, [""] * (len(there) + len(added)), stated + added, "")
    seen = [
        Observation(p.food, USER.name, 1.0, amount=p.amount, role=p.cue, doubt=p.doubt)
        for p in there + context.with_uses()[len(there) :]
    ]
    return eaten_parts(seen)[len(there) :]


def _amount_text(line: str, eaten: Observation, lexicon: Lexicon) -> str:
    """Of a line that may hold several foods, the words for this one's amount."""
    if eaten.amount is None:
        return ""
    measure = measure_in(line, eaten.food, eaten.amount.grams, lexicon)
    if measure is None:
        return grams_text(eaten.amount.grams)
    return f"{measure} whole" if measure.isdigit() else measure
