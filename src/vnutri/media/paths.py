"""Which files make up a cook. Each other file is known not to matter, or is named as unread."""

import os
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from vnutri.common.errors import MediaError, printable
from vnutri.common.files import StrPath, require_file
from vnutri.common.progress import warn
from vnutri.media.cameras import previews, recordings
from vnutri.media.descriptions import DESCRIPTION_ENDINGS, description_files
from vnutri.media.subtitle_names import SUBTITLE_FOLDERS, SUBTITLE_SUFFIXES, Tags, owners

PHOTO_SUFFIXES = frozenset(".jpg .jpeg .png .webp .heic .heif .avif".split())
MEDIA_SUFFIXES = PHOTO_SUFFIXES.union(
    ".mp4 .m4v .mov .mkv .webm .avi .mts .m2ts .ts .mpg .mpeg .wmv .flv .3gp .ogv "
    ".h264 .hevc".split()
)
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
_COARSEST_TICK_S = 2  # Of FAT, as on a camera's card.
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
    known = {*media, *unread, *_subtitles_of_videos(folder)}
    videos = {path.stem for path in media}
    known |= {p for p in files for end in DESCRIPTION_ENDINGS if p.name.removesuffix(end) in videos}
    others = [p for p in files if p not in known and p.suffix.lower() not in _SIDECARS]
    return Contents(recordings(set(media) - previews(media)), unread, others)


def _subtitles_of_videos(folder: Path) -> list[Path]:
    """In a folder such as Subs, or in one inside that, all are taken to have a video."""
    own = _listing(folder)
    is_for_subtitles = any(name.casefold() in SUBTITLE_FOLDERS for name in folder.parts[-2:])
    stems = own.subtitles if is_for_subtitles and not own.video_stems else own.video_stems
    return [path for stem in stems for path, _ in own.subtitles.get(stem, ())]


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


def files_beside(video: Path) -> list[Path]:
    """All that belongs to a video, and is moved and removed with it."""
    return [*subtitle_files(video), *description_files(video)]


def subtitle_files(video: Path) -> list[Path]:
    """Those that may be read for a video, the best first."""
    return [
        path
        for path, tags in subtitles_named_after(video)
        if not tags.is_foreign and os.access(path, os.R_OK) and path.stat().st_size
    ]


def subtitles_named_after(video: Path) -> list[tuple[Path, Tags]]:
    """In any language, beside the video or in a folder such as Subs. The best is first."""
    if is_photo_name(video):
        return []
    stem = video.stem.casefold()
    own = _listing(video.parent)
    found = list(own.subtitles.get(stem, ()))
    for folder in filter(None, map(own.folders.get, SUBTITLE_FOLDERS)):
        inner = _listing(folder)
        found += inner.subtitles.get(stem, ())
        # Files such as 2_English.srt are known only by their folder.
        if stem in inner.folders:
            found += _listing(inner.folders[stem]).unnamed
        if own.video_stems == {stem}:
            found += inner.unnamed
    return sorted(dict(found).items(), key=lambda each: (each[1].rank, each[0]))


@dataclass(frozen=True)
class _Listing:
    """Of one folder, by case-folded names."""

    video_stems: set[str]
    folders: dict[str, Path]
    subtitles: dict[str, list[tuple[Path, Tags]]]
    unnamed: list[tuple[Path, Tags]]
    """Subtitles that are named after English alone."""


def _listing(folder: Path) -> _Listing:
    """It is kept until the folder changes, or each video of a folder would list all of it."""
    try:
        stat = folder.stat()
        # A change within one tick of the file system's clock would not show in its time.
        is_settled = abs(time.time() - stat.st_mtime) > _COARSEST_TICK_S
        return (_list if is_settled else _list.__wrapped__)(folder, stat.st_ino, stat.st_mtime_ns)
    except OSError:
        return _Listing(set(), {}, {}, [])


@lru_cache(maxsize=64)
def _list(folder: Path, *_stamp: int) -> _Listing:
    with os.scandir(folder) as scanned:
        entries = [entry for entry in scanned if not entry.name.startswith(".")]
    files = [folder / entry.name for entry in entries if entry.is_file()]
    folders = {entry.name.casefold(): folder / entry.name for entry in entries if entry.is_dir()}
    videos = (p for p in files if p.suffix.lower() in MEDIA_SUFFIXES and not is_photo_name(p))
    listing = _Listing({path.stem.casefold() for path in videos}, folders, {}, [])
    for path in (path for path in files if path.suffix.lower() in SUBTITLE_SUFFIXES):
        for stem, tags in owners(path, listing.video_stems):
            listing.subtitles.setdefault(stem, []).append((path, tags))
        if re.match(r"[\d\W_]*en(g|glish)?(?![a-z])", path.stem, re.IGNORECASE):
            listing.unnamed.append((path, Tags.of("en", path.stem)))
    return listing
