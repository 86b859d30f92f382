"""Several files as one timeline."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vnutri.common.clock import format_time
from vnutri.common.errors import InputError, MediaError
from vnutri.media.frame import Frame
from vnutri.media.paths import is_photo_name
from vnutri.media.photo import read_header, read_photo, times_taken
from vnutri.media.runs import is_a_run, require_interval, time_run
from vnutri.media.stills import StillRun
from vnutri.media.video import Video, nearest, require_hours


@dataclass(frozen=True)
class Part[V: Video | StillRun]:
    video: V
    offset_s: float

    def holds(self, times_s: NDArray[np.float64]) -> NDArray[np.bool_]:
        local_s = times_s - self.offset_s
        return (local_s > -1e-6) & (local_s < self.video.duration_s - 1e-6)


class Cook:
    """Videos and a run of stills end to end, or with photos of the finished dish.

    Times count from the start of the first part, also when only a stretch is read.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        start_s: float | None = None,
        end_s: float | None = None,
        left_out_s: Sequence[tuple[float, float]] = (),
        interval_s: float | None = None,
    ) -> None:
        """`left_out_s` are stretches within the cook that belong to something else. `interval_s`
        is between stills that have no times of their own; if it is 0, photos are never a run."""
        self.paths, self.left_out_s = paths, left_out_s
        self.parts: list[Part[Video | StillRun]] = []
        opened, self.photo_paths = _open(paths, interval_s)
        length_s = 0.0
        for video in opened:
            self.parts.append(Part(video, length_s))
            length_s += video.duration_s
            if len(opened) > 1:
                require_hours(video.path, length_s)
        self.stills = {
            path: round(part.offset_s + time_s, 6)
            for part in self.parts
            if isinstance(part.video, StillRun)
            for path, time_s in zip(part.video.paths, part.video.times_s.tolist(), strict=True)
        }
        """The time of each still of a run, in order, also of those outside the stretch."""
        self.is_stills = any(
            isinstance(v, StillRun) and v.duration_s > length_s / 2 for v in opened
        )
        """Whether a run of stills is all of the footage, or most of it."""
        self._notes = ["The interval is not used, since there is no run of stills."] * bool(
            interval_s and not self.stills
        )
        self.start_s = start_s or 0.0
        self.end_s = min(length_s, math.inf if end_s is None else end_s)
        if not (self.start_s >= 0 and (end_s is None or end_s > self.start_s)):
            raise InputError(f"{paths[0]}: the stretch must start at 0 or later, before its end")
        if self.start_s and self.start_s >= length_s:
            raise InputError(
                f"{paths[0]}: the stretch starts at {format_time(self.start_s)}, but the footage "
                f"ends at {format_time(length_s)}"
            )
        if len(opened) == 1 and self.stills and not len(self.still_times_s):
            raise InputError(
                f"{paths[0]}: no still was taken from {format_time(self.start_s)} to "
                f"{format_time(self.end_s)}"
            )

    def between(self, start_s: float, end_s: float) -> Cook:
        """A stretch of it, with no file opened again."""
        part = copy.copy(self)
        part.start_s, part.end_s = start_s, min(end_s, self.end_s)
        return part

    @property
    def videos(self) -> list[Part[Video]]:
        """The parts that may have sound."""
        return [Part(p.video, p.offset_s) for p in self.parts if isinstance(p.video, Video)]

    @property
    def still_times_s(self) -> NDArray[np.float64]:
        """Of the stills in the stretch."""
        times_s = np.fromiter(self.stills.values(), float)
        return times_s[self.holds(times_s)]

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s

    def holds(self, times_s: NDArray[np.float64]) -> NDArray[np.bool_]:
        inside = (times_s >= self.start_s) & (times_s <= self.end_s)
        for start_s, end_s in self.left_out_s:
            inside &= (times_s <= start_s) | (times_s >= end_s)
        return inside

    def frames(self, times_s: ArrayLike, slack_s: float = 0.0) -> Iterator[Frame]:
        """The frames nearest the given times, in order. See `Video.frames`."""
        times = np.asarray(times_s, dtype=float)
        times = times[self.holds(times)]
        # Slack must not reach out of the stretch.
        slack = slack_s * (self.holds(times - slack_s) & self.holds(times + slack_s))
        for part in self.parts:
            inside = part.holds(times)
            wanted = times[inside]
            if isinstance(part.video, StillRun):
                # The nearest still of all may be far outside the stretch.
                own_s = self.still_times_s
                wanted = own_s[nearest(own_s, wanted)] if len(own_s) else own_s
            if len(wanted):
                for frame in part.video.frames(wanted - part.offset_s, slack[inside]):
                    yield replace(frame, time_s=round(frame.time_s + part.offset_s, 6))

    def ticks(self, interval_s: float) -> NDArray[np.float64]:
        """A time for each interval. In a run they are the stills' own times: all of them, or as
        many as there are intervals, spread evenly over the stills."""
        ticks_s = self._clock(interval_s)
        for part in (part for part in self.parts if isinstance(part.video, StillRun)):
            inside, own_s = part.holds(ticks_s), self.still_times_s
            count = min(len(own_s), max(1, int(inside.sum())))
            chosen = ((np.arange(count) + 0.5) * len(own_s) / max(1, count)).astype(int)
            ticks_s = np.sort(np.concatenate([ticks_s[~inside], own_s[chosen]]))
        return ticks_s

    def _clock(self, interval_s: float) -> NDArray[np.float64]:
        """The middle of each interval, of which a whole number fill the cook."""
        count = max(1, round(self.duration_s / interval_s))
        ticks_s = self.start_s + self.duration_s / count * (np.arange(count) + 0.5)
        return np.asarray(ticks_s[self.holds(ticks_s)])

    def every(self, interval_s: float, slack_s: float = 0.0) -> Iterator[Frame]:
        """One frame for each tick. Fails if none can be decoded."""
        frame = None
        for frame in self.frames(self.ticks(interval_s), slack_s):
            yield frame
        if frame is None and self.parts:
            raise MediaError(f"{self.parts[0].video.path}: no frame could be decoded")

    def at_rate[T](self, per_s: float, make: Callable[[Frame], T]) -> Iterator[tuple[float, T]]:
        """`make` of the frame on show at each tick of a steady clock, also if frames are few."""
        ticks_s = self._clock(1 / per_s)
        made = ((frame.time_s, make(frame)) for frame in self.frames(ticks_s))
        shown, coming = next(made, None), next(made, None)
        if shown is None:
            raise MediaError(f"{self.paths[0]}: no frame of video could be decoded")
        for tick_s in ticks_s.tolist():
            while coming and abs(coming[0] - tick_s) < abs(shown[0] - tick_s):
                shown, coming = coming, next(made, None)
            yield tick_s, shown[1]

    def decoding_load(self, times_s: ArrayLike, slack_s: float) -> float:
        """How many pixels `frames` would decode for these times."""
        times = np.asarray(times_s, dtype=float)
        load = 0.0
        for part in self.parts:
            local = times[part.holds(times)] - part.offset_s
            load += part.video.decoding_load(local, slack_s) if len(local) else 0
        return load

    def photos(self) -> Iterator[Frame]:
        """The photos, which stand at the end of the timeline."""
        for path in self.photo_paths:
            if picture := read_photo(path):
                yield Frame(self.end_s, picture)

    def warnings(self) -> list[str]:
        return self._notes + [warning for part in self.parts for warning in part.video.warnings()]


def _open(
    paths: Sequence[Path], interval_s: float | None
) -> tuple[list[Video | StillRun], list[Path]]:
    """The parts, and the photos that are no run. A run stands where its first file does."""
    require_interval(interval_s)
    headers = {path: read_header(path) for path in paths}
    photos = [path for path in paths if headers[path] or is_photo_name(path)]
    taken_s = times_taken(headers[path] for path in photos)
    sizes = [header.pixels for header in headers.values() if header]
    if not (sizes and is_a_run(taken_s, interval_s, with_video=len(photos) < len(paths))):
        is_photo = {path: bool(read_photo(path)) for path in paths}
        return [Video(p) for p in paths if not is_photo[p]], [p for p in paths if is_photo[p]]
    damaged, in_run = [path for path in photos if not headers[path]], set(photos)
    run = StillRun(time_run(photos, taken_s, interval_s, damaged), int(np.median(sizes)), damaged)
    parts: list[Video | StillRun] = [Video(path) for path in paths if path not in in_run]
    parts.insert(paths.index(photos[0]), run)
    return parts, []
