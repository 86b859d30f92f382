"""`vnutri review`, `export`, `batch` and `cache`: from an estimate to a food record."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from vnutri.cli import options
from vnutri.cli.console import complain, showing_progress, tell
from vnutri.errors import InputError

app = Typer()


@app.command()
def review(
    paths: Annotated[
        list[Path] | None,
        Argument(
            metavar="[PATH]...", help="A folder of results, result files, or a cook's videos."
        ),
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="Default: any free port.")] = 0,
    browser: Annotated[bool, Option(help="Open the page in the browser.")] = True,
    foods: options.Foods = None,
) -> None:
    """Check and correct estimates on a local page."""
    import threading
    import webbrowser

    from vnutri.foods.own import load_table
    from vnutri.media.paths import media_paths
    from vnutri.records.results import load_result
    from vnutri.review.library import Library, default_folder
    from vnutri.review.server import make_app, serve

    folders = [path for path in paths or () if path.is_dir()]
    results = [path for path in paths or () if path.suffix.lower() == ".json"]
    videos = [path for path in paths or () if path not in folders + results]
    if len(folders) > 1:
        raise InputError(f"{folders[1]}: only one folder of results can be open at a time")
    for result in results:
        load_result(result)
    library = Library(folders[0] if folders else default_folder(), results)

    def announce(address: str) -> None:
        print(address, flush=True)
        tell(f"Results are kept in {library.folder}. Press Ctrl-C to stop.")
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(
        make_app(library, load_table(foods), media_paths(videos) if videos else None),
        port,
        announce,
    )


@app.command()
def export(
    format_name: Annotated[
        str,
        Option(
            "--format", help="schema-org, csv, csv-ingredients, dictionary or opennutritracker."
        ),
    ],
    files: Annotated[
        list[Path] | None, Argument(metavar="RESULT.json...", help="What --json printed.")
    ] = None,
    servings: options.Servings = None,
    cooked_weight: Annotated[
        float | None, Option(metavar="GRAMS", help="The weight of the whole cooked dish.")
    ] = None,
    eaten: Annotated[
        float | None, Option(metavar="PERCENT", help="How much of it was eaten.")
    ] = None,
) -> None:
    """Print saved results, with their corrections, in another program's format."""
    from vnutri.output.exports import export
    from vnutri.records.results import CORRECTIONS_SUFFIX, load_result

    given = {"servings": servings, "cooked_weight_g": cooked_weight, "eaten": eaten}
    changes = {name: value for name, value in given.items() if value is not None}
    results = {}
    for file in (file for file in files or () if not file.name.endswith(CORRECTIONS_SUFFIX)):
        result = load_result(file)
        corrections = replace(result.corrections, **changes)  # type: ignore[arg-type]
        if eaten is not None:
            corrections = replace(corrections, eaten_unit="percent")
        results[str(file) if file.stem in results else file.stem] = replace(
            result, corrections=corrections
        )
    sys.stdout.buffer.write(export(results, format_name).encode())


@app.command()
def batch(
    source: Annotated[
        Path, Argument(metavar="SOURCE", help="A folder of videos, or a CSV manifest.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Where the results go.")] = Path(
        "vnutri-results"
    ),
    weighed: Annotated[
        Path | None, Option(metavar="CSV", help="Weighed records to compare the results with.")
    ] = None,
    foods: options.Foods = None,
    ray: options.Ray = None,
    no_cache: options.NoCache = False,
) -> None:
    """Estimate many cooks. Run it again to resume, or to take in corrections."""
    from vnutri.records.agreement import read_weighed, report_agreement
    from vnutri.records.batch import Settings, run_batch

    records = read_weighed(weighed) if weighed else None
    with showing_progress() as progress:
        settings = Settings(foods and foods.absolute(), not no_cache)
        outcome = run_batch(source, out, settings, progress, ray)
    print(f"{len(outcome.results)} dishes in {out / 'summary.csv'}")
    for line in report_agreement(outcome.results, records, out) if records is not None else ():
        print(line)
    for name, error in outcome.failures.items():
        complain(f"{name} failed: {error}")
    if outcome.failures:
        raise Exit(1)


@app.command()
def cache(clear: Annotated[bool, Option("--clear", help="Delete it.")] = False) -> None:
    """Show or clear what has been worked out from your videos. Results are not touched."""
    from vnutri.cache import cache_size, clear_cache
    from vnutri.files import cache_dir

    entries, size = cache_size()
    if clear:
        clear_cache()
    print(f"{'Cleared ' * clear}{entries} entries, {size / 1e6:.1f} MB, in {cache_dir()}")
