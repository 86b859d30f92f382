"""Videos being estimated in the background, one at a time."""

import hashlib
import logging
import shutil
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any

from vnutri.cache import content_key
from vnutri.errors import InputError, VNutriError
from vnutri.foods.table import FoodTable
from vnutri.footage import Footage
from vnutri.pipeline import estimate_footage
from vnutri.records.jobs import file_name
from vnutri.records.pictures import take_pictures
from vnutri.records.results import Record, save_result
from vnutri.review.library import Library, without_folder

MAX_WAITING = 50


class _CancelledError(Exception):
    pass


@dataclass
class Analysis:
    """It is its own Progress, and cancels the work from there."""

    paths: list[Path]
    upload_dir: Path | None
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    state: str = "waiting"
    """waiting, running, done, failed or cancelled."""
    message: str = "Waiting"
    share: float | None = None
    left_s: float | None = None
    result_id: str | None = None
    _stage_started_s: float = 0.0

    def update(self, stage: str, done: float, total: float | None) -> None:
        if self.state == "cancelled":
            raise _CancelledError
        if stage != self.message:
            self.message, self._stage_started_s = stage, monotonic()
        self.share = done / total if total else None
        spent_s = monotonic() - self._stage_started_s
        self.left_s = spent_s * (1 / self.share - 1) if self.share and spent_s > 1 else None

    def say(self, message: str) -> None:
        self.update(message, 0, None)

    def to_dict(self) -> dict[str, Any]:
        shown = ("id", "state", "message", "share", "left_s", "result_id")
        return {"name": self.paths[0].name} | {name: getattr(self, name) for name in shown}


class Analyses:
    def __init__(self, library: Library, table: FoodTable) -> None:
        self._library, self._table = library, table
        self._worker = ThreadPoolExecutor(max_workers=1)
        self.by_id: dict[str, Analysis] = {}

    def start(self, paths: list[Path], upload_dir: Path | None = None) -> Analysis:
        """Files in `upload_dir` are copies, which move in with the result or else are deleted."""
        if sum(each.state == "waiting" for each in self.by_id.values()) >= MAX_WAITING:
            raise InputError(f"{MAX_WAITING} videos are waiting already.")
        analysis = Analysis(paths, upload_dir)
        self.by_id[analysis.id] = analysis
        self._worker.submit(self._run, analysis)
        return analysis

    def cancel(self, analysis: Analysis) -> None:
        if analysis.state in ("waiting", "running"):
            analysis.state = "cancelled"

    def close(self) -> None:
        for analysis in self.by_id.values():
            self.cancel(analysis)
        self._worker.shutdown()

    def _run(self, analysis: Analysis) -> None:
        try:
            analysis.say("Opening")
            analysis.state = "running"
            analysis.result_id = self._library.id_of(self._estimate(analysis))
            analysis.state = "done"
        except _CancelledError:
            pass
        except Exception as error:  # The page must hear of any failure, or it would wait for ever.
            if not isinstance(error, VNutriError):
                logging.getLogger("vnutri").exception("The estimate failed")
            analysis.message = without_folder(error, analysis.paths[0].parent)
            analysis.state = "failed"
        finally:
            if analysis.upload_dir:
                shutil.rmtree(analysis.upload_dir, ignore_errors=True)

    def _estimate(self, analysis: Analysis) -> Record:
        footage = Footage(analysis.paths, None, None, True, analysis)
        estimate = estimate_footage(footage, self._table)
        pictures = take_pictures(footage.cook, estimate)
        analysis.say("Saving")
        # Named by content, so that the same video again finds its corrections.
        content = hashlib.sha256("".join(map(content_key, analysis.paths)).encode()).hexdigest()[
            :12
        ]
        fresh = self._library.folder / f"{file_name(analysis.paths[0].stem)}-{content}.json"
        record = Record(next(self._library.folder.glob(f"*-{content}.json"), fresh))
        pictures.save(record)
        for path in analysis.paths if analysis.upload_dir else ():
            path.replace(record.files_dir / path.name)
        save_result(estimate, record.path)
        return record
