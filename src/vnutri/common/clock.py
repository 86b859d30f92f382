"""Times as people write them."""

import re

from vnutri.common.errors import InputError

DEFAULT_INTERVAL_S = 10.0
"""Between stills that have no times of their own."""


def format_time(time_s: float) -> str:
    minutes, seconds = divmod(int(time_s), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def parse_time(text: str) -> float:
    """Seconds from "90", "1:30" or "1:01:30.5"."""
    plain = text.strip().replace(",", ".")
    if not re.fullmatch(r"\d{1,7}(:[0-5]?\d){0,2}(\.\d+)?", plain):
        raise InputError(f"{text!r} is not a time; write seconds, M:SS or H:MM:SS")
    return sum(float(part) * 60.0**place for place, part in enumerate(reversed(plain.split(":"))))
