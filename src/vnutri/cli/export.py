"""`vnutri export`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from vnutri.cli import options
from vnutri.cli.console import tell
from vnutri.common.errors import InputError, printable
from vnutri.common.files import as_bytes

app = Typer()


@app.command()
def export(
    format_name: Annotated[
        str,
        Option(
            "--format",
            help="schema-org, opennutritracker, csv, csv-ingredients, dictionary, "
            "label-us or label-uk.",
        ),
    ],
    files: Annotated[
        list[Path] | None, Argument(metavar="RESULT.json...", help="What --json printed.")
    ] = None,
    servings: options.Servings = None,
    cooked_weight: options.CookedWeight = None,
    eaten: Annotated[
        float | None, Option(metavar="PERCENT", help="How much of it was eaten.")
    ] = None,
) -> None:
    """Print saved results, with their corrections, in another program's format."""
    from vnutri.estimation.portions import with_portions
    from vnutri.output.exports import export
    from vnutri.records.results import load_result, results_among

    given = {"servings": servings, "cooked_weight_g": options.grams(cooked_weight), "eaten": eaten}
    results = {}
    for file in results_among(files or []):
        result = load_result(file)
        try:
            result = with_portions(result, **given, eaten_unit=None if eaten is None else "percent")
        except InputError as error:
            raise InputError(f"{file}: {error}") from error
        results[printable(str(file) if file.stem in results else file.stem)] = result
    sys.stdout.buffer.write(as_bytes(export(results, format_name)))
    for name, result in results.items():
        for warning in result.warnings:
            tell(f"Warning: {name}: {warning}")
