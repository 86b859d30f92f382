"""The changes made to one cook's result, with the figures that they gave."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import reduce
from operator import or_
from typing import Any

from vnutri.common.cache import digest
from vnutri.common.provenance import FootageId
from vnutri.estimation.findings import Edit, merge_edits
from vnutri.estimation.itemised.revise import revise
from vnutri.estimation.result import Estimate
from vnutri.records.formats import estimate_from

_FIGURES = "total ingredients left_out final_dish questions warnings corrections".split()
_REVIEW = ("reviewed_by", "reviewed_at")


@dataclass(frozen=True)
class Step:
    says: str
    """The change in words."""
    rows: dict[str, Edit] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    """Other fields of Corrections."""
    at: str = field(default_factory=lambda: datetime.now(UTC).isoformat())
    """To the microsecond, so that it also tells steps apart."""


@dataclass(frozen=True)
class Log:
    steps: list[Step] = field(default_factory=list)
    footage: FootageId | None = None
    """What the steps are about. Version 0.1.0 stored neither this nor the next two."""
    result: str | None = None
    """The `figures_key` of the result that `seen` was worked out from."""
    seen: dict[int, dict[str, Any]] = field(default_factory=dict)
    """The figures after so many steps: after all of them, and wherever an earlier version's figures
    were built on, so that Undo comes back to those."""
    summary: dict[str, Any] = field(default_factory=dict)

    def shown(self, found: Estimate, count: int) -> Estimate:
        """The dish after the first `count` steps. Stored figures are never worked out again."""
        start = max((stored for stored in self.seen if stored <= count), default=0)
        if start:
            figures = estimate_from(self.seen[start] | {"findings": {"setting": "list"}})
            found = replace(figures, findings=found.findings, provenance=found.provenance)
        return revise(found, *merged(self.steps[start:count]))

    def with_steps(self, found: Estimate, steps: list[Step]) -> Log:
        """`steps` are the present ones, with more after them or without the last."""
        count = len(self.steps)
        seen = {after: figures for after, figures in self.seen.items() if after < count}
        if 0 < count < len(steps):
            anew = replace(self, seen=seen).shown(found, count)
            seen |= {} if _figures(anew) == self.seen[count] else {count: self.seen[count]}
        log = replace(self, steps=steps, seen=seen)
        return log.showing(log.shown(found, len(steps)))

    def follows(self, earlier: Log) -> bool:
        """Whether it is `earlier` and one step more."""
        return self.result == earlier.result and self.steps[:-1] == earlier.steps

    def showing(self, estimate: Estimate) -> Log:
        figures = {len(self.steps): _figures(estimate)} if self.steps else {}
        return replace(self, seen=self.seen | figures, summary=summary_of(estimate.to_dict()))


def merged(steps: list[Step]) -> tuple[dict[str, Edit], dict[str, Any]]:
    edits: dict[str, Edit] = reduce(merge_edits, (step.rows for step in steps), {})
    return edits, reduce(or_, (step.settings for step in steps), {})


def without_review(steps: list[Step]) -> list[Step]:
    """The mark vouches for figures, so it does not pass to others."""
    kept = (
        replace(step, settings={k: v for k, v in step.settings.items() if k not in _REVIEW})
        for step in steps
    )
    return [step for step in kept if step.rows or step.settings]


def _figures(estimate: Estimate) -> dict[str, Any]:
    return {key: value for key, value in estimate.to_dict().items() if key in _FIGURES}


def summary_of(stored: dict[str, Any]) -> dict[str, Any]:
    kcal = stored["total"] and stored["total"]["kcal"]["value"]
    return {"title": stored["title"], "scope": stored["scope"], "kcal": kcal}


def figures_key(stored: dict[str, Any]) -> str:
    """Changes when a result is made anew and comes out otherwise."""
    rows = [
        (row["id"], row["status"], float(row["grams"]["value"]))
        for row in (*stored["ingredients"], *stored["left_out"])
    ]
    return digest([rows, stored["title"], float(summary_of(stored)["kcal"] or 0)])[:16]
