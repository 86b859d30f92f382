"""The shapes of seven-segment digits."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vnutri.example.displays.painting import PANEL_H, PANEL_W, Mask, blurred, pick, rounded_box

DIGIT_H = 28
_SEGMENTS = {
    "0": "abcdef", "1": "bc", "2": "abged", "3": "abgcd", "4": "fgbc", "5": "afgcd",
    "6": "afgecd", "7": "abc", "8": "abcdefg", "9": "abfgcd", "-": "g", " ": "",
}  # fmt: skip
_OTHER_FORMS = {"6": "fgecd", "7": "fabc", "9": "abfgc"}
# The two ends of each segment, in a cell one unit wide and high.
_ENDS = {
    "a": (0, 0, 1, 0), "b": (1, 0, 1, 0.5), "c": (1, 0.5, 1, 1), "d": (0, 1, 1, 1),
    "e": (0, 0.5, 0, 1), "f": (0, 0, 0, 0.5), "g": (0, 0.5, 1, 0.5),
}  # fmt: skip
_FINE = 3  # Segments are drawn this much larger and reduced, for smooth edges.


@dataclass(frozen=True)
class Typeface:
    """Lengths are in pixels, of digits that are DIGIT_H high."""

    width: float
    """Between the middles of the left and right segments."""
    thick: float
    pitch: float
    slant: float
    gap: float
    """Taken off each end of a segment."""
    ghost: float
    """How much a segment shows when it is off."""
    forms: dict[str, str]
    dot_room: float
    dot_size: float
    mitre: float = 0
    """From segments with their points in the middle, at 0, to points at the outer edge, at 1."""
    is_blunt: bool = False
    """Plain bars that leave the corners empty."""
    corner: float = 0
    """The radius of a digit's outline."""
    softness: float = 0
    """How far every corner is rounded."""
    decimals: float = 1
    """The size of the digits after the point."""


@dataclass(frozen=True)
class Row:
    ink: Mask
    """What is lit is centred."""
    width_px: float
    cells_left_px: float
    """The left of the display's first cell, lit or not."""


def plain_typeface(random: np.random.Generator) -> Typeface:
    width, thick = DIGIT_H * random.uniform(0.26, 0.58), DIGIT_H * 0.045 * 4.2 ** random.random()
    width = max(width, 1.9 * thick)
    return Typeface(
        width,
        thick,
        pitch=width + thick + DIGIT_H * random.uniform(0.05, 0.32),
        slant=pick(random, (0, random.uniform(0, 0.2))),
        gap=random.uniform(-0.4, 0.35) * thick,
        ghost=pick(random, (0, 0, random.uniform(0, 0.13))),
        forms=_SEGMENTS | {d: form for d, form in _OTHER_FORMS.items() if random.random() < 0.25},
        dot_room=pick(random, (0, random.uniform(0, 1.5))) * thick,
        dot_size=random.uniform(0.35, 0.8),
    )


def any_typeface(random: np.random.Generator) -> Typeface:
    plain = plain_typeface(random)
    width = max(plain.width, random.uniform(7, 12))
    thick = min(width / 2.4, max(plain.thick, random.uniform(0, 4)))
    is_blunt = random.random() < 0.15
    widest_gap = 0.5 if is_blunt else pick(random, (0.9, 0.9, 1.8))
    return replace(
        plain,
        width=width,
        thick=thick,
        pitch=width + thick + random.uniform(1.5, pick(random, (6, 6, 12))),
        gap=random.uniform(-0.6, min(widest_gap, (width - thick) / 7)),
        ghost=pick(random, (0, 0, plain.ghost, random.uniform(0, 0.24))),
        mitre=pick(random, (0, 1, 1, random.random())),
        is_blunt=is_blunt,
        corner=pick(random, (0, random.uniform(0.5, 1.7) * thick)),
        softness=pick(random, (0, 0, random.uniform(0.12, 0.28) * thick)),
        decimals=random.uniform(0.55, 0.85) if random.random() < 0.15 else 1,
    )


