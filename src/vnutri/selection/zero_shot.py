"""The default selector, which needs no training."""

import numpy as np

from vnutri.selection.keyframes import WindowScores
from vnutri.selection.scan import Scan
from vnutri.selection.scenes import FOOD_SCENES, Floats, log_odds_of, sigmoid, smoothed

_HALF_WINDOW_S = 1.0
# Any pan with a hand over it looks a little like pouring, so stirring and cutting get a start.
_ADDITION_LEAN = {"cook": 3.0, "prepare": 1.5}
_CHANGE_OVER_S, _USUAL_CHANGE, _CHANGE_WEIGHT = 2.0, 0.08, 1.5


def score_windows(scan: Scan) -> WindowScores:
    adding = log_odds_of(("add",), scan.looks, _ADDITION_LEAN) + _CHANGE_WEIGHT * _change(scan)
    finished = log_odds_of(("finished",), scan.looks)
    has_food = sigmoid(log_odds_of(FOOD_SCENES, scan.looks))
    return WindowScores(
        scan.times_s,
        sigmoid(smoothed(adding, scan.times_s, _HALF_WINDOW_S) + 1.5) * ~scan.is_photo,
        sigmoid(smoothed(finished, scan.times_s, _HALF_WINDOW_S / 2)) * has_food,
    )


def _change(scan: Scan) -> Floats:
    """An addition changes what is in view, while stirring leaves it much as it was."""
    last = len(scan.times_s) - 1
    later = np.searchsorted(scan.times_s, scan.times_s + _CHANGE_OVER_S - 0.1).clip(max=last)
    earlier = np.searchsorted(scan.times_s, scan.times_s[later] - _CHANGE_OVER_S - 0.1)
    earlier = np.minimum(earlier, (later - 1).clip(0))
    change = 1 - np.einsum("ij,ij->i", scan.looks[earlier], scan.looks[later])
    # A cut or a turn of the head is no more of an addition for being a larger change.
    return np.asarray(np.log((change / _USUAL_CHANGE).clip(0.25, 2)), dtype=float)
