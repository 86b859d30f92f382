"""Which photos are a run of stills, and when each was taken. Nothing is decoded here."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vnutri.common.clock import DEFAULT_INTERVAL_S
from vnutri.common.errors import InputError, printable
from vnutri.media.cameras import name_order
from vnutri.media.paths import LEAST_STILLS, some_names

_INTERVALS_S = (0.01, 3600.0)
# LEAST_STILLS of a run were taken within this time. Photos that are given as one cook may be
# further apart than those that only share a folder, as a food diary's do.
_WITHIN_S, _IN_A_FOLDER_WITHIN_S = 2 * 3600, 15 * 60
_LONGEST_BREAK_S, _DAY_S = 3600, 24 * 3600
Times = NDArray[np.float64]
"""By each photo's clock, in seconds. NaN where it has none."""


@dataclass(frozen=True)
class Timing:
    paths: list[Path]
    times_s: Times
    """From zero, and each later than the one before."""
    notes: list[str]


def require_interval(interval_s: float | None) -> None:
    least, most = _INTERVALS_S
    if interval_s and not least <= interval_s <= most:
        raise InputError(
            f"the interval must be from {least:g} to {most:g} seconds, or 0 for photos that are "
            f"not a run, not {interval_s:g}"
        )


def is_a_run(taken_s: Times, interval_s: float | None, *, with_video: bool) -> bool:
    """Of the photos that were given as one cook."""
    if interval_s == 0:
        return False
    if interval_s and not with_video:
        return len(taken_s) > 1
    return len(taken_s) >= LEAST_STILLS and (
        not _has_clock(taken_s) or _is_dense(taken_s, _WITHIN_S)
    )


def runs_among(taken_s: Times, interval_s: float | None) -> list[list[int]]:
    """The runs among a folder's photos, which are in name order, each as their places in it."""
    if interval_s == 0 or len(taken_s) < 2:
        return []
    if interval_s and not _has_clock(taken_s):
        return [list(range(len(taken_s)))]
    timed = np.flatnonzero(~np.isnan(taken_s))
    by_time = timed[np.argsort(taken_s[timed], kind="stable")]
    breaks = np.flatnonzero(np.diff(taken_s[by_time]) > _LONGEST_BREAK_S) + 1
    run_of = np.full(len(taken_s), -1)
    for chain in (day for c in np.split(by_time, breaks) for day in _by_day(c, taken_s)):
        own_s = taken_s[chain]
        if _has_clock(own_s) and (interval_s or _is_dense(own_s, _IN_A_FOLDER_WITHIN_S)):
            run_of[chain] = chain.min()
    for before, after in pairwise(timed):
        if run_of[before] == run_of[after]:
            run_of[before:after] = run_of[before]  # Those between them have no time.
    places = sorted(np.flatnonzero(run_of >= 0).tolist(), key=lambda i: run_of[i])
    return [list(run) for _, run in groupby(places, key=lambda i: run_of[i])]


def _by_day(chain: NDArray[np.intp], taken_s: Times) -> list[NDArray[np.intp]]:
    """A camera that never stops would give more than one cook may last."""
    if not len(chain) or np.ptp(taken_s[chain]) < _DAY_S - _LONGEST_BREAK_S:
        return [chain]
    return np.split(chain, np.flatnonzero(np.diff(taken_s[chain] // _DAY_S)) + 1)


def _has_clock(taken_s: Times) -> bool:
    """At least half have a time, and the camera's clock was running."""
    known_s = taken_s[~np.isnan(taken_s)]
    return len(known_s) >= max(2, len(taken_s) / 2) and bool(np.ptp(known_s))


def _is_dense(taken_s: Times, within_s: float) -> bool:
    known_s = np.sort(taken_s[~np.isnan(taken_s)])
    # Those without a time are taken to lie among the others.
    steps = max(1, round((LEAST_STILLS - 1) * len(known_s) / len(taken_s)))
    return bool((known_s[steps:] - known_s[:-steps] <= within_s).any())


def time_run(
    paths: Sequence[Path], taken_s: Times, interval_s: float | None, damaged: Collection[Path] = ()
) -> Timing:
    """By the stills' own clock, or else in the order of their names, `interval_s` apart. Nothing
    is said of those that are `damaged`."""
    folders = {folder: i for i, folder in enumerate(dict.fromkeys(p.parent for p in paths))}
    order = sorted(
        range(len(paths)), key=lambda i: (folders[paths[i].parent], name_order(paths[i]))
    )
    paths, taken_s = [paths[i] for i in order], taken_s[order]
    if _has_clock(taken_s):
        return _by_clock(paths, taken_s, interval_s, set(damaged))
    times_s = (np.arange(len(paths)) * (interval_s or DEFAULT_INTERVAL_S)).round(3).astype(float)
    untimed = int(np.isnan(taken_s).sum())
    if untimed == len(paths):
        cause = f"These {len(paths):,} photos have no EXIF times"
    elif untimed > len(paths) / 2:
        cause = f"{untimed:,} of these {len(paths):,} photos have no EXIF time"
    else:
        cause = f"The EXIF times of these {len(paths):,} photos do not tell them apart"
    note = (
        f"{cause}. They are taken as stills of one cook, in the order of their names and "
        f"{interval_s or DEFAULT_INTERVAL_S:g} s apart."
    )
    if interval_s:
        return Timing(paths, times_s, [note] * (untimed < len(paths)))
    advice = " Give the true interval with --interval, or 0 if they are views of one plate."
    return Timing(paths, times_s, [note + advice])


def _by_clock(
    paths: list[Path], taken_s: Times, interval_s: float | None, damaged: set[Path]
) -> Timing:
    notes = ["The stills are timed by their EXIF, so the interval is not used."] * bool(interval_s)
    timed, untimed = np.flatnonzero(~np.isnan(taken_s)), np.flatnonzero(np.isnan(taken_s))
    known_s = taken_s[timed] - taken_s[timed].min()
    if len(back := np.flatnonzero(np.diff(known_s) < 0)):
        first, second = (printable(paths[i].name) for i in timed[back[0] : back[0] + 2])
        notes.append(
            f"The stills are in the order of their EXIF times, not of their names: {second} was "
            f"taken before {first}."
        )
    if names := some_names([paths[i] for i in untimed if paths[i] not in damaged]):
        notes.append(f"No EXIF time could be read, so placed by name among the others: {names}.")
    step_s = float(np.median(np.diff(np.unique(known_s))))
    places = np.arange(len(paths))
    times_s = np.interp(places, timed, known_s) + step_s * (places - places.clip(*timed[[0, -1]]))
    order = np.argsort(times_s, kind="stable")
    return Timing([paths[i] for i in order], _apart(times_s[order] - times_s.min()), notes)


def _apart(times_s: Times) -> Times:
    """Many cameras note whole seconds, so stills with one time share out the second after it."""
    distinct_s, first, counts = np.unique(times_s.round(3), return_index=True, return_counts=True)
    share_s = np.diff(distinct_s, append=np.inf).clip(max=1) / counts
    places = np.arange(len(times_s))
    spread_s = distinct_s.repeat(counts) + share_s.repeat(counts) * (places - first.repeat(counts))
    return np.asarray((np.maximum.accumulate((1000 * spread_s).round() - places) + places) / 1000)
