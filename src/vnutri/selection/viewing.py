"""Embedding frames: each as a whole, and closely where something is done with food."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vnutri.foods.typical import Floats
from vnutri.media.frame import Frame
from vnutri.media.prefetch import prefetch
from vnutri.networks.siglip import SIDE_PX, Encoded, batch_size
from vnutri.selection.scenes import FOOD_SCENES, log_odds_of
from vnutri.selection.settings import SCANNING, WORK
from vnutri.selection.work import WINDOWS, Box, WorkMaps, box_around

PARTS = 8
Pixels = NDArray[np.uint8]
Halves = NDArray[np.float16]
# The closest look of all, at a third of a wide view, still has a pixel for each of the encoder's.
_PICTURE_PX = {True: 1024, False: 640}
_HAND_FRAMES, _LEAST_HAND_SHARE = 30, 0.01


@dataclass(frozen=True)
class Look:
    """See `Scan` and `Moments` for what each is."""

    embedding: Halves
    hand_embedding: Halves
    parts: Halves
    part_weights: Floats


@dataclass(frozen=True)
class Sample:
    time_s: float
    embedding: Halves
    hand_embedding: Halves
    sharpness: float
    close: Look | None = None
    is_photo: bool = False


def view(frame: Frame) -> Pixels:
    """The whole frame at the encoder's size."""
    return _resized(frame.picture(_PICTURE_PX[False]))


def sample_photo(photo: Frame) -> Sample:
    pixels = view(photo)
    (look,), _ = _look([pixels], is_wide=False)
    return Sample(photo.time_s, look.embedding, look.embedding, _sharpness(pixels), look, True)


@dataclass
class Viewer:
    is_wide: bool
    thorough: bool
    """Whether to embed frames that have not changed, too."""
    images: int = 0
    """How many have been embedded."""

    def samples(self, frames: Iterable[Frame], *, closely: bool = True) -> Iterator[Sample]:
        pictures = ((f.time_s, f.picture(_PICTURE_PX[self.is_wide])) for f in frames)
        views = prefetch(((t, each, _resized(each)) for t, each in pictures), 2 * batch_size())
        last_seen, last = np.full((28, 28, 3), -255.0), None
        hand_shares: deque[float] = deque(maxlen=_HAND_FRAMES)
        while batch := list(islice(views, batch_size())):
            new = []
            for time_s, picture, pixels in batch:
                small = np.asarray(Image.fromarray(pixels).reduce(8), dtype=float)
                if self.thorough or np.abs(small - last_seen).mean() > SCANNING.unchanged_levels:
                    new.append((time_s, picture, pixels))
                    last_seen = small
            made = {s.time_s: s for s in self._sample(new, hand_shares, closely)} if new else {}
            for time_s, _, pixels in batch:
                if time_s in made:
                    yield (last := made[time_s])
                elif last:
                    yield replace(last, time_s=time_s, sharpness=_sharpness(pixels), close=None)

    def _sample(
        self,
        views: Sequence[tuple[float, Image.Image, Pixels]],
        hand_shares: deque[float],
        closely: bool,
    ) -> Iterator[Sample]:
        times_s, pictures, pixels = zip(*views, strict=True)
        wholes, maps = _look(pixels, self.is_wide, with_parts=not self.is_wide)
        close = {} if self.is_wide else dict(enumerate(wholes))
        if self.is_wide and closely:
            shares = maps.hand.mean(axis=(1, 2))
            hand_shares.extend(shares[shares > _LEAST_HAND_SHARE])
            usual = float(np.quantile(hand_shares, 0.75)) if hand_shares else 1.0
            embeddings = np.stack([look.embedding for look in wholes]).astype(np.float32)
            log_odds = log_odds_of(FOOD_SCENES, embeddings)
            least = np.where(shares > _LEAST_HAND_SHARE, WORK.with_hands, WORK.without_hands)
            crops = {
                i: _resized(pictures[i], box_around(centre, usual, pictures[i].size))
                for i, centre in enumerate(maps.centres())
                if log_odds[i] > least[i]
            }
            if crops:
                close = dict(zip(crops, _look(list(crops.values()), True)[0], strict=True))
        self.images += len(wholes) + len(close) * self.is_wide
        for i, whole in enumerate(wholes):
            hands = close.get(i, whole).hand_embedding * (1 - WORK.whole_share)
            hands += whole.hand_embedding * WORK.whole_share
            yield Sample(times_s[i], whole.embedding, hands, _sharpness(pixels[i]), close.get(i))


def _look(
    pictures: Sequence[Pixels], is_wide: bool, *, with_parts: bool = True
) -> tuple[list[Look], WorkMaps]:
    """In a close-up all food is on show. In a wide view only that near the hands is in use."""
    encoded = Encoded(pictures)
    maps = WorkMaps.of(encoded, pictures)
    work = maps.work()
    held = np.einsum("iyx,wyx->iw", maps.food * work if is_wide else maps.food, WINDOWS) + 1e-9
    best = np.argsort(-held, axis=1)[:, : PARTS * with_parts]
    windows = WINDOWS[best] * np.sqrt(maps.food + WORK.least_food)[:, None]
    weights = np.concatenate([np.ones_like(work)[:, None], np.sqrt(work)[:, None], windows], axis=1)
    pooled = encoded.pooled(weights).astype(np.float16)
    held = np.take_along_axis(held, best, axis=1) / held.max(axis=1, keepdims=True)
    return [Look(e[0], e[1], e[2:], w) for e, w in zip(pooled, held, strict=True)], maps


def _resized(picture: Image.Image, box: Box | None = None) -> Pixels:
    return np.asarray(picture.resize((SIDE_PX, SIDE_PX), Image.Resampling.BICUBIC, box))


def _sharpness(pixels: Pixels) -> float:
    green = pixels[..., 1].astype(np.float32)
    return float(np.diff(green, 2, axis=0).var() + np.diff(green, 2, axis=1).var())
