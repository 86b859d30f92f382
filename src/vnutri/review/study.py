"""The routes for working through a folder of results."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, FastAPI
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, StringConstraints

from vnutri.records.corrections import Step
from vnutri.records.helpings import give_portion, parse_portion
from vnutri.records.results import StaleError
from vnutri.review.library import Library, without_folder
from vnutri.review.standing import days_view, entry_of, helping_view

_MOST_PARTICIPANTS = 12
"""Beside one dish. A standard recipe may have been eaten by the whole study."""


class Mark(BaseModel):
    by: (
        Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
        | None
    )
    """None takes the mark off."""


class Eaten(BaseModel):
    place: int = Field(ge=0)
    participant: str
    date: str
    """These two are as the page shows them, in case the batch has been run again since."""
    eaten: str = Field(max_length=100)


def study_routes(library: Library) -> APIRouter:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        library.follower(library.folder).write_soon()
        try:
            yield
        finally:
            library.close()

    routes = APIRouter(prefix="/api", lifespan=lifespan)

    @routes.get("/results")
    def results() -> JSONResponse:
        return JSONResponse(library.listing())

    @routes.get("/study")
    def study() -> dict[str, str]:
        follower = library.follower(library.folder)
        if problem := follower.problem:
            follower.write_soon()  # The table may have been moved or closed by now.
        return {"problem": without_folder(problem, library.folder)}

    @routes.get("/study/days")
    def days() -> JSONResponse:
        cards = library.follower(library.folder).cards.all().values()
        return JSONResponse(days_view(cards, library.ids_in(library.folder)))

    @routes.get("/results/{record_id}/study")
    def standing(record_id: str) -> JSONResponse:
        record = library[record_id]
        follower, card = library.follower(record.path.parent), library.card_of(record)
        view: dict[str, Any] = {"helpings": [], "days": [], "problem": ""}
        if card:
            who = {served.helping.participant for served in card.dish.served}
            cards = follower.cards.eaten_by(who) if len(who) <= _MOST_PARTICIPANTS else []
            view = {
                "entry": entry_of(card, follower.cards.roster()[record.path.stem]),
                "helpings": [helping_view(card.dish, served) for served in card.dish.served],
                "days": days_view(cards, library.ids_in(record.path.parent), who),
                "problem": without_folder(follower.problem, record.path.parent),
            }
        return JSONResponse(view)

    @routes.post("/results/{record_id}/reviewed")
    def mark(record_id: str, mark: Mark) -> None:
        record = library[record_id]
        now = mark.by and datetime.now().astimezone().isoformat(timespec="seconds")
        says = f"reviewed by {mark.by}" if mark.by else "no longer marked as reviewed"
        record.correct(Step(says, settings={"reviewed_by": mark.by, "reviewed_at": now}))
        library.changed(record)

    @routes.post("/results/{record_id}/eaten")
    def eaten(record_id: str, given: Eaten) -> None:
        record = library[record_id]
        helpings = library.helpings(record)
        shown = [(h.participant, h.date) for h in helpings[given.place : given.place + 1]]
        if shown != [(given.participant, given.date)]:
            raise StaleError("The batch has changed who ate this dish. Reload the page.")
        portion = parse_portion(given.eaten) if given.eaten.strip() else None
        give_portion(record, helpings, given.place, portion)
        library.changed(record)

    return routes
