"""Reading a table as its publisher laid it out. Whatever is not used is named."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from statistics import median

from vnutri.common.errors import InputError
from vnutri.foods.carbohydrate import CARBOHYDRATE_WORDS, Carbohydrate
from vnutri.foods.national.cells import Grid, Value, has_decimal_commas, read_sheets, read_value
from vnutri.foods.national.headings import Column, carbohydrate_of, code_and_name, column_of
from vnutri.foods.national.table import TableRow
from vnutri.foods.nutrients import (
    KJ_PER_KCAL,
    MAIN_NUTRIENTS,
    NUTRIENTS,
    PLACE,
    atwater_kcal,
    most_per_100g,
)

_MOST_TITLE_ROWS, _MOST_HEADER_ROWS, _LEAST_COLUMNS = 30, 4, 3
_SLACK = 1.12  # As monosaccharides, 100 g of starch is 110 g.
_IS_VALUE = re.compile(r"[\[(<]? ?\d[\d.,]*\W*(±.*)?")


@dataclass
class Published:
    rows: dict[str, TableRow] = field(default_factory=dict)
    """By code."""
    carbohydrate: Carbohydrate = "total"
    has_unit: dict[str, bool] = field(default_factory=dict)
    """For each nutrient that it has a column for."""
    unused: list[str] = field(default_factory=list)
    """Headings."""
    notes: list[str] = field(default_factory=list)


def read_published(path: Path) -> Published:
    """The sheets of a workbook are joined by their codes."""
    table, stated = Published(), None
    foods: dict[str, tuple[str, list[Value | None]]] = {}
    for where, grid in read_sheets(path).items():
        start, headings = _header(grid)
        if not headings:
            table.notes.append(f"{where}: no header with a food's name and nutrients; not read.")
            continue
        columns = sorted(filter(None, (column_of(*each) for each in enumerate(headings))))
        sheet = _Sheet(where, grid, start, headings, columns)
        for code, (name, values) in sheet.foods(table.notes).items():
            earlier = foods.setdefault(code, (name, values))[1]
            earlier[:] = [old or new for old, new in zip(earlier, values, strict=True)]
        table.has_unit = {c.nutrient: c.has_unit for c in reversed(columns)} | table.has_unit
        table.unused += sheet.unused()
        carbs = (headings[c.place] for c in columns if c.nutrient == "carbs_g")
        stated = stated or carbohydrate_of(next(carbs, ()))
    if not foods:
        raise InputError(
            f"{path}: no foods under a header with a column of names, such as 'Food name', and "
            "columns of nutrients, such as 'Energy (kcal)' or 'PROTCNT'"
        )
    if lacking := [name for name in MAIN_NUTRIENTS if name not in table.has_unit]:
        raise InputError(
            f"{path}: no column was recognised as {lacking[0]}; head one with that name"
        )
    table.rows = {code: TableRow.of(*food) for code, food in foods.items()}
    table.carbohydrate = stated or _carbohydrate_by_energy(list(table.rows.values()))
    if not stated:
        table.notes.append(
            f"{path}: to judge by its energy, its carbohydrate is "
            f"{CARBOHYDRATE_WORDS[table.carbohydrate]}. To settle that, head the column CHOCDF "
            "(total), CHOAVL (available) or CHOAVLM (as monosaccharides)."
        )
    return table


def _header(grid: Grid) -> tuple[int, list[list[str]]]:
    """Where the foods start, and the cells that head each column."""
    for top, row in enumerate(grid[:_MOST_TITLE_ROWS]):
        if sum(bool(column_of(0, [cell])) for cell in row) < _LEAST_COLUMNS:
            continue
        # Names that vnutri does not know may stand over tags that it does.
        first = top - (top > 0 and sum(map(bool, grid[top - 1])) > _LEAST_COLUMNS)
        start = top + 1
        while start < min(len(grid), top + _MOST_HEADER_ROWS) and _is_heading(grid[start]):
            start += 1
        headings = [
            list(filter(None, own)) for own in zip_longest(*grid[first:start], fillvalue="")
        ]
        if code_and_name(headings)[1] is not None:
            return start, headings
    return 0, []


def _is_heading(row: Sequence[str]) -> bool:
    return sum(map(bool, row)) >= _LEAST_COLUMNS and not any(map(_IS_VALUE.fullmatch, row))


class _Sheet:
    def __init__(
        self, where: str, grid: Grid, start: int, headings: list[list[str]], columns: list[Column]
    ) -> None:
        self.where, self.headings, self.columns = where, headings, columns
        self.code, name = code_and_name(headings)
        self.name = name or 0
        if self.code is None and self.name == 1 and not headings[0]:
            self.code = 0
        self.rows = {
            number: row + [""] * (len(headings) - len(row))
            for number, row in enumerate(grid[start:], start + 1)
            if any(row) and row not in grid[:start]
        }
        cells = [row[column.place] for row in self.rows.values() for column in columns]
        self.has_decimal_commas = has_decimal_commas(cells)
        self.columns = [self._with_energy_unit(column) for column in columns]

    def _with_energy_unit(self, column: Column) -> Column:
        """Energy without a unit is in kJ if it is over what fat could give."""
        if column.nutrient != "kcal" or column.has_unit:
            return column
        values = (self._value(row[column.place], []) for row in self.rows.values())
        amounts = [value.amount for value in values if value]
        is_kj = sum(kcal > most_per_100g("kcal") for kcal in amounts) > len(amounts) / 20
        return column._replace(factor=1 / KJ_PER_KCAL) if is_kj else column

    def _value(self, cell: str, unread: list[str]) -> Value | None:
        try:
            return read_value(cell, has_decimal_commas=self.has_decimal_commas)
        except ValueError:
            unread.append(cell)
            return None

    def foods(self, notes: list[str]) -> dict[str, tuple[str, list[Value | None]]]:
        foods: dict[str, tuple[str, list[Value | None]]] = {}
        faults, nameless = [], []
        for number, row in self.rows.items():
            if any(row[len(self.headings) :]):
                raise InputError(f"{self.where}, row {number}: more cells than the header has")
            code = re.sub(r"[\s:]", "_", row[self.name if self.code is None else self.code])
            unread: list[str] = []
            values = self._values(row, unread)
            if not (code and row[self.name]):
                nameless += [number] * any(values)
            elif any(values) or unread:  # Or else it is the title of a group.
                faults += [f"{cell!r} in row {number}" for cell in unread]
                if foods.setdefault(code, (row[self.name], values))[1] != values:
                    raise InputError(f"{self.where}, row {number}: {code} is listed twice")
        if faults:
            notes.append(
                f"{self.where}: cells that are no possible value are taken as unknown: "
                f"{len(faults)}, from {faults[0]} on."
            )
        if nameless:
            notes.append(
                f"{self.where}: rows without a code or a name are not read: {len(nameless)}, "
                f"from row {nameless[0]} on."
            )
        return foods

    def _values(self, row: list[str], unread: list[str]) -> list[Value | None]:
        values: list[Value | None] = [None] * len(NUTRIENTS)
        for column in self.columns:
            place = PLACE[column.nutrient]
            if values[place] is None and (value := self._value(row[column.place], unread)):
                amount = value.amount * column.factor
                if amount > _SLACK * most_per_100g(column.nutrient):
                    unread.append(row[column.place])
                else:
                    values[place] = value._replace(amount=amount)
        return values

    def unused(self) -> list[str]:
        used = {self.code, self.name, *(column.place for column in self.columns)}
        return [
            " ".join(own) or f"number {place + 1}"
            for place, own in enumerate(self.headings)
            if place not in used and any(row[place] for row in self.rows.values())
        ]


def _carbohydrate_by_energy(rows: Sequence[TableRow]) -> Carbohydrate:
    """Each definition has its own energy factors. A total is never less than its fibre."""
    misfits: dict[Carbohydrate, list[float]] = {"total": [], "available": [], "monosaccharide": []}
    more_fibre = 0
    for kcal, protein, fat, carbs, fibre, *_ in (row.per_100g for row in rows):
        if kcal and carbs and protein is not None and fat is not None:
            left, fibre = kcal - atwater_kcal(protein, fat, 0), fibre or 0.0
            more_fibre += fibre > carbs
            for kind, fits in (
                ("total", (4 * carbs, 4 * carbs - 2 * fibre)),
                ("available", (4 * carbs + 2 * fibre,)),
                ("monosaccharide", (3.75 * carbs,)),
            ):
                misfits[kind].append(min(abs(left - fit) for fit in fits) / kcal)  # type: ignore[index]
    if more_fibre > len(rows) / 100:
        del misfits["total"]
    return min(misfits, key=lambda kind: median(misfits[kind] or [0]))
