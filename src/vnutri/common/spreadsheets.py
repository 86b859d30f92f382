"""The one reader of CSV files that users make: own foods, manifests and weighed records."""

import csv
import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from itertools import chain
from pathlib import Path

from vnutri.common.clock import parse_time
from vnutri.common.dates import Order, order_shown_by, parse_date
from vnutri.common.errors import InputError
from vnutri.common.files import read_text
from vnutri.common.numerals import parse_number
from vnutri.common.progress import warn

_DELIMITERS = ",;\t|"
_MAX_LINES_ABOVE_HEADER = 20
_NUTRIENT_NAMES = {
    **dict.fromkeys(("calories", "energy kcal"), "kcal"),
    **dict.fromkeys(("carbohydrate", "carbohydrate g", "carbohydrates", "carbs"), "carbs_g"),
    **dict.fromkeys(("fibre", "fiber", "fiber g"), "fibre_g"),
    **{name: f"{name}_g" for name in ("protein", "fat", "sugar")},
}
_BLANKS = {"", "-", "na", "n/a", "#n/a", "null", "none", "nan"}


@dataclass(frozen=True)
class SheetRow:
    """A row's cells by column name, and where it stands, for messages."""

    where: str
    cells: Mapping[str, str]
    may_group_with_points: bool
    """The file may be from where 1.840 is over a thousand."""
    headings: Mapping[str, str] = field(default_factory=dict)
    """As they are written, by column name."""

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.where}: {cause}")

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def required_text(self, column: str) -> str:
        if not self.text(column):
            raise self.error(f"{column} is empty")
        return self.text(column)

    def number(self, column: str) -> float | None:
        """A number of zero or more, with a decimal point or comma. None for a blank cell."""
        unit, may_group = column.rpartition("_")[2], self.may_group_with_points
        return self.parsed(
            column,
            lambda cell: parse_number(
                re.sub(rf"(?<=\d) ?{unit}$", "", cell), may_group_with_points=may_group
            ),
        )

    def parsed[T](self, column: str, parse: Callable[[str], T]) -> T | None:
        """None for a blank cell."""
        try:
            return None if self.text(column).lower() in _BLANKS else parse(self.text(column))
        except InputError as error:
            raise self.error(f"{column} {error}") from error

    def time(self, column: str) -> float | None:
        """Seconds, from seconds, M:SS or H:MM:SS. None for a blank cell."""
        if ":" not in self.text(column):
            return self.number(column)
        return self.time_in(column, self.text(column))

    def time_in(self, column: str, text: str) -> float:
        """Seconds from `text`, which is the cell or a part of it."""
        try:
            return parse_time(text)
        except InputError as error:
            raise self.error(f"{column} {error}") from error

    def required_number(self, column: str) -> float:
        number = self.number(column)
        if number is None:
            raise self.error(f"{column} is empty")
        return number


def read_dates(rows: Sequence[SheetRow], column: str, order: Order | None) -> list[date | None]:
    """Unless `order` says whether the day or the month is first, the heading may, as in
    "Date (dd/mm/yyyy)", or any date that can be read in one way only."""
    heading = rows[0].headings.get(column, "").lower() if rows else ""
    hints: dict[Order, str] = {"dmy": r"d\Wm+\Wy", "mdy": r"m\Wd+\Wy"}
    order = order or next((o for o, hint in hints.items() if re.search(hint, heading)), None)
    order = order or next(filter(None, (order_shown_by(row.text(column)) for row in rows)), None)
    return [row.parsed(column, partial(parse_date, order=order)) for row in rows]


def read_rows(
    path: Path,
    required: Sequence[str | tuple[str, ...]],
    optional: Sequence[str] = (),
    other_names: Mapping[str, str] | None = None,
) -> list[SheetRow]:
    """Read the rows under the first line that names every required column, or one of a tuple.

    The header settles the separator. Letter case, spacing and punctuation in it do not matter.
    Other columns that hold anything are named in a warning.
    """
    lines = io.StringIO(read_text(path), newline=None).readlines()
    choices = [(each,) if isinstance(each, str) else each for each in required]
    known = {_column_key(column): column for column in chain(*choices, optional)}
    known |= {_column_key(name): column for name, column in (other_names or {}).items()}
    known |= {
        _column_key(name): column
        for name, column in _NUTRIENT_NAMES.items()
        if column in known.values()
    }
    try:
        for above, line in enumerate(lines[:_MAX_LINES_ABOVE_HEADER]):
            for delimiter in _DELIMITERS:
                (names,) = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
                columns = _columns(names, known)
                if all(set(choice) & set(columns) for choice in choices):
                    return _rows(path, lines, above, delimiter, names, columns)
    except csv.Error as error:
        raise InputError(f"{path}: not a CSV file ({error})") from error
    wanted = ", ".join(map(" or ".join, choices))
    raise InputError(f"{path}: no header line with the columns {wanted}")


def _column_key(name: str) -> str:
    """Without a hint of the form that every cell may have anyway, as in "Start (mm:ss)"."""
    hints = r"s|secs?|seconds|(h+:)?m+:ss|[dmy]+\W[dmy]+\W[dmy]+"
    return re.sub(rf"[(\[]({hints})[)\]]|[\W_]", "", name.lower())


def _columns(names: list[str], known: Mapping[str, str]) -> list[str | None]:
    """A column's own name comes before its other names: `start` before `start_time`."""
    keys = list(map(_column_key, names))
    columns = [known.get(key) for key in keys]
    own_keys = [_column_key(column or "") for column in columns]
    return [
        column if own == key or own not in keys else None
        for column, key, own in zip(columns, keys, own_keys, strict=True)
    ]


def _rows(
    path: Path,
    lines: list[str],
    above: int,
    delimiter: str,
    names: list[str],
    columns: list[str | None],
) -> list[SheetRow]:
    if twice := [column for column in columns if column and columns.count(column) > 1]:
        raise InputError(f"{path}: the column {twice[0]} appears twice")
    reader = csv.reader(lines[above + 1 :], delimiter=delimiter, skipinitialspace=True)
    header = list(map(_column_key, names))
    rows, text = [], "".join(lines[above + 1 :])
    is_continental = delimiter != "," or bool(re.search(r'"[\d.]+,\d+"', text))
    headings = {column: name for column, name in zip(columns, names, strict=True) if column}
    unread: set[int] = set()
    for raw in reader:
        cells = [" ".join(cell.replace("\0", "").split()) for cell in raw]
        named = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
        where = f"{path}, line {above + 1 + reader.line_num}"
        row = SheetRow(where, named, is_continental, headings)
        if any(cells[len(columns) :]):
            raise row.error("more cells than the header has; put quotes round a cell with a comma")
        is_header = list(map(_column_key, cells)) == header
        if re.search(r"\w", "".join(cells)) and not is_header:
            rows.append(row)
            unread.update(i for i, cell in enumerate(cells) if cell and not columns[i])
    if unread:
        titles = ", ".join(repr(names[i].strip() or f"number {i + 1}") for i in sorted(unread))
        warn(f"{path}: these columns are not read: {titles}.")
    return rows
