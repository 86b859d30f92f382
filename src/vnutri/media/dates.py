"""On which day footage was recorded. A file's own time is never used, since a copy changes it."""

import contextlib
import math
import re
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from vnutri.common.errors import MediaError
from vnutri.media.container import open_container
from vnutri.media.photo import read_header

_FIRST_YEAR = 2005  # A clock that was never set starts in 1904, 1970 or 2000.
_IN_A_NAME = re.compile(
    r"(?<![\da-z])(?:[a-z]{2,4})?(20\d\d)([-_.]?)(\d\d)\2(\d\d)(?:\d{6})?(?!\d)"
)


def recorded_at(path: Path) -> datetime | None:
    """By the camera's local clock, and without a zone, where the file has that. Otherwise a
    video's creation time, which is nominally in UTC."""
    moment = None
    if header := read_header(path):
        if not math.isnan(header.taken_s):
            moment = datetime.fromtimestamp(header.taken_s, UTC).replace(tzinfo=None)
    else:
        with contextlib.suppress(MediaError, ValueError), open_container(path) as container:
            tags = {name.lower(): value for name, value in container.metadata.items()}
            if local := tags.get("com.apple.quicktime.creationdate"):
                moment = datetime.fromisoformat(local).replace(tzinfo=None)
            else:
                moment = datetime.fromisoformat(tags.get("creation_time", "")).replace(tzinfo=UTC)
    return moment if moment and moment.year >= _FIRST_YEAR else None


def day_of(path: Path, recorded: datetime | None, start_s: float = 0.0) -> date | None:
    """The day of a cook that starts so far into the file. A date in the file's or its folder's
    name stands in for a missing one, and settles what a time in UTC leaves open."""
    named = _day_in(path.stem) or _day_in(path.parent.name)
    if recorded is None:
        return named
    day = (recorded + timedelta(seconds=start_s)).date()
    return named if named and recorded.tzinfo and abs((named - day).days) <= 1 else day


def _day_in(name: str) -> date | None:
    for year, _, month, day in _IN_A_NAME.findall(name.lower()):
        with contextlib.suppress(ValueError):
            return date(int(year), int(month), int(day))
    return None
