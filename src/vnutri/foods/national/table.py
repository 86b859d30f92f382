"""A national table, with the row that stands for each listed food."""

import csv
import gzip
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from vnutri.common.cache import Arrays, cached
from vnutri.foods.composition import DATA_DIR
from vnutri.foods.editions import SHIPPED, Edition
from vnutri.foods.national.cells import Value
from vnutri.foods.nutrients import Values

MAPPING_PATH = DATA_DIR / "mapping.csv"
NEAR = "~"
"""Before a code: the table lacks the very food, and this row is of one like it."""


@dataclass(frozen=True)
class TableRow:
    name: str
    per_100g: Values
    limits: frozenset[int] = frozenset()
    """The places of values that the table gives as less than a limit. They are half of it."""

    @classmethod
    def of(cls, name: str, values: list[Value | None]) -> TableRow:
        per_100g = tuple(v and round(v.amount / (2 if v.is_limit else 1), 6) for v in values)
        return cls(name, per_100g, frozenset(i for i, v in enumerate(values) if v and v.is_limit))

    @classmethod
    def from_cells(cls, cells: list[str]) -> TableRow:
        values = [Value(float(c.lstrip("<")), c[0] == "<") if c else None for c in cells[1:]]
        return cls.of(cells[0], values)

    def to_cells(self) -> list[str]:
        return [
            self.name,
            *(
                "" if value is None else f"<{2 * value:g}" if i in self.limits else f"{value:g}"
                for i, value in enumerate(self.per_100g)
            ),
        ]


@dataclass(frozen=True, eq=False)
class NationalTable:
    edition: Edition
    cells: Mapping[str, list[str]]
    """By code, as `TableRow.to_cells` gives them. A run needs few, so they are parsed as asked."""
    mapping: Mapping[str, str]
    """By a listed food's name: a code, or a blend such as "17-063:.55 17-377:.45"."""

    def row(self, code: str) -> TableRow:
        return TableRow.from_cells(self.cells[code])


@cache
def shipped(name: str) -> NationalTable:
    """Of CoFID or Ciqual."""
    lines = gzip.decompress((DATA_DIR / f"{name}.csv.gz").read_bytes()).decode().splitlines()
    with MAPPING_PATH.open(encoding="utf-8", newline="") as file:
        mapping = {row["name"]: row[name] for row in csv.DictReader(file) if row[name]}
    return NationalTable(SHIPPED[name], {row[0]: row[1:] for row in csv.reader(lines[1:])}, mapping)


_AT_HAND: dict[Edition, NationalTable] = {}


def keep_at_hand(table: NationalTable, *, in_cache: bool = False) -> None:
    """A result names a user's table but cannot hold it. From the cache, a food that is added to the
    result on a later day can still be given that table's values."""
    if table.edition.key:
        _AT_HAND[table.edition] = table
        if in_cache:
            stored = json.dumps([table.cells, table.mapping]).encode
            cached(["table", table.edition.key], lambda: {"json": np.array(stored())})


def table_of(edition: Edition) -> NationalTable | None:
    """None for a user's own that has been neither read in this run nor kept in the cache."""
    if not edition.key:
        return shipped(edition.name) if edition.name in SHIPPED else None

    def lacking() -> Arrays:
        raise LookupError

    if edition not in _AT_HAND:
        try:
            stored = cached(["table", edition.key], lacking)["json"].item()
        except LookupError:  # Her mapping may have been edited since.
            return next((t for e, t in reversed(_AT_HAND.items()) if e.name == edition.name), None)
        _AT_HAND[edition] = NationalTable(edition, *json.loads(stored))
    return _AT_HAND[edition]
