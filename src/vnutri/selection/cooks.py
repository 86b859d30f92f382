"""Finding the separate cooks in a day's footage."""

import numpy as np
from numpy.typing import NDArray

from vnutri.foods.typical import Floats
from vnutri.selection.scan import Scan
from vnutri.selection.settings import COOKS


def find_cooks(scan: Scan, has_food: Floats) -> list[tuple[float, float]]:
    """The start and end of each. `has_food` is each frame's probability of showing food."""
    times_s, frames = scan.times_s, np.flatnonzero(has_food > 0.5)
    gaps_s = np.diff(times_s[frames])
    is_gap = gaps_s > COOKS.burst_gap_s
    if scan.is_stills:
        is_gap &= (np.diff(frames) > COOKS.burst_gap_stills) | (gaps_s > COOKS.longest_break_s)
    # A stray frame or two must not bridge a break.
    bursts = [burst for burst in _split(frames, is_gap) if len(burst) >= COOKS.least_burst_frames]
    if not bursts:
        return []
    frames, longest_step_s = np.concatenate(bursts), max(10, scan.still_step_s)
    cooks = [
        cook
        for cook in _split(frames, np.diff(times_s[frames]) > COOKS.longest_break_s)
        if np.diff(times_s[cook]).clip(max=longest_step_s).sum() >= COOKS.least_food_s
    ]
    return [_with_margins(scan, cook[0], cook[-1]) for cook in cooks]


def is_one_cook(scan: Scan, cooks: list[tuple[float, float]]) -> bool:
    """Whether a run of stills is too close round its only cook to be cut. Little food shows in
    some of its stills, and each of those may be the only one of an ingredient."""
    if not (scan.is_stills and len(cooks) == 1):
        return False
    ((start_s, end_s),) = cooks
    return bool(max(start_s - scan.times_s[0], scan.times_s[-1] - end_s) <= COOKS.longest_break_s)


def _with_margins(scan: Scan, first: int, last: int) -> tuple[float, float]:
    first_s, last_s = scan.times_s[[first, last]]
    margins_s = np.full(2, COOKS.margin_s)
    if scan.is_stills:
        beside = [first - COOKS.margin_stills, last + COOKS.margin_stills]
        apart_s = np.abs(scan.times_s.take(beside, mode="clip") - (first_s, last_s))
        margins_s = np.ceil(apart_s + 0.5).clip(COOKS.margin_s, COOKS.longest_break_s // 2 - 1)
    return (
        max(scan.start_s, round(first_s) - float(margins_s[0])),
        min(scan.start_s + scan.duration_s, round(last_s) + float(margins_s[1])),
    )


def _split(frames: NDArray[np.intp], is_gap: NDArray[np.bool_]) -> list[NDArray[np.intp]]:
    return np.split(frames, np.flatnonzero(is_gap) + 1)
