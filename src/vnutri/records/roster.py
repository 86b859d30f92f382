"""The dishes of a batch and who ate them, kept in its folder so that the page needs no manifest."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter

from vnutri.common.errors import VNutriError, printable
from vnutri.common.files import write_atomically
from vnutri.media.dates import day_of, recorded_at
from vnutri.media.paths import choose_media
from vnutri.records.formats import explained
from vnutri.records.helpings import Helping
from vnutri.records.jobs import Job
from vnutri.records.ledger import Ledger


@dataclass(frozen=True)
class Listed:
    """A dish, or a job that has given none."""

    helpings: tuple[Helping, ...]
    dish: str | None = None
    """The manifest's name for it."""
    files: tuple[str, ...] = ()
    """The names that its files have now. Empty for a folder."""
    is_recipe: bool = False
    """It has no footage, so its helpings need not be of one pot."""
    is_done: bool = True
    """If so, a result that is not there was deleted."""
    error: str = ""
    note: str = ""


Roster = dict[str, Listed]
"""By the name of the dish's record."""
_ROSTER = TypeAdapter(Roster)


def roster_path(out: Path) -> Path:
    return out / ".done" / ".roster"


def read_roster(out: Path) -> Roster:
    """Empty unless a batch has been run into the folder."""
    if not (path := roster_path(out)).is_file():
        return {}
    with explained(path):
        return _ROSTER.validate_json(path.read_bytes())


def write_roster(jobs: list[Job], ledger: Ledger, failures: Mapping[str, str]) -> None:
    roster = {name: dish for job in jobs for name, dish in _dishes(job, ledger, failures)}
    write_atomically(roster_path(ledger.out), _ROSTER.dump_json(roster))


def _dishes(job: Job, ledger: Ledger, failures: Mapping[str, str]) -> Iterator[tuple[str, Listed]]:
    entry, error = ledger.entries.get(job.name), printable(failures.get(job.name, ""))
    endings = entry.dishes if entry and not error else ("",)
    helpings, note = job.helpings or (Helping(job.participant),), ""
    if len(endings) > 1 and any(helping.eaten for helping in helpings):
        note = f"The footage holds {len(endings)} cooks, so the manifest's portion is not used."
        helpings = tuple(replace(helping, eaten=None) for helping in helpings)
    is_dated = all(helping.date for helping in helpings) or not job.files
    recorded = None if is_dated else _recorded(job, ledger, is_done=bool(entry and not error))
    files = tuple(printable(path.name) for path in job.files if not path.is_dir())
    for ending in endings:
        start_s = float(ending.removeprefix("-at-").removesuffix("s") or job.start_s or 0)
        day = None if is_dated else day_of(job.files[0], recorded, start_s)
        dated = tuple(
            replace(h, date=str(day), date_from="footage") if day and not h.date else h
            for h in helpings
        )
        listed = Listed(dated, job.dish, files, not job.files, bool(entry), error, note)
        yield job.name + ending, listed


def _recorded(job: Job, ledger: Ledger, *, is_done: bool) -> datetime | None:
    """It is noted in the ledger, so that it is read once and outlives the video."""
    known = ledger.entries[job.name].recorded if is_done else None
    if known is None:
        with contextlib.suppress(VNutriError):
            moment = recorded_at(choose_media(job.files[0])[0][0])
            known = moment.isoformat() if moment else ""
            if is_done:
                ledger.write(job.name, replace(ledger.entries[job.name], recorded=known))
    return datetime.fromisoformat(known) if known else None
