"""A food's values in a national table. Words are always read as USDA's foods, which have the
portions and the statistics, so a choice of table changes values and never amounts."""

from dataclasses import dataclass, replace

from vnutri.foods.carbohydrate import converted
from vnutri.foods.editions import USDA, Edition
from vnutri.foods.forms import worked_anew
from vnutri.foods.national.table import NEAR, NationalTable, TableRow, table_of
from vnutri.foods.nutrients import FAT_CLASSES, NUTRIENTS, PLACE, Values
from vnutri.foods.own import OWN_SOURCE
from vnutri.foods.table import WORKED_OUT, Food, blended, shares_in

ALL_BORROWED = ("all",)
_FAR_SHARE = 0.25
_FAT, _CARBS, _SUGAR, _FIRST_MINERAL = (
    PLACE[name] for name in ("fat_g", "carbs_g", "sugar_g", "calcium_mg")
)


@dataclass(frozen=True)
class Valued:
    per_100g: Values
    source: str
    description: str
    borrowed: tuple[str, ...] = ()
    """The nutrients that are not the table's own, or ALL_BORROWED."""


def value_in(edition: Edition | None, food: Food) -> Valued:
    """None is USDA's. A user's own food is as she gave it."""
    as_read = Valued(food.per_100g, food.source, food.description)
    if edition is None or food.source == OWN_SOURCE:
        return as_read
    table = table_of(edition)
    is_its_own = food.source.startswith(f"{edition.title} ")
    codes = table and table.mapping.get(food.base or food.name)
    if is_its_own:  # It was found by a search of her table.
        codes = food.source.removeprefix(f"{edition.title} ")
    if table and codes and all(code in table.cells for code in shares_in(codes.lstrip(NEAR))):
        return _from_rows(table, codes, food)
    per_100g = converted(food.per_100g, USDA.carbohydrate, edition.carbohydrate)
    return replace(as_read, per_100g=per_100g, borrowed=() if is_its_own else ALL_BORROWED)


def row_of(table: NationalTable, codes: str) -> TableRow:
    """One row, or a blend of them."""
    shares = shares_in(codes.lstrip(NEAR))
    rows = [table.row(code) for code in shares]
    if len(rows) == 1:
        return rows[0]
    per_100g, name = blended([(row.per_100g, row.name) for row in rows], list(shares.values()))
    return TableRow(name, per_100g)


def is_far(table: NationalTable, food: Food) -> bool:
    """Whether the energy of a mapped food's row is over a quarter from USDA's."""
    kcal, usda_kcal = row_of(table, table.mapping[food.name]).per_100g[0], 100 * food.kcal_per_g
    return kcal is not None and abs(kcal - usda_kcal) > _FAR_SHARE * usda_kcal


def _from_rows(table: NationalTable, codes: str, food: Food) -> Valued:
    row = row_of(table, codes)
    values = list(worked_anew(food, row.per_100g))
    usda = list(converted(food.per_100g, USDA.carbohydrate, table.edition.carbohydrate))
    # What is borrowed must fit inside the table's own fat and carbohydrate.
    if (fat_g := values[_FAT]) is not None and (usda_fat_g := usda[_FAT]):
        for place in map(PLACE.__getitem__, FAT_CLASSES):
            usda[place] = (grams := usda[place]) and grams * fat_g / usda_fat_g
    if (carbs_g := values[_CARBS]) is not None:
        usda[_SUGAR] = (grams := usda[_SUGAR]) and min(grams, carbs_g)
    borrowed = []
    for place, (own, other) in enumerate(zip(values, usda, strict=True)):
        # Half of a laboratory's limit can be twenty times the selenium that a vegetable has.
        is_limit = place in row.limits and place >= _FIRST_MINERAL
        if other is not None and (own is None or (is_limit and other < 2 * own)):
            values[place] = other
            borrowed.append(NUTRIENTS[place])
    description = row.name + " (the nearest row)" * codes.startswith(NEAR)
    description += f"{WORKED_OUT}{food.name}" * bool(food.working)
    source = f"{table.edition.title} {' + '.join(shares_in(codes.lstrip(NEAR)))}"
    return Valued(tuple(values), source, description, tuple(borrowed))
