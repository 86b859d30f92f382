"""What the pictures say of the cook as a whole: whether it is one, all of one, and how large."""

import numpy as np
from scipy.special import expit, logsumexp, softmax

from vnutri.selection.scan import Scan
from vnutri.selection.scenes import log_odds_of, scene_score
from vnutri.sources.evidence import Vessel
from vnutri.sources.sight.settings import SETTINGS

_WORK, _CHORES = ("add", "cook", "prepare"), ("clean", "browse")
# Round figures for the servings that each holds. None is fitted to data.
_VESSELS = {
    "vessel_small": Vessel("pan", 1.5),
    "vessel_pan": Vessel("pan", 4.0),
    "vessel_pot": Vessel("pot", 6.0),
    "vessel_tray": Vessel("tray", 5.0),
}
_FEWEST_FRAMES = 3


def cooking_probability(scan: Scan) -> float:
    """Food that is only looked at, or that stands by while the kitchen is cleaned, is no dish."""
    if not scan.is_wide or scan.is_photo.any():
        return 1.0
    views = scan.closest_views()
    work, chores = (
        logsumexp([scene_score(scene, views) for scene in each], axis=0)
        for each in (_WORK, _CHORES)
    )
    count = min(max(_FEWEST_FRAMES, len(views) // 10), round(SETTINGS.most_work_frames))
    activity = np.sort(work - chores)[-count:].mean()
    is_chores = expit(log_odds_of(_CHORES, views)).mean() > SETTINGS.chores_share
    if is_chores and activity < SETTINGS.activity_among_chores:
        return 0.0
    return float(expit(2 * (activity - SETTINGS.even_activity)))


def shows_the_end(scan: Scan) -> bool:
    if not scan.is_wide or scan.is_photo.any():
        return True
    late = scan.closest_views()[int(SETTINGS.ending_from * len(scan.times_s)) :]
    return bool(expit(log_odds_of(("finished", "eat"), late)).max() > SETTINGS.least_served)


def judge_vessel(scan: Scan) -> Vessel | None:
    """From the second half of the cook, when most of the food is in."""
    half = len(scan.times_s) // 2
    views = scan.both_views()[half:]
    chances = softmax([scene_score(name, views) for name in (*_VESSELS, "vessel_none")], axis=0)
    shares = chances[:-1].mean(axis=1)
    if (
        scan.plate is not None
        or len(views) < _FEWEST_FRAMES
        or shares.sum() < SETTINGS.least_vessel
    ):
        return None
    vessels = list(_VESSELS.values())
    log_servings = np.average(np.log([vessel.servings for vessel in vessels]), weights=shares)
    return Vessel(vessels[int(shares.argmax())].name, round(float(np.exp(log_servings)), 2))
