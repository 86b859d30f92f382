"""Looking through a cook: coarsely first, then closely where food is handled."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vnutri.common.progress import Progress
from vnutri.media.cook import Cook
from vnutri.media.frame import Frame
from vnutri.media.prefetch import prefetch
from vnutri.networks.hub import SIGLIP
from vnutri.networks.siglip import SIDE_PX, batch_size, embed_images, embed_plate
from vnutri.selection.prompts import Vectors
from vnutri.selection.scan import Scan
from vnutri.selection.scenes import FOOD_SCENES, log_odds_of, scene_score
from vnutri.selection.settings import SCANNING

# In a head camera's picture the hands work low and near the middle: left, top, right, bottom.
_WORK_AREA = (0.2, 0.35, 0.85, 1.0)
_HANDS = (0.5, 0.65, 0.2)
_PLATE_PARTS = (None, *((x, y, 0.12) for x in (0.35, 0.65) for y in (0.3, 0.7)))
_PICTURE_PX = 640
_FINEST_S = {True: 1.0, False: 0.5}


@dataclass(frozen=True)
class _Sample:
    time_s: float
    embeddings: NDArray[np.float16]
    sharpness: float
    is_photo: bool


def scan_cook(cook: Cook, progress: Progress, *, thorough: bool = False) -> Scan:
    """`thorough` embeds every sampled frame, with no shortcut, as the benchmarks' reference."""
    SIGLIP.fetch(progress)
    is_wide = bool(cook.parts) and _is_wide(cook)

    def look(frames: Iterable[Frame], stage: str) -> list[_Sample]:
        samples = []
        for sample in _embed(frames, is_wide, skip_unchanged=not thorough):
            progress.update(stage, sample.time_s - cook.start_s, cook.duration_s)
            samples.append(sample)
        progress.update(stage, cook.duration_s, cook.duration_s)
        return samples

    interval_s = float(
        np.clip(cook.duration_s / SCANNING.usual_frames, _FINEST_S[is_wide], SCANNING.close_s)
    )
    if not cook.parts:
        samples = []
    elif cook.is_stills:
        most = max(SCANNING.usual_frames, SCANNING.images_per_s * cook.duration_s)
        most = max(most, thorough * len(cook.stills))
        samples = look(cook.every(cook.duration_s / most), "Looking")
    elif thorough or cook.duration_s <= SCANNING.usual_frames * SCANNING.close_s:
        samples = look(cook.every(interval_s, 0 if thorough else interval_s / 2), "Looking")
    else:
        samples = look(
            cook.every(SCANNING.coarse_s, slack_s=1.5 * SCANNING.coarse_s), "Looking through"
        )
        closer = cook.frames(_worth_a_closer_look(cook, samples), SCANNING.close_s / 2)
        samples = list({s.time_s: s for s in look(closer, "Looking closer") + samples}.values())
    samples.sort(key=lambda sample: sample.time_s)
    samples += (sample for photo in cook.photos() for sample in _embed_photo(photo))

    embeddings = np.stack([sample.embeddings for sample in samples]).astype(np.float32)
    return Scan(
        times_s=np.array([sample.time_s for sample in samples]),
        embeddings=embeddings[:, 0],
        hand_embeddings=embeddings[:, 1],
        sharpness=np.array([sample.sharpness for sample in samples]),
        is_photo=np.array([sample.is_photo for sample in samples]),
        is_wide=is_wide,
        start_s=cook.start_s,
        duration_s=cook.duration_s,
        plate=None if cook.parts else _plate(cook),
        warnings=tuple(cook.warnings()),
        is_stills=cook.is_stills,
    )


def _is_wide(cook: Cook) -> bool:
    probes = int(np.clip(cook.duration_s / 4, 3, SCANNING.most_probes))
    interval_s = cook.duration_s / probes
    pictures = [view(frame, is_wide=False) for frame in cook.every(interval_s, interval_s)]
    embeddings = embed_images(pictures)[:, 0]
    log_odds = scene_score("head_camera", embeddings) - scene_score("close_up", embeddings)
    return bool(log_odds.mean() > SCANNING.wide_log_odds)


