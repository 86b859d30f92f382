"""What a batch has done: for each job, the footage, the other inputs and the dishes it gave.

An entry belongs to its footage, and its results go with it when the job's name changes.
"""

import contextlib
import json
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from vnutri.common.cache import digest
from vnutri.common.errors import VNutriError
from vnutri.common.files import write_atomically, writing
from vnutri.common.provenance import FootageId
from vnutri.records.results import Record
from vnutri.records.sources import read_sources

SET_ASIDE = "set-aside"


@dataclass(frozen=True)
class Entry:
    dishes: tuple[str, ...]
    """What follows the job's name in each dish's. One whose file is gone has been deleted."""
    footage: FootageId | None
    inputs: str
    """A digest of all that the results depend on, with the files by their content."""
    row: str = ""
    """A digest of the job as it was written down."""
    stamp: str = ""
    """As `inputs`, but with the files by their place and time, which needs no reading."""
    name_in_0_1: str | None = None
    """Set if version 0.1.0 wrote the entry. `inputs` is then that version's digest."""
    recorded: str | None = None
    """When the first file was recorded. Empty if it does not say, and None until it is asked."""


_ENTRY = TypeAdapter(Entry)


class Ledger:
    def __init__(self, out: Path) -> None:
        self.out, self._folder = out, out / ".done"
        self.entries: dict[str, Entry] = {}
        self._names_by_mark: dict[int | str | None, set[str]] = defaultdict(set)
        for path in self._folder.rglob("*.json"):
            name = path.relative_to(self._folder).as_posix().removesuffix(".json")
            with contextlib.suppress(OSError, ValueError, TypeError):  # Its job is done again.
                self._keep(name, self._read(name, path))

    def records(self, name: str) -> list[Record]:
        dishes = self.entries[name].dishes if name in self.entries else ()
        return [self.record(name + dish) for dish in dishes]

    def record(self, dish: str) -> Record:
        return Record(self.out / f"{dish}.json")

    def names_with(self, mark: int | str) -> list[str]:
        """Of the entries that have had this `row`, these `inputs` or a first file of this size."""
        return sorted(name for name in self._names_by_mark[mark] if name in self.entries)

    def write(self, name: str, entry: Entry) -> None:
        write_atomically(self._path(name), _ENTRY.dump_json(entry))
        self._keep(name, entry)

    def rename(self, name: str, new_name: str) -> None:
        """The results go first, so that a killed batch does the rest when it is run again."""
        entry = self.entries[name]
        self.write(name, entry)  # One of version 0.1.0 holds its own name.
        for dish in entry.dishes:
            self.record(name + dish).move_to(self.record(new_name + dish))
        with writing(self._folder):
            self._path(new_name).parent.mkdir(exist_ok=True)
            self._path(name).replace(self._path(new_name))
        self._keep(new_name, self.entries.pop(name))

    def set_aside(self, name: str) -> str:
        """Out of the way of a job that now has other footage. Returns the new name."""
        new_name = aside_name(name, self.entries[name].inputs)
        self.rename(name, new_name)
        return new_name

    def _keep(self, name: str, entry: Entry) -> None:
        self.entries[name] = entry
        files = entry.footage.files[:1] if entry.footage else ()
        for mark in (entry.row, entry.inputs, *(file.size for file in files)):
            self._names_by_mark[mark].add(name)

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.json"

    def _read(self, name: str, path: Path) -> Entry:
        stored = json.loads(path.read_bytes())
        if not isinstance(stored, list):
            return _ENTRY.validate_python(stored)
        inputs, dishes = stored
        endings = tuple(dish.removeprefix(name) for dish in dishes)
        footage = None
        for record in map(self.record, dishes):
            with contextlib.suppress(VNutriError):
                footage = record.footage()
                if endings != ("",):  # These are the cooks that were found in the whole of it.
                    length_s = sum(source.duration_s for source in read_sources(record.files_dir))
                    footage = replace(footage, start_s=0.0, duration_s=length_s)
                break
        return Entry(endings, footage, inputs, name_in_0_1=name)


def aside_name(name: str, about: object) -> str:
    return f"{SET_ASIDE}/{name}-{digest(about)[:8]}"
