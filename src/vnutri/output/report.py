"""One self-contained HTML page to hand over."""

import base64
from datetime import date
from pathlib import Path

from vnutri.estimation.result import Estimate
from vnutri.foods.nutrients import MAIN_NUTRIENTS, SHORT_NUTRIENTS
from vnutri.output import wording
from vnutri.output.pages import render


def render_report(estimate: Estimate, stills: dict[float, bytes], about: str = "") -> str:
    """`stills` are JPEG files by time. A moment without one is shown without a picture. `about`
    says whose dish it is, and of which day."""
    return render(
        "report.html",
        estimate=estimate,
        about=about,
        today=date.today().isoformat(),
        wording=wording,
        main_nutrients=MAIN_NUTRIENTS,
        short_nutrients=("kj", *SHORT_NUTRIENTS),
        pictures={
            time_s: "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()
            for time_s, jpeg in stills.items()
        },
    )


def is_report(path: Path) -> bool:
    """An empty file counts, as `mktemp` makes one."""
    content = path.read_bytes() if path.is_file() else None
    return content is not None and (not content or b"<p>Made with vnutri" in content)
