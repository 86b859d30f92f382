"""Which files make up a cook, and in which order."""

import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path

from vnutri.errors import MediaError
from vnutri.files import StrPath, require_file

MEDIA_SUFFIXES = frozenset(
    ".mp4 .m4v .mov .mkv .webm .avi .mts .m2ts .ts .mpg .mpeg .wmv .flv .3gp .ogv .h264 .hevc "
    ".jpg .jpeg .png .webp .heic .heif .avif".split()
)
MAX_FILES = 2000
# GoPro puts the chapter before the recording: GX020042 follows GX010042, not GX010043.
_CHAPTER = re.compile(r"(?:G[HXP](?P<chapter>\d\d)|GOPR)(?P<recording>\d{4})", re.IGNORECASE)


def media_paths(given: StrPath | Iterable[StrPath]) -> list[Path]:
    """The given files in the given order, each folder standing for the media files in it."""
    paths: list[Path] = []
    for item in [given] if isinstance(given, str | os.PathLike) else given:
        if re.match(r"[a-z][a-z0-9+.-]+://?", str(item)) and not os.path.exists(item):
            raise MediaError(f"{item}: only local files are read; download it first")
        if not os.path.isdir(item):
            require_file(Path(item), MediaError)
            paths.append(Path(item))
        elif found := media_in(Path(item)):
            paths += found
        else:
            raise MediaError(f"{item}: the folder holds no video or photo")
    if not paths:
        raise MediaError("no video or photo was given")
    if len(paths) > MAX_FILES:
        raise MediaError(f"{paths[0]}: {len(paths)} files; one cook may have up to {MAX_FILES}")
    return paths


def media_in(folder: Path) -> list[Path]:
    """A folder's videos and photos in recording order, without hidden files."""
    files = (
        path
        for path in folder.iterdir()
        if path.suffix.lower() in MEDIA_SUFFIXES
        and not path.name.startswith(".")
        and path.is_file()
    )
    return sorted(files, key=lambda path: (_natural(recording_of(path)), _chapter_of(path)))


def subtitle_file(video: Path) -> Path | None:
    """NAME.srt or NAME.vtt beside the video, or an English one such as NAME.en.srt."""
    suffix = re.compile(r"(\.en(g|[-_]\w+)?)?\.(srt|vtt)", re.IGNORECASE)
    beside = video.parent.glob(f"{glob.escape(video.stem)}.*")
    return min((p for p in beside if suffix.fullmatch(p.name[len(video.stem) :])), default=None)


def recording_of(path: Path) -> str:
    """A name that the chapters of one recording share."""
    found = _CHAPTER.fullmatch(path.stem)
    return f"GoPro {found['recording']}" if found else path.name


def _chapter_of(path: Path) -> int:
    found = _CHAPTER.fullmatch(path.stem)
    return int(found["chapter"] or 0) if found else 0


def _natural(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.lower())
