"""Giving each weighed amount to the right food."""

from collections.abc import Sequence

import numpy as np

from vnutri.clock import format_time
from vnutri.evidence.observation import Observation
from vnutri.evidence.sight import food_chances
from vnutri.evidence.weighing import Weighing, weighings
from vnutri.foods.table import Food, FoodTable
from vnutri.foods.typical import Floats, food_rows, typical
from vnutri.foods.weights import Amount
from vnutri.networks.prompts import visible_foods
from vnutri.selection.scan import Scan

_NAMED_BEFORE_S, _NAMED_AFTER_S, _SEEN_AROUND_S = 8.0, 3.0, 1.5
_LEAST_CHANCE = 0.3
_AMOUNT_SPREAD = 1.5
_SPREAD, _SPREAD_WITH_BOWL = 0.02, 0.35


def weighed_ingredients(
    readings: Sequence[tuple[float, float]],
    scan: Scan,
    dish_chances: Floats,
    named: Sequence[Observation],
    table: FoodTable,
) -> tuple[list[Observation], list[str]]:
    """Observations, and a warning for each amount whose food is not known.

    `named` are the foods that were said or captioned: a name at the time beats a look.
    """
    if scan.plate is not None:
        found = [Weighing(time_s, time_s, grams) for time_s, grams in readings[:1] if grams > 0]
    else:
        found = weighings(readings)
    observations, warnings = [], []
    chances = food_chances(scan, dish_chances) if found else np.zeros(0)
    for weighing in found:
        food, confidence = _named(weighing, named) or _seen(weighing, scan, chances)
        text = f"{weighing.grams:g} g on the scale"
        if confidence < _LEAST_CHANCE:
            warnings.append(
                f"{text} at {format_time(weighing.end_s)} is not counted: "
                "the food was not recognised."
            )
            continue
        amount = Amount(
            round(weighing.grams, 2), _SPREAD if weighing.from_zero else _SPREAD_WITH_BOWL
        )
        doubt = (
            ""
            if weighing.from_zero
            else "the scale was not seen at zero, so this may include a bowl"
        )
        confidence = round(0.5 + confidence / 2, 3)
        observations.append(
            Observation(
                table[food.name],
                "scale",
                confidence,
                weighing.end_s,
                amount,
                text=text,
                doubt=doubt,
            )
        )
    return observations, warnings


def _named(weighing: Weighing, named: Sequence[Observation]) -> tuple[Food, float] | None:
    near = [
        (abs(seen.time_s - weighing.start_s), i)
        for i, seen in enumerate(named)
        if seen.time_s is not None
        and weighing.start_s - _NAMED_BEFORE_S <= seen.time_s <= weighing.end_s + _NAMED_AFTER_S
    ]
    return (named[min(near)[1]].food, 0.9) if near else None


def _seen(weighing: Weighing, scan: Scan, chances: Floats) -> tuple[Food, float]:
    apart_s = np.maximum(weighing.start_s - scan.times_s, scan.times_s - weighing.end_s).clip(0)
    foods, during = visible_foods(), apart_s <= max(_SEEN_AROUND_S, apart_s.min())
    # 300 g is more likely to be flour than salt, whatever the two look like.
    usual = typical().log_grams[[food_rows()[food.name] for food in foods]]
    likely = chances[during].mean(axis=0) * np.exp(
        -0.5 * ((np.log(weighing.grams) - usual) / _AMOUNT_SPREAD) ** 2
    )
    best = foods[int(likely.argmax())]
    return best, float(likely @ [food.family == best.family for food in foods] / likely.sum())
