"""`vnutri batch`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Exit, Option, Typer

from vnutri.cli import options
from vnutri.cli.console import complain, showing_progress, tell
from vnutri.common.errors import printable
from vnutri.networks.vlm import USUAL_TIMEOUT_S, VlmChoice

if TYPE_CHECKING:
    from vnutri.common.dates import Order
    from vnutri.output.cards import Card

_MOST_NOTES = 20
app = Typer()


class DateOrder(StrEnum):
    dmy = "dmy"
    mdy = "mdy"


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
    date_order: Annotated[
        DateOrder | None,
        Option(help="Whether 01/02/2024 has the day or the month first."),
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
    """Estimate many cooks, and add up each participant's days. Run it again to resume."""
    from vnutri.language.lexicon import load_lexicon
    from vnutri.output.agreement import compare
    from vnutri.output.cards import Cards
    from vnutri.output.summary import batch_tables
    from vnutri.records import tables
    from vnutri.records.batch import run_batch
    from vnutri.records.planning import Settings
    from vnutri.records.weighed import read_weighed

    choice = VlmChoice.of(vlm, vlm_model, vlm_timeout)
    options.name_host(choice)
    lexicon = load_lexicon(foods, table)
    order = cast("Order | None", date_order)
    records = read_weighed(weighed, lexicon, order) if weighed else None
    settings = Settings(lexicon, foods, options.sources(without), not no_cache, interval, choice)
    with (
        showing_progress() as progress,
        run_batch(source, out, settings, progress, bool(records), again or (), ray, order),
        tables.locked(out) as written,
    ):
        shelf = Cards(out, anew=True)
        shelf.store(cards := shelf.all())
        totals = {name: card.dish.total for name, card in cards.items()}
        files, lines = compare(totals, records, shelf.roster()) if records else ({}, [])
        written.replace_all(files | batch_tables(cards))
    _report(out, list(cards.values()), lines)


def _report(out: Path, cards: list[Card], lines: list[str]) -> None:
    from vnutri.records.intake import days_of

    days = days_of(card.dish for card in cards)
    complete = sum(day.is_complete for day in days)
    print(printable(f"{sum(not card.error for card in cards)} dishes in {out / 'summary.csv'}"))
    for line in lines:
        print(line)
    tell(f"{out / 'intake.csv'}: {complete} of {len(days)} days are complete.")
    notes = {f"{c.dish.name}: {s.note}": None for c in cards for s in c.dish.served if s.note}
    for note in list(notes)[:_MOST_NOTES]:
        tell(note)
    if len(notes) > _MOST_NOTES:
        tell(f"{len(notes) - _MOST_NOTES:,} more such notes are in {out / 'helpings.csv'}.")
    if deleted := [card.dish.name for card in cards if card.dish.served[0].status == "deleted"]:
        tell(f"Deleted earlier, and so not in the summary: {', '.join(deleted)}")
    failed = {c.dish.name: c.error for c in cards if c.dish.served[0].status == "failed"}
    for name in sorted(failed):
        complain(f"{name} failed: {failed[name]}")
    if failed:
        raise Exit(1)
