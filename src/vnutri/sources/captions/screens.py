"""Reading the text in the picture, only where it changes."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image
from scipy.special import logsumexp

from vnutri.common.progress import Progress
from vnutri.language.dishes import dish_names
from vnutri.language.lexicon import default_lexicon
from vnutri.language.words import find_names, words
from vnutri.media.cook import Cook
from vnutri.media.frame import Frame
from vnutri.media.prefetch import prefetch
from vnutri.networks.ocr import Line, read_text_lines
from vnutri.selection.scan import Scan
from vnutri.selection.scenes import FOOD_SCENES, OTHER_SCENES, scene_score
from vnutri.sources.captions.overlays import Screen
from vnutri.sources.captions.settings import READING
from vnutri.sources.captions.wording import FRACTION_GLYPH, mended
from vnutri.sources.wording import foods_named

_CAPTION_PX, _LABEL_PX, _CELL_PX = 640, 1280, 16
# Footage with more pixels than this, by whether it is wide, is first probed for captions. The
# larger figure is a minute of full HD.
_FREELY_READ_PIXELS = {True: 4e8, False: 4e9}


def read_screens(cook: Cook, scan: Scan, progress: Progress) -> list[Screen]:
    screens: list[Screen] = []
    if cook.is_stills:
        screens += _captions_of_stills(cook, progress)
    elif cook.parts and cook.duration_s <= READING.longest_captioned_s:
        screens += _captions(cook, scan.is_wide, progress)
    labels = [
        *cook.frames(_label_times(scan)),
        *(cook.photos() if _shows_writing(scan)[scan.is_photo].any() else ()),
    ]
    screens += [(frame.time_s, _read(frame, frame.picture(_LABEL_PX))) for frame in labels]
    return sorted(screen for screen in screens if screen[1])


def read_samples(cook: Cook, screens: list[Screen]) -> list[Screen]:
    """Whole pictures, spread evenly. Text that names no food or dish can do no harm by staying."""
    said = words(_text_on(screens))
    if not (cook.parts and (foods_named(" ".join(said)) or find_names(said, dish_names()))):
        return []
    frames = cook.frames(cook.ticks(cook.duration_s / READING.samples))
    return [(frame.time_s, _read(frame, frame.picture(_CAPTION_PX))) for frame in frames]


def _read(frame: Frame, picture: Image.Image, top: float = 0, bottom: float = 1) -> list[Line]:
    """The lines between two shares of the picture's height, measured in its longer side. Small
    print and fractions are read from more of the frame's pixels, if it has them."""
    first, last = round(top * picture.height), round(bottom * picture.height)
    lines = read_text_lines(picture.crop((0, first, picture.width, last)))
    # A card may go on past the band, and an amount would then be given to the wrong food.
    if any(
        (first > 0 and line.top < line.height)
        or (last < picture.height and last - first - line.bottom < line.height)
        for line in lines
    ):
        return _read(frame, picture)
    is_hard = any(
        (line.height < READING.small_line_px and len(line.text) > 1)
        or FRACTION_GLYPH.search(line.text)
        for line in lines
    )
    if is_hard and (larger := frame.picture(_LABEL_PX)).width > picture.width:
        return _read(frame, larger, top, bottom)
    boxes = (np.add(line[1:], [0, first, 0, first]) / max(picture.size) for line in lines)
    return [Line(x.text, *box.round(4).tolist()) for x, box in zip(lines, boxes, strict=True)]


def _captions(cook: Cook, is_wide: bool, progress: Progress) -> list[Screen]:
    every_s = _step_s(cook)
    if cook.decoding_load(cook.ticks(READING.every_s), 0) > _FREELY_READ_PIXELS[is_wide]:
        apart_s = max(READING.probe_every_s, cook.duration_s / READING.most_probes)
        times_s = [frame.time_s for frame in cook.every(apart_s, slack_s=apart_s)]
        pairs = cook.frames(np.add.outer(times_s, [0, every_s]).ravel())
        probed = list(_new_text(((f.time_s, _with_picture(f)) for f in pairs), cook, progress))
        if not _names_foods(probed):
            return probed
    return list(_new_text(cook.at_rate(1 / every_s, _with_picture), cook, progress))


def _step_s(cook: Cook) -> float:
    return READING.quick_every_s if cook.duration_s <= READING.longest_quick_s else READING.every_s


def _with_picture(frame: Frame) -> tuple[Frame, Image.Image]:
    """The frame goes to another thread, which must not use the decoding thread's scaler."""
    return replace(frame, scaler=None), frame.picture(_CAPTION_PX)


def _names_foods(screens: list[Screen]) -> bool:
    """One name may be a bottle on the counter."""
    return len(foods_named(_text_on(screens))) > 1


def _text_on(screens: list[Screen]) -> str:
    return " , ".join(mended(x.text, default_lexicon()) for _, lines in screens for x in lines)


