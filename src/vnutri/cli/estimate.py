"""`vnutri estimate`, and `vnutri recipe`, which estimates from a list."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

from typer import Argument, Option, Typer

from vnutri.cli import options
from vnutri.cli.console import print_json, showing_progress, tell
from vnutri.common.clock import parse_time
from vnutri.common.errors import InputError
from vnutri.common.files import write_atomically
from vnutri.networks.vlm import USUAL_TIMEOUT_S, VlmChoice

if TYPE_CHECKING:
    from vnutri.estimation.result import Estimate

app = Typer()


@app.command()
def estimate(
    files: Annotated[
        list[str], Argument(metavar="FILE...", help="Videos or stills of one cook, or a photo.")
    ],
    json: options.Json = False,
    nutrients: options.Nutrients = options.Shown.short,
    report: options.Report = None,
    dish: options.Dish = None,
    servings: options.Servings = None,
    cooked_weight: options.CookedWeight = None,
    start: Annotated[
        str | None, Option("--from", metavar="TIME", help="Start at seconds, M:SS or H:MM:SS.")
    ] = None,
    end: Annotated[str | None, Option("--to", metavar="TIME", help="Stop at this time.")] = None,
    interval: options.Interval = None,
    recipe: Annotated[
        Path | None, Option(metavar="FILE", help="The recipe, as `vnutri recipe` takes it.")
    ] = None,
    model: Annotated[
        Path | None, Option(metavar="DIR", help="Use a model from `vnutri train model`.")
    ] = None,
    without: options.Without = None,
    vlm: options.Vlm = None,
    vlm_model: options.VlmModel = None,
    vlm_timeout: options.VlmTimeout = USUAL_TIMEOUT_S,
    foods: options.Foods = None,
    table: options.Table = None,
    cooking: options.Cooking = None,
    no_cache: options.NoCache = False,
) -> None:
    """Estimate a dish from video or stills of it being cooked."""
    from vnutri.estimation.contract import Request
    from vnutri.pipeline import case_of, run
    from vnutri.selection.footage import Footage

    _check_report_path(report)
    start_s, end_s = (None if time is None else parse_time(time) for time in (start, end))
    sources, choice = options.sources(without), VlmChoice.of(vlm, vlm_model, vlm_timeout)
    with showing_progress() as progress:
        footage = Footage.open(
            files, progress, start_s, end_s, use_cache=not no_cache, interval_s=interval
        )
        case = case_of(
            footage, foods, recipe and _file_or_input(recipe), dish=dish, vlm=choice, table=table
        )
        result = run(Request(case, sources, model), servings, options.grams(cooked_weight), cooking)
    _print(result, json, nutrients)
    if report:
        from vnutri.records.stills import take_stills

        _write_report(report, result, take_stills(footage.cook, result))


@app.command()
def recipe(
    file: Annotated[
        Path,
        Argument(
            metavar="FILE",
            help="Text, a saved web page, JSON-LD, an export of Mealie or Tandoor, or - for "
            "standard input.",
        ),
    ],
    json: options.Json = False,
    nutrients: options.Nutrients = options.Shown.short,
    report: options.Report = None,
    servings: options.Servings = None,
    cooked_weight: options.CookedWeight = None,
    title: Annotated[str | None, Option(help="The dish, which sets typical amounts.")] = None,
    foods: options.Foods = None,
    table: options.Table = None,
    cooking: options.Cooking = None,
) -> None:
    """Estimate a dish from a written recipe, with or without amounts."""
    from vnutri.estimation.contract import Request
    from vnutri.pipeline import case_of, run

    _check_report_path(report)
    case = case_of(None, foods, _file_or_input(file), title, table=table)
    result = run(Request(case), servings, options.grams(cooked_weight), cooking)
    _print(result, json, nutrients)
    if report:
        _write_report(report, result, {})


def _file_or_input(path: Path) -> Path | BinaryIO:
    if str(path) != "-":
        return path
    if sys.stdin is None:
        raise InputError("standard input: it is closed")
    if sys.stdin.isatty():
        tell("Paste the recipe, then press Ctrl-D (on Windows, Ctrl-Z and Enter).")
    return sys.stdin.buffer


def _print(result: Estimate, as_json: bool, nutrients: options.Shown) -> None:
    if as_json:
        print_json(result.to_dict())
        return
    from rich.console import Console

    from vnutri.output.terminal import print_estimate

    print_estimate(result, Console(), in_full=nutrients is options.Shown.all)


def _check_report_path(report: Path | None) -> None:
    # `--report a.mp4 b.mp4` must not write over a video.
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{report}: the name of a report must end in .html")
    if report and report.exists():
        from vnutri.output.report import is_report

        if not is_report(report):
            raise InputError(f"{report}: is not a report of vnutri's, so it is not written over")


def _write_report(path: Path, result: Estimate, stills: dict[float, bytes]) -> None:
    from vnutri.output.report import render_report

    write_atomically(path, render_report(result, stills))
    tell(f"Report written to {path}")
