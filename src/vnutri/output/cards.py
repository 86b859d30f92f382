"""What the tables and the page need of each dish of a batch.

Opening a result takes some milliseconds and a study has thousands, so each is read once and its
card is kept, in the folder too, until one of its files changes.
"""

import contextlib
import os
import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from vnutri.common.cache import digest
from vnutri.common.errors import VNutriError, printable
from vnutri.common.files import write_atomically, writing
from vnutri.estimation.result import Estimate
from vnutri.output.exports import DISH_COLUMNS, csv_text, dish_row, files_cell
from vnutri.output.intake import HELPING_COLUMNS, helping_row
from vnutri.records.helpings import given_path, given_portions
from vnutri.records.intake import Dish, Served, Status, serve
from vnutri.records.results import Record
from vnutri.records.roster import Listed, Roster, read_roster, roster_path

SUMMARY_COLUMNS = {
    "participant": "Who ate of the dish, separated by semicolons",
    **DISH_COLUMNS,
    "date": "The days on which it was eaten, separated by semicolons",
    "meal": "The meals, as the manifest has them",
    **{name: HELPING_COLUMNS[name] for name in ("reviewed_by", "reviewed_at")},
}


@dataclass(frozen=True)
class Card:
    stamp: str
    dish: Dish
    helping_lines: tuple[str, ...]
    summary_line: str = ""
    error: str = ""
    """Why it has no line in the summary."""
    scope: str = ""
    is_corrected: bool = False


_CARD = TypeAdapter(Card)


def csv_line(columns: Iterable[str], row: Mapping[str, Any]) -> str:
    return csv_text(columns, [row]).partition("\n")[2]


def stamp_of(*paths: Path) -> list[tuple[int, int, int] | None]:
    stamps: list[tuple[int, int, int] | None] = []
    for path in paths:
        try:
            stat = os.stat(path)
            stamps.append((stat.st_ino, stat.st_size, stat.st_mtime_ns))
        except OSError:
            stamps.append(None)
    return stamps


@dataclass
class _Shelf:
    """A roster, with what is looked up in it."""

    stamp: object = None
    roster: Roster = field(default_factory=dict)
    watched: dict[str, tuple[str, tuple[Path, ...]]] = field(default_factory=dict)
    by_participant: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))


class Cards:
    """Of one folder. Any thread may ask."""

    def __init__(self, out: Path, *, anew: bool = False) -> None:
        """`anew` reads every result, whatever cards the folder has."""
        self.out, self._path = out, out / ".done" / ".cards"
        self._form = digest([version("vnutri"), SUMMARY_COLUMNS, HELPING_COLUMNS])
        self._lock, self._shelf = threading.Lock(), _Shelf()
        self._cards: dict[str, Card] = {}
        self._stored: dict[str, str] = {}
        self._lines = 0
        self._is_loaded = anew

    def roster(self) -> Roster:
        return self._current().roster

    def all(self) -> dict[str, Card]:
        shelf = self._current()
        return {name: self._card(shelf, name) for name in shelf.roster}

    def named(self, name: str) -> Card | None:
        shelf = self._current()
        return self._card(shelf, name) if name in shelf.roster else None

    def eaten_by(self, participants: Iterable[str]) -> list[Card]:
        shelf = self._current()
        names = {name: None for who in participants for name in shelf.by_participant.get(who, ())}
        return [self._card(shelf, name) for name in names]

    def store(self, cards: Mapping[str, Card]) -> None:
        """Changed cards are added at the end, until the file has grown to twice its size."""
        new = [card for name, card in cards.items() if self._stored.get(name) != card.stamp]
        if not self._lines or self._lines + len(new) > 2 * len(cards):
            write_atomically(self._path, b"\n".join(map(_CARD.dump_json, cards.values())))
            self._lines = len(cards)
        elif new:
            with writing(self._path), self._path.open("ab") as file:
                file.writelines(b"\n" + _CARD.dump_json(card) for card in new)
            self._lines += len(new)
        self._stored = {name: card.stamp for name, card in cards.items()}

    def _current(self) -> _Shelf:
        with self._lock:
            if (stamp := stamp_of(roster_path(self.out))) != self._shelf.stamp:
                shelf = _Shelf(stamp, read_roster(self.out))
                for name, listed in shelf.roster.items():
                    record = self._record(name)
                    files = record.path, record.corrections_path, given_path(record)
                    shelf.watched[name] = digest([self._form, repr(listed)])[:16], files
                    for helping in listed.helpings:
                        shelf.by_participant[helping.participant][name] = None
                self._shelf = shelf
            if not self._is_loaded:
                self._load()
            return self._shelf

    def _load(self) -> None:
        self._is_loaded = True
        with contextlib.suppress(OSError), self._path.open("rb") as lines:
            for line in lines:
                self._lines += 1
                with contextlib.suppress(ValueError):  # Its dish is read again.
                    card = _CARD.validate_json(line)
                    self._cards[card.dish.name] = card
                    self._stored[card.dish.name] = card.stamp

    def _record(self, name: str) -> Record:
        return Record(self.out / f"{name}.json")

    def _card(self, shelf: _Shelf, name: str) -> Card:
        listed, files = shelf.watched[name]
        stamp, card = f"{listed}{stamp_of(*files)}", self._cards.get(name)
        if card is None or card.stamp != stamp:
            card = self._cards[name] = _read(stamp, self._record(name), shelf.roster[name])
        return card


def _read(stamp: str, record: Record, listed: Listed) -> Card:
    def without_result(status: Status, error: str) -> Card:
        served = tuple(
            Served(h, status, h.eaten, "manifest" if h.eaten else "") for h in listed.helpings
        )
        dish = Dish(record.name, served, listed.dish)
        return Card(stamp, dish, _helping_lines(dish), error=printable(error))

    if listed.error:
        return without_result("failed", listed.error)
    if not record.path.exists():
        if listed.is_done:
            return without_result("deleted", f"deleted; --again {record.name} estimates it anew")
        return without_result("waiting", "not yet estimated; the batch is running, or was stopped")
    try:
        estimate = record.settle()
        served = serve(listed, estimate, given_portions(record, listed.helpings))
    except VNutriError as error:
        return without_result("failed", str(error))
    dish = Dish.of(record.name, served, estimate)
    line = csv_line(SUMMARY_COLUMNS, _summary_row(dish, listed, estimate))
    is_corrected = bool(estimate.corrections.rows)
    return Card(stamp, dish, _helping_lines(dish), line, "", estimate.scope, is_corrected)


def _helping_lines(dish: Dish) -> tuple[str, ...]:
    return tuple(csv_line(HELPING_COLUMNS, helping_row(dish, served)) for served in dish.served)


def _summary_row(dish: Dish, listed: Listed, estimate: Estimate) -> dict[str, Any]:
    """Its portion eaten is the helping's, and is empty if there are several."""
    share = dish.served[0].share if len(dish.served) == 1 else None
    eaten = max(100 * share, 0.01) if share else None
    corrections = replace(estimate.corrections, eaten=eaten, eaten_unit="percent")
    row = dish_row(dish.name, replace(estimate, corrections=corrections))
    if len(listed.files) == len(estimate.findings.files):
        row["files"] = files_cell(listed.files)
    for column in ("participant", "date", "meal"):
        values = (getattr(helping, column) for helping in listed.helpings)
        row[column] = files_cell(list(dict.fromkeys(filter(None, values))))
    return row | {"reviewed_by": dish.reviewed_by, "reviewed_at": dish.reviewed_at}