def _captions_of_stills(cook: Cook, progress: Progress) -> list[Screen]:
    """Nothing stands still from one to the next, so those that look most like text are read."""
    if len(cook.still_times_s) > READING.most_captioned_stills:
        return []
    ink, before = {}, np.zeros(0, bool)
    pictures = ((f.time_s, f.picture(_CAPTION_PX)) for f in cook.every(READING.every_s))
    for time_s, picture in prefetch(pictures, 4):
        progress.update("Looking for captions", time_s - cook.start_s, cook.duration_s)
        edges = _edges(np.asarray(picture.convert("L"), np.int16), READING.still_edge_levels)
        ink[time_s] = _new_ink(edges, before if before.shape == edges.shape else ~edges)
        before = edges
    inked_s = sorted((t for t in ink if ink[t] > READING.still_inked_share), key=lambda t: -ink[t])

    def read(times_s: list[float]) -> Iterator[Screen]:
        for frame in cook.frames(times_s):
            progress.update("Reading captions", frame.time_s - cook.start_s, cook.duration_s)
            yield frame.time_s, _read(frame, frame.picture(_CAPTION_PX))

    screens = list(read(inked_s[: READING.probed_stills]))
    # In a long run the boldest may all show one caption, so others are probed all through it.
    rest_s = sorted(inked_s[READING.probed_stills : READING.most_read_stills])
    spread_s = rest_s[:: max(1, math.ceil(len(rest_s) / READING.probed_stills))]
    screens += read(spread_s)
    if _names_foods(screens):
        screens += read(sorted(set(rest_s) - set(spread_s)))
        if (unread := len(inked_s) - READING.most_read_stills) > 0:
            progress.say(
                f"{cook.paths[0]}: {unread:,} more stills may show text, but are not read."
            )
    return screens


def _new_ink(edges: NDArray[np.bool_], before: NDArray[np.bool_]) -> float:
    """The share of edges in three of four cells side by side, at its highest. Cells that are as
    in the still before, as most of a camera's date stamp is, do not count."""
    shares = _cell_shares(edges)
    shares *= _cell_shares(edges & ~before) > shares / 4
    if not len(shares) or shares.shape[1] < 4:
        return 0.0
    return float(np.sort(sliding_window_view(shares, 4, axis=1))[..., 1].max())


def _edges(grey: NDArray[np.int16], levels: float) -> NDArray[np.bool_]:
    return np.asarray(np.abs(grey[:, 2:] - grey[:, :-2]) > levels)


def _cell_shares(mask: NDArray[np.bool_]) -> NDArray[np.float64]:
    rows, columns = (size // _CELL_PX for size in mask.shape)
    cells = mask[: rows * _CELL_PX, : columns * _CELL_PX].reshape(rows, _CELL_PX, columns, _CELL_PX)
    return np.asarray(cells.mean(axis=(1, 3)))


def _new_text(
    pictures: Iterator[tuple[float, tuple[Frame, Image.Image]]], cook: Cook, progress: Progress
) -> Iterator[Screen]:
    """Text laid over a video is sharp and stands still. It is read when new such edges appear."""
    before, already_read = np.zeros(0, np.int16), np.zeros(0, bool)
    for time_s, (frame, picture) in prefetch(pictures, 4):
        progress.update("Reading captions", time_s - cook.start_s, cook.duration_s)
        grey = np.asarray(picture.convert("L"), dtype=np.int16)
        edges = _edges(grey, READING.edge_levels)
        if grey.shape != before.shape:
            before, already_read = np.full_like(grey, -255), np.zeros_like(edges)
        is_still = np.abs(grey - before) < READING.still_levels
        steady = edges & is_still[:, 2:] & is_still[:, :-2]
        # An edge counts as read for as long as it stays.
        already_read &= _widened(edges)
        if rows := _inked_rows(steady & ~already_read):
            already_read = _widened(steady)
            yield (
                max(cook.start_s, time_s - _step_s(cook)),
                _read(frame, picture, *_band(picture, *rows)),
            )
        before = grey


def _widened(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.asarray(
        mask
        | np.roll(mask, 1, 0)
        | np.roll(mask, -1, 0)
        | np.roll(mask, 1, 1)
        | np.roll(mask, -1, 1)
    )


def _inked_rows(mask: NDArray[np.bool_]) -> tuple[int, int] | None:
    """The top and bottom of the cells that, side by side, are as dense with edges as text is."""
    inked = _cell_shares(mask) > READING.inked_share
    found = np.flatnonzero((inked[:, 1:] & inked[:, :-1]).sum(axis=1) >= READING.least_cells - 1)
    return (int(found[0]) * _CELL_PX, (int(found[-1]) + 1) * _CELL_PX) if len(found) else None


def _band(picture: Image.Image, top: int, bottom: int) -> tuple[float, float]:
    margin = READING.band_margin
    return max(0, top / picture.height - margin), min(1, bottom / picture.height + margin)


def _shows_writing(scan: Scan) -> NDArray[np.float64]:
    others = logsumexp(
        [scene_score(s, scan.embeddings) for s in FOOD_SCENES + OTHER_SCENES], axis=0
    )
    return (scene_score("writing", scan.embeddings) - others).clip(0)


def _label_times(scan: Scan) -> list[float]:
    """The few frames that most look like a packet or a written card held to the camera."""
    writing = _shows_writing(scan) * ~scan.is_photo
    times_s: list[float] = []
    for i in np.argsort(-writing):
        if not writing[i] or len(times_s) > scan.duration_s / READING.label_every_s:
            break
        if all(abs(scan.times_s[i] - time_s) > READING.labels_apart_s for time_s in times_s):
            times_s.append(float(scan.times_s[i]))
    return times_s
