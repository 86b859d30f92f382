"""The default selector, which needs no training."""

import numpy as np
from scipy.special import expit

from vnutri.foods.typical import Floats
from vnutri.selection.keyframes import WindowScores
from vnutri.selection.scan import Scan
from vnutri.selection.scenes import FOOD_SCENES, log_odds_of, smoothed
from vnutri.selection.settings import SETTINGS


def score_windows(scan: Scan) -> WindowScores:
    bias = {"cook": SETTINGS.cook_bias, "prepare": SETTINGS.prepare_bias}
    adding = log_odds_of(("add",), scan.both_views(), bias) + SETTINGS.change_weight * _change(scan)
    finished = log_odds_of(("finished",), scan.embeddings)
    has_food = expit(log_odds_of(FOOD_SCENES, scan.embeddings))
    return WindowScores(
        scan.times_s,
        expit(smoothed(adding, scan.times_s, SETTINGS.half_window_s) + SETTINGS.addition_bias)
        * ~scan.is_photo,
        expit(smoothed(finished, scan.times_s, SETTINGS.half_window_s / 2)) * has_food,
    )


def _change(scan: Scan) -> Floats:
    """An addition changes what is in view, while stirring leaves it much as it was."""
    last = len(scan.times_s) - 1
    later = np.searchsorted(scan.times_s, scan.times_s + SETTINGS.change_over_s - 0.1).clip(
        max=last
    )
    earlier = np.searchsorted(scan.times_s, scan.times_s[later] - SETTINGS.change_over_s - 0.1)
    earlier = np.minimum(earlier, (later - 1).clip(0))
    change = 1 - np.einsum("ij,ij->i", scan.embeddings[earlier], scan.embeddings[later])
    # A cut or a turn of the head is no more of an addition for being a larger change.
    return np.asarray(np.log((change / SETTINGS.usual_change).clip(0.25, 2)), dtype=float)
