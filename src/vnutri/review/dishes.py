"""The routes that show, correct and export one result."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, BackgroundTasks, Query, Response
from fastapi.responses import FileResponse

from vnutri.estimation.result import Estimate
from vnutri.language.lexicon import Lexicon
from vnutri.records.corrections import Log
from vnutri.records.pictures import (
    delete_record,
    sources_of,
    still_of_run,
    stills_of,
    stored_stills,
)
from vnutri.records.results import Record, StaleError
from vnutri.records.stills import moments
from vnutri.review.analyses import Analyses
from vnutri.review.downloads import download
from vnutri.review.edits import Change, Text, step_of
from vnutri.review.library import Library, NotFoundError
from vnutri.review.view import dish_view, effect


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
    undone = defaultdict[Record, list[Log]](list)
    """The corrections as they were before each Undo, so that Redo gives the very figures back."""

    def view(record: Record, estimate: Estimate) -> dict[str, Any]:
        log = record.log()
        redos = [later.steps[-1].says for later in undone[record][-1:] if later.follows(log)]
        return dish_view(record, estimate, log.steps, lexicon) | {"redo": next(iter(redos), None)}

    def changed(record: Record, says: str, before: Estimate, after: Estimate) -> dict[str, Any]:
        library.changed(record)
        return view(record, after) | {"last": {"says": says, "effect": effect(before, after)}}

    @routes.get("")
    def show(record_id: str, afterwards: BackgroundTasks) -> dict[str, Any]:
        record = library[record_id]
        afterwards.add_task(stored_stills, record)  # Blurs those that version 0.1.0 stored.
        return view(record, record.settle())

    @routes.post("/find")
    def find(record_id: str) -> dict[str, bool]:
        return {"has_footage": bool(sources_of(library[record_id], search=True))}

    @routes.post("/changes")
    def correct(record_id: str, change: Change) -> dict[str, Any]:
        before = (record := library[record_id]).estimate()
        after = record.correct(step := step_of(change, before, lexicon))
        undone.pop(record, None)
        if change.settings and change.settings.final_time_s is not None:
            stills_of(record, after, moments(after))  # While the video is still there.
        return changed(record, step.says, before, after) | {"step_at": step.at}

    @routes.post("/undo")
    def undo(record_id: str, step_at: Text) -> dict[str, Any]:
        before, log = (record := library[record_id]).estimate(), record.log()
        after = record.undo(step_at)
        undone[record].append(log)
        return changed(record, f"undid “{log.steps[-1].says}”", before, after)

    @routes.post("/redo")
    def redo(record_id: str) -> dict[str, Any]:
        before = (record := library[record_id]).estimate()
        if not undone[record]:
            raise StaleError("There is nothing to redo.")
        after = record.redo(undone[record][-1])
        step = undone[record].pop().steps[-1]
        return changed(record, f"redid “{step.says}”", before, after) | {"step_at": step.at}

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
    def export(record_id: str, format_name: str) -> Response:
        return download(record := library[record_id], format_name, library.helpings(record))

    return routes
