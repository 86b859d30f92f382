"""The pictures that go with an estimate."""

from collections.abc import Iterable

from vnutri.estimation.result import Estimate
from vnutri.media.cook import Cook
from vnutri.media.frame import to_jpeg

_SMALL_PX, _LARGE_PX = 360, 900
Stills = dict[float, bytes]
"""JPEG files by time."""


def moments(estimate: Estimate) -> set[float]:
    rows = (*estimate.ingredients, *estimate.left_out)
    times = [thing.time_s for thing in (*rows, *estimate.keyframes, estimate.final_dish) if thing]
    return {time_s for time_s in times if time_s is not None}


def take_stills(cook: Cook, estimate: Estimate, times_s: Iterable[float] | None = None) -> Stills:
    """A still for each of `times_s`: by default, each moment that the estimate names."""
    wanted = sorted(moments(estimate) if times_s is None else times_s)
    final_s = estimate.final_dish.time_s if estimate.final_dish else None
    taken: Stills = {}
    for frames in (cook.frames(wanted), cook.photos()):
        for frame in frames:
            is_final = final_s is not None and abs(frame.time_s - final_s) < 0.3
            if frame.time_s not in taken:
                taken[frame.time_s] = to_jpeg(frame.picture(_LARGE_PX if is_final else _SMALL_PX))
    return {t: taken[min(taken, key=lambda at: abs(at - t))] for t in wanted if taken}
