"""How cameras name the parts and previews of a recording."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from vnutri.common.errors import MediaError

_PARTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # GoPro puts the chapter before the recording: GX020042 follows GX010042, not GX010043.
        r"(?P<make>G)(?:[HXP](?P<part>\d\d)|OPR)(?P<recording>\d{4})",
        r"(?P<make>DJI_)(?P<recording>\d{4}|\d{14}_\d{4}(?:_[A-Z])?)(?:_(?P<part>\d{3}))?",
        r"(?P<make>(?:PRO_)?VID_)(?P<recording>\d{8}_\d{6}_\d\d)_(?P<part>\d{3})",
    )
]
_INSTA360 = re.compile(r"(?:PRO_)?(VID|LRV)_(\d{8}_\d{6})_\d\d_(\d+)", re.IGNORECASE)
# Other DJI cameras give each part the next number, so only the clock tells it from a new start.
_DJI = re.compile(r"DJI_(?:(?P<start>\d{14})_)?(?P<number>\d{4})(?:_[A-Z])?", re.IGNORECASE)
_LONGEST_JOIN_S = 3


def previews(paths: Sequence[Path]) -> set[Path]:
    """Insta360's small copies of videos that are among `paths` too."""
    named = {path: found for path in paths if (found := _INSTA360.fullmatch(path.stem))}
    full = {found.groups()[1:] for found in named.values() if found[1].upper() == "VID"}
    return {
        p for p, found in named.items() if found[1].upper() == "LRV" and found.groups()[1:] in full
    }


def recordings(paths: Iterable[Path]) -> list[list[Path]]:
    """The files of one folder in order, with the parts of each recording together."""
    found: list[list[Path]] = []
    for path in sorted(paths, key=name_order):
        if found and _follows(found[-1][-1], path):
            found[-1].append(path)
        else:
            found.append([path])
    return found


def name_order(path: Path) -> tuple[tuple[str, int], str]:
    """A key that sorts 2 before 10, and the parts of a recording together."""
    return _place(path), path.name


def _place(path: Path) -> tuple[str, int]:
    """A name that the parts of one recording share, and which part this is."""
    name, part = path.name, 0
    if found := next(filter(None, (pattern.fullmatch(path.stem) for pattern in _PARTS)), None):
        name, part = found["make"] + found["recording"] + path.suffix, int(found["part"] or 0)
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.lower()), part


def _follows(before: Path, path: Path) -> bool:
    (name_before, part_before), (name, part) = _place(before), _place(path)
    if name == name_before:
        return part > part_before
    one, other = _DJI.fullmatch(before.stem), _DJI.fullmatch(path.stem)
    if not (one and other and int(other["number"]) == int(one["number"]) + 1):
        return False
    try:
        (start, length_s), (next_start, _) = _clock(before, one), _clock(path, other)
    except MediaError, KeyError, ValueError:
        return False
    gap_s = (next_start - start).total_seconds() - length_s
    return length_s > _LONGEST_JOIN_S and abs(gap_s) <= _LONGEST_JOIN_S


def _clock(path: Path, name: re.Match[str]) -> tuple[datetime, float]:
    """When a video starts, and its length by its header."""
    from vnutri.media.container import open_container

    with open_container(path) as container:
        stamp = name["start"] or re.sub(r"\D", "", container.metadata["creation_time"])[:14]
        return datetime.strptime(stamp, "%Y%m%d%H%M%S"), (container.duration or 0) / 1e6
