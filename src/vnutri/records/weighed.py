"""Weighed records, to compare a batch with: each dish's nutrients, or its ingredients."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from vnutri.common.dates import Order
from vnutri.common.errors import InputError
from vnutri.common.numerals import parse_grams
from vnutri.common.progress import warn
from vnutri.common.spreadsheets import SheetRow, read_dates, read_rows
from vnutri.estimation.contract import Request
from vnutri.foods.amount import MAX_INGREDIENT_G
from vnutri.foods.nutrients import NUTRIENTS
from vnutri.language.lexicon import Lexicon
from vnutri.language.phrases import MAX_LINE_CHARS, parse_line
from vnutri.language.recipes.written import Listed, WrittenRecipe
from vnutri.pipeline import run
from vnutri.records.jobs import file_name
from vnutri.records.roster import Roster
from vnutri.sources.contract import Case

_OTHER_NAMES = {
    **dict.fromkeys(("food", "food name", "ingredient name", "ingredients", "item"), "ingredient"),
    **dict.fromkeys(("g", "weight", "weight g", "amount g", "mass g", "quantity g"), "grams"),
    "dish name": "dish",
    "participant id": "participant",
}


class Weighing(NamedTuple):
    """Which dish a record is of. The last two may be empty."""

    dish: str
    participant: str
    date: str

    def __str__(self) -> str:
        return " ".join(filter(None, self))


Values = dict[str, float | None]
Weighed = dict[Weighing, Values]


def read_weighed(path: Path, lexicon: Lexicon, date_order: Order | None = None) -> Weighed:
    """Values of the whole dish."""
    optional = (*NUTRIENTS, "grams", "participant", "date")
    rows = read_rows(path, ("dish", ("kcal", "ingredient")), optional, _OTHER_NAMES)
    if not rows:
        raise InputError(f"{path}: no dishes under the header")
    by_dish = defaultdict[Weighing, list[SheetRow]](list)
    for row, day in zip(rows, read_dates(rows, "date", date_order), strict=True):
        name = file_name(row.required_text("dish")).lower()
        by_dish[Weighing(name, row.text("participant").casefold(), str(day or ""))].append(row)
    return {weighing: _values(own, lexicon) for weighing, own in by_dish.items()}


def _values(rows: list[SheetRow], lexicon: Lexicon) -> Values:
    if not any(row.text("ingredient") for row in rows):
        if len(rows) > 1:
            raise rows[1].error(f"{rows[1].text('dish')!r} is listed twice")
        return {nutrient: rows[0].number(nutrient) for nutrient in NUTRIENTS}
    listed = [each for row in rows for each in _ingredient(row, lexicon)]
    recipe = WrittenRecipe(rows[0].text("dish"), phrases=listed)
    total = run(Request(Case(lexicon, recipe=recipe))).total or {}
    return {
        name: a.value if (a := total.get(name)) and not a.at_least else None for name in NUTRIENTS
    }


def _ingredient(row: SheetRow, lexicon: Lexicon) -> list[Listed]:
    """A record is the truth of the comparison, so nothing in it is skipped or made up."""
    name, grams = row.required_text("ingredient"), row.parsed("grams", parse_grams)
    if any(map(row.text, NUTRIENTS)):
        raise row.error("give a dish either its nutrients or its ingredients, not both")
    if grams is None or grams > MAX_INGREDIENT_G:
        raise row.error(f"grams must be a number from 0 to {MAX_INGREDIENT_G:,.0f}")
    if not grams:
        return []
    line = f"{grams:.2f} g {name}"
    phrases = parse_line(line, lexicon) if len(line) <= MAX_LINE_CHARS else []
    if not phrases:
        raise row.error(f"no food in the table matches {name!r}; reword it, or give it in --foods")
    if len(phrases) > 1 or not phrases[0].amount:
        raise row.error(f"{name!r} is not one food; give each a row of its own")
    if phrases[0].doubt or phrases[0].is_guess:
        warn(f"{row.where}: {name!r} is taken as {phrases[0].food.name}. {phrases[0].doubt}")
    return [Listed(line, phrases[0], "")]


def match_weighed(weighed: Weighed, roster: Roster) -> tuple[dict[str, Values], list[str]]:
    """The records by the name of their dish, and a note on each that fits none, or several. A
    record names its dish as the summary does, or as the manifest does."""
    names = defaultdict[str, list[str]](list)
    for name, listed in roster.items():
        for known_as in {name.lower(), file_name(listed.dish or name).lower()}:
            names[known_as].append(name)
    by_eater = defaultdict[Weighing, set[str]](set)
    for dish in {weighing.dish for weighing in weighed}:
        for name in names[dish]:
            for helping in roster[name].helpings:
                for who in ("", helping.participant.casefold()):
                    for day in ("", helping.date):
                        by_eater[Weighing(dish, who, day)].add(name)
    matched, left = dict[str, Values](), []
    for weighing, values in weighed.items():
        fitting = by_eater[weighing]
        fitting = {name for name in fitting if name.lower() == weighing.dish} or fitting
        if len(fitting) > 1:
            left.append(f"{weighing} (it fits {len(fitting)} dishes; give participant and date)")
        elif fitting and (name := min(fitting)) not in matched:
            matched[name] = values
        else:
            left.append(f"{weighing}{' (its dish has another record)' * bool(fitting)}")
    return matched, left
