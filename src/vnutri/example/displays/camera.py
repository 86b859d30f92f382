"""A panel as a camera sees it: from the side, under a lamp, blurred and compressed."""

import cmath
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from vnutri.example.displays.painting import PANEL_H, PANEL_W, Rgb, pick
from vnutri.example.displays.panels import Panel
from vnutri.example.displays.segments import DIGIT_H
from vnutri.networks.display_nets import PITCH
from vnutri.sources.scale.display import Digits

_FIELD_PX = 1536


def placement(panel: Panel, row: Digits, random: Generator) -> cv2.typing.MatLike:
    """The homography that puts the panel's digits at `row`, with one end a little nearer."""
    down = row.height / DIGIT_H
    across = row.stretch * PITCH * row.height / panel.pitch_px
    turn = cmath.exp(1j * row.angle)
    x, y = turn * across, turn * complex(panel.slant * across - row.slant * down, down)
    affine = np.array([[x.real, y.real, row.x], [x.imag, y.imag, row.y], [0, 0, 1]])
    near_x, near_y = random.normal(0, (0.0006, 0.0012)).clip(-0.002, 0.002)
    perspective = np.array([[1, 0, 0], [0, 1, 0], [near_x, near_y, 1]])
    centred = np.array([[1, 0, -PANEL_W / 2], [0, 1, -PANEL_H / 2], [0, 0, 1]])
    return np.asarray(affine @ perspective @ centred)


@cache
def _fields() -> tuple[Rgb, Rgb]:
    """Patches of light with hard and soft edges, and noise. Pieces are cut from both, for speed."""
    random, layers = np.random.default_rng(0), []
    for sigma_px in (0.7, 2, 7):
        layer = np.zeros((_FIELD_PX, _FIELD_PX), np.uint8)
        for _ in range(260):
            centre, axes = random.integers(0, _FIELD_PX, 2), random.integers((20, 2), (140, 60))
            level, angle = pick(random, (0, 0, random.uniform(80, 255))), random.uniform(0, 180)
            cv2.ellipse(layer, centre.tolist(), axes.tolist(), angle, 0, 360, level, -1)
        layers.append(cv2.GaussianBlur(layer, (0, 0), sigma_px))
    light = np.dstack([np.max(layers, axis=0)] * 3)
    noise = random.normal(128, 24, (*light.shape[:2], 1)) + random.normal(0, 10, light.shape)
    return light.astype(np.uint8), noise.clip(0, 255).astype(np.uint8)


def photographed(pixels: Rgb, digit_h: float, contrast: float, random: Generator) -> Rgb:
    """Small and faint digits are harmed less, so that they stay legible."""
    harm = min(1, 0.3 + 1.5 * contrast)
    height, width = pixels.shape[:2]
    light, noise = _fields()

    def piece(field: Rgb) -> Rgb:
        x, y = random.integers(_FIELD_PX - width), random.integers(_FIELD_PX - height)
        return field[y : y + height, x : x + width]

    seen: cv2.typing.MatLike = pixels
    if random.random() < 0.35:  # The shadow of a bowl or a hand.
        shade = cv2.convertScaleAbs(piece(light), alpha=-random.uniform(0.2, 0.7), beta=255)
        seen = cv2.multiply(seen, shade, scale=1 / 255)
    if random.random() < 0.35:  # Glare.
        glare = cv2.multiply(cv2.bitwise_not(seen), piece(light), scale=1 / 255)
        seen = cv2.addWeighted(seen, 1, glare, 0.05 + 0.5 * harm * random.random() ** 2, 0)
    sigma_x, sigma_y = 0.3 + 0.065 * digit_h * random.random() ** 2 * random.uniform(0.5, 1.1, 2)
    seen = cv2.GaussianBlur(seen, (9, 9) if sigma_x > 0.9 else (5, 5), sigma_x, sigmaY=sigma_y)
    if random.random() < 0.2:  # Phones sharpen.
        amount = random.uniform(0.3, 1.3)
        seen = cv2.addWeighted(seen, 1 + amount, cv2.blur(seen, (5, 5)), -amount, 0)
    seen = cv2.transform(seen, np.diag(random.normal(1, 0.06, 3)))  # The white balance is off.
    grain, gain = 0.25 * harm * random.random() ** 2, random.uniform(0.5, 1.15)
    haze = pick(random, (0, 15, 60)) * random.random()
    seen = cv2.addWeighted(seen, gain, piece(noise), gain * grain, haze - 128 * gain * grain)
    if random.random() < 0.4:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(35, 90))]
        return np.asarray(cv2.imdecode(cv2.imencode(".jpg", seen, quality)[1], cv2.IMREAD_COLOR))
    return np.asarray(seen, np.uint8)
