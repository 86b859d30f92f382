"""Panels with no display in them: what the reader must pass over."""

import cv2
import numpy as np

from vnutri.example.displays.painting import (
    FONTS,
    LABELS,
    PANEL_H,
    PANEL_W,
    Mask,
    Rgb,
    any_colour,
    as_rgb,
    blank,
    material,
    mottle,
    paint,
    pick,
    rounded_box,
    write,
)
from vnutri.example.displays.panels import Panel, draw_switched_off


def draw_clutter(photo: Rgb, random: np.random.Generator) -> Panel:
    """A piece of the photo, or a bare surface, with bars, boxes and printed text."""
    if random.random() < 0.14:
        return draw_switched_off(random)
    zoom = random.uniform(0.15, 1) * min(photo.shape[1] / PANEL_W, photo.shape[0] / PANEL_H)
    w, h = int(PANEL_W * zoom), int(PANEL_H * zoom)
    x, y = random.integers(photo.shape[1] - w + 1), random.integers(photo.shape[0] - h + 1)
    piece = cv2.resize(photo[y : y + h, x : x + w], (PANEL_W, PANEL_H))
    pixels = np.ascontiguousarray(piece.transpose(2, 0, 1) / 255, np.float32)
    if random.random() < 0.3:
        return Panel(as_rgb(pixels * pick(random, (1, 1, random.uniform(0.1, 1)))))
    if random.random() < 0.55:
        pixels += 0.95 * (material(random) - pixels)
    centre = np.array([PANEL_W, PANEL_H]) / 2
    if random.random() < 0.25:  # A label or a button.
        half = random.uniform((8, 12), (80, 30))
        box = rounded_box([*(centre - half), *(centre + half)], pick(random, (0, 4, 12)))
        paint(pixels, box, any_colour(random))
    for _ in range(random.integers(0, 4)):
        shapes = blank()
        pick(random, (_edges, _edges, _rounds, _bars, _spots))(shapes, random)
        paint(pixels, shapes, any_colour(random))
    for _ in range(random.integers(0, 4)):
        number = str(random.integers(10 ** random.integers(1, 5))) + pick(random, ("", "g", " g"))
        text, size_px = (
            pick(random, (number, pick(random, LABELS))),
            int(random.integers(5, 23)) * 2,
        )
        left, middle = random.normal(centre - (0.3 * size_px * len(text), 0), (20, 14))
        write(pixels, text, left, middle, size_px, any_colour(random), pick(random, FONTS))
    return Panel(as_rgb(pixels))


def _edges(shapes: Mask, random: np.random.Generator) -> None:
    for _ in range(random.integers(1, 4)):
        start, end = random.integers(0, (PANEL_W, PANEL_H), (2, 2)).tolist()
        shape = cv2.rectangle if random.random() < 0.5 else cv2.line
        shape(shapes, start, end, 1, int(random.integers(1, 5)))


def _rounds(shapes: Mask, random: np.random.Generator) -> None:
    """Plates, pans and knobs."""
    centre = random.normal((PANEL_W / 2, PANEL_H / 2), (25, 12)).astype(int).tolist()
    axes = random.integers(5, 45, 2).tolist()
    cv2.ellipse(shapes, centre, axes, 0, 0, 360, 1, pick(random, (-1, -1, 2, 4)))
    if random.random() < 0.5:  # Fruit is shaded and rough.
        shapes *= mottle(random, random.uniform(0.1, 0.7), pick(random, ((8, 18), (40, 90)))).clip(
            0, 1
        )


def _spots(shapes: Mask, random: np.random.Generator) -> None:
    """Highlights, seeds, stalks and stains."""
    points = random.normal((PANEL_W / 2, PANEL_H / 2), (random.uniform(3, 25), 8), (12, 2))
    for point in points[: random.integers(1, 13)]:
        end = point + random.normal(0, 5, 2)
        ends = point.astype(int).tolist(), end.astype(int).tolist()
        cv2.line(shapes, *ends, random.uniform(0.4, 1), int(random.integers(1, 6)))


def _bars(shapes: Mask, random: np.random.Generator) -> None:
    """Racks, tiles, handles and slots, which look much like ones."""
    pitch, count = random.integers(6, 30), pick(random, (1, 2, 3, 6, 20))
    half, lean = random.integers((6, -6), (45, 7)).tolist()
    thick = int(random.integers(1, 5))
    for x in PANEL_W // 2 + pitch * (np.arange(count) - count // 2):
        cv2.line(shapes, (x + lean, PANEL_H // 2 - half), (x - lean, PANEL_H // 2 + half), 1, thick)
    for y in random.integers(-half, half + 1, pick(random, (0, 0, 1, 3))) + PANEL_H // 2:
        cv2.line(shapes, (0, y), (PANEL_W, y), 1, thick)
