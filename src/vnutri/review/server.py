"""The review page's server. It listens on loopback only."""

import asyncio
import html
import signal
import socket
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import ExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import uvicorn
from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from vnutri.common.errors import InputError, VNutriError
from vnutri.language.lexicon import Lexicon
from vnutri.networks.vlm import VlmChoice
from vnutri.output.pages import TEMPLATES_DIR
from vnutri.records.changes import suggest_foods
from vnutri.records.inbox import new_inbox
from vnutri.records.results import StaleError
from vnutri.review.analyses import Analyses
from vnutri.review.dishes import dish_routes
from vnutri.review.guard import guard
from vnutri.review.library import Library, NotFoundError
from vnutri.review.study import study_routes
from vnutri.review.uploads import Uploads, upload_routes
from vnutri.sources import OPTIONAL

_STAYS = "Everything stays on this computer."
_STATIC_DIR = Path(__file__).parent / "static"


def make_app(
    library: Library,
    lexicon: Lexicon,
    token: str,
    sources: Collection[str] = OPTIONAL,
    videos: list[Path] | None = None,
    dish: str | None = None,
    interval_s: float | None = None,
    vlm: VlmChoice | None = None,
) -> FastAPI:
    """No request is answered without `token`. `videos` are one cook, to be estimated at once,
    and `dish` is its name. `interval_s` is for any stills."""
    held = ExitStack()
    analyses = Analyses(library, lexicon, sources, interval_s, vlm)
    uploads = Uploads(held.enter_context(new_inbox(library.folder)), library, analyses)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        if videos:
            analyses.start(videos, dish=dish)
        sweeping = asyncio.create_task(uploads.sweep())
        with held:
            yield
            sweeping.cancel()
            analyses.close()

    # FastAPI's own documentation pages load scripts from the internet.
    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.middleware("http")(partial(guard, token))
    for kind in (VNutriError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    app.include_router(study_routes(library))
    app.include_router(dish_routes(library, lexicon, analyses))
    app.include_router(upload_routes(uploads))
    app.mount("/static", StaticFiles(directory=_STATIC_DIR))

    @app.get("/")
    def page() -> HTMLResponse:
        text = (_STATIC_DIR / "index.html").read_text("utf-8")
        if host := vlm and vlm.remote_host:
            text = text.replace(_STAYS, f"Keyframes are sent to {html.escape(host)}.")
        return HTMLResponse(text)

    @app.get("/look.css")
    def look() -> FileResponse:
        return FileResponse(TEMPLATES_DIR / "look.css")

    @app.get("/api/foods")
    def foods(query: Annotated[str, Query(max_length=300)]) -> list[dict[str, Any]]:
        return [
            {"name": food.name, "kcal": round(100 * food.kcal_per_g)}
            for food in suggest_foods(query, lexicon)
        ]

    @app.get("/api/analyses")
    def running() -> list[dict[str, Any]]:
        return [analysis.to_dict() for analysis in analyses.by_id.values()]

    @app.delete("/api/analyses/{analysis_id}")
    def cancel(analysis_id: str) -> None:
        if analysis := analyses.by_id.pop(analysis_id, None):
            analyses.cancel(analysis)

    return app


def _explain(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return JSONResponse({"error": f"{first['loc'][-1]}: {first['msg']}"}, 400)
    status = {NotFoundError: 404, StaleError: 409}.get(type(error), 400)  # type: ignore[arg-type]
    return JSONResponse({"error": str(error)}, status)


def serve(app: FastAPI, port: int, announce: Callable[[str], None]) -> None:
    """Port 0 is any free port. `announce` is given the address once it can be opened."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(
            f"port {port} cannot be used ({error.strerror}); choose another with --port"
        ) from error
    # Without this, each reply on a kept connection waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2))
    # Closing the terminal must also clear up after the uploads, unless this runs under nohup.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: setattr(server, "should_exit", True))
    announce(f"http://127.0.0.1:{listener.getsockname()[1]}/")
    server.run([listener])
