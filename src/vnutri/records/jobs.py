"""A job of a batch, and the jobs that a folder holds."""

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
from vnutri.common.errors import MediaError, printable
from vnutri.common.progress import warn
from vnutri.media.paths import (
    LEAST_STILLS,
    Contents,
    contents_of,
    is_photo_name,
    name_passed_over,
)
from vnutri.media.photo import read_header, times_taken
from vnutri.media.runs import runs_among
from vnutri.records.helpings import Helping
from vnutri.records.sources import SOURCES_NAME

_MOST_NAME_BYTES = 150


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
    recipe: Path | None = None
    cooked_weight_g: float | None = None
    helpings: tuple[Helping, ...] = ()
    """A manifest's rows. Neither these nor the cooked weight have a job done again."""

    @property
    def named_files(self) -> tuple[Path, ...]:
        return (*self.files, self.recipe) if self.recipe else self.files


def file_name(text: str) -> str:
    """Text as a name that is safe on any file system, and cannot lead out of a folder."""
    # Many scripts write their vowels as marks, which are not letters to a regular expression.
    kept = (
        c if c.isalnum() or c in "_-" or unicodedata.category(c).startswith("M") else " "
        for c in unicodedata.normalize("NFC", printable(text))
    )
    name = re.sub(" +", "-", "".join(kept)).strip("-")
    return name.encode()[:_MOST_NAME_BYTES].decode(errors="ignore") or "dish"


def jobs_in_folder(root: Path, out: Path, interval_s: float | None) -> list[Job]:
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
    jobs = named_apart(jobs, lambda job: job.files[0].suffix * bool(job.error))
    jobs = named_apart(jobs, lambda job: job.files[0].suffix)
    return named_apart(jobs, lambda job: digest(job.files[0].relative_to(root).as_posix())[:6])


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


def named_apart(jobs: list[Job], ending: Callable[[Job], str]) -> list[Job]:
    """With an ending on each name that several jobs have."""
    uses = Counter(job.name.lower() for job in jobs)
    return [
        replace(job, name=f"{job.name}-{file_name(ending(job))}")
        if uses[job.name.lower()] > 1 and ending(job)
        else job
        for job in jobs
    ]
