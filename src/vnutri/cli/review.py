"""`vnutri review`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from vnutri.cli import options
from vnutri.cli.console import tell
from vnutri.common.errors import InputError
from vnutri.networks.vlm import USUAL_TIMEOUT_S, VlmChoice

app = Typer()


@app.command()
def review(
    paths: Annotated[
        list[Path] | None,
        Argument(
            metavar="[PATH]...",
            help="A folder of results, result files, or a cook's videos or stills.",
        ),
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="Default: any free port.")] = 0,
    browser: Annotated[bool, Option(help="Open the page in the browser.")] = True,
    dish: options.Dish = None,
    interval: options.Interval = None,
    foods: options.Foods = None,
    table: options.Table = None,
    without: options.Without = None,
    vlm: options.Vlm = None,
    vlm_model: options.VlmModel = None,
    vlm_timeout: options.VlmTimeout = USUAL_TIMEOUT_S,
) -> None:
    """Check and correct estimates on a local page."""
    import secrets

    from vnutri.language.lexicon import load_lexicon
    from vnutri.media.paths import choose_media
    from vnutri.media.runs import require_interval
    from vnutri.pipeline import dish_name
    from vnutri.records.results import load_result, results_among
    from vnutri.review.browser import opening_browser
    from vnutri.review.library import Library, default_folder
    from vnutri.review.server import make_app, serve

    require_interval(interval)
    choice = VlmChoice.of(vlm, vlm_model, vlm_timeout)
    options.name_host(choice)
    folders = [path for path in paths or () if path.is_dir()]
    results = [path for path in paths or () if path.suffix.lower() == ".json"]
    videos = [path for path in paths or () if path not in folders + results]
    if len(folders) > 1:
        raise InputError(f"{folders[1]}: only one folder of results can be open at a time")
    results = results_among(results)
    for result in results:
        load_result(result)
    if videos:
        choose_media(videos)  # A missing file is an error here, not only on the page.
    elif dish is not None:
        raise InputError("--dish names the cook whose videos are given, but none is")
    library = Library(folders[0] if folders else default_folder(), results)
    token = secrets.token_urlsafe()

    with ExitStack() as held:

        def announce(root: str) -> None:
            address = f"{root}?token={token}"
            print(address, flush=True)
            tell(f"Results are kept in {library.folder}. Press Ctrl-C to stop.")
            if browser:
                tell("If no page opens, paste the address above into your browser.")
                held.enter_context(opening_browser(address))

        lexicon, sources = load_lexicon(foods, table), options.sources(without)
        serve(
            make_app(library, lexicon, token, sources, videos, dish_name(dish), interval, choice),
            port,
            announce,
        )
