"""A record's stills, and where its videos are. With these it stays readable when they move."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from vnutri.errors import VNutriError
from vnutri.estimation.result import Estimate
from vnutri.files import write_atomically
from vnutri.media.cook import Cook
from vnutri.media.paths import MEDIA_SUFFIXES
from vnutri.output.stills import Stills, moments, take_stills
from vnutri.records.results import Record

_FILMSTRIP = 12


@dataclass(frozen=True)
class Source:
    path: str
    """From the record's folder, or absolute."""
    size: int
    offset_s: float
    duration_s: float
    """Zero for a photo."""


@dataclass(frozen=True)
class Pictures:
    sources: list[Source]
    stills: Stills

    def save(self, record: Record) -> None:
        for time_s, jpeg in self.stills.items():
            write_atomically(_still_path(record, time_s), jpeg)
        write_atomically(
            record.files_dir / "sources.json", json.dumps([asdict(s) for s in self.sources])
        )


def take_pictures(cook: Cook, estimate: Estimate) -> Pictures:
    """The moments that the estimate names, and a filmstrip from which to pick a final frame."""
    start_s, length_s = estimate.findings.start_s, estimate.duration_s or 0.0
    count = min(_FILMSTRIP, int(length_s))
    # Closer together towards the end, where the dish is finished.
    strip_s = start_s + length_s * ((np.arange(count) + 0.8) / max(count, 1)) ** 0.6
    stills = take_stills(cook, estimate, moments(estimate) | set(strip_s.round(1).tolist()))
    return Pictures(_sources(cook), stills)


def _sources(cook: Cook) -> list[Source]:
    spans = [(part.video.path, part.offset_s, part.video.duration_s) for part in cook.parts]
    spans += [(path, cook.end_s, 0.0) for path in cook.photo_paths]
    return [Source(str(path.resolve()), path.stat().st_size, *times_s) for path, *times_s in spans]


def sources_of(record: Record, estimate: Estimate) -> list[tuple[Path, Source]]:
    """The record's media files, or none if any is gone. They are looked for where they were, in
    the record's own folder, and beside it."""
    noted = record.files_dir / "sources.json"
    try:
        if noted.is_file():
            sources = [Source(**fields) for fields in json.loads(noted.read_bytes())]
        else:
            names = [record.path.parent / Path(name).name for name in estimate.findings.files]
            sources = _sources(Cook(names)) if names and all(map(_is_media, names)) else []
        found = [(_find(record, source), source) for source in sources]
    except (VNutriError, ValueError, TypeError):
        return []
    return (
        [(path, source) for path, source in found if path] if all(path for path, _ in found) else []
    )


def _is_media(path: Path) -> bool:
    return path.suffix.lower() in MEDIA_SUFFIXES and path.is_file()


def _find(record: Record, source: Source) -> Path | None:
    name = Path(source.path).name
    places = (Path(source.path), record.files_dir / name, record.path.parent / name)
    return next((p for p in places if _is_media(p) and p.stat().st_size == source.size), None)


def _still_path(record: Record, time_s: float) -> Path:
    return record.files_dir / f"still-{round(time_s * 1000)}.jpg"


def still_times(record: Record) -> list[float]:
    names = (
        re.fullmatch(r"still-(\d+)", path.stem) for path in record.files_dir.glob("still-*.jpg")
    )
    return sorted(int(found[1]) / 1000 for found in names if found)


def stills_of(record: Record, estimate: Estimate, times_s: set[float]) -> Stills:
    """The stored stills. Missing ones are taken and stored, if the videos are still there."""
    paths = {time_s: _still_path(record, time_s) for time_s in times_s}
    missing = [time_s for time_s, path in paths.items() if not path.is_file()]
    if missing and (sources := sources_of(record, estimate)):
        cook = Cook([path for path, _ in sources])
        Pictures(_sources(cook), take_stills(cook, estimate, missing)).save(record)
    return {
        t: path.read_bytes()
        for t, path in paths.items()
        if path.is_file() and not path.is_symlink()
    }