def view(frame: Frame, is_wide: bool) -> NDArray[np.uint8]:
    """The part of a frame in which the cooking happens, at the encoder's size."""
    picture = frame.picture(_PICTURE_PX)
    left, top, right, bottom = _WORK_AREA if is_wide else (0, 0, 1, 1)
    width, height = picture.size
    box = (left * width, top * height, right * width, bottom * height)
    return np.asarray(picture.resize((SIDE_PX, SIDE_PX), Image.Resampling.BICUBIC, box))


def _plate(cook: Cook) -> Vectors:
    return np.asarray(np.mean([embed_plate(view(f, False)) for f in cook.photos()], axis=0))


def _embed_photo(photo: Frame) -> Iterator[_Sample]:
    """One sample for each part of the plate, since foods lie side by side on it."""
    pixels = view(photo, is_wide=False)
    embeddings = embed_images([pixels], _PLATE_PARTS)[0].astype(np.float16)
    for part in range(len(_PLATE_PARTS)):
        yield _Sample(photo.time_s, embeddings[[0, part]], _sharpness(pixels), is_photo=True)


def _embed(frames: Iterable[Frame], is_wide: bool, *, skip_unchanged: bool) -> Iterator[_Sample]:
    views = prefetch(((f.time_s, view(f, is_wide)) for f in frames), 2 * batch_size())
    last_seen, last_embeddings = np.full((28, 28, 3), -255.0), np.zeros(0, np.float16)
    while batch := list(islice(views, batch_size())):
        is_new = []
        for _, pixels in batch:
            small = np.asarray(Image.fromarray(pixels).reduce(8), dtype=float)
            is_new.append(
                not skip_unchanged or np.abs(small - last_seen).mean() > SCANNING.unchanged_levels
            )
            last_seen = small if is_new[-1] else last_seen
        new = [pixels for (_, pixels), keep in zip(batch, is_new, strict=True) if keep]
        embeddings = iter(embed_images(new, (None, _HANDS if is_wide else None)) if new else ())
        for (time_s, pixels), keep in zip(batch, is_new, strict=True):
            last_embeddings = next(embeddings).astype(np.float16) if keep else last_embeddings
            yield _Sample(time_s, last_embeddings, _sharpness(pixels), is_photo=False)


def _sharpness(pixels: NDArray[np.uint8]) -> float:
    green = pixels[..., 1].astype(np.float32)
    return float(np.diff(green, 2, axis=0).var() + np.diff(green, 2, axis=1).var())


def _worth_a_closer_look(cook: Cook, coarse: list[_Sample]) -> list[float]:
    """Times between the coarse samples, from where food is most surely handled, until the work
    allowed is spent."""
    embeddings = np.stack([sample.embeddings[0] for sample in coarse]).astype(np.float32)
    handling = np.pad(log_odds_of(FOOD_SCENES, embeddings), 1, mode="edge")
    adding = np.pad(log_odds_of(("add", "prepare", "finished"), embeddings), 1, mode="edge")
    edges_s = [cook.start_s, *(sample.time_s for sample in coarse), cook.end_s]
    allowed = SCANNING.images_per_s * cook.duration_s - len(coarse)
    times_s: list[float] = []
    for i in np.argsort(-np.maximum(adding[:-1], adding[1:]), kind="stable"):
        count = round((edges_s[i + 1] - edges_s[i]) / SCANNING.close_s)
        between_s = np.linspace(edges_s[i], edges_s[i + 1], count + 1)[1:-1]
        if len(between_s) and max(handling[i], handling[i + 1]) > 0:
            allowed -= (
                len(between_s)
                + cook.decoding_load(between_s, SCANNING.close_s / 2) / SCANNING.pixels_per_image
            )
            if allowed < 0:
                break
            times_s += between_s.tolist()
    return times_s
