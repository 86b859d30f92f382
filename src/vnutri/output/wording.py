"""The words and number formats that the terminal, the report and the review page share."""

import math
import re
from dataclasses import dataclass
from datetime import datetime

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
from vnutri.sources import USER, source_named

CAUTION = "An estimate, not a measurement. Do not use it to dose insulin or other medicine."
_AMOUNT_SET = re.compile(r"amount set to (?P<now>.*) \(was (?P<was>[^()]*)\)")
STATUSES = {
    "discarded": "discarded",
    "unlisted": "not on the list",
    "removed": "removed",
    "doubtful": "not sure",
}


def heading(estimate: Estimate) -> str:
    return "No food found" if estimate.is_empty else estimate.title


def number(value: float) -> str:
    """At most three significant figures, and decimals only below ten."""
    if 0.005 <= value < 0.095:  # A day's need of some vitamins is about one of their unit.
        return f"{value:.2f}"
    if value < 9.95:
        return f"{value:.1f}".removesuffix(".0")
    return f"{round(value, min(0, 2 - int(math.log10(value)))):,.0f}"


def span(amount: Range) -> str:
    return f"{number(amount.low)}–{number(amount.high)}"


def amount_origin(row: Ingredient, *, for_others: bool = False) -> str:
    """`for_others` if the reader is not the one who made the corrections."""
    if for_others and row.amount_source == USER.name:
        return "given in review"
    is_typical = row.amount_source == TYPICAL
    return "typical amount" if is_typical else source_named(row.amount_source).amount_words


def day(iso: str) -> str:
    """ "5 March 2026", which no country reads as another day. A stored date may be anything."""
    try:
        when = datetime.fromisoformat(iso)
    except ValueError:
        return iso
    when = when.astimezone() if when.tzinfo else when
    return f"{when.day} {when:%B %Y}"


def review(estimate: Estimate) -> str:
    given = estimate.corrections
    if not given.reviewed_at:
        return "Not marked as reviewed."
    by = f" by {given.reviewed_by}" if given.reviewed_by else ""
    return f"Reviewed{by} on {day(given.reviewed_at)}."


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


def portions(estimate: Estimate, *, in_brief: bool = False) -> dict[str, dict[str, Figure]]:
    """The figures of each portion that is known, under a label that says which it is. `in_brief`
    gives the portion eaten, or else a serving, and then the whole."""
    whole = (estimate.scope.capitalize(), estimate.total)
    serving = (f"Per serving (1 of {estimate.servings or 0:g})", estimate.per_serving)
    eaten = (f"Portion eaten ({estimate.eaten_share or 0:.0%})", estimate.eaten)
    labelled = [whole, serving, ("Per 100 g cooked", estimate.per_100g), eaten]
    if in_brief:
        labelled = [eaten if estimate.eaten else serving, whole]
    return {label: figures(nutrition) for label, nutrition in labelled if nutrition}


def notes(estimate: Estimate) -> list[str]:
    rows = (*estimate.ingredients, *estimate.left_out)
    return [f"{row.name}: {note}" for row in rows for note in notes_of(row)]


def notes_of(row: Ingredient) -> list[str]:
    """Its doubts, each once, and what all its changes come to."""
    said = list(row.notes)
    if row.changes[:1] == ("added",):
        return [*dict.fromkeys(said), "added in review"]
    was = [change.removeprefix("was ") for change in row.changes if change.startswith("was ")]
    if "in doubt" in was and row.status == "counted":
        said.append("confirmed in review")
    if (first := next((name for name in was if name != "in doubt"), row.name)) != row.name:
        said.append(f"changed in review from {first}")
    amounts = [found for change in row.changes if (found := _AMOUNT_SET.fullmatch(change))]
    if amounts:
        before = amounts[0]["was"].replace("typical", "a typical amount")
        said.append(f"set in review to {amounts[-1]['now']} (it was {before})")
    return list(dict.fromkeys(said))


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
