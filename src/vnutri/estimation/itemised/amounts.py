"""A belief about the mass of every row: stated, or typical for the dish and the size of batch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vnutri.estimation.findings import Findings
from vnutri.estimation.itemised.household import Household
from vnutri.estimation.itemised.roles import is_finishing, is_seasoning
from vnutri.estimation.itemised.rows import Row, doubtful_shares
from vnutri.estimation.itemised.settings import SETTINGS
from vnutri.estimation.itemised.unseen import ANY_FOOD, missed_share
from vnutri.estimation.itemised.weight import fit_to_weight
from vnutri.estimation.result import UNIDENTIFIED
from vnutri.foods.amount import Amount
from vnutri.foods.dishes import COURSES, dishes
from vnutri.foods.typical import Floats, typical

_LEAST_SPREAD = 0.3
_NOT_FRIED_KINDS = ("oil", "liquid", "sauce")
_WORTH_SAYING, _WEIGHT_MISMATCH = 1.02, 1.7


@dataclass(frozen=True)
class Masses:
    amounts: list[Amount]
    """For each row; the spread leaves out the doubt about the batch."""
    follows_batch: list[bool]
    batch_spread: float
    is_weighed: bool = False
    """The typical amounts are held to the cooked weight, so more of one means less of another."""
    notes: tuple[str, ...] = ()
    """What sized the typical amounts."""
    missed_g: float = 0.0
    """Of food that the footage must have held, and no row lists."""


def believe_masses(
    rows: Sequence[Row],
    dish: Floats,
    findings: Findings,
    servings: float | None,
    cooked_weight_g: float | None = None,
) -> Masses:
    """`dish` is the probability of each dish."""
    if not rows:
        return Masses([], [], 0.0)
    # A row that the user removed still counts here, and one that they added does not, so that
    # neither moves the other rows in a way that nobody would expect.
    shapes, setting = np.array([_part_in_the_dish(row) for row in rows]), findings.setting
    beside = [row.food for row, part in zip(rows, shapes, strict=True) if part == 1]
    log_grams, spreads = typical().amounts([row.food for row in rows], dish, beside)
    spreads = np.sqrt((spreads**2 - SETTINGS.published_size_spread**2).clip(_LEAST_SPREAD**2))
    usual_g = np.exp(log_grams + spreads**2 / 4) * shapes
    is_whole = dish @ [COURSES[each.course].home_servings is None for each in dishes()] > 0.5
    sized_for = 1 if setting == "plate" else None if is_whole else servings
    listed_kcal = float(usual_g @ [row.food.kcal_per_g for row in rows])
    is_heated = dish @ [COURSES[each.course].is_heated for each in dishes()] > 0.5
    vessel = findings.vessel if is_heated and not (is_whole or sized_for) else None
    household = Household(setting, sized_for, vessel)
    expected = household.log_batch(listed_kcal, dish)
    shortfall_kcal = max(household.usual_kcal(dish) / math.exp(expected) - listed_kcal, 0.0)

    # The amount of each main ingredient is a noisy reading of the size of the batch.
    spread = SETTINGS.batch_spread_given_servings if sized_for else SETTINGS.batch_spread
    precision, surprise, mains = spread**-2, 0.0, []
    for i, row in enumerate(rows):
        if row.stated and not row.was_in_doubt and usual_g[i] > SETTINGS.main_share * usual_g.sum():
            most = SETTINGS.most_log_surprise
            own = math.log(row.stated.grams + 1e-9) - log_grams[i] - expected
            weight = 1 / (spreads[i] ** 2 + 0.1)
            precision += weight
            surprise += weight * np.clip(own, -most, most if row.status == "counted" else 0)
            mains.append(row.food.name)
    batch = math.exp(expected + surprise / precision)

    amounts = [
        row.stated or Amount(_as_garnish(row, batch * math.exp(usual)), float(spread))
        for row, usual, spread in zip(rows, log_grams, spreads, strict=True)
    ]
    sized_by = (
        [f"{servings:g} serving" + "s" * (servings != 1)]
        if sized_for and setting != "plate"
        else []
    )
    sized_by += [f"how full the {vessel.name} looks"] if vessel else []
    if abs(surprise / precision) > math.log(_WORTH_SAYING):
        sized_by.append(f"the amount of {', '.join(mains)}")
    missed_g = batch * shortfall_kcal * missed_share(rows, findings, dish) / ANY_FOOD.kcal_per_g
    masses = Masses(amounts, [not row.stated for row in rows], precision**-0.5, missed_g=missed_g)
    if cooked_weight_g:
        masses = _held_to_weight(rows, masses, dish, cooked_weight_g)
        sized_by.append(f"the cooked weight of {cooked_weight_g:,g} g")
    is_open = (not r.stated and r.status == "counted" and not is_seasoning(r.food) for r in rows)
    if sized_by and any(is_open):
        note = f"The typical amounts are sized by {' and '.join(sized_by)}."
        masses = replace(masses, notes=(*masses.notes, note))
    return replace(masses, amounts=_with_absorbed_fat(rows, masses.amounts))


def _part_in_the_dish(row: Row) -> float:
    """A food that was in doubt keeps its part whatever the answer, so that no other row moves."""
    is_eaten = (
        row.role == "ingredient"
        and not is_finishing(row.food, row.cue)
        and row.status != "unlisted"
    )
    if not is_eaten or is_seasoning(row.food) or row.is_added or row.id == UNIDENTIFIED:
        return 0.0
    return (SETTINGS.worth_asking + SETTINGS.likely) / 2 if row.was_in_doubt else 1.0


def _as_garnish(row: Row, grams: float) -> float:
    if row.role != "garnish" or is_seasoning(row.food):
        return grams
    most_g = SETTINGS.film_g if row.cue == "film" else SETTINGS.garnish_most_g
    return min(grams * SETTINGS.garnish_share, most_g)


def _held_to_weight(rows: Sequence[Row], masses: Masses, dish: Floats, weight_g: float) -> Masses:
    keeps_water = dish @ [COURSES[each.course].keeps_water for each in dishes()] > 0.5
    # What has no name takes a part of the weight only while its row is counted as it was found.
    has_unnamed = any(r.id == UNIDENTIFIED and r.status == "counted" and not r.stated for r in rows)
    is_in = [
        (share * has_unnamed + (row.status == "counted"))
        * (row.role != "frying")
        * bool(
            row.stated
            or (keeps_water and row.food.kind == "liquid")
            or not (is_seasoning(row.food) or row.id == UNIDENTIFIED)
        )
        for row, share in zip(rows, doubtful_shares(rows), strict=True)
    ]
    grams = np.array([amount.grams for amount in masses.amounts]) * is_in
    open_g = grams * masses.follows_batch
    own_spread = np.linalg.norm(open_g * [a.spread for a in masses.amounts]) / (open_g.sum() or 1)
    factor, spread, fitted_g = fit_to_weight(
        [*(row.food for row in rows), ANY_FOOD],
        np.append(grams, masses.missed_g * has_unnamed),
        [*masses.follows_batch, True],
        dish,
        math.hypot(masses.batch_spread, own_spread),
        weight_g,
    )
    notes: tuple[str, ...] = ()
    if max(fitted_g / weight_g, weight_g / fitted_g) > _WEIGHT_MISMATCH:
        notes = (
            f"The ingredients would weigh about {fitted_g:,.0f} g cooked, not {weight_g:,g} g.",
        )
    pairs = zip(masses.amounts, masses.follows_batch, strict=True)
    amounts = [amount.times(factor) if follows else amount for amount, follows in pairs]
    is_weighed = open_g.sum() * factor > grams.sum() - open_g.sum()
    spread, missed_g = min(spread, masses.batch_spread), masses.missed_g * factor
    return Masses(amounts, masses.follows_batch, spread, is_weighed, notes, missed_g)


def _with_absorbed_fat(rows: Sequence[Row], amounts: list[Amount]) -> list[Amount]:
    """Of a bath of frying fat, only what the food takes up is eaten."""
    pairs = list(zip(rows, amounts, strict=True))
    fried_g = sum(
        amount.grams
        for row, amount in pairs
        if row.status == "counted"
        and row.role != "frying"
        and row.food.kind not in _NOT_FRIED_KINDS
    )
    baths = sum(row.role == "frying" for row in rows)

    def absorbed(row: Row) -> Amount:
        grams = SETTINGS.absorbed_share * fried_g / baths
        grams = min(max(grams, SETTINGS.pan_g), row.stated.grams) if row.stated else grams
        return Amount(grams, SETTINGS.absorbed_spread)

    return [absorbed(row) if row.role == "frying" else amount for row, amount in pairs]
