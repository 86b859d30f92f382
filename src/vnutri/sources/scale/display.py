"""Finding and reading seven-segment displays in one picture."""

import cmath
import math
import re
from dataclasses import dataclass, replace

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from vnutri.networks import display_nets as nets
from vnutri.networks.device import mixed_precision
from vnutri.sources.scale.settings import READING

Pixels = NDArray[np.uint8]
# A row is read at several sizes, shifts (in digit heights) and slants, and the readings must agree.
_VIEWS = (
    (1, 0, 0, 0),
    (1.2, 0, 0, 0.05),
    (1.11, 0, 0, -0.05),
    (0.96, 0.27, 0.04, 0.08),
    (1.08, -0.27, -0.04, -0.08),
    (1.14, -0.13, 0.06, -0.04),
    (1.05, 0.13, -0.06, 0.04),
)
_NUMBER = re.compile(r"-?(\d+(\.\d{1,3})?|\d{1,2}:\d\d)")
_LEAST_PX = 80
_SECOND_LOOK_PX = (144, _LEAST_PX)


@dataclass(frozen=True)
class Digits:
    """Where a row of digits is, in the picture's pixels."""

    x: float
    y: float
    height: float
    width: float
    angle: float
    heat: float
    stretch: float = 1.0
    """Over 1 if the digits are wide for their height, as they are seen from the front."""
    slant: float = 0.0
    """How far they lean to the right, over their height: italics, or a view from the side."""

    @property
    def size(self) -> float:
        return self.height * math.sqrt(self.stretch)


@dataclass(frozen=True)
class Reading:
    text: str
    unit: str
    """One of `display_nets.UNITS`. Empty if none could be read."""
    confidence: float
    row: Digits
    unit_log_odds: float = 0.0
    """How surely the unit was read."""


@torch.inference_mode()
def read_displays(pixels: Pixels, near: Digits | None = None) -> list[Reading]:
    """The sure readings of an RGB or grey picture, the main one first.

    `near` limits the search to the surroundings of a row.
    """
    rgb = pixels if pixels.ndim == 3 else np.dstack([pixels] * 3)
    with mixed_precision(torch.device("cpu")):
        readings = [found for row in _find_rows(rgb, near) if (found := _read(rgb, row))]
    kept: list[Reading] = []
    for reading in sorted(readings, key=_prominence, reverse=True):
        if not any(_overlap(reading.row, other.row) for other in kept):
            kept.append(reading)
    return kept


def _prominence(reading: Reading) -> float:
    """A weight is shown larger than a timer beside it, and a row is larger than a part of it."""
    return reading.confidence * math.sqrt(reading.row.heat * reading.row.height * reading.row.width)


def _overlap(one: Digits, other: Digits) -> bool:
    """Whether the centre of either lies in the other."""
    for row in (one, other):
        apart = complex(one.x - other.x, one.y - other.y) * cmath.exp(-1j * row.angle)
        if abs(apart.real) < max(row.width, row.height) / 2 and abs(apart.imag) < row.height / 2:
            return True
    return False


