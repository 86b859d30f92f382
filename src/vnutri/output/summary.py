"""The tables of a batch."""

import csv
import io
from collections.abc import Iterable, Mapping

from vnutri.output.cards import SUMMARY_COLUMNS, Card, csv_line
from vnutri.output.exports import DISH_COLUMNS, csv_text, export
from vnutri.output.intake import HELPING_COLUMNS, INTAKE_COLUMNS, intake_row
from vnutri.records.intake import days_of

DayLines = dict[tuple[object, ...], str]
"""The lines of intake.csv, by all that each depends on."""


def batch_tables(cards: Mapping[str, Card], known: DayLines | None = None) -> dict[str, str]:
    """Each file's content. Lines that are `known` are not worked out again, and it is left with
    those of this call."""
    known, lines, helping_lines = {} if known is None else known, DayLines(), list[str]()
    line_of = {
        id(served): line
        for card in cards.values()
        for served, line in zip(card.dish.served, card.helping_lines, strict=True)
    }
    for day in days_of(card.dish for card in cards.values()):
        stamps = ((dish.name, cards[dish.name].stamp) for dish, _ in day.helpings)
        key = (day.participant, day.date, day.undated, *stamps)
        lines[key] = known.get(key) or csv_line(INTAKE_COLUMNS, intake_row(day))
        helping_lines += (line_of[id(served)] for _, served in day.helpings)
    known.clear()
    known.update(lines)
    absent = ({"dish": name, "error": cards[name].error} for name in sorted(cards))
    return {
        "summary.csv": _table(SUMMARY_COLUMNS, (card.summary_line for card in cards.values())),
        "helpings.csv": _table(HELPING_COLUMNS, helping_lines),
        "intake.csv": _table(INTAKE_COLUMNS, lines.values()),
        "failures.csv": csv_text(["dish", "error"], (row for row in absent if row["error"])),
        "dictionary.csv": _dictionary(),
    }


def _table(columns: Iterable[str], lines: Iterable[str]) -> str:
    text = csv_text(columns, ()).removeprefix("\ufeff") + "".join(lines)
    return "\ufeff" * (not text.isascii()) + text  # As `csv_text` marks it for Excel.


def _dictionary() -> str:
    """That of the exports, of which `csv` covers most of summary.csv, and the batch's own."""
    tables = {
        "summary.csv": {c: text for c, text in SUMMARY_COLUMNS.items() if c not in DISH_COLUMNS},
        "helpings.csv": HELPING_COLUMNS,
        "intake.csv": INTAKE_COLUMNS,
    }
    exported = csv.DictReader(io.StringIO(export({}, "dictionary").removeprefix("\ufeff")))
    own = (
        {"format": table, "column": column, "meaning": meaning}
        for table, columns in tables.items()
        for column, meaning in columns.items()
    )
    return csv_text(exported.fieldnames or (), [*exported, *own])
