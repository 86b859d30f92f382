"""The work of a batch, from a folder or from a manifest."""

import contextlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vnutri.common.cache import digest
from vnutri.common.errors import InputError, MediaError, printable
from vnutri.common.progress import warn
from vnutri.common.spreadsheets import SheetRow, read_rows
from vnutri.media.paths import (
    LEAST_STILLS,
    Contents,
    contents_of,
    is_photo_name,
    media_in,
    name_passed_over,
)
from vnutri.media.photo import read_header, times_taken
from vnutri.media.runs import require_interval, runs_among
from vnutri.pipeline import dish_name
from vnutri.records.sources import SOURCES_NAME

MAX_JOBS = 200_000
_MOST_NAME_BYTES = 150
_OTHER_NAMES = {
    name: column
    for column, names in {
        "files": "file filename filenames video videos",
        "dish": "dish_name",
        "participant": "participant_id",
        "start": "from start_s start_time starts begin",
        "end": "to end_s end_time ends stop stop_time",
        "interval": "interval_s interval_seconds",
        "servings": "portions serves number_of_servings number_of_portions",
    }.items()
    for name in names.split()
}


@dataclass(frozen=True)
class Job:
    name: str
    participant: str
    files: tuple[Path, ...]
    start_s: float | None = None
    end_s: float | None = None
    servings: float | None = None
    is_one_dish: bool = False
    """If not, long footage is searched for separate cooks."""
    error: str = ""
    """Why it cannot be done, if its name or folder already tells."""
    dish: str | None = None
    """The manifest's name for it. A job that is done is not done again when this changes."""
    interval_s: float | None = None
    """The whole batch's is set only where there are photos, so that it changes no other job."""


def read_jobs(source: Path, out: Path, interval_s: float | None = None) -> list[Job]:
    """`interval_s` is for every folder, and for the rows that have none of their own."""
    require_interval(interval_s)
    if source.is_dir():
        jobs = _from_folder(source.absolute(), out.resolve(), interval_s)
    else:
        optional = ("dish", "participant", "start", "end", "servings", "interval")
        rows = read_rows(source, ("files",), optional, _OTHER_NAMES)
        jobs = [_from_row(row, source.absolute().parent, interval_s) for row in rows]
    if not 0 < len(jobs) <= MAX_JOBS:
        raise InputError(f"{source}: {len(jobs)} videos or photos; a batch takes 1 to {MAX_JOBS:,}")
    # Names are compared without case, as some file systems do.
    twice = [name for name, count in Counter(job.name.lower() for job in jobs).items() if count > 1]
    if twice:
        raise InputError(
            f"{source}: two dishes would both be saved as {twice[0]!r}; give each a name of its own"
        )
    return jobs


def file_name(text: str) -> str:
    """Text as a name that is safe on any file system, and cannot lead out of a folder."""
    # Many scripts write their vowels as marks, which are not letters to a regular expression.
    kept = (
        c if c.isalnum() or c in "_-" or unicodedata.category(c).startswith("M") else " "
        for c in unicodedata.normalize("NFC", printable(text))
    )
    name = re.sub(" +", "-", "".join(kept)).strip("-")
    return name.encode()[:_MOST_NAME_BYTES].decode(errors="ignore") or "dish"


