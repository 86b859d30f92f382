"""The rows of helpings.csv and intake.csv."""

import math
from collections.abc import Iterable
from typing import Any

from vnutri.estimation.result import Nutrition, kilojoules
from vnutri.foods.nutrients import LABELS, NUTRIENTS, decimals_of, unit_of
from vnutri.records.intake import Day, Dish, Served, Status

_BOUNDS = {"low": "Lower", "high": "Upper"}
_GAPS: dict[str, tuple[Status, ...]] = {
    "missing_portion": ("no portion",),
    "failed": ("failed", "deleted", "waiting", "no total"),
}
_WHY_NOT_COUNTED: dict[Status, str] = {
    "no portion": "No portion",
    "no total": "No total",
    "failed": "Failed",
    "deleted": "Deleted",
    "waiting": "Not yet estimated",
}


def _ranges(nutrients: Iterable[str]) -> dict[str, str]:
    return {
        f"{name}_{bound}": f"{end} end of the 80% range of {name}"
        + ". Empty if something is missing from the sum" * (bound == "high")
        for name in nutrients
        for bound, end in _BOUNDS.items()
    }


def _amounts(of: str) -> dict[str, str]:
    meanings = {name: f"{LABELS[name]} in {unit_of(name)}, {of}" for name in NUTRIENTS}
    energy = {"kcal": meanings["kcal"], **_ranges(["kcal"]), "kj": f"Energy in kJ, {of}"}
    lacking = "Nutrients that some food or dish has no value for, so that the sum is too low"
    return energy | meanings | {"too_low": lacking}


HELPING_COLUMNS = {
    "participant": "Who ate it",
    "date": "The day, as 2024-03-31",
    "date_from": "manifest or footage",
    "meal": "As the manifest has it",
    "dish": "The dish's name in summary.csv or failures.csv",
    "title": "What the dish is called",
    "status": "counted, no portion, no total, failed, deleted or waiting. Only counted rows add up",
    "eaten": "The portion, as it was given",
    "eaten_from": "manifest or page",
    "eaten_share": "The share of the whole dish that this is, where 1 is all of it",
    "reviewed_by": "Who marked the dish as reviewed",
    "reviewed_at": "When, in ISO 8601",
    **_amounts("of the portion"),
    "notes": "What to know before using the numbers",
}
INTAKE_COLUMNS = {
    "participant": HELPING_COLUMNS["participant"],
    "date": "The day, as 2024-03-31. Empty for the participant's dishes that have none",
    "complete": "yes if all of the day's dishes are counted. If no, the sums are too low",
    "dishes": "How many dishes the participant had that day",
    "reviewed": "How many of them are marked as reviewed",
    "missing_portion": "How many lack a portion that can be used",
    "failed": "How many failed, were deleted, have no total or are not yet estimated",
    **_amounts("of the day's counted helpings"),
    **_ranges(NUTRIENTS[1:]),
    "table": "The tables of food composition that the dishes were estimated with",
    "carbohydrate": "Their definitions of carbohydrate",
    "notes": "Why the day is not complete",
}


def _cells(amounts: Nutrition, with_ranges: Iterable[str]) -> dict[str, Any]:
    known = {name: a for name, a in (amounts | {"kj": kilojoules(amounts)}).items() if a}
    places = {name: 1 if name == "kj" else decimals_of(name) - 1 for name in known}
    cells: dict[str, Any] = {name: round(a.value, places[name]) for name, a in known.items()}
    for name in filter(known.__contains__, with_ranges):
        amount = known[name]
        cells[f"{name}_low"] = round(amount.low, places[name])
        cells[f"{name}_high"] = round(amount.high, places[name]) if amount.high < math.inf else None
    return cells | {"too_low": "; ".join(n for n, a in amounts.items() if a and a.at_least)}


def helping_row(dish: Dish, served: Served) -> dict[str, Any]:
    helping = served.helping
    alone = Day(helping.participant, helping.date, [(dish, served)])
    return {
        "participant": helping.participant,
        "date": helping.date,
        "date_from": helping.date_from,
        "meal": helping.meal,
        "dish": dish.name,
        "title": dish.title,
        "status": served.status,
        "eaten": served.portion and str(served.portion),
        "eaten_from": served.portion_from,
        "eaten_share": served.share,
        "reviewed_by": dish.reviewed_by,
        "reviewed_at": dish.reviewed_at,
        **_cells(alone.amounts(NUTRIENTS), ["kcal"]),
        "notes": served.note,
    }


def day_counts(day: Day) -> dict[str, Any]:
    """A day's row without its nutrients."""
    notes = [
        f"{why}: {', '.join(dish.name for dish in dishes)}."
        for status, why in _WHY_NOT_COUNTED.items()
        if (dishes := day.dishes(status))
    ]
    if not day.date:
        notes.append("These dishes have no date.")
    elif day.undated:
        notes.append(f"Dishes of this participant without a date: {day.undated}.")
    return {
        "participant": day.participant,
        "date": day.date,
        "complete": "yes" if day.is_complete else "no",
        "dishes": len(day.dishes()),
        "reviewed": sum(bool(dish.reviewed_at) for dish in day.dishes()),
        **{column: len(day.dishes(*statuses)) for column, statuses in _GAPS.items()},
        "notes": " ".join(notes),
    }


def intake_row(day: Day) -> dict[str, Any]:
    made_with = {
        column: "; ".join(sorted({getattr(dish, column) for dish in day.dishes("counted")}))
        for column in ("table", "carbohydrate")
    }
    return day_counts(day) | _cells(day.amounts(NUTRIENTS), NUTRIENTS) | made_with
