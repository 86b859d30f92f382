"""What is going on in a frame, zero-shot: adding, cooking, washing up, or no kitchen at all."""

import numpy as np
from scipy.special import logsumexp

from vnutri.foods.typical import Floats
from vnutri.selection.prompts import Vectors, prompts

SHARPNESS = 100.0  # From cosines to log odds: about SigLIP's own temperature.
FOOD_SCENES = ("add", "cook", "prepare", "finished", "eat")
OTHER_SCENES = ("clean", "idle", "browse", "elsewhere")


def scene_score(scene: str, embeddings: Vectors) -> Floats:
    similarity = prompts().similarity(scene, embeddings)
    return np.asarray(logsumexp(SHARPNESS * similarity, axis=-1) - np.log(similarity.shape[-1]))


def log_odds_of(
    scenes: tuple[str, ...], embeddings: Vectors, bias: dict[str, float] | None = None
) -> Floats:
    """The log odds of `scenes` against all others. `bias` adds to the score of some."""
    scores = {
        scene: scene_score(scene, embeddings) + (bias or {}).get(scene, 0.0)
        for scene in FOOD_SCENES + OTHER_SCENES
    }
    inside = logsumexp([scores.pop(scene) for scene in scenes], axis=0)
    return np.asarray(inside - logsumexp(list(scores.values()), axis=0))


def smoothed(values: Floats, times_s: Floats, reach_s: float) -> Floats:
    """The mean of the rows within `reach_s` of each time."""
    first = np.searchsorted(times_s, times_s - reach_s - 1e-3)
    after = np.searchsorted(times_s, times_s + reach_s + 1e-3)
    sums = np.concatenate([np.zeros((1, *values.shape[1:])), values.cumsum(axis=0)])
    return np.asarray(((sums[after] - sums[first]).T / (after - first)).T)
