"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Servings = Annotated[float | None, Option(metavar="N", help="How many servings the dish makes.")]
Foods = Annotated[Path | None, Option(metavar="CSV", help="Your own foods, per 100 g.")]
Report = Annotated[Path | None, Option(metavar="OUT.html", help="Also write an HTML report.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor write the cache.")]
