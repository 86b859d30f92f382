"""A small network that finds and reads fractions set as one glyph, such as ⅓, in a line of text.

The OCR has only ½, ¼ and ¾ in its alphabet, and reads the others as those, or as "13" or "%".
scripts/build_fraction_reader.py trains it on rendered text.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from safetensors.torch import load_file
from scipy.ndimage import find_objects, label
from torch import Tensor, nn

from vnutri.networks.hub import reading_weights

WEIGHTS_PATH = Path(__file__).parent / "data" / "fraction_reader.safetensors"
GLYPHS = "½¼¾⅓⅔⅛⅜⅝⅞"
LINE_PX, COLUMN_PX = 32, 2
_NARROWEST_COLUMNS = 3


class Fraction(NamedTuple):
    glyph: str
    probability: float
    left_px: float
    right_px: float


class FractionReader(nn.Module):
    """From (lines, 1, LINE_PX, width) to the logits of no glyph, and of each, in every column."""

    def __init__(self) -> None:
        super().__init__()
        shapes = ((1, 16, 1), (16, 32, 2), (32, 32, 1), (32, 48, 2), (48, 48, 1))
        self.stem = nn.Sequential(
            *(
                nn.Sequential(nn.Conv2d(a, b, 3, step, 1, bias=False), nn.BatchNorm2d(b), nn.ReLU())
                for a, b, step in shapes
            )
        )
        self.across = nn.Sequential(
            *(
                nn.Sequential(nn.Conv1d(a, 96, 3, 1, d, d), nn.BatchNorm1d(96), nn.ReLU())
                for a, d in ((48 * LINE_PX // 4, 1), (96, 2), (96, 3))
            ),
            nn.ConvTranspose1d(96, 1 + len(GLYPHS), 2, 2),
        )

    def forward(self, lines: Tensor) -> Tensor:
        levels = lines - lines.mean(dim=(2, 3), keepdim=True)
        levels = levels / (levels.std(dim=(2, 3), keepdim=True) + 1)
        logits: Tensor = self.across(self.stem(levels).flatten(1, 2))
        return logits


@cache
def _reader() -> FractionReader:
    reader = FractionReader()
    with reading_weights(WEIGHTS_PATH, "install vnutri again"):
        reader.load_state_dict(load_file(WEIGHTS_PATH))
    return reader.eval()


def grey_line(line: Image.Image) -> NDArray[np.uint8]:
    width = max(LINE_PX, round(line.width * LINE_PX / line.height))
    return np.array(line.convert("L").resize((width, LINE_PX), Image.Resampling.BICUBIC))


def find_fractions(line: Image.Image) -> list[Fraction]:
    """From left to right, in a picture of one line."""
    grey = grey_line(line)
    with torch.inference_mode():
        columns = _reader()(torch.from_numpy(grey).float()[None, None])[0].softmax(0).numpy()
    scale, found = COLUMN_PX * line.width / grey.shape[1], []
    for (run,) in filter(None, find_objects(label(columns[0] < 0.5)[0])):
        if run.stop - run.start >= _NARROWEST_COLUMNS:
            inner = columns[1:, run][:, 1:-1].mean(axis=1)
            glyph, probability = GLYPHS[inner.argmax()], float(inner.max())
            found.append(Fraction(glyph, probability, run.start * scale, run.stop * scale))
    return found
