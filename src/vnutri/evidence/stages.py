"""What was said, written and weighed in a cook. Networks load only if the cache lacks it."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from vnutri.cache import content_key
from vnutri.footage import Footage
from vnutri.media.paths import subtitle_file

if TYPE_CHECKING:
    from vnutri.media.cook import Cook


def speech_of(footage: Footage) -> list[tuple[float, str]]:
    def work_out(cook: "Cook") -> object:
        from vnutri.evidence.speech import listen

        return listen(cook, footage.progress)

    beside = [content_key(file) for path in footage.paths if (file := subtitle_file(path))]
    return _timed(footage, "speech", work_out, beside)


def screens_of(footage: Footage) -> list[tuple[float, list[str]]]:
    def work_out(cook: "Cook") -> object:
        from vnutri.evidence.screen_text import read_screens

        return read_screens(cook, footage.scan, footage.progress)

    return _timed(footage, "text", work_out)


def scale_readings_of(footage: Footage) -> list[tuple[float, float]]:
    def work_out(cook: "Cook") -> object:
        from vnutri.evidence.scale_watch import watch_scale

        return watch_scale(cook, footage.progress)

    return _timed(footage, "scale", work_out)


def _timed(
    footage: Footage, name: str, work_out: Callable[["Cook"], object], *settings: object
) -> list[tuple[float, Any]]:
    stored = footage.stage(
        name, lambda cook: {"json": np.array(json.dumps(work_out(cook)))}, *settings
    )
    return [(time_s, value) for time_s, value in json.loads(str(stored["json"]))]
