"""Where in a picture the work is: at the food that the hands are near, however the camera sits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter
from scipy.special import logsumexp, softmax

from vnutri.foods.typical import Floats
from vnutri.networks.siglip import GRID, PATCH_PX, Encoded
from vnutri.selection.prompts import prompts
from vnutri.selection.scenes import SHARPNESS
from vnutri.selection.settings import WORK

Box = tuple[float, float, float, float]
_PATCH_SETS = ("patch_hand", "patch_food", "patch_other")
_AXIS = (np.arange(GRID) + 0.5) / GRID
_FROM_EDGE = np.minimum.outer(*[np.minimum(_AXIS, 1 - _AXIS)] * 2)
_BELLS = np.exp(-((_AXIS - (np.arange(4)[:, None] + 0.5) / 4) ** 2) / (2 * 0.1**2))
WINDOWS = np.einsum("ay,bx->abyx", _BELLS, _BELLS).reshape(-1, GRID, GRID)
"""Sixteen small Gaussian windows that cover a picture."""


@dataclass(frozen=True)
class WorkMaps:
    """Each is (pictures, GRID, GRID)."""

    hand: Floats
    """The probability that a patch shows a hand."""
    food: Floats

    @classmethod
    def of(cls, encoded: Encoded, pictures: Sequence[NDArray[np.uint8]]) -> WorkMaps:
        sets = [prompts().sets[name] for name in _PATCH_SETS]
        logits = SHARPNESS * encoded.patch_similarity(np.concatenate(sets)).astype(float)
        by_set = np.split(logits, np.cumsum(list(map(len, sets)))[:-1], axis=-1)
        hand, food, _ = softmax([logsumexp(each, axis=-1) for each in by_set], axis=0)
        # The encoder keeps notes on the whole picture in blank patches, such as a letterbox's.
        patches = np.stack(pictures).reshape(-1, GRID, PATCH_PX, GRID, PATCH_PX, 3)
        texture = (
            patches.std(axis=(2, 4), dtype=np.float32).mean(axis=-1) / WORK.blank_levels
        ).clip(0, 1)
        return cls(hand * texture**2, food * texture**2)

    def work(self) -> Floats:
        """Arms come in from an edge, so their part furthest from one does the work."""
        near = _blurred(self.hand * _FROM_EDGE, WORK.reach)
        near /= near.max(axis=(1, 2), keepdims=True) + WORK.faint_hand
        held = self.food + WORK.hand_weight * self.hand
        return np.asarray((near + WORK.far_weight * _FROM_EDGE) * held + 1e-3 * _FROM_EDGE)

    def centres(self) -> Floats:
        """(pictures, 2): x and y of the work, as shares of the picture."""
        peak = _blurred(self.work(), WORK.spot) ** 4
        peak /= peak.sum(axis=(1, 2), keepdims=True)
        return np.stack([peak.sum(axis=1) @ _AXIS, peak.sum(axis=2) @ _AXIS], axis=1)


def box_around(centre: Floats, hand_share: float, size: tuple[int, int]) -> Box:
    """A square inside the picture, in pixels. Small hands mean a far camera, and a smaller one."""
    share = np.clip(WORK.side_per_hand * np.sqrt(hand_share), WORK.least_side, WORK.most_side)
    side = min(share * np.sqrt(size[0] * size[1]), *size)
    left, top = np.clip(centre * size - side / 2, 0, np.subtract(size, side)).tolist()
    return left, top, min(left + side, size[0]), min(top + side, size[1])


def _blurred(maps: Floats, spread: float) -> Floats:
    return np.asarray(gaussian_filter(maps, (0, spread * GRID, spread * GRID), mode="constant"))
