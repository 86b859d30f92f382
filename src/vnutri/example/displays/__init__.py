"""Rendered seven-segment displays: a clean one to paste in, and those the reader is trained on."""

import numpy as np
from PIL import Image, ImageOps

from vnutri.example.displays.painting import PANEL_H, PANEL_W, write
from vnutri.example.displays.segments import draw_row, plain_typeface


def scale_picture(text: str, unit: str, style: int = 0) -> Image.Image:
    """A clean, unlit display with its digits at the right, for drawn and pasted-in scales."""
    row = draw_row(text, plain_typeface(np.random.default_rng(style)), cells=4)
    right = (PANEL_W + row.width_px) / 2
    write(row.ink, unit, right + 5, PANEL_H / 2 + 6, 17, 1)
    top = PANEL_H // 2 - 24
    glass = np.roll(row.ink, int(190 - right), axis=1)[top : top + 48, 80:224, None]
    face = Image.fromarray(((1 - glass) * [176, 190, 164] + glass * 30).astype(np.uint8))
    return ImageOps.expand(face.resize((216, 72), Image.Resampling.BICUBIC), 8, "#3a3f42")
