"""The user's own foods, from a CSV file of values per 100 g."""

from dataclasses import replace
from pathlib import Path

from vnutri.common.errors import InputError
from vnutri.common.files import StrPath
from vnutri.common.progress import warn
from vnutri.common.provenance import FileId
from vnutri.common.spreadsheets import SheetRow, read_rows
from vnutri.foods.nutrients import (
    LABELS,
    MAIN_NUTRIENTS,
    NUTRIENTS,
    atwater_kcal,
    most_per_100g,
    unit_of,
)
from vnutri.foods.table import Food, FoodTable, Named, default_table

OWN_SOURCE = "own foods"
_PORTION_COLUMNS = {"each": "each_g", "cup": "cup_g"}
_HEADINGS = {
    f"{LABELS[name]} {unit}": name
    for name in NUTRIENTS[1:]
    for unit in ((unit_of(name), "μg", "mcg") if name.endswith("_ug") else (unit_of(name),))
}
# Polyols, and foods that are poorly digested, give less than 4, 9 and 4 kcal a gram, though not
# under half. Only alcohol gives more. Labels round, hence the slack.
_LEAST_ENERGY_SHARE, _MOST_ENERGY_SHARE, _SLACK_KCAL = 0.5, 1.5, 15
_MOST_MACROS_G = 105


def load_table(own_foods: StrPath | None = None) -> FoodTable:
    """The shipped table, with the foods of the CSV file `own_foods` on top."""
    if own_foods is None:
        return default_table()
    file = FileId.of(Path(own_foods))
    rows = read_rows(
        Path(own_foods),
        ("name", *MAIN_NUTRIENTS),
        ("aliases", *NUTRIENTS, *_PORTION_COLUMNS.values()),
        _HEADINGS,
    )
    if not rows:
        raise InputError(f"{own_foods}: no foods under the header")
    foods: dict[str, Named] = {}
    for row in rows:
        food, aliases = _food(row), tuple(filter(str.strip, row.text("aliases").split(";")))
        if foods.setdefault(food.name, (food, aliases))[0] != food:
            raise row.error(f"{food.name!r} is listed twice with different values")
    return replace(default_table(), own=tuple(foods.values()), files=(file,))


def _food(row: SheetRow) -> Food:
    name = row.required_text("name").lower()
    if not any(map(str.isalnum, name)):
        raise row.error(f"the name {name!r} has no letters")
    values = {
        nutrient: (row.required_number if nutrient in MAIN_NUTRIENTS else row.number)(nutrient)
        for nutrient in NUTRIENTS
    }
    for nutrient, value in values.items():
        if value is not None and value > most_per_100g(nutrient):
            raise row.error(f"{nutrient} {value:g} is impossible in 100 g; give values per 100 g")
    portions = {unit: g for unit, column in _PORTION_COLUMNS.items() if (g := row.number(column))}
    _check_energy(row, *(values[key] or 0.0 for key in (*MAIN_NUTRIENTS, "fibre_g")))
    return Food(name, "other", name, OWN_SOURCE, name, tuple(values.values()), portions)


def _check_energy(
    row: SheetRow, kcal: float, protein_g: float, fat_g: float, carbs_g: float, fibre_g: float
) -> None:
    if (macros_g := protein_g + fat_g + carbs_g) > _MOST_MACROS_G:
        raise row.error(f"protein, fat and carbohydrate come to {macros_g:g} g in 100 g")
    implied_kcal = atwater_kcal(protein_g, fat_g, carbs_g)
    says = f"kcal is {kcal:g}, but the protein, fat and carbohydrate give {implied_kcal:.0f}"
    if kcal < _LEAST_ENERGY_SHARE * (implied_kcal - 4 * min(fibre_g, carbs_g)) - _SLACK_KCAL:
        raise row.error(f"{says}; leave sweeteners without energy out of carbs_g")
    if kcal > _MOST_ENERGY_SHARE * implied_kcal + _SLACK_KCAL:
        warn(f"{row.where}: {says}. Unless it holds alcohol, this may be kJ.")
