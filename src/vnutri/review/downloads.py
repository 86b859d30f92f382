"""A result as a file to keep or hand on."""

import json
from urllib.parse import quote

from fastapi import Response

from vnutri.output.exports import WRITERS, export
from vnutri.output.report import render_report
from vnutri.records.jobs import file_name
from vnutri.records.pictures import stills_of
from vnutri.records.results import Record
from vnutri.records.stills import moments


def download(record: Record, format_name: str) -> Response:
    estimate = record.estimate()
    if format_name == "report":
        stills = stills_of(record, estimate, moments(estimate))
        text, ending = render_report(estimate, stills), ".html"
    elif format_name == "result":
        text, ending = json.dumps(estimate.to_dict(), indent=2), ".json"
    else:
        text = export({record.name: estimate}, format_name)
        ending = f"-{format_name}{WRITERS[format_name][1]}"
    return _attachment(text, file_name(estimate.title), ending)


def _attachment(text: str, stem: str, ending: str) -> Response:
    """A header is ASCII, so the name stands there twice, as RFC 6266 has it."""
    plain = file_name(stem.encode("ascii", "ignore").decode())
    names = f"filename=\"{plain}{ending}\"; filename*=UTF-8''{quote(stem + ending)}"
    headers = {"Content-Disposition": f"attachment; {names}"}
    return Response(text, media_type="application/octet-stream", headers=headers)
