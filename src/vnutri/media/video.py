"""One video file, read by timestamp, decoding no more than the wanted frames need."""

import contextlib
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from av.video.stream import VideoStream
from numpy.typing import ArrayLike, NDArray

from vnutri.common.errors import MediaError, printable
from vnutri.media.container import open_container, video_stream
from vnutri.media.frame import Frame, Matrix, display_matrix

MAX_HOURS = 24
MAX_FRAME_PIXELS = 40_000_000  # 8K is 33 million.
_REORDER_DEPTH = 16  # The most frames that H.264 and HEVC may hold back.
_SEEK_PAST_PACKETS = 300
_THREADED_PIXELS = 500_000
_PAUSE_S = 3.0
_Numbered = Iterator[tuple[int, "av.Packet[Any]"]]


@dataclass
class _Run:
    """Packets to decode in one go, from a key frame on, and those among them that are wanted."""

    first: int
    last: int
    wanted: set[int]


class Video:
    """Opening reads every packet once, without decoding. Headers are only compared with that."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._matrix: Matrix | None = None
        self._damaged_s: set[float] = set()
        with open_container(path) as container:
            stream = video_stream(container, path)
            width, height = stream.codec_context.width, stream.codec_context.height
            self.pixels = width * height
            if self.pixels > MAX_FRAME_PIXELS:
                raise MediaError(
                    f"{path}: {width}x{height} is past the limit of "
                    f"{MAX_FRAME_PIXELS // 10**6} megapixels a frame"
                )
            self._claimed_s = _claimed_duration_s(container, stream)
            require_hours(path, self._claimed_s)
            self._index(container, stream)
        require_hours(path, self.duration_s)

    def _index(self, container: InputContainer, stream: VideoStream) -> None:
        stamps, keys, hidden = array("q"), array("q"), array("q")
        self._timed = True
        for number, packet in enumerate(_packets(container, stream)):
            stamps.append(packet.pts or 0)
            self._timed &= packet.pts is not None
            if packet.is_keyframe:
                keys.append(number)
            if packet.is_discard:
                hidden.append(number)
        if len(stamps) == len(hidden):
            raise MediaError(f"{self.path}: the file holds no frames")
        self._pts, self._keys = np.array(stamps), np.array(keys or [0])
        self._timed &= bool(np.all(np.diff(self._pts[self._keys]) > 0))
        step_s = 1 / float(stream.guessed_rate or stream.average_rate or 25)
        tick_s = float(stream.time_base or 1)
        times_s = self._pts * tick_s if self._timed else np.arange(len(stamps)) * step_s
        shown = np.setdiff1d(np.arange(self._keys[0], len(stamps)), hidden)
        self._shown = shown[np.argsort(times_s[shown], kind="stable")]
        self.origin_s = float(times_s[self._shown[0]])
        """The file's own timestamp of its first frame. Every other time here counts from it."""
        self._packet_times_s = times_s - self.origin_s
        self.times_s: NDArray[np.float64] = self._packet_times_s[self._shown]
        self.key_times_s: NDArray[np.float64] = self._packet_times_s[self._keys]
        self.step_s = float(np.median(np.diff(self.times_s))) if len(shown) > 1 else step_s
        self.duration_s = round(float(self.times_s[-1]) + self.step_s, 6)

    def frames(self, times_s: ArrayLike, slack_s: ArrayLike = 0.0) -> Iterator[Frame]:
        """The frame nearest each time, once and in order. A key frame within `slack_s` is taken
        in its place, since it needs no other frame decoded."""
        runs = self._plan(times_s, slack_s)
        with open_container(self.path) as container:
            stream = video_stream(container, self.path)
            if self.pixels > _THREADED_PIXELS:
                stream.codec_context.thread_type = "AUTO"
            stream.codec_context.options = {"max_pixels": str(2 * MAX_FRAME_PIXELS)}
            aspect, scaler = float(stream.sample_aspect_ratio or 1), VideoReformatter()
            packets: _Numbered = enumerate(_packets(container, stream))
            position = 0
            for run in runs:
                if run.first - position > _SEEK_PAST_PACKETS and self._can_seek(container):
                    packets = self._seek(container, stream, run.first)
                for number, pixels in self._decode(stream, packets, run):
                    self._matrix = self._matrix or display_matrix(pixels)
                    time_s = float(self._packet_times_s[number])
                    yield Frame(time_s, pixels, aspect, scaler, self._matrix)
                position = run.last

    def decoding_load(self, times_s: ArrayLike, slack_s: ArrayLike = 0.0) -> int:
        return self.pixels * sum(run.last - run.first + 1 for run in self._plan(times_s, slack_s))

    def _plan(self, times_s: ArrayLike, slack_s: ArrayLike) -> list[_Run]:
        wanted_s = np.asarray(times_s, dtype=float)
        keys_s = self.key_times_s[np.searchsorted(self.key_times_s, 0) :]
        if len(keys_s):
            key_s = keys_s[nearest(keys_s, wanted_s)]
            wanted_s = np.where(np.abs(key_s - wanted_s) <= np.asarray(slack_s), key_s, wanted_s)
        numbers = self._shown[np.unique(nearest(self.times_s, wanted_s))]
        after = np.searchsorted(self.key_times_s, self._packet_times_s[numbers], side="right")
        runs: list[_Run] = []
        for number, key in zip(numbers.tolist(), self._keys[(after - 1).clip(0)], strict=True):
            last = number if self._timed or number == key else number + _REORDER_DEPTH
            if not runs or key > runs[-1].last:
                runs.append(_Run(int(key), last, set()))
            runs[-1].last = max(runs[-1].last, last)
            runs[-1].wanted.add(number)
        return runs

    def _can_seek(self, container: InputContainer) -> bool:
        return self._timed and container.format.name.startswith(("mov", "matroska"))

    def _seek(self, container: InputContainer, stream: VideoStream, key: int) -> _Numbered:
        """Numbered packets from key frame `key`, or from an earlier one."""
        key_pts = self._pts[self._keys]
        for target in (self._pts[key], self._pts.min()):
            with contextlib.suppress(av.FFmpegError):
                container.seek(int(target), stream=stream)
            packets = _packets(container, stream)
            first = next((packet for packet in packets if packet.is_keyframe), None)
            if first is not None and first.pts in key_pts and first.pts <= self._pts[key]:
                landed = int(self._keys[np.searchsorted(key_pts, first.pts or 0)])
                yield landed, first
                yield from enumerate(packets, landed + 1)
                return

    def _decode(
        self, stream: VideoStream, packets: _Numbered, run: _Run
    ) -> Iterator[tuple[int, av.VideoFrame]]:
        decoder = stream.codec_context
        by_pts = {int(self._pts[number]): number for number in run.wanted}

        def decoded(packet: av.Packet[Any] | None, number: int) -> list[av.VideoFrame]:
            try:
                return decoder.decode(packet)
            except av.FFmpegError:
                self._damaged_s.add(float(self._packet_times_s[number]))
                return []

        def everything() -> Iterator[av.VideoFrame]:
            number = run.first
            for number, packet in packets:
                if number >= run.first:
                    needed = number in run.wanted or packet.is_keyframe or not self._timed
                    decoder.skip_frame = "DEFAULT" if needed else "NONREF"
                    yield from decoded(packet, number)
                if number >= run.last:
                    break
            yield from decoded(None, number)
            decoder.flush_buffers()

        missing = set(run.wanted)
        for count, pixels in enumerate(everything(), run.first):
            number = by_pts.get(pixels.pts or 0, -1) if self._timed else count
            if number in missing:
                missing.remove(number)
                yield number, pixels
        self._damaged_s.update(self._packet_times_s[list(missing)].tolist())

    def warnings(self) -> list[str]:
        """What is missing from the file, and the damage met in what has been decoded so far."""
        notes = []
        lost_s = self._claimed_s - self.duration_s
        if lost_s > max(0.5, 3 * self.step_s):
            notes.append(
                f"the file is cut short: the last {lost_s:.1f} s of {self._claimed_s:.1f} s are "
                "missing"
            )
        pauses = np.flatnonzero(np.diff(self.times_s) > max(_PAUSE_S, 20 * self.step_s))
        gaps = [(self.times_s[i], self.times_s[i + 1]) for i in pauses]
        damaged = np.array(sorted(t for t in self._damaged_s if not notes or t < self.times_s[-1]))
        for group in np.split(damaged, np.flatnonzero(np.diff(damaged) > _PAUSE_S) + 1):
            gaps += [(group[0], group[-1] + self.step_s)] if len(group) else []
        if gaps:
            named = ", ".join(f"{start:.1f} to {end:.1f} s" for start, end in sorted(gaps)[:5])
            more = f" and in {len(gaps) - 5} more places" if len(gaps) > 5 else ""
            notes.append(f"the picture is damaged or missing from {named}{more}")
        return [f"{printable(self.path.name)}: {note}." for note in notes]


def require_hours(path: Path, duration_s: float) -> None:
    if duration_s > MAX_HOURS * 3600:
        raise MediaError(f"{path}: {duration_s / 3600:.0f} hours is past the limit of {MAX_HOURS}")


def _claimed_duration_s(container: InputContainer, stream: VideoStream) -> float:
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    if container.duration and container.format.name.startswith("matroska"):
        # This is when the last stream ends, and sound may outlast the picture a little.
        return (container.duration - (container.start_time or 0)) / av.time_base - 1
    return 0.0


def _packets(container: InputContainer, stream: VideoStream) -> Iterator[av.Packet[Any]]:
    """Packets up to the end of the file, or to where it can no longer be parsed."""
    with contextlib.suppress(av.FFmpegError):
        yield from (
            packet for packet in container.demux(stream) if packet.size and not packet.is_corrupt
        )


def nearest(ordered: NDArray[np.float64], values: NDArray[np.float64]) -> NDArray[np.intp]:
    after = np.searchsorted(ordered, values).clip(max=len(ordered) - 1)
    before = (after - 1).clip(0)
    return np.where(values - ordered[before] <= ordered[after] - values, before, after)
