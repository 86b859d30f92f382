"""The routes for working through a folder of results."""

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from vnutri.review.library import Library


def study_routes(library: Library) -> APIRouter:
    routes = APIRouter(prefix="/api")

    @routes.get("/results")
    def results() -> JSONResponse:
        return JSONResponse(library.listing())

    return routes
