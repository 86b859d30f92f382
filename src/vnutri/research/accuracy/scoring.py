"""What the parts of the accuracy benchmark share."""

import csv
import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vnutri.common.files import read_text
from vnutri.common.progress import Progress, Quiet
from vnutri.estimation.contract import Request
from vnutri.estimation.result import UNIDENTIFIED, Estimate
from vnutri.foods.nutrients import MAIN_NUTRIENTS
from vnutri.foods.typical import Floats
from vnutri.language.lexicon import default_lexicon
from vnutri.networks.vlm import VlmChoice
from vnutri.pipeline import run
from vnutri.research.accuracy.kinds import kind_of
from vnutri.research.markdown import markdown_table
from vnutri.research.statistics import Statistic, interval, mean, median
from vnutri.selection.footage import Footage
from vnutri.sources import OPTIONAL
from vnutri.sources.contract import Case

_CONFIDENCE_BANDS = (0, 0.35, 0.5, 0.65, 0.8, 1)


@dataclass(frozen=True)
class Result:
    measure: str
    value: float
    count: int
    is_share: bool
    target: str
    baseline: float | None
    held_out: float | None
    """The value on the part of the data whose failures were not studied."""
    interval: Callable[[], tuple[float, float]]
    """Worked out when it is asked for, since a sweep has no use for it."""

    def to_dict(self) -> dict[str, Any]:
        low, high = self.interval()
        return {k: v for k, v in vars(self).items() if k != "interval"} | {"low": low, "high": high}


def result(
    measure: str,
    rows: ArrayLike,
    statistic: Statistic = mean,
    *,
    is_share: bool = False,
    target: str = "",
    baseline: float | None = None,
    held_out: ArrayLike | None = None,
) -> Result:
    values = np.asarray(rows, dtype=float)
    held = values[np.asarray(held_out, dtype=bool)] if held_out is not None else []
    return Result(
        measure,
        statistic(values),
        len(values),
        is_share,
        target,
        baseline,
        statistic(np.asarray(held)) if len(held) else None,
        partial(interval, values, statistic),
    )


@dataclass(frozen=True)
class Bench:
    data: Path
    use_cache: bool
    progress: Progress
    vlm: VlmChoice | None = None
    _opened: dict[tuple[Path, ...], Footage] = field(default_factory=dict)

    def table(self, name: str) -> list[dict[str, str]]:
        return list(csv.DictReader(read_text(self.data / name).splitlines()))

    def records(self, name: str) -> list[Any]:
        return [json.loads(line) for line in read_text(self.data / name).split("\n") if line]

    def footage(self, *paths: Path) -> Footage:
        """What the networks found in it is kept, but nothing that a setting changes."""
        if paths not in self._opened:
            self._opened[paths] = Footage(list(paths), None, None, self.use_cache, Quiet())
        for name in ("window_scores", "final_weights"):
            vars(self._opened[paths]).pop(name, None)
        return self._opened[paths]

    def estimate(
        self, footage: Footage, sources: Collection[str] = OPTIONAL, dish: str | None = None
    ) -> Estimate:
        return run(Request(Case(default_lexicon(), footage, dish=dish, vlm=self.vlm), sources))

    def each[T](self, stage: str, items: Sequence[T]) -> Iterator[T]:
        for done, item in enumerate(items):
            self.progress.update(stage, done, len(items))
            yield item
        self.progress.update(stage, len(items), len(items))


def values_of(estimates: Iterable[Estimate]) -> Floats:
    """(estimates, main nutrients). One that gives no number is scored as if it had said zero."""
    totals = (estimate.total or {} for estimate in estimates)
    return np.array(
        [[r.value if (r := t.get(name)) else 0.0 for name in MAIN_NUTRIENTS] for t in totals]
    )


def absolute_errors(
    prefix: str, estimates: Sequence[Estimate], truth: Floats, constant: Floats, target: str = ""
) -> Iterator[Result]:
    errors, baselines = np.abs(values_of(estimates) - truth), np.abs(constant - truth).mean(axis=0)
    for i, name in enumerate(MAIN_NUTRIENTS):
        yield result(
            f"{prefix}{name} MAE", errors[:, i], target=target * (i == 0), baseline=baselines[i]
        )
    yield result(f"{prefix}median kcal error", errors[:, 0], median)
    yield coverage(prefix, estimates, truth)


def relative_errors(
    prefix: str, estimates: Sequence[Estimate], truth: Floats, target: str
) -> Iterator[Result]:
    """Of the dishes that have the nutrient at all."""
    values, is_held = values_of(estimates), np.array(odd(len(truth)))
    for i, name in enumerate(MAIN_NUTRIENTS):
        has = truth[:, i] > 0
        errors = np.abs(values[has, i] / truth[has, i] - 1)
        for statistic in (median, mean):
            yield result(
                f"{prefix}{statistic.__name__} {name} error",
                errors,
                statistic,
                is_share=True,
                target=target * (i == 0 and statistic is median),
                held_out=is_held[has],
            )
    yield coverage(prefix, estimates, truth, is_held)


def coverage(
    prefix: str, estimates: Sequence[Estimate], truth: Floats, held_out: ArrayLike | None = None
) -> Result:
    ranges = ((estimate.total or {}).get("kcal") for estimate in estimates)
    holds = [
        bool(r and r.low <= kcal <= r.high) for r, kcal in zip(ranges, truth[:, 0], strict=True)
    ]
    measure = f"{prefix}the range holds the true kcal"
    return result(measure, holds, is_share=True, target="70 to 90%", held_out=held_out)


def reliability(cooks: Iterable[tuple[Estimate, set[str], bool]]) -> Iterator[Result]:
    """Of the rows and questions at each level of confidence, how many are in the dish. Each cook
    comes with the kinds of food that are, and whether it is held out."""
    rows = np.array(
        [
            (row.confidence, kind_of(row.name) in truth, is_held)
            for estimate, truth, is_held in cooks
            for row in (*estimate.ingredients, *estimate.left_out)
            if row.id != UNIDENTIFIED and kind_of(row.name)
        ]
    ).reshape(-1, 3)
    for low, high in pairwise(_CONFIDENCE_BANDS):
        stated, is_right, is_held = rows[(rows[:, 0] > low) & (rows[:, 0] <= high)].T
        if len(stated):
            measure = f"foods in the dish, of those {low:.0%} to {high:.0%} sure"
            yield result(measure, is_right, is_share=True, baseline=mean(stated), held_out=is_held)


def odd(count: int) -> list[bool]:
    """Failures were studied on the 1st, 3rd, 5th ... item of a set. These are the others."""
    return [i % 2 == 1 for i in range(count)]


def results_table(results: Iterable[tuple[str, Result]]) -> str:
    def cells(part: str, found: Result) -> list[object]:
        def text(value: float | None) -> str:
            if value is None:
                return ""
            return f"{value:.1%}" if found.is_share else f"{value:.{0 if found.value > 20 else 2}f}"

        span = " to ".join(map(text, found.interval()))
        numbers = (text(found.value), span, text(found.held_out), text(found.baseline))
        return [part, found.measure, found.count, *numbers, found.target]

    header = [
        "Data",
        "Measure",
        "n",
        "Result",
        "95% interval",
        "Second half",
        "Baseline",
        "Target",
    ]
    table = markdown_table(header, (cells(*row) for row in results))
    return f"{table}\n\n* The truth, or the input, passes through vnutri's own reader of amounts."
