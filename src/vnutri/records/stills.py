"""The pictures that go with an estimate. None is made without its faces blurred."""

import io
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from PIL import Image

from vnutri.common.errors import ModelError
from vnutri.common.progress import warn
from vnutri.estimation.result import Estimate
from vnutri.media.cook import Cook
from vnutri.media.frame import to_jpeg
from vnutri.media.photo import read_photo

_SMALL_PX, _LARGE_PX = 360, 900
_BLURRED_MARK = b"vnutri: faces blurred"
Stills = dict[float, bytes]
"""JPEG files by time."""


def moments(estimate: Estimate) -> set[float]:
    rows = (*estimate.ingredients, *estimate.left_out)
    times = [thing.time_s for thing in (*rows, *estimate.keyframes, estimate.final_dish) if thing]
    return {time_s for time_s in times if time_s is not None}


def take_stills(cook: Cook, estimate: Estimate, times_s: Iterable[float] | None = None) -> Stills:
    """A still for each of `times_s`: by default, each moment that the estimate names."""
    wanted = sorted(moments(estimate) if times_s is None else times_s)
    if not (wanted and _can_find_faces()):
        return {}
    final_s = estimate.final_dish.time_s if estimate.final_dish else None
    taken: Stills = {}
    for frames in (cook.frames(wanted), cook.photos()):
        for frame in frames:
            is_final = final_s is not None and abs(frame.time_s - final_s) < 0.3
            if frame.time_s not in taken:
                taken[frame.time_s] = _still(frame.picture(_LARGE_PX if is_final else _SMALL_PX))
    return {t: taken[min(taken, key=lambda at: abs(at - t))] for t in wanted if taken}


def large_still(path: Path) -> bytes | None:
    picture = read_photo(path, _LARGE_PX) if _can_find_faces() else None
    return _still(picture) if picture else None


def made_safe(jpeg: bytes) -> bytes | None:
    """A stored still as it may be shown: version 0.1.0 did not blur them. None if it may not."""
    try:
        with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as picture:
            if picture.info.get("comment") == _BLURRED_MARK:
                return jpeg
            return _still(picture.convert("RGB")) if _can_find_faces() else None
    except OSError:
        return None


@cache
def _can_find_faces() -> bool:
    from vnutri.networks.faces import OWL_VIT

    try:
        OWL_VIT.fetch()
    except ModelError as error:
        warn(f"Pictures are left out, since faces cannot be blurred. {error}")
        return False
    return True


def _still(picture: Image.Image) -> bytes:
    from vnutri.networks.faces import blur_faces

    return to_jpeg(blur_faces(picture), comment=_BLURRED_MARK)
