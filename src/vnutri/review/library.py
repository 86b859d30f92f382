"""The results that a review session may show. Nothing else is ever served."""

import contextlib
import hashlib
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from vnutri.common.errors import InputError, VNutriError, printable
from vnutri.common.provenance import FootageId
from vnutri.records.jobs import file_name
from vnutri.records.results import CORRECTIONS_SUFFIX, Record


def default_folder() -> Path:
    return user_data_path("vnutri") / "results"


def without_folder(error: Exception, folder: Path) -> str:
    """The message as the page shows it, with files by their names alone."""
    return str(error).replace(printable(str(folder)), "").lstrip("/\\")


class NotFoundError(InputError):
    pass


class Library:
    """The results in `folder`, where new ones go too, and others that were opened by name."""

    def __init__(self, folder: Path, opened: Iterable[Path] = ()) -> None:
        self.folder, self._opened = folder.resolve(), [path.resolve() for path in opened]
        self._records: dict[str, Record] = {}

    @staticmethod
    def id_of(record: Record) -> str:
        """A page asks by this, so that no request ever holds a path."""
        return hashlib.sha256(bytes(record.path)).hexdigest()[:16]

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

    def new_record(self, name: str) -> Record:
        return Record(self.folder / f"{file_name(name)}-{uuid.uuid4().hex[:12]}.json")

    def listing(self) -> list[dict[str, Any]]:
        """Newest first. A file that cannot be read is listed with the reason."""
        entries = []
        for record_id, record in self.refresh().items():
            entry: dict[str, Any] = {"id": record_id, "name": record.name, "saved": 0.0}
            try:
                entry |= record.summary() | {"saved": record.path.stat().st_mtime}
            except VNutriError as error:
                entry["error"] = without_folder(error, record.path.parent)
            entries.append(entry)
        return sorted(entries, key=lambda entry: -entry["saved"])
