"""`vnutri batch`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from vnutri.cli import options
from vnutri.cli.console import complain, showing_progress, tell
from vnutri.common.errors import printable
from vnutri.networks.vlm import USUAL_TIMEOUT_S, VlmChoice

app = Typer()


@app.command()
def batch(
    source: Annotated[
        Path, Argument(metavar="SOURCE", help="A folder of videos or stills, or a CSV manifest.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Where the results go.")] = Path(
        "vnutri-results"
    ),
    weighed: Annotated[
        Path | None, Option(metavar="CSV", help="Weighed records to compare the results with.")
    ] = None,
    interval: options.Interval = None,
    foods: options.Foods = None,
    table: options.Table = None,
    without: options.Without = None,
    vlm: options.Vlm = None,
    vlm_model: options.VlmModel = None,
    vlm_timeout: options.VlmTimeout = USUAL_TIMEOUT_S,
    again: Annotated[
        list[str] | None,
        Option(
            metavar="DISH", help="Estimate this dish anew although nothing has changed, or all."
        ),
    ] = None,
    ray: options.Ray = None,
    no_cache: options.NoCache = False,
) -> None:
    """Estimate many cooks. Run it again to resume, or to take in corrections."""
    from vnutri.language.lexicon import load_lexicon
    from vnutri.output.summary import batch_tables
    from vnutri.records.batch import run_batch
    from vnutri.records.planning import Settings
    from vnutri.records.weighed import read_weighed

    records = read_weighed(weighed) if weighed else None
    choice = VlmChoice.of(vlm, vlm_model, vlm_timeout)
    options.name_host(choice)
    settings = Settings(
        load_lexicon(foods, table), foods, options.sources(without), not no_cache, interval, choice
    )
    with (
        showing_progress() as progress,
        run_batch(source, out, settings, progress, bool(records), again or (), ray) as (
            outcome,
            tables,
        ),
    ):
        files, lines = batch_tables(outcome, records)
        tables.replace_all(files)
    print(printable(f"{len(outcome.results)} dishes in {out / 'summary.csv'}"))
    for line in lines:
        print(line)
    if outcome.deleted:
        tell(f"Deleted earlier, and so not in the summary: {', '.join(outcome.deleted)}")
    for name, error in outcome.failures.items():
        complain(f"{name} failed: {error}")
    if outcome.failures:
        raise Exit(1)
