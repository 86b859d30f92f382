"""A run of stills, read by time as a video is."""

import contextlib
import math
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from vnutri.common.errors import MediaError
from vnutri.media.frame import Frame
from vnutri.media.paths import some_names
from vnutri.media.photo import read_photo
from vnutri.media.runs import Timing
from vnutri.media.video import MAX_HOURS, nearest

_FIRST_PX = 640


class StillRun:
    """It holds no pictures. Each is decoded when it is asked for, no larger than is needed."""

    def __init__(self, timing: Timing, pixels: int, damaged: Collection[Path] = ()) -> None:
        """`pixels` is the size of a usual still. Those known to be `damaged` are passed over."""
        self.pixels, self._notes, self._damaged = pixels, timing.notes, set(damaged)
        is_whole = [path not in self._damaged for path in timing.paths]
        self.paths = [path for path in timing.paths if path not in self._damaged]
        self.path, self.times_s = self.paths[0], timing.times_s[is_whole]
        gaps_s = np.diff(timing.times_s)
        if timing.times_s[-1] > MAX_HOURS * 3600:
            before, after = timing.paths[gaps_s.argmax() :][:2]
            raise MediaError(
                f"{self.path}: the stills span {timing.times_s[-1] / 3600:,.0f} hours, past the "
                f"limit of {MAX_HOURS}; the longest gap is from {before.name} to {after.name}"
            )
        self.duration_s = round(float(timing.times_s[-1] + np.median(gaps_s)), 3)

    def frames(self, times_s: ArrayLike, slack_s: ArrayLike = 0.0) -> Iterator[Frame]:
        """The still nearest each time, once and in order. Slack saves nothing here."""
        for i in self._nearest(times_s):
            if picture := self._read(self.paths[i], _FIRST_PX):
                is_reduced = max(picture.size) == _FIRST_PX and self.pixels > math.prod(
                    picture.size
                )
                larger = partial(self._read, self.paths[i]) if is_reduced else None
                yield Frame(float(self.times_s[i]), picture, larger=larger)

    def decoding_load(self, times_s: ArrayLike, slack_s: ArrayLike = 0.0) -> int:
        return self.pixels * len(self._nearest(times_s))

    def warnings(self) -> list[str]:
        """How the stills were timed, and the damage met in what has been decoded so far."""
        damaged = f"Damaged, and left out of the stills: {some_names(sorted(self._damaged))}."
        return self._notes + [damaged] * bool(self._damaged)

    def _nearest(self, times_s: ArrayLike) -> NDArray[np.intp]:
        return np.unique(nearest(self.times_s, np.asarray(times_s, dtype=float)))

    def _read(self, path: Path, side_px: int) -> Image.Image | None:
        with contextlib.suppress(MediaError):
            if picture := read_photo(path, side_px):
                return picture
        self._damaged.add(path)
        return None
