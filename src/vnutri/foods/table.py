"""The foods: everyday ones on top of a composition table, and the user's own on top of both."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from operator import mul

from vnutri.common.provenance import FileId
from vnutri.foods.composition import DATA_DIR, Composition, sr28
from vnutri.foods.nutrients import KCAL_PER_G, MAIN_NUTRIENTS

_ALCOHOL_KCAL = 15  # In 100 g. Beer has 27.


@dataclass(frozen=True)
class Food:
    """One row of the table. Foods of one `family` are varieties: cheddar and feta are cheese."""

    name: str
    kind: str
    family: str
    source: str
    description: str
    per_100g: tuple[float | None, ...]
    """In the order of NUTRIENTS. None where the source has no value."""
    portions_g: Mapping[str, float] = field(default_factory=dict, compare=False)
    """Grams in a cup (the density), in one item (`each`) and in other units. `bone` is the
    edible share of the cut when sold on the bone, `bones` of a cut that always is."""
    visible: bool = field(default=False, compare=False)
    """Whether it looks different enough from its family to be looked for in pictures."""
    id: str = field(default="", compare=False)
    """An everyday food's key in the shipped statistics. It stays when the food is renamed."""

    @property
    def kcal_per_g(self) -> float:
        return (self.per_100g[0] or 0.0) / 100

    @property
    def is_alcoholic(self) -> bool:
        """A drink with energy that its protein, fat and carbohydrate do not explain."""
        kcal, *grams = (value or 0.0 for value in self.per_100g[: len(MAIN_NUTRIENTS)])
        return self.kind == "liquid" and kcal - sum(map(mul, grams, KCAL_PER_G)) > _ALCOHOL_KCAL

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
    own: tuple[Named, ...] = ()
    files: tuple[FileId, ...] = ()
    """What the own foods were read from."""

    @cached_property
    def foods(self) -> dict[str, Food]:
        """The everyday foods, by name."""
        return {food.name: food for food, _ in self.everyday}

    @cached_property
    def by_id(self) -> dict[str, Food]:
        return {food.id: food for food, _ in self.everyday}

    def nearest(self, food: Food) -> Food | None:
        """Today's everyday food for one that was stored, or is the user's own."""
        return self.by_id.get(food.id) or self.foods.get(food.name) or self.foods.get(food.family)


@cache
def default_table() -> FoodTable:
    with (DATA_DIR / "everyday.csv").open(encoding="utf-8", newline="") as lines:
        rows = {row["id"]: row for row in csv.DictReader(lines)}
    everyday = (
        (
            replace(
                food_from(sr28(), row["sr28"], row["name"], row["portions_g"]),
                kind=row["kind"],
                family=rows[row["family"] or food_id]["name"],
                visible=row["visible"] == "yes",
                id=food_id,
            ),
            tuple(filter(None, row["aliases"].split(";"))),
        )
        for food_id, row in rows.items()
    )
    return FoodTable(sr28(), tuple(everyday))


def food_from(composition: Composition, codes: str, name: str, portions: str = "") -> Food:
    """`codes` is one code or, for a food that the table lacks, a blend: "01053:.75 01145:.25"."""
    shares = {
        code: float(share or 1) for code, _, share in (c.partition(":") for c in codes.split())
    }
    parts = [(composition.entries[code], share) for code, share in shares.items()]
    per_100g = tuple(
        None if None in values else round(sum(map(mul, values, shares.values())), 3)
        for values in zip(*(entry.per_100g for entry, _ in parts), strict=True)
    )
    if len(parts) == 1:
        description, portions = parts[0][0].description, f"{parts[0][0].portions_g} {portions}"
    else:
        description = " + ".join(f"{share:.0%} {entry.description}" for entry, share in parts)
    source = f"{composition.name} {' + '.join(shares)}"
    portions_g = {unit: float(g) for unit, g in (item.split("=") for item in portions.split())}
    return Food(name, "other", name, source, description, per_100g, portions_g)
