"""The one reader of CSV files that users make: own foods, manifests and weighed records."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from vnutri.clock import parse_time
from vnutri.errors import InputError
from vnutri.files import read_text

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
class Row:
    """A row's cells by column name, and where it stands, for messages."""

    where: str
    cells: Mapping[str, str]
    may_group_with_points: bool
    """The file may be from where 1.840 is over a thousand."""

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
        cell = self.text(column)
        if cell.lower() in _BLANKS:
            return None
        cell = re.sub(rf"(?<=\d) ?{column.rpartition('_')[2]}$|(?<=\d) (?=\d{{3}}\b)", "", cell)
        found = re.fullmatch(r"([1-9]\d{0,2})([.,])(\d{3})", cell)
        if found and (found[2] == "," or self.may_group_with_points):
            raise self.error(
                f"{column} {cell!r} is ambiguous; write {found[1]}{found[3]} or {cell}0"
            )
        if not re.fullmatch(r"\+?(\d{1,15}[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?", cell):
            raise self.error(f"{column} {cell!r} is not a plain number of zero or more")
        return float(cell.replace(",", "."))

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


def read_rows(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    other_names: Mapping[str, str] | None = None,
) -> list[Row]:
    """Read the rows under the first line that names every required column.

    The header settles the separator. Letter case, spacing and punctuation in it do not matter.
    """
    lines = io.StringIO(read_text(path), newline=None).readlines()
    known = {_column_key(column): column for column in (*required, *optional)}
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
                columns = [known.get(_column_key(name)) for name in names]
                if set(required) <= set(columns):
                    return _rows(path, lines, above, delimiter, columns)
    except csv.Error as error:
        raise InputError(f"{path}: not a CSV file ({error})") from error
    raise InputError(f"{path}: no header line with the columns {', '.join(required)}")


def _column_key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _rows(
    path: Path, lines: list[str], above: int, delimiter: str, columns: list[str | None]
) -> list[Row]:
    if twice := [column for column in columns if column and columns.count(column) > 1]:
        raise InputError(f"{path}: the column {twice[0]} appears twice")
    reader = csv.reader(lines[above + 1 :], delimiter=delimiter, skipinitialspace=True)
    rows, text = [], "".join(lines[above + 1 :])
    is_continental = delimiter != "," or bool(re.search(r'"[\d.]+,\d+"', text))
    for raw in reader:
        cells = [" ".join(cell.replace("\0", "").split()) for cell in raw]
        named = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
        row = Row(f"{path}, line {above + 1 + reader.line_num}", named, is_continental)
        if any(cells[len(columns) :]):
            raise row.error("more cells than the header has; put quotes round a cell with a comma")
        is_header = all(_column_key(cell) == _column_key(name) for name, cell in named.items())
        if re.search(r"\w", "".join(cells)) and not is_header:
            rows.append(row)
    return rows
