"""Long and large videos for the speed benchmark, made from the kitchen clips."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

PER_S, RATE_HZ = 30, 48_000
_OPTIONS = {
    "libx264": {"preset": "veryfast", "sc_threshold": "0"},
    "libx265": {"preset": "ultrafast", "x265-params": "log-level=none"},
}


def _frames(clips: Path) -> Iterator[av.VideoFrame]:
    """The clips end to end, in random order."""
    paths = sorted(clips.glob("*.mp4"))
    for i in np.random.default_rng(0).permutation(len(paths)):
        with av.open(str(paths[i])) as container:
            repeats = round(PER_S / container.streams.video[0].average_rate)
            for frame in container.decode(video=0):
                yield from [frame] * repeats


def encode(
    clips: Path,
    out: Path,
    seconds: int,
    size: tuple[int, int],
    codec: str,
    bits_per_s: int,
    key_s: int,
) -> None:
    """With a sound track of noise, so that the search for a voice has work to do."""
    random = np.random.default_rng(0)
    options = _OPTIONS[codec] | {"g": str(key_s * PER_S)}
    with av.open(str(out), "w", format="mp4") as container:
        video = container.add_stream(
            codec, PER_S, options, width=size[0], height=size[1], bit_rate=bits_per_s
        )
        sound = container.add_stream("aac", RATE_HZ, layout="mono")
        for number, small in zip(range(seconds * PER_S), _frames(clips), strict=False):
            frame = small.reformat(*size, "yuv420p", interpolation="BICUBIC")
            frame.pts, frame.time_base, frame.pict_type = number, Fraction(1, PER_S), 0
            noise = random.normal(0, 0.02, (1, RATE_HZ // PER_S)).astype(np.float32)
            block = av.AudioFrame.from_ndarray(noise, "fltp", "mono")
            block.sample_rate, block.pts = RATE_HZ, number * block.samples
            container.mux([*video.encode(frame), *sound.encode(block)])
        container.mux([*video.encode(None), *sound.encode(None)])


def repeat(source: Path, out: Path, seconds: int, times: int) -> None:
    """`source`, which lasts `seconds`, end to end without encoding it again."""
    with av.open(str(out), "w", format="mp4") as container:
        with av.open(str(source)) as first:
            streams = [container.add_stream_from_template(stream) for stream in first.streams]
        for turn in range(times):
            with av.open(str(source)) as part:
                for packet in part.demux():
                    is_sound = packet.stream.type == "audio"
                    if not packet.size or (is_sound and packet.pts < 0):
                        continue
                    shift = round(turn * seconds / packet.time_base)
                    packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                    packet.stream = streams[packet.stream.index]
                    container.mux(packet)