def _from_folder(root: Path, out: Path, interval_s: float | None) -> list[Job]:
    """Each recording or run is a job. The first folder under the root names the participant."""
    jobs, others, all_runs = [], [], []
    for folder in _folders(root, out):
        parts = folder.relative_to(root).parts
        participant = printable("".join(parts[:1]))
        try:
            contents = contents_of(folder)
        except MediaError as error:
            jobs.append(Job(file_name("-".join(parts)), participant, (folder,), error=str(error)))
            continue
        others += contents.others
        runs = _runs_in(contents, interval_s)
        all_runs += runs
        for run in runs:
            # The folder's name outlasts the deletion of a still.
            own = parts if len(runs) == 1 and parts else (*parts, run[0].stem, "stills")
            jobs.append(Job(file_name("-".join(own)), participant, run, interval_s=interval_s))
        in_runs = {path for run in runs for path in run}
        found = [(files, "") for files in contents.recordings if files[0] not in in_runs]
        found += [
            ([p], f"{printable(str(p))}: {why}") for p, why in contents.unread_footage.items()
        ]
        for files, cause in found:
            name = file_name("-".join([*parts, files[0].stem]))
            jobs.append(Job(name, participant, tuple(files), error=cause))
    name_passed_over(others)
    if all_runs and not interval_s:
        warn(
            f"{sum(map(len, all_runs)):,} photos, from {all_runs[0][0]} on, are taken as stills of "
            "cooking, by their EXIF times. If each is a plate of its own, give --interval 0."
        )
    # Footage that cannot be read does not take its name from the copy that was converted.
    jobs = _apart(jobs, lambda job: job.files[0].suffix * bool(job.error))
    jobs = _apart(jobs, lambda job: job.files[0].suffix)
    return _apart(jobs, lambda job: digest(job.files[0].relative_to(root).as_posix())[:6])


def _runs_in(contents: Contents, interval_s: float | None) -> list[tuple[Path, ...]]:
    photos = [path for files in contents.recordings for path in files if is_photo_name(path)]
    # Anything but a regular file might never come to an end.
    taken_s = times_taken(read_header(path) if path.is_file() else None for path in photos)
    if interval_s is None and len(photos) >= LEAST_STILLS and np.isnan(taken_s).all():
        warn(
            f"{photos[0].parent}: its {len(photos):,} photos have no EXIF times, so each is a "
            "dish. If they are stills of cooking, give --interval."
        )
    return [tuple(photos[i] for i in run) for run in runs_among(taken_s, interval_s)]


def _folders(root: Path, out: Path) -> Iterator[Path]:
    """Through links too, but none twice. Without hidden ones, and those that vnutri wrote."""
    waiting, visited = [root], {out}
    while waiting:
        folder = waiting.pop()
        if folder.resolve() in visited or (
            os.path.exists(folder / SOURCES_NAME) and folder.suffix == ".files"
        ):
            continue
        visited.add(folder.resolve())
        yield folder
        with contextlib.suppress(OSError):  # The caller reports it.
            inner = (p for p in folder.iterdir() if not p.name.startswith(".") and p.is_dir())
            waiting += sorted(inner, reverse=True)


def _apart(jobs: list[Job], ending: Callable[[Job], str]) -> list[Job]:
    """With an ending on each name that several jobs have."""
    uses = Counter(job.name.lower() for job in jobs)
    return [
        replace(job, name=f"{job.name}-{file_name(ending(job))}")
        if uses[job.name.lower()] > 1 and ending(job)
        else job
        for job in jobs
    ]


def _from_row(row: SheetRow, folder: Path, interval_s: float | None) -> Job:
    names = [name.strip() for name in row.required_text("files").split(";") if name.strip()]
    files = tuple(folder / name.replace("\\", "/") for name in names)
    if not files:
        raise row.error("files is empty")
    start_s, end_s, servings = row.time("start"), row.time("end"), row.number("servings")
    has_stretch = start_s is not None or end_s is not None
    default = [row.text("participant"), files[0].stem, f"at-{start_s:.0f}s" if start_s else ""]
    name = file_name(row.text("dish") or "-".join(filter(None, default)))
    is_one_dish = has_stretch or servings is not None or bool(row.text("dish"))
    job = Job(name, row.text("participant"), files, start_s, end_s, servings, is_one_dish)
    if (own_s := row.time("interval")) is not None:
        try:
            require_interval(interval_s := own_s)
        except InputError as error:
            raise row.error(str(error)) from error
    elif interval_s is not None and not _has_photos(files):
        interval_s = None
    return replace(job, dish=dish_name(row.text("dish")), interval_s=interval_s)


def _has_photos(files: tuple[Path, ...]) -> bool:
    with contextlib.suppress(MediaError):  # The job reports it.
        inside = (path for file in files for path in (media_in(file) if file.is_dir() else [file]))
        return sum(map(is_photo_name, inside)) > 1
    return False
