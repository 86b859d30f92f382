"""Two small networks for seven-segment displays: one finds rows of digits, one reads a row.

scripts/build_display_reader.py trains both on rendered displays.
"""

from collections.abc import Sequence
from functools import cache, reduce
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from vnutri.networks.hub import reading_weights

DISPLAY_WEIGHTS_PATH = Path(__file__).parent / "data" / "display_reader.safetensors"
STRIDE_PX = 8
FOUND_HEIGHT_PX = 16
"""The finder knows digits from about 0.55 to 1.6 times this size."""
PITCH = 0.7
"""From one digit to the next, in heights, when a row is not stretched."""
ROW_W, ROW_H, ROW_DIGIT_H = 160, 48, 24
SYMBOLS = ("", *"0123456789.:-")
"""The first is CTC's blank."""
UNITS = ("", "g", "kg", "oz", "lb", "ml", "other")
"""The last stands for those of other devices: degrees, minutes, watts."""
# Logarithms make contrast independent of the light level. A single colour is often near zero and
# noisy there, so it gets a larger offset than grey does.
_LOG_GREY, _LOG_COLOUR = (np.log(np.arange(256, dtype=np.float32) / 255 + x) for x in (0.04, 0.2))
_CHANNELS = 8


def as_input(pictures: Sequence[NDArray[np.uint8]]) -> Tensor:
    """RGB pictures of one even size to local contrast, (pictures, 8, height / 2, width / 2).

    Each 2x2 block gives its four greys, its red, green and blue, and how much contrast there was.
    """
    height, width = (side // 2 for side in pictures[0].shape[:2])

    def local_mean(values: NDArray[Any]) -> NDArray[Any]:
        coarse = cv2.resize(values, ((width + 1) // 2, (height + 1) // 2))
        return cv2.resize(cv2.blur(coarse, (3, 3)), (width, height))

    out = np.empty((len(pictures), height, width, _CHANNELS), np.float32)
    for picture, channels in zip(pictures, out, strict=True):
        grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        small = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
        greys = [cv2.LUT(grey[y::2, x::2], _LOG_GREY) for y in (0, 1) for x in (0, 1)]
        colours = [cv2.LUT(plane, _LOG_COLOUR) for plane in cv2.split(small)]
        mean_grey = local_mean(reduce(np.add, greys)) / 4
        details = [g - mean_grey for g in greys] + [c - local_mean(c) for c in colours]
        contrast = local_mean(reduce(np.add, map(np.abs, details))) / len(details) + 0.02
        cv2.merge([*(detail / contrast for detail in details), np.log(contrast) + 2.5], channels)
    return torch.from_numpy(out).permute(0, 3, 1, 2)


def _layer(
    inputs: int, outputs: int, stride: int | tuple[int, int] = 1, dilation: int = 1
) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _along(inputs: int, outputs: int, size: int, dilation: int = 1) -> nn.Module:
    convolution = nn.Conv1d(inputs, outputs, size, 1, dilation * (size // 2), dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm1d(outputs), nn.ReLU(inplace=True))


class Finder(nn.Module):
    """For each cell of 8x8 pixels: the logit of a row's centre being there; the offset to it; the
    logs of its height and width over FOUND_HEIGHT_PX, and of its stretch; its slant; the cosine
    and sine of twice its angle."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            _layer(_CHANNELS, 16), _layer(16, 32, 2), _layer(32, 32), _layer(32, 64, 2)
        )
        self.context = nn.ModuleList(_layer(64, 64, dilation=d) for d in (1, 2, 3, 1))
        self.out = nn.Conv2d(64, 9, 1)

    def forward(self, contrast: Tensor) -> Tensor:
        features = self.stem(contrast)
        for layer in self.context:
            features = features + layer(features)
        out: Tensor = self.out(features)
        return out.float()


class Reader(nn.Module):
    """Rows to the log probabilities of SYMBOLS, (steps, rows, symbols), and of UNITS, (rows,
    units), and to the logit of each being a whole row of digits, the right way up."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            _layer(_CHANNELS, 16), _layer(16, 48, 2), _layer(48, 48), _layer(48, 64, (2, 1))
        )
        self.deeper = _layer(64, 64)
        self.across = _along(64 * ROW_H // 8, 128, 3)
        self.context = nn.ModuleList(_along(128, 128, 3, dilation) for dilation in (2, 4))
        self.symbols = nn.Conv1d(128, len(SYMBOLS), 1)
        self.whole = nn.Sequential(nn.Linear(256, 96), nn.ReLU(), nn.Linear(96, len(UNITS) + 1))

    def forward(self, contrast: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        features = self.stem(contrast)
        features = self.across((features + self.deeper(features)).flatten(1, 2))
        for layer in self.context:
            features = features + layer(features)
        symbols = self.symbols(features).float().permute(2, 0, 1).log_softmax(-1)
        whole = self.whole(torch.cat([features.amax(-1), features.mean(-1)], dim=1)).float()
        return symbols, whole[:, 1:].log_softmax(-1), whole[:, 0]


class DisplayNets(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.finder, self.reader = Finder(), Reader()


@cache
def display_nets() -> DisplayNets:
    nets = DisplayNets()
    with reading_weights(DISPLAY_WEIGHTS_PATH, "install vnutri again"):
        nets.load_state_dict(load_file(DISPLAY_WEIGHTS_PATH))
    # Folding each normalisation into its convolution spares a pass over the whole picture.
    for layer in list(nets.eval().modules()):
        match list(layer.children()):
            case [nn.Conv2d() as convolution, nn.BatchNorm2d() as norm, _]:
                layer.add_module("0", fuse_conv_bn_eval(convolution, norm))
                layer.add_module("1", nn.Identity())
    return nets
