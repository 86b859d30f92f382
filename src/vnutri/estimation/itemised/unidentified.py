"""The row for energy that has no name: what the named rows leave of a model's totals, or what
the doubtful foods and those that were missed hold between them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vnutri.estimation.findings import Regression
from vnutri.estimation.itemised.amounts import Masses
from vnutri.estimation.itemised.rows import Row, doubtful_shares
from vnutri.estimation.itemised.unseen import ANY_FOOD
from vnutri.estimation.result import UNIDENTIFIED
from vnutri.foods.amount import Amount
from vnutri.foods.nutrients import KCAL_PER_G, MAIN_NUTRIENTS
from vnutri.foods.table import Food
from vnutri.foods.typical import Floats

_MOST_STRETCH = 2.0  # Past this, the energy is in foods that were not recognised.
_SPREAD = 0.5
MISSED_NOTE = "some food seems not to have been recognised; remove this once the list is whole"
_MISSED_SPREAD, _LEAST_MISSED_G = 0.9, 20
_LEAST_LEFT = 0.005


def sharing_out(regression: Regression, rows: Sequence[Row], masses: Masses) -> Masses:
    """The rows take as much of the totals as they can without passing any of them."""
    wanted, per_g = _totals(regression), _per_g(rows)
    is_counted = np.array([row.status == "counted" for row in rows], dtype=bool)
    per_g *= is_counted[:, None]
    grams = np.array([amount.grams for amount in masses.amounts])
    grams *= min(wanted[0] / max(grams @ per_g[:, 0], 1.0), _MOST_STRETCH)
    for nutrient in range(1, len(wanted)):
        # Too much fat is taken from the rows whose energy is mostly fat, and so on.
        part = per_g[:, nutrient] * grams
        richness = (KCAL_PER_G[nutrient - 1] * per_g[:, nutrient] / per_g[:, 0].clip(1e-6)).clip(
            0, 1
        )
        excess = max(part.sum() - wanted[nutrient], 0.0)
        grams *= (1 - richness * excess / max(part @ richness, 1e-9)).clip(0.1)
    grams *= min(1.0, *(wanted / (grams @ per_g).clip(1e-9)))
    amounts = [replace(a, grams=float(g)) for a, g in zip(masses.amounts, grams, strict=True)]
    return replace(masses, amounts=amounts, notes=())


def remainder(
    regression: Regression, rows: Sequence[Row], grams: Sequence[float]
) -> tuple[Row, Amount] | None:
    """None if the rows leave nothing."""
    counted_g = np.multiply(grams, [row.status == "counted" for row in rows])
    left = (_totals(regression) - counted_g @ _per_g(rows)).clip(0)
    if left.max() < _LEAST_LEFT:
        return None
    weight_g = max(left[0] / ANY_FOOD.kcal_per_g, left[1:].sum())
    per_100g = tuple((100 * left / weight_g).tolist())
    description = "What the model's totals hold beyond the named foods"
    food = Food(
        UNIDENTIFIED, "other", UNIDENTIFIED, f"{regression.estimator} model", description, per_100g
    )
    return Row(UNIDENTIFIED, food, 1.0), Amount(float(weight_g), _SPREAD)


def with_unnamed_energy(rows: Sequence[Row], masses: Masses) -> tuple[list[Row], Masses]:
    """Each doubtful food is probably not there, but some of them are, and so is what was missed.
    The row is made anew as doubts are answered, unless the user has changed it."""
    earlier = next((row for row in rows if row.id == UNIDENTIFIED), None)
    if earlier and earlier.changes:
        return list(rows), masses
    kept = [i for i, row in enumerate(rows) if row.id != UNIDENTIFIED]
    amounts, follows = [masses.amounts[i] for i in kept], [masses.follows_batch[i] for i in kept]
    rows, masses = [rows[i] for i in kept], replace(masses, amounts=amounts, follows_batch=follows)
    foods: list[Row | Food] = [*rows, ANY_FOOD]
    amounts = [*amounts, Amount(masses.missed_g, _MISSED_SPREAD)]
    chances = np.array([*doubtful_shares(rows), masses.missed_g >= _LEAST_MISSED_G])
    held = np.flatnonzero(chances)
    if not (len(held) and any(row.status == "counted" for row in rows)):
        return rows, masses
    grams = chances[held] * [amounts[i].grams for i in held]
    values = np.array([foods[i].per_100g for i in held], dtype=float)
    per_100g = grams @ values / max(grams.sum(), 1e-9)
    kcal = grams * values[:, 0] + 1e-9
    squares = kcal**2 * (np.exp([amounts[i].spread ** 2 for i in held]) / chances[held] - 1)
    spread = float(np.sqrt(np.log1p(squares.sum() / kcal.sum() ** 2)))
    food = Food(
        UNIDENTIFIED,
        "other",
        UNIDENTIFIED,
        "no table",
        "The doubtful foods, each by its chance, and what the rows fall short of a usual dish",
        tuple(None if np.isnan(value) else float(value) for value in per_100g),
    )
    row = Row(
        UNIDENTIFIED,
        food,
        1.0,
        earlier.evidence if earlier else (),
        notes=(MISSED_NOTE,) if chances[-1] else (),
    )
    return [*rows, row], with_row(masses, Amount(float(grams.sum()), spread))


def missed_in(rows: Sequence[Row], grams: Sequence[float]) -> float:
    """The weight in a shown unidentified row that is not of its doubtful foods."""
    own_g = sum(g for row, g in zip(rows, grams, strict=True) if MISSED_NOTE in row.notes)
    return max(own_g - float(np.dot(doubtful_shares(rows), grams)), 0.0)


def with_row(masses: Masses, amount: Amount) -> Masses:
    return replace(
        masses, amounts=[*masses.amounts, amount], follows_batch=[*masses.follows_batch, True]
    )


def _totals(regression: Regression) -> Floats:
    return np.array([regression.totals[name][0] for name in MAIN_NUTRIENTS])


def _per_g(rows: Sequence[Row]) -> Floats:
    values = [row.food.per_100g[: len(MAIN_NUTRIENTS)] for row in rows]
    return np.asarray(np.nan_to_num(np.array(values, dtype=float)) / 100).reshape(
        -1, len(MAIN_NUTRIENTS)
    )
