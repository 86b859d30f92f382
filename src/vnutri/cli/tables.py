"""`vnutri tables`."""

from pathlib import Path
from textwrap import fill
from typing import Annotated

from typer import Argument, Typer

from vnutri.common.errors import printable

app = Typer()
_CREDITS = Path(__file__).parents[1] / "CREDITS.md"


@app.command()
def tables(
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="A table of your own, as CSV or .xlsx.")
    ] = None,
) -> None:
    """Show the credits and licences of the data that ships, or how a table of your own is read."""
    if file is None:
        print(_CREDITS.read_text(encoding="utf-8"), end="")
        return
    from vnutri.foods.carbohydrate import CARBOHYDRATE_WORDS
    from vnutri.foods.nutrients import NUTRIENTS
    from vnutri.language.lexicon import open_own_table

    own = open_own_table(file)
    read = own.published.has_unit
    for paragraph in (
        f"Foods: {len(own.published.rows):,}. Carbohydrate: "
        f"{CARBOHYDRATE_WORDS[own.published.carbohydrate]}.",
        *own.published.notes,
        own.coverage,
        *(
            f"{label}: {'; '.join(names) or 'none'}."
            for label, names in (
                ("Nutrients read", [name for name in NUTRIENTS if name in read]),
                ("Nutrients borrowed from USDA", [name for name in NUTRIENTS if name not in read]),
                ("Columns not used", own.published.unused),
                ("Everyday foods without a row", own.unmapped),
            )
        ),
    ):
        print(
            fill(printable(paragraph), 100, break_on_hyphens=False, break_long_words=False),
            end="\n\n",
        )
