"""What the cooked dish weighs, for outputs that need a weight although nobody took one."""

from typing import NamedTuple

import numpy as np

from vnutri.estimation.itemised.itemise import observed_rows
from vnutri.estimation.itemised.revise import food_of
from vnutri.estimation.result import Estimate
from vnutri.foods.yields import cooked_weight_g


class Weight(NamedTuple):
    grams: float
    is_weighed: bool


def weight_of(estimate: Estimate) -> Weight | None:
    """The user's, or else that of the rows with the water that they lose and take up. None for a
    trained model's result, which has no rows."""
    if weighed_g := estimate.corrections.cooked_weight_g:
        return Weight(weighed_g, True)
    grams = np.array([row.grams.value for row in estimate.ingredients])
    if not grams.sum():
        return None
    if estimate.findings.setting == "plate":  # Its rows are of food that is cooked already.
        return Weight(float(grams.sum()), False)
    foods = [food_of(estimate, row) for row in estimate.ingredients]
    return Weight(float(cooked_weight_g(foods, grams, observed_rows(estimate.findings)[1])), False)
