"""From a table's definition of carbohydrate to a label's."""

from dataclasses import replace

from vnutri.estimation.result import Estimate, Nutrition, Range
from vnutri.foods.carbohydrate import SPLIT_STARCH, SPLIT_SUGARS


def by_weight(estimate: Estimate, total: Nutrition) -> Nutrition:
    """With carbohydrate as the weight of the sugars and starch, without fibre."""
    carbs, sugar, fibre = (total[key] for key in ("carbs_g", "sugar_g", "fibre_g"))
    if carbs and estimate.carbohydrate == "total":
        carbs = _plus(carbs, -fibre.value if fibre else 0)
    elif carbs and estimate.carbohydrate == "monosaccharide":
        sugar_g = min(sugar.value, carbs.value) if sugar else 0
        weight_g = sugar_g / SPLIT_SUGARS + (carbs.value - sugar_g) / SPLIT_STARCH
        carbs, sugar = _plus(carbs, weight_g - carbs.value), sugar and sugar.times(1 / SPLIT_SUGARS)
    if carbs and sugar and sugar.value > carbs.value:  # The tables measure them apart.
        sugar = _plus(sugar, carbs.value - sugar.value)
    return total | {"carbs_g": carbs, "sugar_g": sugar}


def with_fibre(by_weight: Nutrition) -> Range | None:
    carbs, fibre = by_weight["carbs_g"], by_weight["fibre_g"]
    return carbs and _plus(carbs, fibre.value if fibre else 0)


def _plus(amount: Range, grams: float) -> Range:
    value, low, high = (max(0, end + grams) for end in (amount.value, amount.low, amount.high))
    return replace(amount, value=value, low=low, high=high)
