"""What is on one plate, from a photo alone: a linear head fitted on Nutrition5k."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from vnutri.common.errors import MediaError
from vnutri.estimation.contract import Request
from vnutri.estimation.findings import Findings, Regression
from vnutri.estimation.itemised import finding
from vnutri.foods.nutrients import KCAL_PER_G, MAIN_NUTRIENTS
from vnutri.foods.typical import Floats
from vnutri.selection.footage import Footage
from vnutri.selection.prompts import Vectors
from vnutri.selection.scan import Scan
from vnutri.sources import source_named
from vnutri.sources.sight.frames import food_in_view, food_scores

PLATE_HEAD_PATH = Path(__file__).parent / "data" / "plate_head.npz"
_LEAST_FOOD = 0.5
_SAME_PLATE = 0.72  # 95% of pairs of Nutrition5k's training plates correlate less than this.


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
        values[..., 0] = (values[..., 0] + values[..., 1:] @ KCAL_PER_G) / 2
        return np.asarray(values)


@cache
def plate_head() -> PlateHead:
    with np.load(PLATE_HEAD_PATH) as arrays:
        return PlateHead(**{name: arrays[name].astype(float) for name in arrays})


def suits(request: Request) -> bool:
    footage = request.case.footage
    return bool(footage and not request.case.recipe and footage.scan.plate is not None)


def models(request: Request) -> dict[str, str]:
    return finding.models(request)


def find(request: Request) -> Findings:
    """The sources name the foods. The head gives the totals, unless an amount could be read."""
    assert request.case.footage is not None
    _require_one_plate(request.case.footage)
    findings, scan = finding.find(request), request.case.footage.scan
    has_amounts = any(
        o.amount and source_named(o.source).can_measure for o in findings.observations
    )
    return replace(findings, setting="plate", regression=None if has_amounts else _judge(scan))


def _require_one_plate(footage: Footage) -> None:
    """Views of one plate are averaged, which for two plates gives neither. Photos are compared by
    the foods that they resemble, which change less with the angle than the picture does."""
    scan, count = footage.scan, len(footage.paths)
    if count < 2:
        return
    from scipy.sparse.csgraph import connected_components

    has_food = np.asarray(food_in_view(scan).reshape(count, -1).max(axis=1) >= _LEAST_FOOD)
    if has_food.sum() < 2:
        return
    paths = [path for path, has in zip(footage.paths, has_food, strict=True) if has]
    whole = scan.embeddings.reshape(count, -1, scan.embeddings.shape[-1])[has_food, 0]
    is_alike = np.atleast_2d(np.corrcoef(food_scores(whole)) >= _SAME_PLATE)
    plates, plate_of = connected_components(is_alike)
    if plates > 1:
        raise MediaError(
            f"{paths[0]} and {paths[int(plate_of.argmax())]} seem to show different plates; "
            "estimate each by itself, or all of them with `vnutri batch`. If they are stills of "
            "one cook, give --interval"
        )


def _judge(scan: Scan) -> Regression | None:
    """None for a photo without food."""
    if scan.plate is None or food_in_view(scan).max() < _LEAST_FOOD:
        return None
    head = plate_head()
    values = head.predict(scan.plate)
    lows, highs = ((np.sqrt(values) + sign * head.root_error).clip(0) ** 2 for sign in (-1, 1))
    rows = np.stack([values, lows, highs], axis=1).tolist()
    return Regression("plate", dict(zip(MAIN_NUTRIENTS, map(tuple, rows), strict=True)))