def _outline(segment: str, face: Typeface) -> list[complex]:
    """In a cell whose top left is 0, with x real and y imaginary."""
    x0, y0, x1, y1 = _ENDS[segment]
    half, along = face.thick / 2, 1 if y0 == y1 else 1j
    outwards = complex(0, 2 * y0 - 1 or 1) if y0 == y1 else complex(2 * x0 - 1)
    mitre = 0 if segment == "g" else face.mitre
    points: list[complex] = []
    for x, y, inwards in ((x0, y0, along), (x1, y1, -along)):
        end = complex(half + x * face.width, half + y * (DIGIT_H - face.thick)) + face.gap * inwards
        inner = end + half * (inwards - outwards)
        if face.is_blunt:
            inner -= 0.7 * half * inwards * (y == 0.5 and y0 != y1)
            cap = [inner, inner + face.thick * outwards]
        else:
            tip = end + mitre * half * (outwards - inwards * (y != 0.5))
            cap = [inner, tip, tip + (1 - mitre) * half * (inwards + outwards)]
        points += cap[::-1] if points else cap
    return points


def _glyph(character: str, face: Typeface) -> Mask:
    size = int(DIGIT_H * _FINE) + 1, int((face.width + face.thick) * _FINE) + 1
    on, off = np.zeros((2, *size), np.float32)
    for segment in _ENDS:
        points = np.array([(p.real, p.imag) for p in _outline(segment, face)]) * _FINE
        cv2.fillPoly(on if segment in face.forms[character] else off, [points.astype(np.int32)], 1)
    if face.softness:
        on = (4 * blurred(on, face.softness * _FINE) - 1.5).clip(0, 1)
    outline = rounded_box((0, 0, size[1], size[0]), face.corner * _FINE, np.zeros_like(on))
    return np.asarray(np.maximum(on, face.ghost * off) * outline, np.float32)


def draw_row(text: str, face: Typeface, cells: int) -> Row:
    """`text` is digits with . : or -, at the right of a display of so many cells."""
    blanks = max(0, cells - sum(character not in ".:" for character in text))
    cell_w, space = face.width + face.thick, face.pitch - face.width - face.thick
    glyphs = {character: _glyph(character, face) for character in set(f" {text}") - set(".:")}
    radius = max(0.9, face.thick * face.dot_size)
    side = int(2 * radius * _FINE)
    dot = rounded_box((0, 0, side, side), face.corner * _FINE, np.zeros((side, side), np.float32))
    pieces, x, size = [], -blanks * face.pitch, 1.0  # Each with its left and its bottom.
    for character in " " * blanks + text:
        if character in ".:":
            left = x + (face.dot_room - space) / 2 - radius
            heights = (1,) if character == "." else (0.36, 0.78)
            pieces += [(dot, left, height * DIGIT_H) for height in heights]
            x, size = x + face.dot_room, face.decimals if character == "." else 1
        else:
            glyph = cv2.resize(glyphs[character], None, fx=size, fy=size)
            pieces.append((np.asarray(glyph, np.float32), x, DIGIT_H))
            x += size * face.pitch
    left, right = (cell_w - face.thick) * text.startswith("1"), x - size * space
    band_h, shift = DIGIT_H + 4, (PANEL_W - left - right) / 2
    fine = np.zeros((band_h * _FINE, PANEL_W * _FINE), np.float32)
    for piece, x, bottom in pieces:
        column, below = int((x + shift) * _FINE), int((bottom + 2) * _FINE)
        if 0 <= column < fine.shape[1] - piece.shape[1]:
            target = fine[below - len(piece) : below, column : column + piece.shape[1]]
            np.maximum(target, piece, out=target)
    band = cv2.resize(fine, (PANEL_W, band_h), interpolation=cv2.INTER_AREA)
    leaning = np.array([[1, -face.slant, face.slant * band_h / 2], [0, 1, (PANEL_H - band_h) / 2]])
    ink = np.asarray(cv2.warpAffine(band, leaning, (PANEL_W, PANEL_H)), np.float32)
    return Row(ink, right - left, shift - blanks * face.pitch)
