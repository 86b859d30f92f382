"""The review page's server. It listens on loopback only."""

import socket
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Any

import uvicorn
from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from vnutri.errors import InputError, VNutriError
from vnutri.foods.table import FoodTable
from vnutri.output.report import TEMPLATES_DIR
from vnutri.records.changes import suggest_foods
from vnutri.records.results import StaleError
from vnutri.review.analyses import Analyses
from vnutri.review.dishes import dish_routes
from vnutri.review.guard import guard
from vnutri.review.library import Library, NotFoundError
from vnutri.review.uploads import upload_routes

_STATIC_DIR = Path(__file__).parent / "static"


def make_app(library: Library, table: FoodTable, videos: list[Path] | None = None) -> FastAPI:
    """`videos` are the files of one cook, to be estimated at once."""
    try:
        library.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        inbox = tempfile.TemporaryDirectory(prefix=".uploads-", dir=library.folder)
    except OSError as error:
        raise InputError(f"{library.folder}: cannot be written ({error.strerror})") from error
    analyses = Analyses(library, table)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        if videos:
            analyses.start(videos)
        yield
        analyses.close()
        inbox.cleanup()

    # FastAPI's own documentation pages load scripts from the internet.
    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.middleware("http")(guard)
    for kind in (VNutriError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    app.include_router(dish_routes(library, table))
    app.include_router(upload_routes(library, analyses, Path(inbox.name)))
    app.mount("/static", StaticFiles(directory=_STATIC_DIR))

    @app.get("/")
    def page() -> FileResponse:
        return FileResponse(_STATIC_DIR / "index.html")

    @app.get("/look.css")
    def look() -> FileResponse:
        return FileResponse(TEMPLATES_DIR / "look.css")

    @app.get("/api/results")
    def results() -> JSONResponse:
        return JSONResponse(library.listing())

    @app.get("/api/foods")
    def foods(query: Annotated[str, Query(max_length=300)]) -> list[dict[str, Any]]:
        return [
            {"name": food.name, "kcal": round(100 * food.kcal_per_g)}
            for food in suggest_foods(query, table)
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
    announce(f"http://127.0.0.1:{listener.getsockname()[1]}/")
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run(
        [listener]
    )
