"""A result as a file to keep or hand on."""

import json
from collections.abc import Sequence
from urllib.parse import quote

from fastapi import Response

from vnutri.output.exports import WRITERS, export
from vnutri.output.report import render_report
from vnutri.records.helpings import Helping
from vnutri.records.jobs import file_name
from vnutri.records.pictures import stills_of
from vnutri.records.results import Record
from vnutri.records.stills import moments

_MOST_NAMED = 3


def download(record: Record, format_name: str, helpings: Sequence[Helping]) -> Response:
    """Those who ate the dish, and the day, tell it from others of the same name."""
    estimate, about = record.estimate(), _whose(helpings)
    if format_name == "report":
        stills = stills_of(record, estimate, moments(estimate))
        text, ending = render_report(estimate, stills, ", ".join(about)), ".html"
    elif format_name == "result":
        text, ending = json.dumps(estimate.to_dict(), indent=2), ".json"
    else:
        text = export({record.name: estimate}, format_name)
        ending = f"-{format_name}{WRITERS[format_name][1]}"
    return _attachment(text, file_name("-".join([*about, estimate.title])), ending)


def _whose(helpings: Sequence[Helping]) -> list[str]:
    parts = ({h.participant for h in helpings}, {h.date for h in helpings})
    return [name for part in parts if len(part) <= _MOST_NAMED for name in sorted(part) if name]


def _attachment(text: str, stem: str, ending: str) -> Response:
    """A header is ASCII, so the name stands there twice, as RFC 6266 has it."""
    plain = file_name(stem.encode("ascii", "ignore").decode())
    names = f"filename=\"{plain}{ending}\"; filename*=UTF-8''{quote(stem + ending)}"
    headers = {"Content-Disposition": f"attachment; {names}"}
    return Response(text, media_type="application/octet-stream", headers=headers)
