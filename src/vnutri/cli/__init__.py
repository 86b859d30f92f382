"""The `vnutri` command: parses, calls, prints. Commands import what they need when they run."""

import errno
import io
import os
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from vnutri.cli import batch, benchmark, cache, estimate, example, export, review, tables, train
from vnutri.cli.console import complain
from vnutri.common.errors import VNutriError

_OUTPUT_ERRORS = (errno.EBADF, errno.EDQUOT, errno.EFBIG, errno.ENOSPC, errno.EPIPE)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _commands in (estimate, example, review, export, batch, tables, cache):
    app.add_typer(_commands.app)
app.add_typer(benchmark.app, name="benchmark")
app.add_typer(train.app, name="train")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"vnutri {version('vnutri')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """What is in a dish (kcal, protein, fat, carbohydrate), from a video of it being cooked.

    Runs on this computer and uploads nothing.
    """


def main() -> None:
    if sys.stdout is None:  # Closed. Printing must fail, not lose the result without a word.
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has "≥" or "è".
    try:
        try:
            app(prog_name="vnutri")
        finally:
            sys.stdout.flush()
    except VNutriError as error:
        complain(str(error))
        sys.exit(1)
    except OSError as error:
        if error.filename is None and error.errno in _OUTPUT_ERRORS:
            # Python flushes once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            complain(f"standard output: cannot be written ({error.strerror})")
        else:
            complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(1)
