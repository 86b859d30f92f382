"""Which files make up a cook. Each other file is known not to matter, or is named as unread."""

import glob
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from vnutri.common.errors import MediaError, printable
from vnutri.common.files import StrPath, require_file
from vnutri.common.progress import warn
from vnutri.media.cameras import previews, recordings

PHOTO_SUFFIXES = frozenset(".jpg .jpeg .png .webp .heic .heif .avif".split())
MEDIA_SUFFIXES = PHOTO_SUFFIXES.union(
    ".mp4 .m4v .mov .mkv .webm .avi .mts .m2ts .ts .mpg .mpeg .wmv .flv .3gp .ogv "
    ".h264 .hevc".split()
)
SUBTITLE_SUFFIXES = (".srt", ".vtt")
MAX_VIDEOS = 2000
MAX_FILES = 60_000
"""A still a second for 16 hours. A result lists its files, and must stay small enough to open."""
LEAST_STILLS = 8
"""Fewer photos are views of a plate, unless an interval is given."""
UNREAD_FOOTAGE = {
    suffix: cause
    for suffixes, cause in {
        ".insv .360 .osv": "360° footage is not read; export a flat MP4 with the camera's program",
        ".vrs": "Project Aria's recordings are not read; export the RGB camera as MP4",
        ".mxf .dv .vob .mod .asf .3g2 .h265 .gif .braw .r3d .svo": "convert this video to MP4",
        ".insp .dng .gpr .cr2 .cr3 .nef .arw .tif .tiff .bmp .jxl": "convert this photo to JPEG",
    }.items()
    for suffix in suffixes.split()
}
# Previews, thumbnails and indexes that cameras and file managers leave.
_SIDECARS = (".lrv", ".lrf", ".thm", ".xmp", ".aae", ".db", ".ini")
_ENGLISH_SUBTITLES = re.compile(r"(\.en(g|[-_]\w+)?)?\.(srt|vtt)$", re.IGNORECASE)
_MOST_NAMED = 10


@dataclass(frozen=True)
class Contents:
    """A folder's own files, without hidden ones."""

    recordings: list[list[Path]]
    unread_footage: dict[Path, str]
    """With the cause."""
    others: list[Path]


def contents_of(folder: Path) -> Contents:
    try:
        files = sorted(p for p in folder.iterdir() if not p.name.startswith(".") and not p.is_dir())
    except OSError as error:
        raise MediaError(f"{folder}: cannot be read ({error.strerror})") from error
    media = [path for path in files if path.suffix.lower() in MEDIA_SUFFIXES]
    unread = {p: cause for p in files if (cause := UNREAD_FOOTAGE.get(p.suffix.lower()))}
    stems, known = {path.stem for path in media if not is_photo_name(path)}, {*media, *unread}
    others = [
        path
        for path in files
        if path not in known
        and path.suffix.lower() not in _SIDECARS
        and _ENGLISH_SUBTITLES.sub("", path.name) not in stems
    ]
    return Contents(recordings(set(media) - previews(media)), unread, others)


def media_in(folder: Path) -> list[Path]:
    """A folder's videos and photos in recording order."""
    return [path for parts in contents_of(folder).recordings for path in parts]


def is_photo_name(path: Path) -> bool:
    return path.suffix.lower() in PHOTO_SUFFIXES


def some_names(paths: Sequence[Path]) -> str:
    more = f" and {len(paths) - _MOST_NAMED:,} more" * (len(paths) > _MOST_NAMED)
    return printable(", ".join(path.name for path in paths[:_MOST_NAMED])) + more


def name_passed_over(paths: Sequence[Path]) -> None:
    if paths:
        warn(f"Not read, being neither footage nor a video's subtitles: {some_names(paths)}.")


def choose_media(given: StrPath | Iterable[StrPath]) -> tuple[list[Path], list[str]]:
    """The given files in the given order, each folder standing for the media files in it. With
    them, a warning for each file of footage that is left out."""
    paths: list[Path] = []
    unread: dict[Path, str] = {}
    for item in [given] if isinstance(given, str | os.PathLike) else given:
        if re.match(r"[a-z][a-z0-9+.-]+://?", str(item)) and not os.path.exists(item):
            raise MediaError(f"{item}: only local files are read; download it first")
        if not os.path.isdir(item):
            paths.append(Path(item))
            continue
        contents = contents_of(Path(item))
        if not contents.recordings:
            causes = (f"{path}: {cause}" for path, cause in contents.unread_footage.items())
            raise MediaError(next(causes, f"{item}: the folder holds no video or photo"))
        paths += (path for parts in contents.recordings for path in parts)
        unread |= contents.unread_footage
        name_passed_over(contents.others)
    if not paths:
        raise MediaError("no video or photo was given")
    photos = list(filter(is_photo_name, paths))
    for count, most, kind in (
        (len(paths), MAX_FILES, "files"),
        (len(paths) - len(photos), MAX_VIDEOS, "videos"),
    ):
        if count > most:
            raise MediaError(f"{paths[0]}: {count:,} {kind}; one cook may have up to {most:,}")
    # A camera whose battery fails leaves an empty still, which must not cost the whole run.
    empty = [path for path in photos if os.path.isfile(path) and not path.stat().st_size]
    if len(photos) - len(empty) >= LEAST_STILLS:
        unread |= dict.fromkeys(empty, "the file is empty")
    for path in paths:
        if path not in unread:
            require_file(path, MediaError)
    unread |= dict.fromkeys(sorted(previews(paths)), "it is a preview of another of the files")
    warnings = [f"{printable(path.name)} is left out: {cause}." for path, cause in unread.items()]
    return [path for path in paths if path not in unread], warnings


def subtitle_file(video: Path) -> Path | None:
    """NAME.srt or NAME.vtt beside the video, or an English one such as NAME.en.srt."""
    if is_photo_name(video):
        return None
    beside = video.parent.glob(f"{glob.escape(video.stem)}.*")
    return min(
        (p for p in beside if _ENGLISH_SUBTITLES.match(p.name, len(video.stem))), default=None
    )
