"""The sound of a cook, on its timeline."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from vnutri.media.container import open_container
from vnutri.media.cook import Cook, Part
from vnutri.media.subtitle_names import Tags
from vnutri.media.video import Video

RATE_HZ = 16_000
_BLOCK_S = 300
_GAP_S = 0.1
Samples = NDArray[np.float32]


@dataclass(frozen=True)
class Block:
    """Some minutes of one track."""

    start_s: float
    channels: Samples
    """(channels, samples)"""
    centre: int | None
    """The channel in which surround sound keeps its speech."""


def sound_tracks(video: Video) -> list[int]:
    """The indexes of the streams: those in English first, and among equals the default one."""

    def rank(stream: av.AudioStream) -> tuple[bool, ...]:
        tags = Tags.of(stream.language or "", stream.metadata.get("title", ""))
        return *tags.rank, not stream.disposition & av.stream.Disposition.default

    with open_container(video.path) as container:
        streams = [stream for stream in container.streams.audio if stream.codec_context is not None]
        return [stream.index for stream in sorted(streams, key=rank)]


def sound_blocks(cook: Cook, part: Part[Video], track: int) -> Iterator[Block]:
    """What the cook leaves out is silent."""
    for start_s, layout, pieces in _blocks(part, track, cook.start_s, cook.end_s):
        names = [channel.name for channel in layout.channels]
        channels = np.concatenate(pieces).reshape(-1, len(names)).T
        kept = cook.holds(start_s + np.arange(0, channels.shape[1], 160) / RATE_HZ)
        if kept.any():
            channels *= kept.repeat(160)[: channels.shape[1]]
            yield Block(start_s, channels, names.index("FC") if "FC" in names else None)


def _blocks(
    part: Part[Video], track: int, from_s: float, to_s: float
) -> Iterator[tuple[float, av.AudioLayout, list[Samples]]]:
    """The samples of the channels are interleaved."""
    shift_s = part.offset_s - part.video.origin_s
    with open_container(part.video.path) as container:
        resampler, shape, layout = av.AudioResampler(), None, av.AudioLayout("mono")
        pieces: list[Samples] = []
        start_s = next_s = part.offset_s
        for frame in _decoded(container.demux(container.streams[track])):
            time_s = next_s if frame.time is None else frame.time + shift_s
            if time_s > to_s:
                break
            is_new = shape != (shape := (frame.format.name, frame.layout.name, frame.sample_rate))
            if pieces and (is_new or abs(time_s - next_s) > _GAP_S or time_s - start_s > _BLOCK_S):
                yield start_s, layout, pieces
                pieces = []
            start_s, next_s = (
                start_s if pieces else time_s,
                time_s + frame.samples / frame.sample_rate,
            )
            if is_new:
                resampler, layout = av.AudioResampler("flt", rate=RATE_HZ), frame.layout
            if next_s > from_s:
                pieces += [
                    np.asarray(out.to_ndarray()[0], np.float32) for out in resampler.resample(frame)
                ]
        if pieces:
            yield start_s, layout, pieces


def _decoded(packets: Iterator[av.Packet[Any]]) -> Iterator[av.AudioFrame]:
    with contextlib.suppress(av.FFmpegError):
        for packet in packets:
            with contextlib.suppress(av.FFmpegError):
                yield from (frame for frame in packet.decode() if isinstance(frame, av.AudioFrame))
