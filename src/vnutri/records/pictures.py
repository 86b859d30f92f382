"""What a record keeps in NAME.files: stills, and where its videos are or a copy of them."""

import contextlib
import heapq
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vnutri.common.errors import InputError, VNutriError
from vnutri.common.files import remove_drafts, write_atomically
from vnutri.common.progress import Quiet
from vnutri.common.provenance import FileId, FootageId
from vnutri.estimation.result import Estimate
from vnutri.media.cook import Cook
from vnutri.media.paths import MEDIA_SUFFIXES, files_beside
from vnutri.records.results import Record
from vnutri.records.sources import SOURCES_NAME, Source, find_sources, read_sources, write_sources
from vnutri.records.stills import Stills, large_still, made_safe, moments, take_stills
from vnutri.selection.footage import Footage

_FILMSTRIP = 12


@dataclass(frozen=True)
class Pictures:
    sources: list[Source]
    stills: Stills

    def save(self, record: Record) -> None:
        """Stills of other footage that had the record's name before are not left among them."""
        earlier = [source.file for source in read_sources(record.files_dir)]
        if not all(
            map(FileId.is_same, earlier, (source.file for source in self.sources), strict=False)
        ):
            _delete_stills(record)
        _save_stills(record, self.stills)
        write_sources(record.files_dir, self.sources)


def take_pictures(footage: Footage, estimate: Estimate) -> Pictures:
    """The moments that the estimate names, and a filmstrip from which to pick a final frame."""
    start_s, length_s = estimate.findings.start_s, estimate.duration_s or 0.0
    count = min(_FILMSTRIP, int(length_s))
    # Closer together towards the end, where the dish is finished.
    shares = ((np.arange(count) + 0.8) / max(count, 1)) ** 0.6
    strip_s = (start_s + length_s * shares).round(1)
    own_s = footage.cook.between(start_s, start_s + length_s).still_times_s
    if footage.cook.is_stills and len(own_s):
        strip_s = own_s[(shares * len(own_s)).astype(int)].round(3)
    stills = take_stills(footage.cook, estimate, moments(estimate) | set(strip_s.tolist()))
    return Pictures(sources_in(footage), stills)


def sources_in(footage: Footage) -> list[Source]:
    """In the order in which they were given, so that they make the same cook again."""
    cook, sources = footage.cook, []
    videos = iter(cook.videos)
    video = next(videos, None)
    for path, file in zip(footage.paths, footage.files, strict=True):
        span = cook.stills.get(path, cook.end_s), 0.0
        if video and video.video.path == path:
            span, video = (video.offset_s, video.video.duration_s), next(videos, None)
        in_run = path in cook.stills
        sources.append(
            Source(str(path.resolve()), file.size or 0, *span, file.sha256, None, in_run)
        )
    return sources


def footage_id(footage: Footage) -> FootageId:
    cook = footage.cook
    return FootageId(footage.files, cook.start_s, cook.duration_s, footage.interval_s)


def sources_of(record: Record, *, search: bool = False) -> list[Source]:
    """The record's media files where they now are, or none if any is gone or is other footage."""
    noted, own = read_sources(record.files_dir), record.footage()
    sources = noted if _are_among(noted, own.files) else _beside(record, own)
    found = find_sources(record.files_dir, sources, search=search)
    if search and found and found != noted:
        with contextlib.suppress(InputError):
            Pictures(found, {}).save(record)
    return found


def _are_among(sources: list[Source], files: tuple[FileId, ...]) -> bool:
    hashes = {file.sha256 for file in files} - {None}
    return bool(sources) and all(
        source.sha256 in hashes or any(map(source.file.is_same, files)) for source in sources
    )


def _interval_of(footage: FootageId) -> float | None:
    """With which its files make the same cook again. Photos that were one plate stay so."""
    return footage.interval_s if footage.duration_s else 0


def _beside(record: Record, own: FootageId) -> list[Source]:
    """A result that was printed does not say where its files are."""
    paths = [record.path.parent / Path(file.name).name for file in own.files]
    with contextlib.suppress(VNutriError):
        if paths and all(path.suffix.lower() in MEDIA_SUFFIXES for path in paths):
            sources = sources_in(Footage.open(paths, Quiet(), interval_s=_interval_of(own)))
            return sources if _are_among(sources, own.files) else []
    return []


def _still_path(record: Record, time_s: float) -> Path:
    return record.files_dir / f"still-{round(time_s * 1000)}.jpg"


def _stored_times(record: Record) -> list[float]:
    names = (re.fullmatch(r"still-(\d+)", p.stem) for p in record.files_dir.glob("still-*.jpg"))
    return sorted(int(found[1]) / 1000 for found in names if found)


def still_times(record: Record) -> list[float]:
    """None if the result has been replaced by one of other footage."""
    noted = read_sources(record.files_dir)
    return [] if noted and not _are_among(noted, record.footage().files) else _stored_times(record)


def _save_stills(record: Record, stills: Stills) -> None:
    for time_s, jpeg in stills.items():
        write_atomically(_still_path(record, time_s), jpeg)


def stored_stills(record: Record, times_s: set[float] | None = None) -> Stills:
    """Any that were stored with their faces showing are blurred, on the disk too."""
    stills, stored_s = {}, still_times(record)
    for time_s in stored_s if times_s is None else times_s:
        path = _still_path(record, time_s)
        with contextlib.suppress(OSError, InputError):
            if stored_s and not path.is_symlink() and (jpeg := made_safe(raw := path.read_bytes())):
                stills[time_s] = jpeg
                if jpeg != raw and path.exists():
                    write_atomically(path, jpeg)
    return stills


def stills_of(record: Record, estimate: Estimate, times_s: set[float]) -> Stills:
    """The stored stills. Missing ones are taken and stored, if the videos are still there."""
    stills = stored_stills(record, times_s)
    missing = times_s - set(stills)
    if missing and (sources := sources_of(record)):
        paths = [Path(source.path) for source in sources]
        cook = Cook(paths, interval_s=_interval_of(record.footage()))
        taken = take_stills(cook, estimate, missing)
        with contextlib.suppress(InputError):
            if record.path.exists():  # It may have been deleted in the meantime.
                Pictures(sources, taken).save(record)
        stills |= taken
    return stills


def still_of_run(record: Record, time_s: float) -> bytes | None:
    """The nearest, large enough for the player. It is not stored: a run has too many."""
    noted, own = read_sources(record.files_dir), record.footage().files
    sources = noted if _are_among(noted, own) else sources_of(record)
    run = [source for source in sources if source.in_run]
    nearest = heapq.nsmallest(1, run, key=lambda source: abs(source.offset_s - time_s))
    found = find_sources(record.files_dir, nearest)
    return large_still(Path(found[0].path)) if found else None


def _delete_stills(record: Record) -> None:
    for time_s in _stored_times(record):
        _still_path(record, time_s).unlink(missing_ok=True)


def delete_record(record: Record) -> None:
    """Only a result, and only what vnutri put with it. Videos elsewhere are the user's own."""
    if not record.is_cut_short():
        record.stored()
    folder = record.files_dir
    with record.locked():
        if folder.is_dir() and not folder.is_symlink():
            for copy in (folder / Path(source.path).name for source in read_sources(folder)):
                for path in (*files_beside(copy), copy):
                    path.unlink(missing_ok=True)
            _delete_stills(record)
            remove_drafts(folder)
            (folder / SOURCES_NAME).unlink(missing_ok=True)
            if not any(folder.iterdir()):
                folder.rmdir()
        record.corrections_path.unlink(missing_ok=True)
        record.path.unlink()
