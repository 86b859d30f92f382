"""What is going on in a frame, zero-shot: adding, cooking, washing up, or no kitchen at all."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from vnutri.networks.prompts import Vectors, prompts

Floats = NDArray[np.float64]
SHARPNESS = 100.0  # From cosines to log odds: about SigLIP's own temperature.
FOOD_SCENES = ("add", "cook", "prepare", "finished", "eat")
OTHER_SCENES = ("clean", "idle", "elsewhere")


def log_sum_exp(values: Any, axis: int = -1) -> Floats:
    return np.asarray(np.logaddexp.reduce(values, axis=axis))


def softmax(values: Floats) -> Floats:
    return np.asarray(np.exp(values - log_sum_exp(values)[..., None]))


def sigmoid(log_odds: Any) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def scene_score(scene: str, looks: Vectors) -> Floats:
    similarity = prompts().similarity(scene, looks)
    return np.asarray(log_sum_exp(SHARPNESS * similarity) - np.log(similarity.shape[-1]))


def log_odds_of(
    scenes: tuple[str, ...], looks: Vectors, lean: dict[str, float] | None = None
) -> Floats:
    """The log odds of `scenes` against all others. `lean` adds to the score of some."""
    scores = {
        scene: scene_score(scene, looks) + (lean or {}).get(scene, 0.0)
        for scene in FOOD_SCENES + OTHER_SCENES
    }
    inside = log_sum_exp([scores.pop(scene) for scene in scenes], axis=0)
    return inside - log_sum_exp(list(scores.values()), axis=0)


def smoothed(values: Floats, times_s: Floats, reach_s: float) -> Floats:
    """The mean of the rows within `reach_s` of each time."""
    first = np.searchsorted(times_s, times_s - reach_s - 1e-3)
    after = np.searchsorted(times_s, times_s + reach_s + 1e-3)
    sums = np.concatenate([np.zeros((1, *values.shape[1:])), values.cumsum(axis=0)])
    return np.asarray(((sums[after] - sums[first]).T / (after - first)).T)
