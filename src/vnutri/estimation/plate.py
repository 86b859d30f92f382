"""What is on one plate, from a photo alone: a linear head fitted on Nutrition5k."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from vnutri.estimation.findings import Regression
from vnutri.evidence.sight import food_in_view
from vnutri.foods.nutrients import MAIN_NUTRIENTS
from vnutri.foods.typical import Floats
from vnutri.networks.prompts import Vectors
from vnutri.selection.scan import Scan

PLATE_HEAD_PATH = Path(__file__).parent / "data" / "plate_head.npz"
_KCAL_PER_G = np.array([4.0, 9.0, 4.0])


@dataclass(frozen=True)
class PlateHead:
    """It predicts the square roots of the four nutrients, whose errors are nearly even in size."""

    weights: Floats
    bias: Floats
    root_error: Floats
    """The 80th percentile of the cross-validated absolute error of each square root."""

    def predict(self, features: Vectors) -> Floats:
        values = (features @ self.weights + self.bias).clip(0) ** 2
        # The macronutrients give a second opinion on the energy.
        values[..., 0] = (values[..., 0] + values[..., 1:] @ _KCAL_PER_G) / 2
        return np.asarray(values)


@cache
def plate_head() -> PlateHead:
    with np.load(PLATE_HEAD_PATH) as arrays:
        return PlateHead(**{name: arrays[name].astype(float) for name in arrays})


def judge_photo(scan: Scan) -> Regression | None:
    """None for video, and for a photo without food."""
    if scan.plate is None or food_in_view(scan).max() < 0.5:
        return None
    head = plate_head()
    values = head.predict(scan.plate)
    lows, highs = ((np.sqrt(values) + sign * head.root_error).clip(0) ** 2 for sign in (-1, 1))
    rows = np.stack([values, lows, highs], axis=1).tolist()
    return Regression("plate", dict(zip(MAIN_NUTRIENTS, map(tuple, rows), strict=True)))
