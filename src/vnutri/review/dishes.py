"""The routes that show, correct and export one result."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, BackgroundTasks, Query, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, ConfigDict, Field

from vnutri.common.clock import format_time
from vnutri.common.errors import InputError
from vnutri.common.numerals import parse_grams, parse_number
from vnutri.estimation.result import Estimate
from vnutri.language.lexicon import Lexicon
from vnutri.output.exports import WRITERS, export
from vnutri.output.report import render_report
from vnutri.records import changes
from vnutri.records.corrections import Step
from vnutri.records.jobs import file_name
from vnutri.records.pictures import (
    delete_record,
    sources_of,
    still_of_run,
    stills_of,
    stored_stills,
)
from vnutri.records.stills import moments
from vnutri.review.analyses import Analyses
from vnutri.review.library import Library, NotFoundError
from vnutri.review.view import dish_view

Text = Annotated[str, Field(min_length=1, max_length=300)]
Typed = float | Text | None
_SETTING_WORDS = {
    "title": "name",
    "servings": "servings",
    "cooked_weight_g": "cooked weight in g",
    "eaten": "portion eaten",
    "eaten_unit": "portion eaten is in",
}


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    title: Text | None = None
    final_time_s: float | None = None
    servings: Typed = None
    cooked_weight_g: Typed = None
    eaten: Typed = None
    eaten_unit: Literal["percent", "servings", "g"] = "percent"

    def as_numbers(self) -> dict[str, Any]:
        """The fields that were sent."""
        sent = self.model_dump(exclude_unset=True)
        in_grams = {"cooked_weight_g": True, "eaten": self.eaten_unit == "g", "servings": False}
        for name, is_grams in in_grams.items():
            if isinstance(text := sent.get(name), str):
                sent[name] = (
                    parse_grams(text)
                    if is_grams
                    else parse_number(text, may_group_with_points=False)
                )
        return sent


class Change(BaseModel):
    """One of: a row with an amount, a status or a food; a line to add; settings."""

    row: Text | None = None
    amount: Text | None = None
    status: Literal["counted", "discarded", "removed"] | None = None
    food: Text | None = None
    query: Text | None = None
    """The search that `food` was picked from."""
    add: Text | None = None
    settings: Settings | None = None


def _step(change: Change, estimate: Estimate, lexicon: Lexicon) -> Step:
    if change.row and change.amount:
        return changes.set_amount(estimate, change.row, change.amount)
    if change.row and change.status:
        return changes.set_status(estimate, change.row, change.status)
    if change.row and change.food:
        for food in changes.suggest_foods(change.query or change.food, lexicon):
            if food.name == change.food:
                return changes.swap_food(estimate, change.row, food)
        raise InputError(f"No food in the table is called {change.food!r}.")
    if change.add:
        return changes.add_line(estimate, change.add, lexicon)
    settings = change.settings.as_numbers() if change.settings else {}
    if not settings:
        raise InputError("The change is empty.")
    if (time_s := settings.get("final_time_s")) is not None:
        _require_inside(estimate, time_s)
        return Step(
            f"final frame: {format_time(time_s)}", settings={"final_time_s": round(time_s, 3)}
        )
    said = (
        f"{_SETTING_WORDS.get(k, k)}: {f'{v:g}' if isinstance(v, float) else v or 'cleared'}"
        for k, v in settings.items()
    )
    return Step(", ".join(said), settings=settings)


def _require_inside(estimate: Estimate, time_s: float) -> None:
    if not 0 <= time_s <= estimate.findings.start_s + (estimate.duration_s or 0) + 0.01:
        raise NotFoundError("That time is outside the video.")


def _picture(jpeg: bytes | None) -> Response:
    if not jpeg:
        raise NotFoundError("There is no picture of that moment.")
    return Response(
        jpeg, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=600"}
    )


def dish_routes(library: Library, lexicon: Lexicon, analyses: Analyses) -> APIRouter:
    routes = APIRouter(prefix="/api/results/{record_id}")

    @routes.get("")
    def show(record_id: str, afterwards: BackgroundTasks) -> dict[str, Any]:
        record = library[record_id]
        estimate = record.settle()
        afterwards.add_task(stored_stills, record)  # Blurs those that version 0.1.0 stored.
        return dish_view(record, estimate)

    @routes.post("/find")
    def find(record_id: str) -> dict[str, bool]:
        return {"has_footage": bool(sources_of(library[record_id], search=True))}

    @routes.post("/changes")
    def correct(record_id: str, change: Change) -> dict[str, Any]:
        record = library[record_id]
        estimate = record.correct(step := _step(change, record.estimate(), lexicon))
        library.changed(record)
        if change.settings and change.settings.final_time_s is not None:
            stills_of(record, estimate, moments(estimate))  # While the video is still there.
        return dish_view(record, estimate) | {"step_at": step.at}

    @routes.post("/undo")
    def undo(record_id: str, step_at: Text) -> dict[str, Any]:
        record = library[record_id]
        estimate = record.undo(step_at)
        library.changed(record)
        return dish_view(record, estimate)

    @routes.post("/again")
    def again(record_id: str) -> dict[str, str]:
        record = library[record_id]
        if not (paths := [Path(source.path) for source in sources_of(record)]):
            raise NotFoundError("The video is no longer where it was.")
        return {"analysis": analyses.start(paths, remade=record).id}

    @routes.delete("")
    def delete(record_id: str) -> None:
        delete_record(record := library[record_id])
        library.changed(record)

    @routes.get("/still")
    def still(record_id: str, time_s: Annotated[float, Query(allow_inf_nan=False)]) -> Response:
        record = library[record_id]
        estimate = record.estimate()
        _require_inside(estimate, time_s)
        return _picture(stills_of(record, estimate, {time_s}).get(time_s))

    @routes.get("/run")
    def run(record_id: str, time_s: Annotated[float, Query(allow_inf_nan=False)]) -> Response:
        return _picture(still_of_run(library[record_id], time_s))

    @routes.get("/video/{part}")
    def video(record_id: str, part: int) -> FileResponse:
        record = library[record_id]
        paths = [source.path for source in sources_of(record) if source.duration_s]
        if not 0 <= part < len(paths):
            raise NotFoundError("The video is no longer where it was.")
        return FileResponse(paths[part])

    @routes.get("/export/{format_name}")
    def download(record_id: str, format_name: str) -> Response:
        record = library[record_id]
        estimate, name = (
            record.estimate(),
            file_name(record.path.stem).encode("ascii", "ignore").decode(),
        )
        if format_name == "report":
            text, name = (
                render_report(estimate, stills_of(record, estimate, moments(estimate))),
                f"{name}.html",
            )
        elif format_name == "result":
            text, name = json.dumps(estimate.to_dict(), indent=2), f"{name}.json"
        else:
            text = export({record.name: estimate}, format_name)
            name = f"{name}-{format_name}{WRITERS[format_name][1]}"
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(text, media_type="application/octet-stream", headers=headers)

    return routes
