"""What panels are painted with: colours, materials, boxes and printed text."""

import colorsys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Mask = NDArray[np.float32]
"""(PANEL_H, PANEL_W) in 0..1."""
Planes = NDArray[np.float32]
"""Red, green and blue in 0..1: (3, PANEL_H, PANEL_W), or (3, 1, 1) for one colour."""
Rgb = NDArray[np.uint8]
"""(height, width, 3)."""
PANEL_W, PANEL_H = 288, 128
SANS_FONTS = (
    "DejaVuSans-Bold DejaVuSans DejaVuSansMono-Bold DejaVuSansMono DejaVuSans-BoldOblique "
    "DejaVuSans-Oblique cmss10"
).split()
FONTS = [*SANS_FONTS, "DejaVuSerif", "STIXGeneralBol"]
LABELS = (
    "MAX 5000g d=1g|Max 11lb|TARE|ON/OFF|UNIT|ZERO|NET|MODE|HOLD|3kg x 1g|KITCHEN|digital|500g|"
    "250 ml|Best before 12|180|No. 42|1/2|100%|2024|75|Flour|PRECISION|8 oz|1000|365|9.99|0|"
    "SCALE|BRAND|HOME|CHEF|OIL|BIO|SEL|Cal|PCS|I/O|ELITE|Made in|EGGS|ISO|Electronic|ON|OFF|Z/T|"
    "CAPACITY: 7000gX1g/248ozX0.1oz|g/oz|g kg lb oz|T|M|weight|Max 10kg"
).split("|")


def pick[T](random: np.random.Generator, choices: Sequence[T]) -> T:
    return choices[int(random.integers(len(choices)))]


def blank() -> Mask:
    return np.zeros((PANEL_H, PANEL_W), np.float32)


def blurred(mask: Mask, sigma_px: float) -> Mask:
    return np.asarray(cv2.GaussianBlur(mask, (0, 0), sigma_px), np.float32)


def colour(hue: float, saturation: float, value: float) -> Planes:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value), np.float32)[:, None, None]


def any_colour(random: np.random.Generator) -> Planes:
    """Most things in a kitchen are white, black or steel."""
    saturation = random.uniform(0, pick(random, (0.12, 0.12, 1)))
    value = random.uniform(*pick(random, ((0, 1), (0, 1), (0.75, 1), (0, 0.2))))
    return colour(random.random(), saturation, value)


def paint(pixels: Mask | Planes, mask: Mask, shade: float | Planes) -> None:
    pixels += (shade - pixels) * mask


def mottle(random: np.random.Generator, strength: float, grid: tuple[int, int] = (3, 6)) -> Mask:
    coarse = 1 + strength / 2 * random.standard_normal(grid, np.float32)
    smooth = cv2.resize(coarse, (PANEL_W, PANEL_H), interpolation=cv2.INTER_CUBIC)
    return np.asarray(smooth, np.float32)


def material(random: np.random.Generator) -> Planes:
    """Plastic or glass, brushed steel, wood, or stone."""
    grid, strength, shade = pick(
        random,
        (
            *[((3, 6), 0.1, any_colour(random))] * 4,
            ((100, 3), 0.15, colour(random.random(), 0.05, random.uniform(0.3, 0.9))),
            (
                pick(random, ((45, 4), (3, 90))),
                0.25,
                colour(0.09, random.uniform(0.3, 0.7), random.uniform(0.35, 0.9)),
            ),
            (pick(random, ((12, 24), (50, 110))), 0.2, any_colour(random)),
        ),
    )
    return shade * (mottle(random, random.uniform(0, strength), grid) * mottle(random, 0.2))


def rounded_box(corners: Sequence[float], radius_px: float, canvas: Mask | None = None) -> Mask:
    """Left, top, right and bottom."""
    mask = blank() if canvas is None else canvas
    left, top, right, bottom = map(int, corners)
    r = max(0, int(min(radius_px, (right - left) / 2, (bottom - top) / 2)))
    cv2.rectangle(mask, (left + r, top), (right - r, bottom), 1, -1)
    cv2.rectangle(mask, (left, top + r), (right, bottom - r), 1, -1)
    for x in (left + r, right - r):
        for y in (top + r, bottom - r):
            cv2.circle(mask, (x, y), r, 1, -1)
    return mask


@cache
def _font(name: str, size_px: int) -> ImageFont.FreeTypeFont:
    path = Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf")
    return ImageFont.truetype(path, size_px)


@cache
def lettering(text: str, size_px: int, font_name: str) -> Mask:
    font = _font(font_name, size_px)
    mask = Image.new("L", (int(font.getlength(text)) + 2, int(1.3 * size_px)))
    ImageDraw.Draw(mask).text((1, 0), text, 255, font)
    return np.asarray(np.asarray(mask) / 255, np.float32)


def stamp(
    pixels: Mask | Planes, mask: Mask, left: float, middle: float, shade: float | Planes = 1
) -> None:
    """Paint a small mask in. What falls outside is cut off."""
    x, y = int(left), int(middle - len(mask) / 2)
    mask = mask[max(0, -y) :, max(0, -x) :]
    target = pixels[..., max(0, y) :, max(0, x) :][..., : mask.shape[0], : mask.shape[1]]
    paint(target, mask[: target.shape[-2], : target.shape[-1]], shade)


def write(
    pixels: Mask | Planes,
    text: str,
    left: float,
    middle: float,
    size_px: float,
    shade: float | Planes = 1,
    font: str = FONTS[0],
) -> None:
    stamp(pixels, lettering(text, int(size_px), font), left, middle, shade)


def as_rgb(pixels: Planes) -> Rgb:
    return np.asarray(cv2.merge(list((pixels.clip(0, 1) * 255).astype(np.uint8))), np.uint8)
