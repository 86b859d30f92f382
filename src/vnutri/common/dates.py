"""Dates as people and spreadsheets write them."""

import contextlib
import re
from datetime import date, datetime
from typing import Literal

from vnutri.common.errors import InputError

Order = Literal["dmy", "mdy"]
_TIME = re.compile(r"(?:t|,? (?:at )?)\d\d?:\d\d.*$")
_WEEKDAY = re.compile(r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b")
_YEAR_LAST = re.compile(r"(\d\d?)([./ -]) ?(\d\d?)\2 ?(\d\d|\d{4})\.?")
_PLAIN_FORMATS = ("%Y %m %d", "%d %b %Y", "%b %d %Y", "%d %b %y", "%b %d %y", "%Y %b %d")
_YEARS = range(1980, 2100)


def order_shown_by(text: str) -> Order | None:
    """That of a date such as 13/02/2024, which can be read in one way only."""
    found = _YEAR_LAST.fullmatch(_bare(text))
    if not found or (int(found[1]) > 12) == (int(found[3]) > 12):
        return None
    return "dmy" if int(found[1]) > 12 else "mdy"


def parse_date(text: str, order: Order | None = None) -> date:
    """`order` is that of the other dates of its table. Without it, 01/02/2024 is refused."""
    plain = _bare(text)
    if found := _YEAR_LAST.fullmatch(plain):
        year = "%y" if len(found[4]) == 2 else "%Y"
        # Nobody who writes the month first parts it with points.
        order = order or ("dmy" if found[2] == "." else None)
        formats = [f for o, f in (("dmy", "%d %m"), ("mdy", "%m %d")) if order in (o, None)]
        days = sorted(set(_read(plain, [f"{start} {year}" for start in formats])))
    else:
        plain = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", plain)
        days = _read(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b| of\b", "", plain), _PLAIN_FORMATS)[:1]
    if len(days) > 1:
        raise InputError(
            f"{text!r} is ambiguous; write {days[0]} or {days[1]}, or give --date-order dmy or mdy"
        )
    if not days:
        first = {"dmy": " with the day first", "mdy": " with the month first", None: ""}
        raise InputError(
            f"{text!r} is not a date{first[order if found else None]}; write it as 2024-03-31"
        )
    return days[0]


def _bare(text: str) -> str:
    return _WEEKDAY.sub("", _TIME.sub("", text.strip().lower())).strip(" ,.'()")


def _read(plain: str, formats: list[str] | tuple[str, ...]) -> list[date]:
    words = (w if w.isdigit() else w[:3] for w in re.findall(r"\d+|[^\W\d_]+", plain))
    spaced, days = " ".join(words), []
    for form in formats:
        with contextlib.suppress(ValueError):
            days.append(datetime.strptime(spaced, form).date())
    return [day for day in days if day.year in _YEARS]
