"""The results that a review session may show. Nothing else is ever served."""

import contextlib
import hashlib
import re
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from vnutri.common.errors import InputError, VNutriError, printable
from vnutri.common.provenance import FootageId
from vnutri.output.cards import Card, Cards, stamp_of
from vnutri.records.helpings import Helping
from vnutri.records.intake import day_order
from vnutri.records.jobs import file_name
from vnutri.records.results import CORRECTIONS_SUFFIX, Record
from vnutri.review.following import Follower
from vnutri.review.standing import entry_of


def default_folder() -> Path:
    return user_data_path("vnutri") / "results"


def without_folder(error: Exception | str, folder: Path) -> str:
    """The message as the page shows it, with files by their names alone."""
    return str(error).replace(printable(str(folder)), "").lstrip("/\\")


class NotFoundError(InputError):
    pass


class Library:
    """The results in `folder`, where new ones go too, and others that were opened by name."""

    def __init__(self, folder: Path, opened: Iterable[Path] = ()) -> None:
        self.folder, self._opened = folder.resolve(), [path.resolve() for path in opened]
        self._records: dict[str, Record] = {}
        self._entries: dict[str, tuple[object, dict[str, Any]]] = {}
        self._followers: dict[Path, Follower] = {}

    @staticmethod
    def id_of(record: Record) -> str:
        """A page asks by this, so that no request ever holds a path."""
        return hashlib.sha256(bytes(record.path)).hexdigest()[:16]

    def ids_in(self, folder: Path) -> Callable[[str], str]:
        """The id of a batch's dish, from its name."""
        return lambda name: self.id_of(Record(folder / f"{name}.json"))

    def follower(self, folder: Path) -> Follower:
        """Of the batch that may have written to the folder."""
        known = self._followers.get(folder)
        return known or self._followers.setdefault(folder, Follower(Cards(folder)))

    def close(self) -> None:
        for follower in list(self._followers.values()):
            follower.finish()

    def refresh(self) -> dict[str, Record]:
        inside = (
            path
            for path in self.folder.glob("[!.]*.json")
            if not path.name.endswith(CORRECTIONS_SUFFIX) and not path.is_symlink()
        )
        records = map(Record, (*inside, *self._opened))
        self._records = {self.id_of(record): record for record in records}
        return self._records

    def __getitem__(self, record_id: str) -> Record:
        record = self._records.get(record_id) or self.refresh().get(record_id)
        if record is None or not record.path.is_file():
            raise NotFoundError("There is no such result.")
        return record

    def of_footage(self, footage: FootageId) -> list[Record]:
        """The results of this very footage, newest first."""
        found = []
        for record in self.refresh().values():
            with contextlib.suppress(VNutriError):
                found += [record] * record.footage().is_same(footage)
        return sorted(found, key=lambda record: -record.path.stat().st_mtime)

    def changed(self, record: Record) -> None:
        """Called once a record was added, corrected, made anew or deleted, from any thread."""
        if not record.path.exists():
            self._records.pop(self.id_of(record), None)
        self.follower(record.path.parent).write_soon()

    def card_of(self, record: Record) -> Card | None:
        """None unless it is a dish of a batch."""
        return self.follower(record.path.parent).cards.named(record.path.stem)

    def helpings(self, record: Record) -> list[Helping]:
        card = self.card_of(record)
        return [served.helping for served in card.dish.served] if card else []

    def new_record(self, name: str) -> Record:
        return Record(self.folder / f"{file_name(name)}-{uuid.uuid4().hex[:12]}.json")

    def listing(self) -> list[dict[str, Any]]:
        """A batch's dishes and failed jobs by participant and date, after any others, which are
        newest first. A file that cannot be read is listed with the reason."""
        records, of_batches = dict(self.refresh()), []
        for folder in {self.folder, *(path.parent for path in self._opened)}:
            cards, id_of = self.follower(folder).cards, self.ids_in(folder)
            with contextlib.suppress(VNutriError):  # The follower says what is wrong.
                for name, listed in cards.roster().items():
                    record_id = id_of(name)
                    is_there = bool(records.pop(record_id, None))
                    if (is_there or folder == self.folder) and (card := cards.named(name)):
                        entry = entry_of(card, listed) | {"id": record_id if is_there else None}
                        of_batches.append(_with_error(entry, card.error, folder))
        others = (self._entry(record_id, record) for record_id, record in records.items())
        return sorted(others, key=lambda entry: -entry["saved"]) + sorted(
            of_batches, key=lambda entry: day_order(*entry["helpings"][0][:2])
        )

    def _entry(self, record_id: str, record: Record) -> dict[str, Any]:
        stamp = stamp_of(record.path, record.corrections_path)
        known_at, entry = self._entries.get(record_id, (None, {}))
        if known_at == stamp:
            return entry
        entry = {"id": record_id, "name": record.name, "saved": 0.0, "helpings": []}
        try:
            entry |= record.summary() | {"saved": record.path.stat().st_mtime}
            entry["files"] = entry["files"][:1]
            if entry["changes"]:
                given = record.estimate().corrections
                entry |= {"reviewed_by": given.reviewed_by, "reviewed_at": given.reviewed_at}
                entry["is_corrected"] = bool(given.rows)
        except VNutriError as error:
            entry = _with_error(entry, str(error), record.path.parent)
        self._entries[record_id] = stamp, entry
        return entry


def _with_error(entry: dict[str, Any], error: str, folder: Path) -> dict[str, Any]:
    """A message starts with the file that it is about, which may be in any folder."""
    named = re.sub(r"^(?:\w:)?[\\/][^:]*[\\/]", "", error)
    return entry | {"error": without_folder(named, folder)} if error else entry
