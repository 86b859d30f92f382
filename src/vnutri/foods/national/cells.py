"""The cells of a published table: its sheets, and the ways in which it writes a value."""

import csv
import io
import re
import warnings
import zipfile
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from vnutri.common.errors import InputError
from vnutri.common.files import read_text, require_file

MAX_ROWS = 50_000
_MAX_COLUMNS, _MAX_UNPACKED_BYTES = 1000, 300_000_000
_UNKNOWN = {
    "",
    "-",
    "--",
    "–",
    "—",
    "n",
    "na",
    "n/a",
    "#n/a",
    "nd",
    "n.d.",
    "nan",
    "null",
    "*",
    ".",
}
_TRACE = re.compile(r"tr\.?|traces?|bdl|< ?lo[dq]")
# Brackets and stars mark a less sure value, and ± its deviation.
_VALUE = re.compile(r"(<|≤)? ?(\d[\d.,]*(?:e-?\d\d?)?|[.,]\d+) ?(?:\*+|(?:±|\+/?-).*)?")
_DECIMAL_COMMA = re.compile(r"\d,(\d{1,2}|\d{4,})\b|\b0,\d")
Grid = list[list[str]]


class Value(NamedTuple):
    amount: float
    is_limit: bool = False
    """The table says only that there is less than this."""


def read_value(cell: str, *, has_decimal_commas: bool) -> Value | None:
    """None is unknown, and a trace is zero. Raises ValueError for what is no value."""
    text = re.sub(r"(?<=\d) (?=\d{3}\b)", "", cell.lower().strip("[]() "))
    if text in _UNKNOWN:
        return None
    if _TRACE.fullmatch(text):
        return Value(0.0)
    if not (found := _VALUE.fullmatch(text)):
        raise ValueError(cell)
    digits = found[2]
    if has_decimal_commas:
        digits = digits.replace(".", "").replace(",", ".") if "," in digits else digits
    return Value(float(digits.replace(",", "")), bool(found[1]))


def has_decimal_commas(cells: list[str]) -> bool:
    """Settled for a whole sheet, since "1,234" by itself could be either."""
    return any(_DECIMAL_COMMA.search(cell) for cell in cells)


def read_sheets(path: Path) -> dict[str, Grid]:
    """By what a message calls each. A row's place in its grid is its number, less one."""
    require_file(path)
    if path.suffix.lower() in (".xls", ".ods", ".pdf", ".gz", ".zip"):
        raise InputError(f"{path}: a table must be CSV or .xlsx; save it as one of those")
    is_workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    sheets = _workbook(path) if is_workbook else {str(path): _separated(path)}
    if any(len(grid) > MAX_ROWS for grid in sheets.values()):
        raise InputError(f"{path}: past the limit of {MAX_ROWS:,} rows")
    return {
        name: [[" ".join(cell.split()) for cell in row[:_MAX_COLUMNS]] for row in grid]
        for name, grid in sheets.items()
    }


def _separated(path: Path) -> Grid:
    text = read_text(path)

    def rows(delimiter: str, most: int) -> Grid:
        return list(islice(csv.reader(io.StringIO(text, newline=None), delimiter=delimiter), most))

    def words_apart(delimiter: str) -> int:
        """The header decides, since decimal commas would part the rows below it."""
        return max(sum(bool(re.search(r"[^\W\d]", c)) for c in row) for row in rows(delimiter, 40))

    try:
        return rows(max(";\t|,", key=words_apart), MAX_ROWS + 1)
    except (csv.Error, ValueError) as error:
        raise InputError(f"{path}: not a CSV file ({error})") from error


def _workbook(path: Path) -> dict[str, Grid]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as packed:
            if sum(part.file_size for part in packed.infolist()) > _MAX_UNPACKED_BYTES:
                raise InputError(f"{path}: past the limit of {_MAX_UNPACKED_BYTES / 1e6:g} MB")
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            sheets = load_workbook(file, read_only=True, data_only=True).worksheets
            return {
                f"{path}, sheet {sheet.title!r}": [
                    ["" if cell is None else str(cell) for cell in row]
                    for row in islice(sheet.iter_rows(values_only=True), MAX_ROWS + 1)
                ]
                for sheet in sheets
            }
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise InputError(f"{path}: not an Excel workbook that can be read ({error})") from error
