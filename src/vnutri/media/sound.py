"""The sound of a cook, on its timeline."""

import contextlib
from collections.abc import Iterator
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from vnutri.media.container import open_container
from vnutri.media.cook import Cook, Part
from vnutri.media.video import Video

RATE_HZ = 16_000
_BLOCK_S = 300
_GAP_S = 0.1
Samples = NDArray[np.float32]


def sound_blocks(cook: Cook, part: Part[Video]) -> Iterator[tuple[float, Samples]]:
    """Mono sound in blocks of minutes, each with its start. What the cook leaves out is silent."""
    for start_s, pieces in _blocks(part, cook.start_s, cook.end_s):
        samples = np.concatenate(pieces)
        kept = cook.holds(start_s + np.arange(0, len(samples), 160) / RATE_HZ)
        if kept.any():
            yield start_s, samples * kept.repeat(160)[: len(samples)]


def _blocks(part: Part[Video], from_s: float, to_s: float) -> Iterator[tuple[float, list[Samples]]]:
    shift_s = part.offset_s - part.video.origin_s
    with open_container(part.video.path) as container:
        stream = container.streams.best("audio")
        if not isinstance(stream, av.AudioStream) or stream.codec_context is None:
            return
        resampler, shape = av.AudioResampler(), None
        pieces: list[Samples] = []
        start_s = next_s = part.offset_s
        for frame in _decoded(container.demux(stream)):
            time_s = next_s if frame.time is None else frame.time + shift_s
            if time_s > to_s:
                break
            if pieces and (abs(time_s - next_s) > _GAP_S or time_s - start_s > _BLOCK_S):
                yield start_s, pieces
                pieces = []
            start_s, next_s = (
                start_s if pieces else time_s,
                time_s + frame.samples / frame.sample_rate,
            )
            if shape != (shape := (frame.format.name, frame.layout.name, frame.sample_rate)):
                resampler = av.AudioResampler("flt", "mono", RATE_HZ)
            if next_s > from_s:
                pieces += [
                    np.asarray(out.to_ndarray()[0], np.float32) for out in resampler.resample(frame)
                ]
        if pieces:
            yield start_s, pieces


def _decoded(packets: Iterator["av.Packet[Any]"]) -> Iterator[av.AudioFrame]:
    with contextlib.suppress(av.FFmpegError):
        for packet in packets:
            with contextlib.suppress(av.FFmpegError):
                yield from (frame for frame in packet.decode() if isinstance(frame, av.AudioFrame))
