"""The work of a batch, from a folder or from a manifest."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from vnutri.errors import InputError
from vnutri.media.paths import media_in, recording_of
from vnutri.spreadsheets import Row, read_rows

MAX_JOBS = 200_000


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


def read_jobs(source: Path, out: Path) -> list[Job]:
    if source.is_dir():
        jobs = _from_folder(source.absolute(), out.resolve())
    else:
        rows = read_rows(
            source, ("files",), ("dish", "participant", "start", "end", "servings"), _OTHER_NAMES
        )
        jobs = [_from_row(row, source.absolute().parent) for row in rows]
    if not 0 < len(jobs) <= MAX_JOBS:
        raise InputError(f"{source}: {len(jobs)} videos or photos; a batch takes 1 to {MAX_JOBS:,}")
    # Names are compared without case, as some file systems do.
    twice = [name for name, count in Counter(job.name.lower() for job in jobs).items() if count > 1]
    if twice:
        raise InputError(
            f"{source}: two dishes would both be saved as {twice[0]!r}; give each a name of its own"
        )
    return jobs


_OTHER_NAMES = {"file": "files", "from": "start", "start_s": "start", "to": "end", "end_s": "end"}


def file_name(text: str) -> str:
    """Text as a name that is safe on any file system, and cannot lead out of a folder."""
    name = re.sub(r"[^\w-]+", "-", unicodedata.normalize("NFC", text)).strip("-")
    return name.encode()[:150].decode(errors="ignore") or "dish"


def _from_folder(root: Path, out: Path) -> list[Job]:
    """Each recording is a job. The first folder under the root names the participant."""
    jobs = []
    for folder in [root, *sorted(path for path in root.rglob("*") if path.is_dir())]:
        parts = folder.relative_to(root).parts
        is_ours = any(part.startswith(".") or part.endswith(".files") for part in parts)
        if not is_ours and folder.resolve() != out:
            for _, chapters in groupby(media_in(folder), key=recording_of):
                files = tuple(chapters)
                jobs.append(
                    Job(file_name("-".join([*parts, files[0].stem])), "".join(parts[:1]), files)
                )
    uses = Counter(job.name.lower() for job in jobs)
    return [
        replace(job, name=file_name(job.name + job.files[0].suffix))
        if uses[job.name.lower()] > 1
        else job
        for job in jobs
    ]


def _from_row(row: Row, folder: Path) -> Job:
    names = [name.strip() for name in row.required_text("files").split(";") if name.strip()]
    files = tuple(folder / name.replace("\\", "/") for name in names)
    if not files:
        raise row.error("files is empty")
    start_s, end_s, servings = row.time("start"), row.time("end"), row.number("servings")
    has_stretch = start_s is not None or end_s is not None
    default = [row.text("participant"), files[0].stem, f"at-{start_s:.0f}s" if start_s else ""]
    name = file_name(row.text("dish") or "-".join(filter(None, default)))
    is_one_dish = has_stretch or servings is not None or bool(row.text("dish"))
    return Job(name, row.text("participant"), files, start_s, end_s, servings, is_one_dish)
