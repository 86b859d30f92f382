"""Where a record's videos and photos are, and finding them again when they have moved."""

import contextlib
import json
import os
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path

from vnutri.common.errors import VNutriError, printable
from vnutri.common.files import write_atomically
from vnutri.common.provenance import FileId
from vnutri.media.paths import MEDIA_SUFFIXES

SOURCES_NAME = "sources.json"
_MOST_SEARCHED = 20_000


@dataclass(frozen=True)
class Source:
    path: str
    size: int
    offset_s: float
    duration_s: float
    """Zero for a photo."""
    sha256: str | None = None
    relative: str | None = None
    """The path from the record's folder, for when the two are moved together."""
    in_run: bool = False
    """It is one of a run of stills, and `offset_s` is its time."""

    @property
    def name(self) -> str:
        return printable(Path(self.path).name)

    @property
    def file(self) -> FileId:
        return FileId(self.name, self.size, self.sha256)


def read_sources(files_dir: Path) -> list[Source]:
    try:
        sources = [
            Source(**fields) for fields in json.loads((files_dir / SOURCES_NAME).read_bytes())
        ]
    except OSError, ValueError, TypeError:
        return []
    return sources if all(isinstance(source.path, str) for source in sources) else []


def write_sources(files_dir: Path, sources: Sequence[Source]) -> None:
    noted, folder = [], files_dir.parent.resolve()
    for source in sources:
        with contextlib.suppress(ValueError):  # On Windows, no path leads to another drive.
            relative = os.path.relpath(source.path, folder)
            source = replace(source, relative=relative)
        noted.append(asdict(source))
    write_atomically(files_dir / SOURCES_NAME, json.dumps(noted))


def point_at(files_dir: Path, paths: Sequence[Path]) -> None:
    """Note that `paths`, which are known to hold the record's footage, are where it now is."""
    sources, left = read_sources(files_dir), defaultdict[int, deque[Path]](deque)
    for path in paths:
        left[path.stat().st_size].append(path)
    for i, source in enumerate(sources):
        if left[source.size]:
            sources[i] = replace(source, path=str(left[source.size].popleft().resolve()))
    if sources:
        write_sources(files_dir, sources)


def find_sources(
    files_dir: Path, sources: Sequence[Source], *, search: bool = False
) -> list[Source]:
    """Each where it was, or at the record; none if any is gone. `search` also goes through the
    folders under those, once however many of the sources have moved."""

    @cache
    def by_size(root: Path) -> dict[int, list[Path]]:
        paths = defaultdict(list)
        for path in islice(_files_under(root), _MOST_SEARCHED + len(sources)):
            paths[_size_of(path)].append(path)
        return paths

    def searched(source: Source) -> Path | None:
        was = Path(source.path)
        # A folder that was renamed is found from the one above it.
        for root in (was.parent if was.parent.is_dir() else was.parent.parent, files_dir.parent):
            for path in sorted(by_size(root)[source.size], key=lambda path: path.name != was.name):
                with contextlib.suppress(VNutriError):
                    may_be = source.sha256 or path.name == was.name
                    if may_be and FileId.of(path).is_same(source.file):
                        return path
        return None

    found = []
    for source in sources:
        if not (path := _near(files_dir, source) or (search and searched(source))):
            return []
        found.append(source if str(path) == source.path else replace(source, path=str(path)))
    return found


def _near(files_dir: Path, source: Source) -> Path | None:
    was, folder = Path(source.path), files_dir.parent
    places = (files_dir / was.name, was, folder / (source.relative or was.name), folder / was.name)
    return next((place for place in places if _size_of(place) == source.size), None)


def _files_under(root: Path) -> Iterator[Path]:
    """Without hidden folders, and the copies that go when another result is deleted."""
    for folder, inner, names in os.walk(root):
        inner[:] = sorted(n for n in inner if not n.startswith(".") and not n.endswith(".files"))
        yield Path(folder)
        yield from (Path(folder, name) for name in names)


def _size_of(path: Path) -> int:
    """Negative if it is not a video or a photo."""
    is_media = path.suffix.lower() in MEDIA_SUFFIXES and os.path.isfile(path)
    return path.stat().st_size if is_media else -1
