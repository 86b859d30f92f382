"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from vnutri.cli.console import tell
from vnutri.common.errors import InputError
from vnutri.common.numerals import parse_grams
from vnutri.foods.cooking import METHODS
from vnutri.networks.vlm import VlmChoice
from vnutri.sources import OPTIONAL

Source = StrEnum("Source", OPTIONAL)  # type: ignore[misc]
Shown = StrEnum("Shown", ("short", "all"))
Nutrients = Annotated[
    Shown, Option(help="all: also vitamins, minerals, and each row's table, code and cooking loss.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Dish = Annotated[str | None, Option(metavar="NAME", help="What the dish is, if you know.")]
Interval = Annotated[
    float | None,
    Option(
        metavar="SECONDS",
        help="The time between stills that have no EXIF times. 0: photos are never a run.",
    ),
]
Servings = Annotated[float | None, Option(metavar="N", help="How many servings the dish makes.")]
CookedWeight = Annotated[
    str | None, Option(metavar="GRAMS", help="The weight of the whole cooked dish.")
]
Foods = Annotated[Path | None, Option(metavar="CSV", help="Your own foods, per 100 g.")]
Table = Annotated[
    str | None,
    Option(metavar="NAME|FILE", help="The food table: usda (default), cofid, ciqual, or your own."),
]
Cooking = Annotated[
    str | None,
    Option(metavar="METHOD", help=f"How it was cooked, for vitamin losses: {', '.join(METHODS)}."),
]
Report = Annotated[Path | None, Option(metavar="OUT.html", help="Also write an HTML report.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor write the cache.")]
Work = Annotated[Path, Option(metavar="DIR", help="The study's folder.")]
Config = Annotated[
    str | None,
    Option(
        metavar="FILE",
        help="A TOML file of settings, or paper (default), exact, laptop or miniature.",
    ),
]
Backbones = Annotated[
    list[str] | None, Option("--backbone", metavar="NAME", help="Default: those of the config.")
]
DEFAULT_WORK = Path("vnutri-study")
Ray = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Spread the work over Ray: an address, auto or local."),
]
Without = Annotated[list[Source] | None, Option(help="Leave out a source of amounts.")]
Vlm = Annotated[
    str | None,
    Option(
        metavar="NAME|ADDRESS",
        help="Ask a vision-language model: a Hugging Face name, or an OpenAI-compatible server.",
    ),
]
VlmModel = Annotated[str | None, Option(metavar="NAME", help="The model on that server.")]
VlmTimeout = Annotated[float, Option(metavar="SECONDS", help="The longest wait for its answer.")]


def sources(without: list[Source] | None) -> tuple[str, ...]:
    return tuple(source.value for source in Source if source not in (without or ()))


def grams(cooked_weight: str | None) -> float | None:
    try:
        return None if cooked_weight is None else parse_grams(cooked_weight)
    except InputError as error:
        raise InputError(f"--cooked-weight {error}") from error


def name_host(choice: VlmChoice | None) -> None:
    """For commands whose estimates run where their messages are not seen."""
    if choice and choice.remote_host:
        tell(f"The keyframes and the final dish of each cook will be sent to {choice.remote_host}.")
