"""Looking through a cook: coarsely first, then closely where food is handled."""

from collections.abc import Iterable

import numpy as np

from vnutri.common.progress import Progress
from vnutri.media.cook import Cook
from vnutri.media.frame import Frame
from vnutri.networks.hub import SIGLIP
from vnutri.networks.siglip import WIDTH, embed_images, embed_plate
from vnutri.selection.prompts import Vectors
from vnutri.selection.scan import Moments, Scan
from vnutri.selection.scenes import FOOD_SCENES, log_odds_of, scene_score
from vnutri.selection.settings import SCANNING
from vnutri.selection.viewing import PARTS, Sample, Viewer, sample_photo, view

_FINEST_S = {True: 1.5, False: 0.5}


def scan_cook(cook: Cook, progress: Progress, *, thorough: bool = False) -> Scan:
    """`thorough` embeds every sampled frame, with no shortcut, as the benchmarks' reference."""
    SIGLIP.fetch(progress)
    is_wide = bool(cook.parts) and _is_wide(cook)
    samples = _samples(cook, Viewer(is_wide, thorough), progress) if cook.parts else []
    samples += map(sample_photo, cook.photos())
    looks = {i: sample.close for i, sample in enumerate(samples) if sample.close}
    return Scan(
        times_s=np.array([sample.time_s for sample in samples]),
        embeddings=np.array([sample.embedding for sample in samples], np.float32),
        hand_embeddings=np.array([sample.hand_embedding for sample in samples], np.float32),
        sharpness=np.array([sample.sharpness for sample in samples]),
        is_photo=np.array([sample.is_photo for sample in samples]),
        is_wide=is_wide,
        start_s=cook.start_s,
        duration_s=cook.duration_s,
        moments=Moments(
            np.array(list(looks), np.intp),
            np.array([look.embedding for look in looks.values()], np.float16).reshape(-1, WIDTH),
            np.array([look.parts for look in looks.values()], np.float16).reshape(-1, PARTS, WIDTH),
            np.array([look.part_weights for look in looks.values()]).reshape(-1, PARTS),
        ),
        plate=None if cook.parts else _plate(cook),
        warnings=tuple(cook.warnings()),
        is_stills=cook.is_stills,
    )


def _samples(cook: Cook, viewer: Viewer, progress: Progress) -> list[Sample]:
    def look(frames: Iterable[Frame], stage: str, *, closely: bool = True) -> list[Sample]:
        samples = []
        for sample in viewer.samples(frames, closely=closely):
            progress.update(stage, sample.time_s - cook.start_s, cook.duration_s)
            samples.append(sample)
        progress.update(stage, cook.duration_s, cook.duration_s)
        return samples

    images_a_frame = 1 + viewer.is_wide
    allowed = max(SCANNING.usual_images, SCANNING.images_per_s * cook.duration_s)
    if cook.is_stills:
        most = max(
            allowed / images_a_frame, SCANNING.usual_images, viewer.thorough * len(cook.stills)
        )
        return look(cook.every(cook.duration_s / most), "Looking")
    interval_s = max(_FINEST_S[viewer.is_wide], cook.duration_s * images_a_frame / allowed)
    if viewer.thorough:
        return look(cook.every(min(interval_s, SCANNING.close_s)), "Looking")
    if allowed == SCANNING.usual_images:
        return look(cook.every(interval_s, interval_s / 2), "Looking")
    coarse = look(cook.every(SCANNING.coarse_s, 1.5 * SCANNING.coarse_s), "Looking through")
    times_s = _worth_a_closer_look(cook, coarse, allowed - viewer.images)
    between = look(cook.frames(times_s, SCANNING.close_s / 2), "Looking closer", closely=False)
    return sorted({s.time_s: s for s in between + coarse}.values(), key=lambda s: s.time_s)


def _is_wide(cook: Cook) -> bool:
    probes = int(np.clip(cook.duration_s / 4, 3, SCANNING.most_probes))
    interval_s = cook.duration_s / probes
    embeddings = embed_images([view(frame) for frame in cook.every(interval_s, interval_s)])
    log_odds = scene_score("head_camera", embeddings) - scene_score("close_up", embeddings)
    return bool(log_odds.mean() > SCANNING.wide_log_odds)


def _plate(cook: Cook) -> Vectors:
    return np.asarray(np.mean([embed_plate(view(photo)) for photo in cook.photos()], axis=0))


def _worth_a_closer_look(cook: Cook, coarse: list[Sample], allowed: float) -> list[float]:
    """Times between the coarse samples, from where food is most surely handled, until so
    many images as are `allowed` are spent."""
    embeddings = np.stack([sample.embedding for sample in coarse]).astype(np.float32)
    handling = np.pad(log_odds_of(FOOD_SCENES, embeddings), 1, mode="edge")
    adding = np.pad(log_odds_of(("add", "prepare", "finished"), embeddings), 1, mode="edge")
    edges_s = [cook.start_s, *(sample.time_s for sample in coarse), cook.end_s]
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
