"""Published tables of food composition, and the two that ship: USDA SR28 and FNDDS."""

import csv
import gzip
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from vnutri.foods.nutrients import NUTRIENTS, Values

DATA_DIR = Path(__file__).parent / "data"
SR28, FNDDS = "USDA SR28", "USDA FNDDS 2021-2023"
TABLE_PATHS = {SR28: DATA_DIR / "sr28.csv.gz", FNDDS: DATA_DIR / "fndds.csv.gz"}
COLUMNS = ("code", "description", "is_ingredient", "portions_g", "refuse_percent", *NUTRIENTS)
FOOD_TABLE_VERSION = "sr28-3"


@dataclass(frozen=True)
class Entry:
    table: str
    """The publisher's name for the table, with its edition."""
    description: str
    per_100g: Values
    portions_g: str
    """Such as "cup=160 each=125"."""
    edible_share: float | None
    """Of the food as bought, without bone, shell or rind. None where the table does not say."""
    is_ingredient: bool
    """Whether a search for an ingredient may find it."""


@dataclass(frozen=True, eq=False)
class Composition:
    """All that the rest of the package knows of the tables."""

    entries: Mapping[str, Entry]
    """By the tables' own codes: five digits in SR28, and eight in FNDDS."""
    first: Composition | None = None
    """A user's own table, which is searched before these."""


class _Entries(Mapping[str, Entry]):
    """Parses a row when it is asked for, since most runs need only an eighth of them."""

    def __init__(self, paths: Mapping[str, Path]) -> None:
        self._lines = {
            line[: line.index(",")]: (table, line)
            for table, path in paths.items()
            for line in gzip.decompress(path.read_bytes()).decode().splitlines()[1:]
        }
        self._parsed: dict[str, Entry] = {}

    def __getitem__(self, code: str) -> Entry:
        if code not in self._parsed:
            table, line = self._lines[code]
            _, description, is_ingredient, portions, refuse, *values = next(csv.reader([line]))
            self._parsed[code] = Entry(
                table,
                description,
                tuple([float(value) if value else None for value in values]),
                portions,
                (100 - int(refuse)) / 100 if refuse else None,
                is_ingredient == "yes",
            )
        return self._parsed[code]

    def __iter__(self) -> Iterator[str]:
        return iter(self._lines)

    def __len__(self) -> int:
        return len(self._lines)


@cache
def usda() -> Composition:
    return Composition(_Entries(TABLE_PATHS))
