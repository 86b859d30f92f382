"""From the dishes of a batch to what each participant ate on each day."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from vnutri.estimation.result import Estimate, Nutrition, Range
from vnutri.records.helpings import Helping, Portion
from vnutri.records.roster import Listed

Status = Literal["counted", "no portion", "no total", "failed", "deleted", "waiting"]
_ROUNDING_SHARE = 0.02  # Three times 34% is a whole pot.


@dataclass(frozen=True)
class Served:
    """A helping, as far as it can be counted."""

    helping: Helping
    status: Status
    portion: Portion | None = None
    portion_from: Literal["manifest", "page", ""] = ""
    share: float | None = None
    """Of the whole dish."""
    note: str = ""


@dataclass(frozen=True)
class Dish:
    name: str
    served: tuple[Served, ...]
    title: str | None = None
    total: Nutrition | None = None
    table: str = ""
    carbohydrate: str = ""
    reviewed_by: str | None = None
    reviewed_at: str | None = None

    @classmethod
    def of(cls, name: str, served: Sequence[Served], estimate: Estimate) -> Dish:
        mark = estimate.corrections.reviewed_by, estimate.corrections.reviewed_at
        made_with = estimate.table, estimate.carbohydrate
        return cls(name, tuple(served), estimate.title, estimate.total, *made_with, *mark)


def serve(listed: Listed, estimate: Estimate, given: Sequence[Portion | None]) -> list[Served]:
    """`given` are the page's portions, which come before the manifest's. The dish's own portion
    eaten is one of them, unless several helpings leave open whose it is."""
    own, notes = estimate.corrections, [listed.note]
    if own.eaten and len(listed.helpings) == 1:
        given = [Portion(own.eaten, own.eaten_unit)]
    elif own.eaten:
        notes.append("The dish's own portion eaten is not used, since it has several helpings.")
    served = [
        _served(h, page, listed, estimate) for h, page in zip(listed.helpings, given, strict=True)
    ]
    all_shares = sum(each.share or 0 for each in served)
    if all_shares > 1 + _ROUNDING_SHARE and not listed.is_recipe:
        notes.append(f"The helpings add up to {all_shares:.0%} of the dish.")
    return [replace(s, note=" ".join(filter(None, [s.note, *notes]))) for s in served]


def _served(helping: Helping, page: Portion | None, listed: Listed, estimate: Estimate) -> Served:
    if not (portion := page or helping.eaten):
        return Served(helping, "no portion" if estimate.total else "no total")
    whole, missing = {
        "percent": (100, ""),
        "servings": (estimate.servings or estimate.scope == "one plate", "number of servings"),
        "g": (estimate.corrections.cooked_weight_g, "cooked weight"),
    }[portion.unit]
    share, note = portion.amount / whole if whole else None if portion.amount else 0.0, ""
    if share is None:
        note = f"{portion} needs the dish's {missing}."
    elif share > 1 + _ROUNDING_SHARE and not listed.is_recipe:
        share, note = None, f"{portion} is more than the whole dish."
    elif page and helping.eaten not in (None, page):
        note = f"The manifest has {helping.eaten}."
    status: Status = "no portion" if share is None else "counted"
    if not estimate.total and share != 0:
        status = "no total"
    return Served(helping, status, portion, "page" if page else "manifest", share, note)


def add_up(parts: Sequence[tuple[Range, float]]) -> Range:
    """Shares of different dishes. Their errors are taken to be independent, so the distances to
    each bound add as the root of the sum of their squares."""
    value = math.fsum(whole.value * share for whole, share in parts)
    below = math.hypot(*((whole.value - whole.low) * share for whole, share in parts))
    above = math.hypot(*((whole.high - whole.value) * share for whole, share in parts))
    return Range(value, max(value - below, 0.0), value + above, any(w.at_least for w, _ in parts))


@dataclass
class Day:
    participant: str
    date: str
    """Empty for the participant's dishes that have none."""
    helpings: list[tuple[Dish, Served]] = field(default_factory=list)
    undated: int = 0
    """The participant's dishes without a date. Any of them may belong to this day."""

    def dishes(self, *statuses: Status) -> list[Dish]:
        """All, or those with a helping that has one of `statuses`."""
        kept = (dish for dish, served in self.helpings if served.status in statuses or not statuses)
        return list({dish.name: dish for dish in kept}.values())

    @property
    def is_complete(self) -> bool:
        return not self.undated and all(served.status == "counted" for _, served in self.helpings)

    def amounts(self, nutrients: Iterable[str]) -> Nutrition:
        """Of the helpings that are counted, or None if none of them has a value. Where some have
        none, or are not counted, there is no upper bound."""
        # Helpings of one pot are too high or too low together, so their shares are added first.
        pots: dict[str, tuple[Nutrition, float]] = {}
        for dish, served in self.helpings:
            if served.status == "counted" and served.share and dish.total:
                pots[dish.name] = dish.total, served.share + pots.get(dish.name, ({}, 0))[1]
        is_complete, sums = self.is_complete, Nutrition()
        for nutrient in nutrients:
            parts = [(known, s) for total, s in pots.values() if (known := total.get(nutrient))]
            amount = add_up(parts) if parts or (is_complete and not pots) else None
            if amount and len(parts) < len(pots):
                amount = replace(amount, high=math.inf, at_least=True)
            sums[nutrient] = amount and (amount if is_complete else replace(amount, high=math.inf))
        return sums


def days_of(dishes: Iterable[Dish], participants: set[str] | None = None) -> list[Day]:
    """In order, of all participants or of some."""
    days: dict[tuple[str, str], Day] = {}
    for dish in dishes:
        for served in dish.served:
            key = served.helping.participant, served.helping.date
            if participants is None or key[0] in participants:
                if key not in days:
                    days[key] = Day(*key)
                days[key].helpings.append((dish, served))
    undated = {day.participant: len(day.dishes()) for day in days.values() if not day.date}
    for day in days.values():
        day.undated = undated.get(day.participant, 0)
    return [days[key] for key in sorted(days, key=lambda key: day_order(*key))]


def day_order(participant: str, date: str) -> tuple[str, str, str]:
    """P2 comes before P10."""
    return (
        re.sub(r"\d+", lambda digits: digits[0].zfill(20), participant.lower()),
        participant,
        date,
    )
