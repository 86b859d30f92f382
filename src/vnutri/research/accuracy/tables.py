"""CoFID and Ciqual: what they do to a recipe's energy, and how well they are mapped."""

from collections.abc import Iterator

import numpy as np

from vnutri.foods.editions import CIQUAL, COFID, SHIPPED
from vnutri.foods.national.table import NEAR, NationalTable, shipped
from vnutri.foods.national.valuing import ALL_BORROWED, is_far, row_of
from vnutri.foods.table import default_table
from vnutri.language.proposing import Proposer, distance
from vnutri.pipeline import estimate_recipe
from vnutri.research.accuracy.scoring import Bench, Result, odd, result, values_of
from vnutri.research.statistics import median

_ALIKE = 0.15


def measure(bench: Bench) -> Iterator[Result]:
    recipes = bench.records("recipes/with-nutrition.jsonl")
    truth = np.array([r["per_serving"]["kcal"] * r["servings"] for r in recipes])
    usda = None
    for name in SHIPPED:
        estimates = [
            estimate_recipe(r["ingredients"], servings=r["servings"], title=r["title"], table=name)
            for r in bench.each(name, recipes)
        ]
        errors = np.abs(values_of(estimates)[:, 0] / truth - 1)
        target = "within 2 points of USDA's" * (usda is not None)
        yield result(
            f"{name}: median kcal error",
            errors,
            median,
            is_share=True,
            target=target,
            baseline=usda,
        )
        if usda is not None:
            rows = (row for estimate in estimates for row in estimate.ingredients)
            is_own = [row.borrowed != ALL_BORROWED for row in rows]
            yield result(f"{name}: ingredients with a row of its own", is_own, is_share=True)
        usda = median(errors) if usda is None else usda
    for edition in (COFID, CIQUAL):
        yield from _mapping(shipped(edition.name))
        yield from _proposals(shipped(edition.name))


def _mapping(table: NationalTable) -> Iterator[Result]:
    name, foods = table.edition.name, default_table()
    codes = [table.mapping.get(food, "") for food in foods.foods]
    yield result(
        f"{name}: everyday foods mapped", list(map(bool, codes)), is_share=True, target="90%"
    )
    is_same = [bool(each) and not each.startswith(NEAR) and ":" not in each for each in codes]
    yield result(f"{name}: to one row of the same food", is_same, is_share=True)
    further = [food.name in table.mapping for food, _ in foods.further]
    yield result(f"{name}: further foods mapped", further, is_share=True)
    far = [is_far(table, food) for food in foods.foods.values() if food.name in table.mapping]
    yield result(f"{name}: everyday rows over 25% from USDA's energy", far, is_share=True)


def _proposals(table: NationalTable) -> Iterator[Result]:
    """What would be proposed if it were a user's own table, against the mapping that ships."""
    rows = {code: table.row(code) for code in table.cells}
    found = Proposer(rows, table.edition.carbohydrate).for_each(default_table().everyday)
    best = {food: each[0].code for food, each in found.items() if each and each[0].is_likely}
    is_held = dict(zip(found, odd(len(found)), strict=True))
    is_same = [table.mapping.get(food, "").lstrip(NEAR) == code for food, code in best.items()]
    is_alike = [
        food in table.mapping
        and distance(rows[code].per_100g, row_of(table, table.mapping[food]).per_100g) <= _ALIKE
        for food, code in best.items()
    ]
    for measure, values, foods in (
        ("everyday foods given a proposal", [food in best for food in found], found),
        ("proposals that are the shipped row", is_same, best),
        ("proposals within 15% of its macronutrients", is_alike, best),
    ):
        held = [is_held[food] for food in foods]
        yield result(f"{table.edition.name}: {measure}", values, is_share=True, held_out=held)
