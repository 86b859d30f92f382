"""From a scale's readings over time to the amounts that were weighed."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import mode

from vnutri.sources.scale.settings import SETTINGS


@dataclass(frozen=True)
class Weighing:
    start_s: float
    end_s: float
    grams: float
    from_zero: bool = True
    """False if the reading before was not seen, so that a bowl may be in the weight."""
    may_be_a_bowl: bool = False
    """It went on all at once, and more followed. Only what was said or seen then can tell."""


@dataclass(frozen=True)
class _Level:
    start_s: float
    end_s: float
    grams: float


def weighings(readings: Sequence[tuple[float, float]]) -> list[Weighing]:
    """`readings` are times and grams, in order."""
    sessions: list[list[_Level]] = []
    for level in _settled(readings):
        if not sessions or level.start_s - sessions[-1][-1].end_s > SETTINGS.session_gap_s:
            sessions.append([])
        sessions[-1].append(level)
    found = [weighing for levels in sessions for weighing in _session(levels, readings)]
    return [weighing for weighing in found if SETTINGS.least_g <= weighing.grams <= SETTINGS.most_g]


def weighings_in_stills(readings: Sequence[tuple[float, float]]) -> list[Weighing]:
    """A still's reading is taken to have held, unless the next shows at once that it did not."""
    # Between two zeros a lone reading is a weighing; between two of another weight, a misreading.
    kept = [
        reading
        for i, reading in enumerate(readings)
        if not 0 < i < len(readings) - 1
        or not readings[i - 1][1] == readings[i + 1][1] != 0
        or reading[1] in (0, readings[i - 1][1])
    ]
    held = []
    for (time_s, grams), (next_s, _) in pairwise([*kept, (math.inf, 0.0)]):
        held.append((time_s, grams))
        if next_s - time_s >= SETTINGS.still_held_s:
            held.append((time_s + SETTINGS.settled_s + 1e-3, grams))
    times_s = [time_s for time_s, _ in kept]
    found = []
    for weighing in weighings(held):
        # The still before may be minutes old, and shows the food that was weighed before.
        last = bisect_right(times_s, weighing.end_s) - 1
        first = min(bisect_left(times_s, weighing.start_s), last)
        later = next((grams for _, grams in kept[last:] if grams != kept[last][1]), 0.0)
        is_part = weighing.grams < SETTINGS.lightest_bowl_in_stills_g and later > kept[last][1]
        may_be_a_bowl = weighing.may_be_a_bowl and not is_part
        found.append(
            replace(
                weighing, start_s=times_s[first], end_s=times_s[last], may_be_a_bowl=may_be_a_bowl
            )
        )
    return found


def _settled(readings: Sequence[tuple[float, float]]) -> list[_Level]:
    # A lone reading between two that agree is a misreading, or a knock.
    kept = [
        reading
        for i, reading in enumerate(readings)
        if not 0 < i < len(readings) - 1
        or readings[i - 1][1] != readings[i + 1][1]
        or reading[1] == readings[i - 1][1]
    ]
    runs: list[list[tuple[float, float]]] = []
    for time_s, grams in kept:
        if not runs or abs(grams - runs[-1][0][1]) > SETTINGS.steady_g:
            runs.append([])
        runs[-1].append((time_s, grams))
    levels: list[_Level] = []
    for run in (run for run in runs if run[-1][0] - run[0][0] >= SETTINGS.settled_s):
        start_s = (
            levels.pop().start_s
            if levels and abs(levels[-1].grams - run[-1][1]) <= SETTINGS.steady_g
            else run[0][0]
        )
        levels.append(_Level(start_s, run[-1][0], mode(grams for _, grams in reversed(run))))
    return levels


def _session(levels: list[_Level], readings: Sequence[tuple[float, float]]) -> list[Weighing]:
    first = levels[0]
    found: list[Weighing] = []
    is_abrupt: list[bool] = []
    lifted_from: float | None = None
    for before, now in pairwise(levels):
        change = now.grams - before.grams
        between = (grams for time_s, grams in readings if before.end_s < time_s < now.start_s)
        is_poured = sum(before.grams < grams < now.grams - 0.1 * change for grams in between) > 1
        is_as_before = (
            lifted_from is not None and abs(now.grams - lifted_from) <= 2 * SETTINGS.steady_g
        )
        if change > 0 and is_as_before and not is_poured:
            lifted_from = None  # The same thing was put back.
        elif change > 0 and now.grams > SETTINGS.steady_g:
            found.append(Weighing(before.end_s, now.start_s, now.grams - max(before.grams, 0)))
            is_abrupt.append(not is_poured)
        elif change < 0 and now.grams <= SETTINGS.steady_g:
            lifted_from = (
                before.grams if before.grams > SETTINGS.steady_g else None
            )  # Or it was tared.
        elif change < 0 and found and -change < found[-1].grams:
            found[-1] = replace(found[-1], grams=found[-1].grams + change)  # Some was taken out.
        elif change < 0:
            lifted_from = before.grams
    if first.grams > SETTINGS.steady_g:
        # The scale was loaded when first seen.
        return [Weighing(first.start_s, first.end_s, first.grams, False, bool(found)), *found]
    if len(found) > 1 and is_abrupt[0] and found[0].grams >= SETTINGS.lightest_bowl_g:
        found[0] = replace(found[0], may_be_a_bowl=True)
    return found
