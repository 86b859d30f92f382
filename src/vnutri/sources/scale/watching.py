"""Watching a cook for a kitchen scale, and following its reading over time."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from PIL import Image

from vnutri.common.progress import Progress
from vnutri.media.cook import Cook
from vnutri.media.frame import Frame
from vnutri.media.prefetch import prefetch
from vnutri.networks.siglip import SIDE_PX, embed_images
from vnutri.selection.scenes import scene_score
from vnutri.sources.scale.display import Digits, Reading, read_displays
from vnutri.sources.scale.settings import READING

_GRAMS = {"g": 1.0, "kg": 1000.0, "oz": 28.3495, "ml": 1.0, "": 1.0}
_MOST_PX = 2200
_SEARCH_EVERY_S = (3.0, 7.0)
_WHOLE_PART = re.compile(r"0|[1-9]\d{0,4}")  # Clocks have colons, and meters leading zeros.


def watch_scale(cook: Cook, progress: Progress) -> list[tuple[float, float]]:
    """Times, and the grams that a scale showed then."""
    readings = [
        (photo.time_s, grams(found))
        for photo in cook.photos()
        if (found := find_scale(photo.picture(_MOST_PX)))
    ]
    if not cook.parts:
        return readings
    every_s = float(np.clip(cook.duration_s / READING.searches, *_SEARCH_EVERY_S))
    sightings = {}
    for time_s, picture in _pictures(cook.every(every_s, slack_s=0.75 * every_s)):
        progress.update("Looking for a scale", time_s - cook.start_s, cook.duration_s)
        if found := find_scale(picture):
            sightings[time_s] = found
    if cook.is_stills:
        return sorted(_read_stills(cook, sightings, every_s, progress))
    for start_s, end_s, found in _stretches(sightings, 1.75 * every_s):
        frames = cook.frames(np.arange(max(start_s, cook.start_s), end_s, READING.follow_every_s))
        for time_s, reading in _follow(_pictures(frames), found):
            progress.update("Reading the scale", time_s - cook.start_s, cook.duration_s)
            readings.append((time_s, grams(reading)))
    return sorted(readings)


def grams(reading: Reading) -> float:
    return float(reading.text) * _GRAMS[reading.unit]


def find_scale(picture: Image.Image) -> Reading | None:
    """The reading of a scale in the picture. Timers, hobs and clocks are not scales."""
    readings = filter(_could_be_a_weight, read_displays(np.asarray(picture)))
    return next((reading for reading in readings if _is_on_a_scale(picture, reading)), None)


def _could_be_a_weight(reading: Reading) -> bool:
    """Pounds are shown with ounces beside them, and a fraction without a unit may be either."""
    whole, _, decimals = reading.text.lstrip("-").partition(".")
    if reading.unit not in _GRAMS or not _WHOLE_PART.fullmatch(whole):
        return False
    return bool(reading.unit) or not decimals or len(whole) >= 3 or float(reading.text) == 0


def _is_on_a_scale(picture: Image.Image, reading: Reading) -> bool:
    """By its surroundings and its unit together: a close-up has only the unit to go by."""
    row = reading.row
    reach = READING.context_heights * row.size
    # The platform is above the digits, whichever way up the picture is.
    x, y = row.x + 0.4 * reach * np.sin(row.angle), row.y - 0.4 * reach * np.cos(row.angle)
    box = np.clip([x - reach, y - reach, x + reach, y + reach], 0, picture.size * 2)
    around = picture.resize((SIDE_PX, SIDE_PX), Image.Resampling.BICUBIC, tuple(box))
    embedding = embed_images([np.asarray(around)])
    log_odds = scene_score("scale", embedding) - scene_score("not_scale", embedding)
    from_unit = min(reading.unit_log_odds, READING.most_unit_log_odds)
    return bool(log_odds[0] + from_unit > READING.least_scale_log_odds)


def _pictures(frames: Iterable[Frame]) -> Iterator[tuple[float, Image.Image]]:
    return prefetch(((frame.time_s, frame.picture(_MOST_PX)) for frame in frames), 2)


def _read_stills(
    cook: Cook, sightings: dict[float, Reading], every_s: float, progress: Progress
) -> list[tuple[float, float]]:
    """The display is somewhere else in each still, so those beside a sighting are searched too."""
    searched_s = cook.ticks(every_s)
    others_s = np.setdiff1d(cook.ticks(READING.follow_every_s / 2), searched_s)
    # The stills that were searched lie on each side of each of the others.
    after = np.searchsorted(searched_s, others_s)
    texts = np.array(["", *(s.text if (s := sightings.get(t)) else "" for t in searched_s), ""])
    found = dict(sightings)
    for time_s, picture in _pictures(cook.frames(others_s[texts[after] != texts[after + 1]])):
        progress.update("Reading the scale", time_s - cook.start_s, cook.duration_s)
        if reading := find_scale(picture):
            found[time_s] = reading
    return [(time_s, grams(reading)) for time_s, reading in found.items()]


def _stretches(
    sightings: dict[float, Reading], reach_s: float
) -> list[tuple[float, float, Reading]]:
    """Around the sightings, but not where a scale just stands there showing the same."""
    times_s = list(sightings)
    stretches: list[tuple[float, float, Reading]] = []
    for i, time_s in enumerate(times_s):
        beside = [t for t in times_s[max(0, i - 1) : i + 2] if abs(t - time_s) <= reach_s]
        if len(beside) == 3 and len({sightings[t].text for t in beside}) == 1:
            continue
        if stretches and time_s - reach_s <= stretches[-1][1]:
            stretches[-1] = (stretches[-1][0], time_s + reach_s, stretches[-1][2])
        else:
            stretches.append((time_s - reach_s, time_s + reach_s, sightings[time_s]))
    return stretches


def _follow(
    pictures: Iterator[tuple[float, Image.Image]], first: Reading
) -> Iterator[tuple[float, Reading]]:
    """Look where the display last was. If it is lost, search the whole picture now and then."""
    row: Digits = first.row
    unit, misses = first.unit, 0
    for time_s, picture in pictures:
        readings = read_displays(np.asarray(picture), near=row)
        found = min(
            readings, key=lambda r: abs(r.row.x - row.x) + abs(r.row.y - row.y), default=None
        )
        misses = 0 if found else misses + 1
        if misses % 3 == 2:
            found = find_scale(picture)
        if found:
            # A unit is small and often lost, so the one read last holds until another is read.
            found = Reading(found.text, found.unit or unit, found.confidence, found.row)
            if _could_be_a_weight(found):
                row, unit = found.row, found.unit
                yield time_s, found
