"""HDR pictures (ITU-R BT.2100) as a standard screen would show them."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import ImageFilter

PQ, HLG = 16, 18  # Transfer characteristics, as ITU-T H.273 numbers them.
_WHITE_NITS = 203  # Diffuse white, after ITU-R BT.2408.
_KNEE = 0.8  # Light above this share of white is rolled off, not clipped.
_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)


@cache
def to_standard_range(transfer: int) -> ImageFilter.Color3DLUT:
    axis = np.linspace(0, 1, 33)
    signal = np.stack(np.meshgrid(axis, axis, axis, indexing="ij")[::-1], axis=-1)
    nits = _hlg_nits(signal) if transfer == HLG else _pq_nits(signal)
    light = (nits / _WHITE_NITS @ _BT2020_TO_BT709.T).clip(0)
    rolled = _KNEE + (1 - _KNEE) * np.tanh((light - _KNEE) / (1 - _KNEE))
    shown = np.where(light > _KNEE, rolled, light) ** (1 / 2.4)
    return ImageFilter.Color3DLUT(len(axis), shown.astype(np.float32))


def _hlg_nits(signal: NDArray[np.float64]) -> NDArray[np.float64]:
    a, b, c = 0.17883277, 0.28466892, 0.55991073
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - c) / a) + b) / 12)
    # The system gamma is applied to each channel, as zimg and so most converters do.
    return np.asarray(1000 * scene**1.2)


def _pq_nits(signal: NDArray[np.float64]) -> NDArray[np.float64]:
    m1, m2, c1, c2, c3 = 0.1593017578125, 78.84375, 0.8359375, 18.8515625, 18.6875
    root = signal ** (1 / m2)
    return np.asarray(10_000 * ((root - c1).clip(0) / (c2 - c3 * root)) ** (1 / m1))
