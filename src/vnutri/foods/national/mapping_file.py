"""The file beside a user's own table, hers to edit, that gives each food its row."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from vnutri.common.files import write_atomically
from vnutri.common.spreadsheets import SheetRow, read_rows
from vnutri.foods.national.table import NEAR
from vnutri.foods.table import shares_in

COLUMNS = ("food", "code", "match", "row", "kcal", "usda_kcal", "other_candidates")
"""Only the first two are read."""
_LEAST_SHARES, _MOST_SHARES = 0.98, 1.02


def mapping_path(table: Path) -> Path:
    return table.with_name(f"{table.stem}.mapping.csv")


def write_mapping(path: Path, rows: Iterable[Sequence[str]]) -> None:
    out = io.StringIO()
    # A spreadsheet would take a name that starts so for a formula.
    cells = (["'" * cell.startswith(("=", "+", "-", "@")) + cell for cell in row] for row in rows)
    csv.writer(out, lineterminator="\n").writerows([COLUMNS, *cells])
    write_atomically(path, "\ufeff" + out.getvalue())


def read_mapping(
    path: Path, codes: Sequence[str], name_of: Callable[[str], str | None]
) -> dict[str, str]:
    """`name_of` gives a listed food's own name for any of its names."""
    # A spreadsheet drops the zeros that a code starts with.
    known = {code.lstrip("0").lower(): code for code in codes} | {code: code for code in codes}
    mapping: dict[str, str] = {}
    for row in read_rows(path, COLUMNS[:2], COLUMNS[2:]):
        if not (cell := row.text("code").lstrip("'")):
            continue
        name = name_of(row.required_text("food"))
        if name is None:
            raise row.error(f"{row.text('food')!r} is not a food that vnutri lists")
        chosen = NEAR * cell.startswith(NEAR) + _codes(row, cell.lstrip(NEAR), known)
        if mapping.setdefault(name, chosen) != chosen:
            raise row.error(f"{name} has been given the code {mapping[name]} further up")
    return mapping


def _codes(row: SheetRow, cell: str, known: dict[str, str]) -> str:
    try:
        shares = shares_in(cell.replace(",", ".") if ":" in cell else cell.replace(" ", "_"))
    except ValueError:
        shares = {}
    is_whole = _LEAST_SHARES <= sum(shares.values()) <= _MOST_SHARES
    if not (is_whole and min(shares.values()) > 0):
        raise row.error(
            f"{cell!r} is not a blend with shares that add up to 1, such as A1:.7 B2:.3"
        )
    parts = []
    for given, share in shares.items():
        if not (code := known.get(given) or known.get(given.lstrip("0").lower())):
            raise row.error(f"the table has no row with the code {given!r}")
        parts.append(code + f":{share:g}" * (len(shares) > 1))
    return " ".join(parts)