def _find_rows(rgb: Pixels, near: Digits | None) -> list[Digits]:
    left = top = 0
    if near:
        reach = int(10 * near.height)
        left, top = max(0, int(near.x) - reach), max(0, int(near.y) - reach)
        rgb = rgb[top : int(near.y) + reach, left : int(near.x) + reach]
    rows, zoom = [], 1
    while min(rgb.shape[:2]) >= 0.6 * nets.FOUND_HEIGHT_PX:
        rgb = rgb[: len(rgb) // 2 * 2, : rgb.shape[1] // 2 * 2]
        if not near or 0.4 < near.size / zoom / nets.FOUND_HEIGHT_PX < 2.5:
            to_picture = np.array([[zoom, 0, left], [0, zoom, top]])
            rows += [_mapped(row, to_picture) for row in _rows_at_this_size(rgb)]
        half = cv2.resize(rgb, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        rgb, zoom = np.asarray(half, np.uint8), zoom * 2
    best: list[Digits] = []
    for row in sorted(rows, key=lambda row: -row.heat):
        # Something much larger that only looks like a row must not hide the row in it.
        alike = (other for other in best if 0.5 < other.size / row.size < 2)
        if len(best) < READING.most_rows and not any(_overlap(row, other) for other in alike):
            best.append(row)
    return best


def _rows_at_this_size(rgb: Pixels) -> list[Digits]:
    # Digits that fill a small picture get the surroundings that the finder is used to.
    above, before = (max(0, _LEAST_PX - side) // 2 for side in rgb.shape[:2])
    if above or before:
        rgb = np.pad(rgb, ((above, above), (before, before), (0, 0)), mode="edge")
    out = nets.display_nets().finder(nets.as_input([rgb]))[0]
    heat = out[0].sigmoid()
    peaks = (heat > READING.least_heat) & (heat == functional.max_pool2d(heat[None], 3, 1, 1)[0])
    rows = []
    for y, x in peaks.nonzero().tolist():
        dx, dy, log_height, log_width, log_stretch, slant, cosine, sine = out[1:, y, x].tolist()
        height, width = (nets.FOUND_HEIGHT_PX * math.exp(size) for size in (log_height, log_width))
        centre = (x + dx) * nets.STRIDE_PX - before, (y + dy) * nets.STRIDE_PX - above
        angle, stretch = math.atan2(sine, cosine) / 2, math.exp(log_stretch)
        rows.append(Digits(*centre, height, width, angle, float(heat[y, x]), stretch, slant))
    return rows


def _axes(row: Digits) -> NDArray[np.float64]:
    """The affine map to the picture from upright digits, one unit high and centred on zero."""
    turn = row.height * cmath.exp(1j * row.angle)
    along, down = turn * row.stretch, turn * complex(-row.slant, 1)
    return np.array([[along.real, down.real, row.x], [along.imag, down.imag, row.y]])


def _mapped(row: Digits, affine: NDArray[np.float64]) -> Digits:
    """The same row in other coordinates."""
    along, down, centre = (complex(*v) for v in (affine @ np.vstack([_axes(row), (0, 0, 1)])).T)
    down /= along / abs(along)
    return Digits(
        centre.real,
        centre.imag,
        height=down.imag,
        width=row.width * abs(along) / (row.height * row.stretch),
        angle=cmath.phase(along),
        heat=row.heat,
        stretch=abs(along) / down.imag,
        slant=-down.real / down.imag,
    )


def _view(row: Digits, digit_h: float, size: tuple[int, int]) -> NDArray[np.float64]:
    """The affine map to the picture from one of `size` that shows the row straight on."""
    centred = np.array([[1, 0, -size[0] / 2], [0, 1, -size[1] / 2], [0, 0, digit_h]]) / digit_h
    return np.asarray(_axes(row) @ centred)


def _cut_out(rgb: Pixels, view: NDArray[np.float64], size: tuple[int, int]) -> Pixels:
    # Sampled this much finer and then averaged, against aliasing.
    fine = int(np.clip(round(np.linalg.norm(view[:, :2], axis=0).max()), 1, 4))
    finer = view @ [[1 / fine, 0, 0.5 / fine - 0.5], [0, 1 / fine, 0.5 / fine - 0.5], [0, 0, 1]]
    flags = (cv2.INTER_CUBIC if fine == 1 else cv2.INTER_LINEAR) | cv2.WARP_INVERSE_MAP
    large = size[0] * fine, size[1] * fine
    cut = cv2.warpAffine(rgb, finer, large, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(cut, size, interpolation=cv2.INTER_AREA), np.uint8)


def _second_look(rgb: Pixels, row: Digits) -> Digits | None:
    """The finder is truest at the size it knows best, with the row level and upright."""
    view = _view(row, nets.FOUND_HEIGHT_PX, _SECOND_LOOK_PX)
    again = [_mapped(r, view) for r in _rows_at_this_size(_cut_out(rgb, view, _SECOND_LOOK_PX))]
    return max((r for r in again if _overlap(r, row)), key=lambda r: r.heat, default=None)


def _read(rgb: Pixels, first_look: Digits) -> Reading | None:
    if (row := _second_look(rgb, first_look)) is None:
        return None
    both = row, replace(row, angle=row.angle + math.pi)
    _, _, is_a_row = nets.display_nets().reader(nets.as_input([_row_picture(rgb, r) for r in both]))
    ways = [
        _vote([_row_picture(rgb, way, *view) for view in _VIEWS], way)
        for way, logit in zip(both, is_a_row, strict=True)
        if logit.sigmoid() > READING.least_row_probability
    ]
    ways.sort(key=lambda r: -r.confidence * _upright_weight(r.row))
    if not ways or ways[0].confidence < READING.least_agreement:
        return None
    first, last = ways[0], ways[-1]
    if len(first.text) == 1 and not first.unit:  # Any pen is a 1, and any ring a 0.
        is_sure = first.text != "1" and row.heat > READING.least_lone_heat
        return first if is_sure and math.cos(first.row.angle) > 0.5 else None
    is_on_its_side = abs(math.cos(row.angle)) < 0.5
    return None if is_on_its_side and last.text != first.text and last.confidence > 0.5 else first


def _upright_weight(row: Digits) -> float:
    return 1 if math.cos(row.angle) > -0.3 else READING.turned_over_weight


def _row_picture(
    rgb: Pixels, row: Digits, size: float = 1, along: float = 0, across: float = 0, slant: float = 0
) -> Pixels:
    """What the reader is shown. A long row is squeezed, to leave room for its unit."""
    room = nets.ROW_W / nets.ROW_DIGIT_H - 1.5
    x, y = _axes(row) @ (along, across, 1)
    stretch = max(row.stretch, row.width / row.height / room)
    moved, shape = (
        replace(row, x=x, y=y, stretch=stretch, slant=row.slant + slant),
        (nets.ROW_W, nets.ROW_H),
    )
    picture = _cut_out(rgb, _view(moved, nets.ROW_DIGIT_H / size, shape), shape)
    return _without_highlights(picture, row.width / row.height / stretch * nets.ROW_DIGIT_H)


def _without_highlights(picture: Pixels, width_px: float) -> Pixels:
    """Beside dark digits, what is brighter than their glass is print or glare, and no digit."""
    top, left = (nets.ROW_H - nets.ROW_DIGIT_H) // 2, int(nets.ROW_W - max(width_px, 16)) // 2
    digits = picture[top:-top, left:-left].reshape(-1, 3)
    dark, usual, light = np.percentile(digits.mean(axis=1), (5, 50, 95))
    if usual - dark < READING.dark_digits_ratio * (light - usual):
        return picture
    return np.minimum(picture, np.percentile(digits, 95, axis=0).astype(np.uint8))


def _vote(pictures: list[Pixels], row: Digits) -> Reading:
    """The number that the views best agree on, with its mean probability over all of them."""
    symbols, units, is_a_row = nets.display_nets().reader(nets.as_input(pictures))
    numbers = {
        "".join(nets.SYMBOLS[i] for i in path.unique_consecutive().tolist())
        for path in symbols.argmax(-1).T
    }
    # Print beside the glass may pass for one more digit, so the row's width has a say as well.
    numbers |= {part for number in numbers for part in (number[1:], number[:-1])}
    texts = sorted(filter(_NUMBER.fullmatch, numbers))
    if not texts:
        return Reading("", "", 0.0, row)
    read = torch.stack([_probability(text, symbols) for text in texts])
    fitting = read * torch.tensor([_fit(text, row) for text in texts])[:, None]
    others = (1 - read.sum(dim=0)).clamp(min=READING.least_doubt)
    confidences = (fitting / (fitting.sum(dim=0) + others) * is_a_row.sigmoid()).mean(dim=1)
    confidence, text = max(zip(confidences.tolist(), texts, strict=True))
    probability, unit = units.exp().mean(dim=0).max(dim=0)
    if unit == 0 or probability < READING.least_unit_probability:
        return Reading(text, "", confidence, row)
    return Reading(text, nets.UNITS[int(unit)], confidence, row, float(probability.logit(1e-6)))


def _probability(number: str, symbols: Tensor) -> Tensor:
    steps, views = symbols.shape[:2]
    target = torch.tensor([[nets.SYMBOLS.index(symbol) for symbol in number]] * views)
    lengths = torch.full((views,), steps), torch.full((views,), len(number))
    return (-functional.ctc_loss(symbols, target, *lengths, reduction="none")).exp()


def _fit(number: str, row: Digits) -> float:
    """How well the number fills the row, up to 1. A leading 1 leaves most of its cell empty."""
    cells = sum(symbol not in ".:" for symbol in number) - 0.2 - 0.55 * number.startswith("1")
    found = row.width / (nets.PITCH * row.stretch * row.height)
    spread = READING.width_spread * (2 + found)
    return math.exp(-0.5 * ((cells - found) / spread) ** 2)
