"""The user's own foods, from a CSV file of values per 100 g."""

from pathlib import Path

from vnutri.errors import InputError
from vnutri.files import StrPath
from vnutri.foods.nutrients import MAIN_NUTRIENTS, NUTRIENTS
from vnutri.foods.table import Food, FoodTable, default_table
from vnutri.foods.words import Words, words
from vnutri.spreadsheets import Row, read_rows

_PORTION_COLUMNS = {"each": "each_g", "cup": "cup_g"}
_MOST_PER_100G = {"kcal": 910, "sodium_mg": 40_000}


def load_table(own_foods: StrPath | None = None) -> FoodTable:
    """The shipped table, with the foods of the CSV file `own_foods` on top."""
    if own_foods is None:
        return default_table()
    rows = read_rows(
        Path(own_foods),
        ("name", *MAIN_NUTRIENTS),
        ("aliases", *NUTRIENTS, *_PORTION_COLUMNS.values()),
    )
    if not rows:
        raise InputError(f"{own_foods}: no foods under the header")
    foods: dict[Words, tuple[Food, list[str]]] = {}
    for row in rows:
        food = _food(row)
        aliases = [alias for alias in row.text("aliases").split(";") if words(alias)]
        if foods.setdefault(words(food.name), (food, aliases))[0] != food:
            raise row.error(f"{food.name!r} is listed twice with different values")
    return FoodTable(foods.values())


def _food(row: Row) -> Food:
    name = row.required_text("name").lower()
    if not words(name):
        raise row.error(f"the name {name!r} has no letters")
    values = {
        nutrient: (row.required_number if nutrient in MAIN_NUTRIENTS else row.number)(nutrient)
        for nutrient in NUTRIENTS
    }
    for nutrient, value in values.items():
        if value is not None and value > _MOST_PER_100G.get(nutrient, 100):
            raise row.error(f"{nutrient} {value:g} is impossible in 100 g; give values per 100 g")
    portions = {unit: g for unit, column in _PORTION_COLUMNS.items() if (g := row.number(column))}
    like = default_table().by_words.get(words(name))
    return Food(
        name=like.name if like and words(like.name) == words(name) else name,
        kind=like.kind if like else "other",
        family=like.family if like else name,
        source="own foods",
        description=name,
        per_100g=tuple(values.values()),
        portions_g={**(like.portions_g if like else {}), **portions},
    )
