"""Where a dish stands in its study, and a participant's days, as the page shows them."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from vnutri.foods.nutrients import MAIN_NUTRIENTS
from vnutri.output.cards import Card
from vnutri.output.intake import day_counts
from vnutri.output.wording import number, span
from vnutri.records.intake import Day, Dish, Served, days_of
from vnutri.records.roster import Listed


def entry_of(card: Card, listed: Listed) -> dict[str, Any]:
    """A line of the list."""
    dish = card.dish
    kcal = dish.total and dish.total["kcal"]
    return {
        "name": dish.name,
        "dish": listed.dish,
        "title": dish.title or dish.name,
        "scope": card.scope,
        "kcal": kcal and kcal.value,
        "files": listed.files[:1],
        "is_corrected": card.is_corrected,
        "reviewed_by": dish.reviewed_by,
        "reviewed_at": dish.reviewed_at,
        "helpings": [
            [each.helping.participant, each.helping.date, each.helping.meal, each.status]
            for each in dish.served
        ],
    }


def helping_view(dish: Dish, served: Served) -> dict[str, Any]:
    helping, kcal = served.helping, dish.total and dish.total["kcal"]
    is_counted = served.status == "counted"
    return {
        "participant": helping.participant,
        "date": helping.date,
        "date_from": helping.date_from,
        "meal": helping.meal,
        "status": served.status,
        "eaten": str(served.portion or ""),
        "eaten_from": served.portion_from,
        "kcal": number((kcal.value if kcal else 0) * (served.share or 0)) if is_counted else "",
        "note": served.note,
    }


def days_view(
    cards: Iterable[Card], id_of: Callable[[str], str], participants: set[str] | None = None
) -> list[dict[str, Any]]:
    return [_day(day, id_of) for day in days_of((card.dish for card in cards), participants)]


def _day(day: Day, id_of: Callable[[str], str]) -> dict[str, Any]:
    amounts = day.amounts(MAIN_NUTRIENTS)
    kcal = amounts["kcal"]
    has_range = kcal and kcal.high < math.inf
    return day_counts(day) | {
        "amounts": {name: amount and number(amount.value) for name, amount in amounts.items()},
        "span": span(kcal) if kcal and has_range else "",
        "helpings": [
            {
                "id": id_of(dish.name) if dish.table else None,
                "title": dish.title or dish.name,
                "status": served.status,
            }
            for dish, served in day.helpings
        ],
    }
