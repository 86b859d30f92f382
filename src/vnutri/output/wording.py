"""The words and number formats that the terminal, the report and the review page share."""

import math
from dataclasses import dataclass

from vnutri.common.clock import format_time
from vnutri.estimation.result import (
    TYPICAL,
    UNIDENTIFIED,
    Estimate,
    Ingredient,
    Nutrition,
    Range,
    kilojoules,
)
from vnutri.foods.nutrients import LABELS, unit_of
from vnutri.sources import source_named

CAUTION = "An estimate, not a measurement. Do not use it to dose insulin or other medicine."
STATUSES = {
    "discarded": "discarded",
    "unlisted": "not on the list",
    "removed": "removed",
    "doubtful": "not sure",
}


def heading(estimate: Estimate) -> str:
    return "No food found" if estimate.is_empty else estimate.title


def number(value: float) -> str:
    """At most three significant figures, and one decimal only below ten."""
    if value < 9.95:
        return f"{value:.1f}".removesuffix(".0")
    return f"{round(value, min(0, 2 - int(math.log10(value)))):,.0f}"


def span(amount: Range) -> str:
    return f"{number(amount.low)}–{number(amount.high)}"


def amount_origin(row: Ingredient) -> str:
    is_typical = row.amount_source == TYPICAL
    return "typical amount" if is_typical else source_named(row.amount_source).amount_words


def evidence(row: Ingredient) -> str:
    if row.id == UNIDENTIFIED:
        return "not named"
    return ", ".join(source_named(source).evidence_words for source in row.evidence) or "inferred"


def moment(time_s: float | None) -> str:
    return "" if time_s is None else format_time(time_s)


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    unit: str
    span: str
    """Empty if the value is unknown."""


def figures(nutrition: Nutrition) -> dict[str, Figure]:
    """Every nutrient as text, with energy in kJ too."""

    def figure(label: str, amount: Range | None, unit: str) -> Figure:
        if amount is None:
            return Figure(label, "unknown", "", "")
        return Figure(label, "≥ " * amount.at_least + number(amount.value), unit, span(amount))

    texts = {
        name: figure(LABELS[name], amount, unit_of(name)) for name, amount in nutrition.items()
    }
    return {"kcal": texts.pop("kcal"), "kj": figure("", kilojoules(nutrition), "kJ"), **texts}


def portions(estimate: Estimate) -> dict[str, dict[str, Figure]]:
    """The figures of each portion that is known, under a label that says which it is."""
    labelled = {
        estimate.scope.capitalize(): estimate.total,
        f"Per serving (1 of {estimate.servings or 0:g})": estimate.per_serving,
        "Per 100 g cooked": estimate.per_100g,
        f"Portion eaten ({estimate.eaten_share or 0:.0%})": estimate.eaten,
    }
    return {label: figures(nutrition) for label, nutrition in labelled.items() if nutrition}


def notes(estimate: Estimate) -> list[str]:
    rows = (*estimate.ingredients, *estimate.left_out)
    return [f"{row.name}: {note}" for row in rows for note in (*row.notes, *row.changes)]


def set_aside(estimate: Estimate) -> list[Ingredient]:
    return [row for row in estimate.left_out if row.status != "doubtful"]


def doubts(estimate: Estimate) -> str:
    """Empty if no food is in doubt."""
    rows = sorted(
        (r for r in estimate.left_out if r.status == "doubtful"), key=lambda r: -r.confidence
    )
    named = ", ".join(f"{row.name} ({row.confidence:.0%})" for row in rows)
    is_held = (
        any(row.id == UNIDENTIFIED for row in estimate.ingredients)
        and not estimate.findings.regression
    )
    return (
        named
        and f"Not sure, so {'only counted as unidentified' if is_held else 'not counted'}: {named}"
    )
