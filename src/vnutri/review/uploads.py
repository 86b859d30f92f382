"""Taking in the files that are dropped on the page."""

import re
import shutil
import uuid
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request
from starlette.requests import ClientDisconnect

from vnutri.errors import InputError
from vnutri.media.paths import MEDIA_SUFFIXES, media_in
from vnutri.records.jobs import file_name
from vnutri.records.results import Record
from vnutri.review.analyses import Analyses
from vnutri.review.library import Library, without_folder

MAX_UPLOAD_BYTES = 32 * 10**9
_SPARE_DISK_BYTES = 10**9
_OTHER_SUFFIXES = (".srt", ".vtt", ".json")


def upload_routes(library: Library, analyses: Analyses, inbox: Path) -> APIRouter:
    routes = APIRouter(prefix="/api/uploads")

    def folder_of(upload: str) -> Path:
        if not re.fullmatch(r"[0-9a-f]{32}", upload):
            raise HTTPException(404, "There is no such upload.")
        return inbox / upload

    @routes.put("/{upload}")
    async def receive(upload: str, name: str, request: Request) -> None:
        given, folder = Path(name.replace("\\", "/")), folder_of(upload)
        if given.suffix.lower() not in (*MEDIA_SUFFIXES, *_OTHER_SUFFIXES):
            raise InputError(f"{given.name}: not a video, a photo, subtitles or a saved result.")
        length = request.headers.get("content-length", "")
        if not length.isdigit() or int(length) > MAX_UPLOAD_BYTES:
            raise HTTPException(
                413, f"{given.name}: an upload may be up to {MAX_UPLOAD_BYTES // 10**9} GB."
            )
        folder.mkdir(parents=True, exist_ok=True)
        if int(length) + _SPARE_DISK_BYTES > shutil.disk_usage(folder).free:
            raise HTTPException(413, f"{given.name}: there is not enough room on the disk.")
        path = folder / (
            ".".join(map(file_name, given.stem.split(".")))[:150] + given.suffix.lower()
        )
        try:
            with path.open("xb") as file:
                async for chunk in request.stream():
                    file.write(chunk)
        except FileExistsError as error:
            raise InputError(f"{given.name}: two of the files have this name.") from error
        except ClientDisconnect:
            shutil.rmtree(folder, ignore_errors=True)

    @routes.post("/{upload}")
    def finish(upload: str) -> dict[str, str]:
        """The files of one upload are one cook, or one saved result."""
        folder = folder_of(upload)
        if folder.is_dir() and (paths := media_in(folder)):
            return {"analysis": analyses.start(paths, folder).id}
        try:
            saved = next(folder.glob("*.json"), None)
            if saved is None:
                raise InputError("Drop a video, a photo or a saved result.")
            Record(saved).estimate()
            record = Record(library.folder / f"{file_name(saved.stem)}-{uuid.uuid4().hex[:6]}.json")
            saved.replace(record.path)
        except InputError as error:
            raise InputError(without_folder(error, folder)) from error
        finally:
            shutil.rmtree(folder, ignore_errors=True)
        return {"result": library.id_of(record)}

    return routes
