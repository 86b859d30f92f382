"""The subtitle files and tracks of a video, as timed plain text."""

import contextlib
import html
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

from vnutri.common.errors import InputError, printable
from vnutri.common.files import read_text
from vnutri.media.container import open_container
from vnutri.media.paths import subtitles_named_after
from vnutri.media.subtitle_names import Tags
from vnutri.media.video import Video

_TIME = r"(?:(\d{1,4}): ?)?(\d{1,2}): ?(\d{1,2})(?:[.,:] ?(\d{1,9}))?"
# The line of a cue's times, with the number or name that may stand above it.
_CUE_HEAD = re.compile(
    r"(?:^\n\d+\n+|^\n[\w/-]*\d[\w/-]*\n|^\d+\n)?"
    rf"^{_TIME} ?[-–—]{{1,3}} ?> ?{_TIME}.*",
    re.MULTILINE,
)
_NOT_A_CUE = re.compile(r"^\n(NOTE|STYLE|REGION)\b.*(\n.+)*", re.MULTILINE)
# FFmpeg's demuxers, by what a file of their format holds.
_FORMATS = {
    "ass": r"(?im)^\[script info\]",
    "subviewer": r"(?m)^[\d:.]{9,},[\d:.]{9,}$",
    "sami": r"(?i)<sami>",
}
# The styles of ASS that are not speech.
_UNSPOKEN_STYLE = re.compile(r"(?i)(?<![a-z])(signs?|songs?|lyrics?|karaoke|op|ed)(?![a-z])")


class Cue(NamedTuple):
    start_s: float
    end_s: float
    text: str


@dataclass(frozen=True)
class Subtitles:
    name: str
    tags: Tags
    cues: list[Cue] = field(default_factory=list)
    """In order, timed from the start of the video. None are read in another language."""
    error: str = ""
    """Why they cannot be read."""


def subtitles_of(video: Video) -> list[Subtitles]:
    """The files named after the video, then its own tracks; of each, the best first."""
    files = [_of_file(path, tags) for path, tags in subtitles_named_after(video.path)]
    return files + sorted(_tracks(video), key=lambda track: track.tags.rank)


def _of_file(path: Path, tags: Tags) -> Subtitles:
    try:
        return Subtitles(printable(path.name), tags, [] if tags.is_foreign else read_cues(path))
    except InputError as error:
        return Subtitles(printable(path.name), tags, error=str(error).removeprefix(f"{path}: "))


def read_cues(path: Path) -> list[Cue]:
    """By what the file holds, since a name may promise another format."""
    lines = read_text(path).replace("\ufeff", "").strip().splitlines()
    text = "".join(" ".join(line.split()) + "\n" for line in lines)
    kind = next((kind for kind, mark in _FORMATS.items() if re.search(mark, text)), None)
    if kind:
        try:
            with av.open(io.BytesIO(text.encode()), "r", format=kind) as container:
                cues = [cue for _, cue in _decoded(container, container.streams.subtitles, 0)]
        except av.FFmpegError as error:
            raise InputError(f"{path}: the subtitles are damaged") from error
    elif not (cues := list(_arrow_cues(text))) and not text.startswith("WEBVTT"):
        raise InputError(
            f"{path}: no subtitle has a time that can be read, such as 00:01:02,500 in SRT"
        )
    return sorted(cues, key=lambda cue: cue.start_s)


def _arrow_cues(text: str) -> Iterator[Cue]:
    """SRT and WebVTT. FFmpeg's readers drop, without an error, cues whose times or blank lines
    are irregular and lines that start with a number, which here are the amounts."""
    text = _NOT_A_CUE.sub("", text)
    heads = list(_CUE_HEAD.finditer(text))
    for head, following in zip(heads, [*heads[1:], None], strict=False):
        body = text[head.end() : following.start() if following else None]
        yield Cue(_seconds(head.groups("")[:4]), _seconds(head.groups("")[4:]), _plain(body))


def _seconds(fields: Sequence[str]) -> float:
    hours, minutes, seconds, fraction = fields
    return 3600 * int(hours or 0) + 60 * int(minutes) + float(f"{seconds}.{fraction}")


def _plain(text: str) -> str:
    """Some converters escape the text twice, and its tags with it."""
    text = html.unescape(html.unescape(text))
    text = re.sub(r"(?i)<br ?/?>|\\n", "\n", text.replace(r"\h", " "))
    text = re.sub(r"</?[A-Za-z][^<>]*>|<[\d:.]+>|\{[^{}]*\}", "", text)
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def _tracks(video: Video) -> list[Subtitles]:
    with open_container(video.path) as container:
        streams = list(container.streams.subtitles)
        tracks = {
            stream.index: Subtitles(
                f"Subtitle track {number} of {printable(video.path.name)}",
                _tags_of(stream),
                error="" if _is_text(stream) else "it holds pictures or data, not text",
            )
            for number, stream in enumerate(streams, start=1)
        }
        read = [s for s in streams if _is_text(s) and not tracks[s.index].tags.is_foreign]
        with contextlib.suppress(av.FFmpegError):  # A cut file is used as far as it goes.
            for index, cue in _decoded(container, read, video.origin_s) if read else ():
                tracks[index].cues.append(cue)
    return list(tracks.values())


def _is_text(stream: SubtitleStream) -> bool:
    return stream.codec_context is not None and not stream.codec_context.codec.bitmap_sub


def _tags_of(stream: SubtitleStream) -> Tags:
    kinds = av.stream.Disposition
    marks = {kinds.forced: "forced", kinds.comment: "commentary", kinds.hearing_impaired: "sdh"}
    title = [word for mark, word in marks.items() if stream.disposition & mark]
    return Tags.of(stream.language or "", " ".join([stream.metadata.get("title", ""), *title]))


def _decoded(
    container: InputContainer, streams: Sequence[SubtitleStream], origin_s: float
) -> Iterator[tuple[int, Cue]]:
    """With the index of each cue's stream. FFmpeg gives every format as events of ASS."""
    for packet in container.demux(*streams):
        if packet.pts is None or not packet.time_base or packet.stream is None:
            continue
        start_s = float(packet.pts * packet.time_base) - origin_s
        end_s = start_s + max(0.0, float((packet.duration or 0) * packet.time_base))
        for event in packet.decode():
            if isinstance(event, AssSubtitle):
                fields = event.ass.decode(errors="replace").split(",", 8)
                is_drawing = re.search(r"\\p[1-9]", fields[-1])
                if not (is_drawing or _UNSPOKEN_STYLE.search("".join(fields[2:3]))):
                    yield packet.stream.index, Cue(start_s, end_s, _plain(fields[-1]))
