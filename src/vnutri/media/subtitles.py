"""The subtitles of a cook, on its timeline. FFmpeg reads them."""

import contextlib
import io
import re
from collections.abc import Iterator
from pathlib import Path

import av
from av.container import InputContainer
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

from vnutri.common.errors import InputError
from vnutri.common.files import read_text
from vnutri.media.container import open_container
from vnutri.media.cook import Part
from vnutri.media.paths import subtitle_file
from vnutri.media.video import Video

_ENGLISH = (None, "", "und", "en", "eng")
Cues = list[tuple[float, str]]


def subtitles(part: Part[Video]) -> Cues:
    """Timed lines from a file beside the video, or else from its first English text track."""
    path = subtitle_file(part.video.path)
    lines: Cues = []
    for time_s, text in _file_cues(path) if path else _track_cues(part):
        for line in re.sub(r"<[^>]*>", "", text).splitlines():
            # Rolling captions show each line again above the next.
            if line.strip() and line.strip() not in [said for _, said in lines[-2:]]:
                lines.append((part.offset_s + time_s, line.strip()))
    return lines


def _file_cues(path: Path) -> Cues:
    """FFmpeg takes UTF-8 alone, and a name may promise the other format."""
    text = "\n".join(read_text(path).strip().splitlines()) + "\n"
    if "-->" not in text and "WEBVTT" not in text:
        raise InputError(f"{path}: not SRT or WebVTT subtitles")
    text = re.sub(
        r"(?m)^([\d:]{8}) *--> *([\d:]{8}) *$", r"\1.000 --> \2.000", text
    )  # Typed by hand.
    try:
        kind = "webvtt" if text.startswith("WEBVTT") else "srt"
        with av.open(io.BytesIO(text.encode()), "r", format=kind) as container:
            cues = list(_cues(container, container.streams.subtitles[0]))
    except av.FFmpegError as error:
        raise InputError(f"{path}: the subtitles are damaged") from error
    if "-->" in text and not cues:
        raise InputError(f"{path}: no subtitle has a time that can be read, such as 00:01:02,500")
    return cues


def _track_cues(part: Part[Video]) -> Cues:
    cues = []
    with open_container(part.video.path) as container, contextlib.suppress(av.FFmpegError):
        tracks = [
            s for s in container.streams.subtitles if s.language in _ENGLISH and s.codec_context
        ]
        for time_s, text in _cues(container, tracks[0]) if tracks else ():
            cues.append((time_s - part.video.origin_s, text))
    return cues


def _cues(container: InputContainer, stream: SubtitleStream) -> Iterator[tuple[float, str]]:
    for packet in container.demux(stream):
        if packet.pts is not None and packet.time_base:
            for cue in packet.decode():
                if isinstance(cue, AssSubtitle):
                    yield (
                        float(packet.pts * packet.time_base),
                        cue.dialogue.decode(errors="replace"),
                    )
