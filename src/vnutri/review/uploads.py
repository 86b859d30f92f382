"""Receiving the files that are dropped on the page."""

import asyncio
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import monotonic
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from starlette.requests import ClientDisconnect

from vnutri.common.errors import InputError, VNutriError
from vnutri.common.files import writing
from vnutri.media.paths import MEDIA_SUFFIXES, UNREAD_FOOTAGE
from vnutri.media.subtitle_names import SUBTITLE_SUFFIXES
from vnutri.records.inbox import UPLOAD_NAME
from vnutri.records.jobs import file_name
from vnutri.review.analyses import Analyses
from vnutri.review.dropped import take_in
from vnutri.review.library import Library, without_folder

MAX_UPLOAD_BYTES = 32 * 10**9
ABANDONED_AFTER_S = 120.0
_SPARE_DISK_BYTES = 10**9


class Uploads:
    """An upload is the files of one drop. One that fails is deleted, and all if it is abandoned."""

    def __init__(self, inbox: Path, library: Library, analyses: Analyses) -> None:
        self._inbox, self._library, self._analyses = inbox, library, analyses
        self._last_heard_s: dict[str, float] = {}

    async def receive(self, upload: str, name: str, request: Request) -> None:
        given, folder = Path(name.replace("\\", "/")), self._folder(upload)
        suffix, length = given.suffix.lower(), request.headers.get("content-length", "")
        with _in_page_words(folder), writing(Path(given.name)):
            if suffix not in (*MEDIA_SUFFIXES, *SUBTITLE_SUFFIXES, ".description", ".json"):
                cause = UNREAD_FOOTAGE.get(
                    suffix, "not a video, a photo, subtitles or a saved result"
                )
                raise InputError(f"{given.name}: {cause}.")
            if not length.isdigit() or int(length) > MAX_UPLOAD_BYTES:
                raise HTTPException(
                    413, f"{given.name}: an upload may be up to {MAX_UPLOAD_BYTES // 10**9} GB."
                )
            folder.mkdir(exist_ok=True)
            if int(length) + _SPARE_DISK_BYTES > shutil.disk_usage(folder).free:
                raise HTTPException(413, f"{given.name}: there is not enough room on the disk.")
            stem = ".".join(map(file_name, given.stem.split(".")))
            path = folder / (stem.encode()[:200].decode(errors="ignore") + suffix)
            if path.exists():
                raise InputError(f"{given.name}: two of the files have this name.")
            with ExitStack() as unfinished:
                unfinished.callback(path.unlink, missing_ok=True)
                with path.open("xb") as file:
                    async for chunk in request.stream():
                        self._last_heard_s[upload] = monotonic()
                        file.write(chunk)
                unfinished.pop_all()

    def finish(self, upload: str) -> dict[str, Any]:
        folder = self._folder(upload)
        self._last_heard_s.pop(upload, None)
        with _in_page_words(folder), ExitStack() as unneeded:
            unneeded.callback(shutil.rmtree, folder, ignore_errors=True)
            if not folder.is_dir():
                raise InputError("The upload was cut off. Drop the files again.")
            drop, analysis = take_in(folder, self._library), None
            if drop.media:
                analysis = self._analyses.start(drop.media, folder, lacking=drop.lacking).id
                unneeded.pop_all()
        results = [self._library.id_of(record) for record in drop.records]
        return {"analysis": analysis, "results": results, "notes": drop.lacking + drop.notes}

    def abandon(self, upload: str) -> None:
        if self._last_heard_s.pop(upload, None) is not None:
            shutil.rmtree(self._inbox / upload, ignore_errors=True)

    async def sweep(self) -> None:
        """A tab that is closed between two files says nothing."""
        while True:
            await asyncio.sleep(ABANDONED_AFTER_S / 4)
            for upload, heard_s in list(self._last_heard_s.items()):
                if monotonic() - heard_s > ABANDONED_AFTER_S:
                    self.abandon(upload)

    def _folder(self, upload: str) -> Path:
        folder = self._inbox / upload
        is_finished = upload not in self._last_heard_s and folder.exists()
        if not UPLOAD_NAME.fullmatch(upload) or is_finished:
            raise HTTPException(404, "There is no such upload.")
        self._last_heard_s[upload] = monotonic()
        return folder


@contextmanager
def _in_page_words(folder: Path) -> Iterator[None]:
    try:
        yield
    except (VNutriError, ClientDisconnect) as error:
        raise InputError(without_folder(error, folder) or "The upload was cut off.") from error


def upload_routes(uploads: Uploads) -> APIRouter:
    routes = APIRouter(prefix="/api/uploads/{upload}")
    routes.put("")(uploads.receive)
    routes.post("")(uploads.finish)
    routes.delete("")(uploads.abandon)
    return routes
