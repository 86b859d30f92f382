"""The front of a device with a display, seen straight on and evenly lit."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from vnutri.example.displays.painting import (
    FONTS,
    LABELS,
    PANEL_H,
    PANEL_W,
    SANS_FONTS,
    Mask,
    Planes,
    Rgb,
    any_colour,
    as_rgb,
    blank,
    blurred,
    colour,
    lettering,
    material,
    mottle,
    paint,
    pick,
    rounded_box,
    stamp,
    write,
)
from vnutri.example.displays.segments import DIGIT_H, Row, Typeface, any_typeface, draw_row

Box = NDArray[np.float64]
"""Left, top, right and bottom."""
_OUTWARDS = np.array([-1, -1, 1, 1])
_LEGENDS = "1/4 1/2 3/4 g oz lb kg ml ct - = < > • •1/8".split()
_SYMBOLS = "o O T NET Z >0< →0← * + TARE ZERO ▼ ▲ ◄ ► ▭ ▮▮▮ ● ○ ~ ⚖ HOLD".split()
_LIGHT_HUES = (0, 0, 0.07, 0.12, 0.3, 0.45, 0.58, 0.62, 0.66)
_MIDDLE = PANEL_H / 2
_LEAST_CONTRAST = 0.1


@dataclass(frozen=True)
class Panel:
    pixels: Rgb
    """The digits are upright, DIGIT_H high, and centred."""
    width_px: float = 0
    pitch_px: float = 0.75 * DIGIT_H
    slant: float = 0
    contrast: float = 1
    """How far the digits stand out from what is next to them, in the colour that shows it best."""
    second_row: tuple[float, float] | None = None
    """The centre of a timer or a thermometer beside the reading."""


def draw_panel(text: str, unit: str, style: int) -> Panel:
    """`text` is digits with . : or -.

    It can always be read: a network that is shown blank glass as a display finds them everywhere.
    """
    random = np.random.default_rng(style)
    while (panel := _any_panel(text, unit, random)).contrast < _LEAST_CONTRAST:
        pass
    return panel


def draw_switched_off(random: Generator) -> Panel:
    return Panel(_any_panel("8888", "", random, is_on=False).pixels)


def _any_panel(text: str, unit: str, random: Generator, is_on: bool = True) -> Panel:
    face = any_typeface(random)
    row = draw_row(text, face, cells=int(random.integers(3, 6)))
    ink = is_on * row.ink * mottle(random, pick(random, (0.05, 0.3)), (5, 14)).clip(0.6, 1)
    right = (PANEL_W + row.width_px) / 2
    used = np.array([row.cells_left_px, _MIDDLE - DIGIT_H / 2, right, _MIDDLE + DIGIT_H / 2])
    second_row = _second_row(ink, used, face, random) if random.random() < 0.12 * is_on else None
    _symbols(ink, used, random)
    if unit:
        _unit(ink, unit, row, used, random)
    window = used + _OUTWARDS * (
        1.5 + np.array([35, 13, 28, 13]) * random.random(4) ** [2, 2, 3, 2]
    )
    # Where the glass shows no unit, the casing often does, right beside the last digit.
    has_legends = random.random() < (0.15 if unit else 0.45)
    if has_legends and random.random() < 0.6:
        window[1:] = used[1:] + _OUTWARDS[1:] * random.uniform(0.5, 5, 3)
    pixels = _casing(window, has_legends, random)
    if not has_legends and random.random() < 0.22:
        _shine_through(pixels, ink, random)
    else:
        _set_in_glass(pixels, ink, window, random)
    for _ in range(random.integers(0, 12)):  # Dust and crumbs.
        place = random.uniform((30, 30), (PANEL_W - 30, PANEL_H - 30))
        stamp(pixels, np.full((1, 1), 0.7, np.float32), place[0], place[1], random.random())
    rgb = as_rgb(pixels)
    if random.random() < 0.12:
        rgb = np.dstack([cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)] * 3)
    return Panel(rgb, row.width_px, face.pitch, face.slant, _contrast(rgb, row.ink), second_row)


def _contrast(rgb: Rgb, ink: Mask) -> float:
    """The same step in level counts for less on a bright ground."""
    lit = (ink > 0.5).astype(np.uint8)
    beside = np.asarray(cv2.dilate(lit, np.ones((5, 5), np.uint8)), np.uint8) & (ink < 0.3)
    digits, ground = (np.array(cv2.mean(rgb, mask)[:3]) / 255 for mask in (lit, beside))
    return float((np.abs(digits - ground) / (0.35 + ground)).max()) * bool(lit.any())


def _include(used: Box, mask: Mask, left: float, middle: float) -> None:
    """Make room on the glass for a mark."""
    height, width = mask.shape
    used[:2] = np.minimum(used[:2], (left, middle - height / 2))
    used[2:] = np.maximum(used[2:], (left + width, middle + height / 2))


def _cropped(mask: Mask, size: float, stretch: float = 1) -> Mask:
    x, y, width, height = cv2.boundingRect((mask > 0.3).astype(np.uint8))
    shape = max(2, round(width * size * stretch)), max(2, round(height * size))
    small = cv2.resize(mask[y : y + height, x : x + width], shape, interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.float32)


def _second_row(ink: Mask, used: Box, face: Typeface, random: Generator) -> tuple[float, float]:
    number = random.integers(10, 60)
    text = pick(random, (f"{random.integers(13)}:{number}", f"0:{number}", f"{number}"))
    mask = _cropped(draw_row(text, face, 0).ink, random.uniform(0.35, 0.95))
    height, width = mask.shape
    if random.random() < 0.3:
        left, middle = used[0] - width - random.uniform(22, 40), used[3] - height / 2
    else:
        left = random.uniform(*sorted((used[0], used[2] - width)))
        apart = (DIGIT_H + height) / 2 + random.uniform(4, 14)
        middle = _MIDDLE + pick(random, (-1, 1)) * apart
    stamp(ink, mask, left, middle)
    _include(used, mask, left, middle)
    return left + width / 2, middle


def _symbols(ink: Mask, used: Box, random: Generator) -> None:
    """The icons, small print and bar graphs that share the glass with the digits."""
    left, _, right, _ = used
    for _ in range(pick(random, (0, 0, 1, 1, 2, 3))):
        text = pick(random, _SYMBOLS) if random.random() < 0.85 else "IIIIIIIIII"
        mask = lettering(text, int(random.integers(7, 13)), pick(random, SANS_FONTS[:2]))
        beside = _MIDDLE + random.uniform(-13, 13)
        x, y = pick(
            random,
            (
                *[(left - mask.shape[1] - random.uniform(1, 12), beside)] * 2,
                (right + random.uniform(3, 22), _MIDDLE + pick(random, (-13, 13))),
                (random.uniform(left - 10, right), _MIDDLE - random.uniform(20, 25)),
                (random.uniform(left - 10, right), _MIDDLE + random.uniform(20, 25)),
            ),
        )
        stamp(ink, mask, x, y)
        _include(used, mask, x, y)


def _unit(ink: Mask, unit: str, row: Row, used: Box, random: Generator) -> None:
    letters = lettering(unit, 36, pick(random, (*SANS_FONTS, *FONTS)))
    if unit == "g" and random.random() < 0.25:  # Squared off, as if it were made of segments.
        letters = np.zeros((34, 28), np.float32)
        stroke = np.array([(22, 18), (5, 18), (5, 4), (22, 4), (22, 28), (6, 28)], np.int32)
        cv2.polylines(letters, [stroke], False, 1, int(random.integers(2, 6)))
    is_beside = random.random() < 0.68
    size = random.uniform(0.26, 0.58 if is_beside else 0.4)
    mask = _cropped(letters, size, random.uniform(0.75, 1.2))
    height, width = mask.shape
    right = (PANEL_W + row.width_px) / 2
    if is_beside:
        left = right + random.uniform(2.5, pick(random, (7, 7, 18)))
        down = pick(random, (1, 1, -1, random.uniform(-1, 1)))
        middle = _MIDDLE + down * ((DIGIT_H - height) / 2 + random.uniform(-1, 3))
    else:
        anywhere = random.uniform(max(row.cells_left_px - 25, PANEL_W / 2 - 85), right)
        left = pick(random, (anywhere, right - random.uniform(-4, width)))
        apart = (DIGIT_H + height) / 2 + random.uniform(1.5, 4.5)
        middle = _MIDDLE + pick(random, (-1, -1, 1)) * apart
    stamp(ink, np.ones((height + 2, width + 2), np.float32), left - 1, middle, 0)
    stamp(ink, mask, left, middle)
    _include(used, mask, left, middle)


def _light(random: Generator, value: float) -> Planes:
    saturation = pick(random, (random.uniform(0, 0.25), *random.uniform(0.4, 1, 2)))
    return colour(pick(random, _LIGHT_HUES) + random.normal(0, 0.02), saturation, value)


def _shine_through(pixels: Planes, ink: Mask, random: Generator) -> None:
    """LEDs glow, and their middles burn out to white."""
    light = _light(random, 1)
    behind = pixels[:, PANEL_H // 2, PANEL_W // 2, None, None]
    if np.abs(light - behind).max() < 0.35:  # White on white would not be sold.
        pixels *= 0.62
    pixels += light * (random.uniform(0, 0.9) * blurred(ink, random.uniform(1, 4)))
    core = light * random.uniform(0.85, 1.2) + pick(random, (0, random.uniform(0, 0.6)))
    paint(pixels, blurred(ink, random.uniform(0.3, 0.9)), core)


def _set_in_glass(pixels: Planes, ink: Mask, window: Box, random: Generator) -> None:
    kind = random.random()
    if kind < 0.3:  # Light digits: LEDs behind a dark filter, or a negative LCD.
        is_tinted = random.random() < 0.4
        ground = colour(
            pick(random, (0.62, 0.66, random.random())),
            random.uniform(0.6, 1) if is_tinted else random.uniform(0, 0.4),
            random.uniform(0.25, 0.9) if is_tinted else random.uniform(0, 0.45),
        )
        glass = ground * mottle(random, 0.25)
        if is_tinted or random.random() < 0.35:
            paint(glass, ink * random.uniform(0.4, 1), _light(random, 0.3) + 0.7)
        else:
            _shine_through(glass, ink, random)
    else:
        is_backlit = kind < 0.55
        unlit = colour(random.uniform(0.1, 0.55), random.uniform(0, 0.3), random.uniform(0.12, 0.9))
        ground = _light(random, random.uniform(0.55, 1.05)) if is_backlit else unlit
        glass = ground * mottle(random, 0.3 if is_backlit else 0.15)
        dark = ground * random.uniform(0, 0.6 if is_backlit else 0.76)
        if not is_backlit and random.random() < 0.5:  # The segments cast a shadow on its back.
            cast = np.roll(
                blurred(ink, random.uniform(0.4, 1.3)), random.integers(-3, 4, 2), (0, 1)
            )
            paint(glass, cast * random.uniform(0.1, 0.45), dark)
        paint(
            glass, ink, dark + is_backlit * _light(random, random.uniform(0, 0.15)) * ground.max()
        )
    radius_px = pick(random, (0, 2, 4, random.uniform(0, 12)))
    inside = rounded_box(window.tolist(), radius_px)
    if random.random() < 0.55:  # The rim shades the glass.
        shade = np.roll(blurred(inside, random.uniform(0.7, 4)), random.integers(-7, 8, 2), (0, 1))
        glass *= 1 - random.uniform(0.2, 0.75) * (1 - shade)
    reach = window + _OUTWARDS * random.integers(1, 4, 4)
    if random.random() < 0.5:  # The rim itself catches the light, or casts a line.
        paint(pixels, rounded_box(reach.tolist(), radius_px), any_colour(random))
    paint(pixels, blurred(inside, 0.5), glass)


def _casing(window: Box, has_legends: bool, random: Generator) -> Planes:
    casing = material(random)
    frames = window + _OUTWARDS * random.integers(1, 24, (random.integers(0, 3), 4)).cumsum(axis=0)
    for frame in frames[::-1]:
        box = rounded_box(frame.tolist(), pick(random, (0, 5, 12, 40)))
        paint(casing, box, any_colour(random))
    printed, font = (
        pick(random, (colour(0, 0, 0.05), colour(0, 0, 0.9), any_colour(random))),
        pick(random, FONTS),
    )
    for side in (-1, 1):
        edge, kind = window[1 + side], random.random()
        if has_legends if side > 0 else kind < 0.2:  # A column looks much like one more digit.
            is_dark = casing[1, PANEL_H // 2, int(np.clip(edge + 8 * side, 0, PANEL_W - 1))] < 0.5
            shade = random.uniform(0.55, 1) if is_dark else random.uniform(0, 0.35)
            size_px = random.integers(7, 13)
            x = edge + (random.uniform(0, 6) if side > 0 else -random.uniform(12, 22))
            for y in np.arange(
                window[1] + random.uniform(0, 9), window[3], size_px + random.uniform(0, 6)
            ):
                write(casing, pick(random, _LEGENDS), x, y, float(size_px), shade, font)
        elif kind > 0.7:  # A round button, which looks much like a nought.
            radius = int(random.integers(7, 22))
            x, y = edge + side * (radius + random.uniform(4, 25)), random.normal(_MIDDLE, 8)
            ring = blank()
            cv2.circle(ring, (int(x), int(y)), radius, 1, pick(random, (-1, 1, 2)))
            paint(casing, ring, any_colour(random))
            label = pick(random, ("T", "ON", "UNIT", "TARE", "I", "Z", "Φ"))
            write(casing, label, x - 3 * len(label), y, 9, printed)
    for _ in range(random.integers(0, 7)):
        size_px = random.integers(7, pick(random, (13, 27)))
        apart = 0.6 * size_px + random.uniform(1, 20)
        x, y = random.uniform(0, PANEL_W - 20), pick(random, (window[1] - apart, window[3] + apart))
        write(casing, pick(random, LABELS), x, y, float(size_px), printed, font)
    return casing
