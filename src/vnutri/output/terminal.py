"""An estimate as text for the terminal."""

import unicodedata
from typing import Literal

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from vnutri.estimation.result import Estimate
from vnutri.foods.nutrients import MAIN_NUTRIENTS, SHORT_NUTRIENTS
from vnutri.output import wording
from vnutri.output.sources import borrowing, table_lines

_MOST_PASSED_OVER, _PASSED_OVER_CHARS = 12, 64


def plain(text: str, style: str = "") -> Text:
    """Users' text, free of markup and of control characters that would drive the terminal."""
    return Text("".join(" " if unicodedata.category(c) == "Cc" else c for c in text), style)


def print_estimate(estimate: Estimate, console: Console, *, in_full: bool = False) -> None:
    """`in_full` shows every nutrient, and where each row's values come from."""
    if estimate.total is not None or estimate.ingredients:
        shown_s = (
            estimate.final_dish.time_s if estimate.final_dish and estimate.duration_s else None
        )
        heading = plain(estimate.title[0].upper() + estimate.title[1:], "bold")
        if shown_s is not None:
            heading.append(f"  (final dish at {wording.moment(shown_s)})", "not bold dim")
        console.print(heading)
        if estimate.ingredients:
            console.print(_ingredients(estimate))
        if estimate.total is not None:
            console.print(_totals(estimate, in_full))
        if in_full and estimate.ingredients:
            console.print(_sources(estimate))
    lines = [
        *(table_lines(estimate, in_full=in_full) if estimate.total else ()),
        *(
            f"Not counted: {r.name} ({wording.STATUSES[r.status]})"
            for r in wording.set_aside(estimate)
        ),
        *(f"Note: {note}" for note in wording.notes(estimate)),
        *_passed_over(estimate.findings.passed_over),
    ]
    if doubts := wording.doubts(estimate):
        lines.append(doubts)
    if asked := [question.text for question in estimate.questions if not question.yes_or_no]:
        lines.append("To narrow the range: " + " ".join(asked))
    for line in lines:
        console.print(plain(line))
    for warning in estimate.warnings:
        console.print(plain(f"Warning: {warning}", "yellow"))


def _passed_over(lines: tuple[str, ...]) -> list[str]:
    """Briefly, or a long method would push the figures off the screen."""
    shown = [
        line[:_PASSED_OVER_CHARS] + "…" * bool(line[_PASSED_OVER_CHARS:])
        for line in lines[:_MOST_PASSED_OVER]
    ]
    if more := len(lines) - len(shown):
        shown.append(f"{more} more, which --json lists")
    return [f"Passed over: {line}" for line in shown]


def _table(columns: dict[str, Literal["left", "right"]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, padding=(0, 1, 0, 0))
    for name, justify in columns.items():
        table.add_column(name, justify=justify, overflow="fold")
    return table


def _ingredients(estimate: Estimate) -> Table:
    table = _table(
        {
            **({"Time": "right"} if estimate.duration_s else {}),
            "Ingredient": "left",
            "Grams": "right",
            "80% range": "right",
            "kcal": "right",
            "Amount": "left",
            "Evidence": "left",
        }
    )
    rows = sorted(estimate.ingredients, key=lambda row: (row.time_s is None, row.time_s))
    for row in rows:
        table.add_row(
            *([wording.moment(row.time_s)] if estimate.duration_s else []),
            plain(row.name),
            wording.number(row.grams.value),
            wording.span(row.grams),
            wording.number(row.kcal),
            row.amount_source,
            wording.evidence(row),
        )
    return table


def _sources(estimate: Estimate) -> Table:
    table = _table({"Ingredient": "left", "Row of the table": "left", "Retention factors": "left"})
    for row in estimate.ingredients:
        source = "; ".join(
            filter(None, (f"{row.food_source}: {row.food_description}", borrowing(row)))
        )
        table.add_row(plain(row.name), plain(source), plain(row.retention or "none"))
    return table


def _totals(estimate: Estimate, in_full: bool) -> Table:
    portions = wording.portions(estimate)
    table = _table({"": "left", **{f"{label}\nwith 80% range": "left" for label in portions}})
    for name, first in next(iter(portions.values())).items():
        if not (in_full or name in ("kj", *SHORT_NUTRIENTS)):
            continue
        figures = [portion[name] for portion in portions.values()]
        cells = [f"{f.value} {f.unit}" + (f" ({f.span})" if f.span else "") for f in figures]
        table.add_row(first.label, *cells, style="bold" if name in MAIN_NUTRIENTS else "dim")
    return table
