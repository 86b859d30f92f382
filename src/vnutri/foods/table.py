"""The foods: two lists on top of the composition tables, and the user's own on top of those."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from operator import mul

from vnutri.common.provenance import FileId
from vnutri.foods.composition import DATA_DIR, Composition, Entry, usda
from vnutri.foods.editions import USDA
from vnutri.foods.national.table import NationalTable
from vnutri.foods.nutrients import KCAL_PER_G, MAIN_NUTRIENTS, NUTRIENTS, Values
from vnutri.foods.portions import overlay, read_portions

WORKED_OUT = "; worked out for "
_ALCOHOL_KCAL = 15  # In 100 g. Beer has 27.


@dataclass(frozen=True)
class Food:
    """One row of the table. Foods of one `family` are varieties: cheddar and feta are cheese."""

    name: str
    kind: str
    family: str
    source: str
    description: str
    per_100g: Values
    """Any that are left off its end are unknown, as in the foods that version 0.1.0 stored."""
    portions_g: Mapping[str, float] = field(default_factory=dict, compare=False)
    """Grams in each of `portions.UNITS` that it has, and any of `portions.SHARES`."""
    visible: bool = field(default=False, compare=False)
    """Whether it looks different enough from its family to be looked for in pictures."""
    id: str = field(default="", compare=False)
    """An everyday food's key in the shipped statistics. It stays when the food is renamed.
    A further food has the key of the everyday food that it is like."""
    base: str = field(default="", compare=False)
    """For a form that was worked out: the name of the food that it started from, ..."""
    working: tuple[tuple[str, float], ...] = field(default=(), compare=False)
    """... and the steps, which `forms.worked_anew` can repeat on another table's row."""

    def __post_init__(self) -> None:
        if lacking := len(NUTRIENTS) - len(self.per_100g):
            object.__setattr__(self, "per_100g", (*self.per_100g, *[None] * lacking))

    @property
    def kcal_per_g(self) -> float:
        return (self.per_100g[0] or 0.0) / 100

    @property
    def is_alcoholic(self) -> bool:
        """A drink with energy that its protein, fat and carbohydrate do not explain."""
        kcal, *grams = (value or 0.0 for value in self.per_100g[: len(MAIN_NUTRIENTS)])
        return (
            self.kind == "liquid"
            and kcal - sum(map(mul, grams, KCAL_PER_G, strict=True)) > _ALCOHOL_KCAL
        )

    @property
    def is_fat(self) -> bool:
        """An oil or a pure fat, which can be fried in. Butter is not."""
        return (self.per_100g[2] or 0.0) > 95


Named = tuple[Food, tuple[str, ...]]
"""A food with its other names."""


@dataclass(frozen=True, eq=False)
class FoodTable:
    composition: Composition
    everyday: tuple[Named, ...]
    further: tuple[Named, ...]
    """Known by name, but never looked for in pictures, and without statistics of their own."""
    ready_made: frozenset[str]
    """The names of further foods that are dishes too. A list may call for pancakes, but a cook who
    speaks of them is usually making them."""
    own: tuple[Named, ...] = ()
    files: tuple[FileId, ...] = ()
    """What the own foods, and a user's own table and its mapping, were read from."""
    national: NationalTable | None = None
    """The one that results take their values from. None is USDA's."""

    @property
    def name(self) -> str:
        return (self.national.edition if self.national else USDA).name

    @cached_property
    def foods(self) -> dict[str, Food]:
        """The everyday foods, by name."""
        return {food.name: food for food, _ in self.everyday}

    @cached_property
    def by_id(self) -> dict[str, Food]:
        return {food.id: food for food, _ in self.everyday}

    def nearest(self, food: Food) -> Food | None:
        """Today's everyday food for one that was stored, is a further one, or is the user's own."""
        return self.by_id.get(food.id) or self.foods.get(food.name) or self.foods.get(food.family)


@cache
def default_table() -> FoodTable:
    rows = {row["id"]: row for row in read_list("everyday")}
    everyday = {
        food_id: replace(
            food_from(usda(), row["codes"], row["name"], row["portions_g"]),
            kind=row["kind"],
            family=rows[row["family"] or food_id]["name"],
            visible=row["visible"] == "yes",
            id=food_id,
        )
        for food_id, row in rows.items()
    }
    further_rows = read_list("further")
    further = [
        (food_from(usda(), r["codes"], r["name"], r["portions_g"], everyday[r["like"]]), _others(r))
        for r in further_rows
    ]
    named = ((food, _others(rows[food_id])) for food_id, food in everyday.items())
    ready_made = frozenset(row["name"] for row in further_rows if row["ready_made"])
    return FoodTable(usda(), tuple(named), tuple(further), ready_made)


def read_list(name: str) -> list[dict[str, str]]:
    with (DATA_DIR / f"{name}.csv").open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def _others(row: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(filter(None, row["aliases"].split(";")))


def food_from(
    composition: Composition, codes: str, name: str, portions: str = "", like: Food | None = None
) -> Food:
    """`codes` is one code or, for a food that the tables lack, a blend: "01053:.75 01145:.25".

    Portions are those stated, then those of its row unless it is a blend, then those of `like`.
    """
    shares = shares_in(codes)
    first, *rest = entries = [composition.entries[code] for code in shares]
    portions_g = like.portions_g if like else {}
    if rest:
        parts = [(entry.per_100g, entry.description) for entry in entries]
        per_100g, description = blended(parts, list(shares.values()))
    else:
        per_100g, description = first.per_100g, first.description
        portions_g = overlay(portions_g, _row_portions(first, like))
    portions_g = overlay(portions_g, read_portions(portions, first.edible_share))
    by_table: dict[str, list[str]] = {}
    for code, entry in zip(shares, entries, strict=True):
        by_table.setdefault(entry.table, []).append(code)
    source = " + ".join(f"{table} {' + '.join(own)}" for table, own in by_table.items())
    kind, family, food_id = (like.kind, like.family, like.id) if like else ("other", name, "")
    return Food(name, kind, family, source, description, per_100g, portions_g, id=food_id)


def shares_in(codes: str) -> dict[str, float]:
    return {code: float(share or 1) for code, _, share in (c.partition(":") for c in codes.split())}


def blended(parts: Sequence[tuple[Values, str]], shares: Sequence[float]) -> tuple[Values, str]:
    """Each part, and the blend, is its values and its description."""
    per_100g = tuple(
        None if None in values else round(sum(map(mul, values, shares, strict=True)), 3)
        for values in zip(*(values for values, _ in parts), strict=True)
    )
    named = (f"{share:.0%} {name}" for (_, name), share in zip(parts, shares, strict=True))
    return per_100g, " + ".join(named)


def _row_portions(entry: Entry, like: Food | None) -> dict[str, float]:
    portions = read_portions(entry.portions_g)
    if like is None:
        return portions
    # The tables' items are often a serving, or a whole side of fish, so the listed food's stand.
    if "each" in like.portions_g:
        return {"cup": portions["cup"]} if "cup" in portions else {}
    return portions
