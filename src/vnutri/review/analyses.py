"""Videos being estimated in the background, one at a time."""

import logging
import shutil
import uuid
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from time import monotonic
from typing import Any

from vnutri.common.errors import InputError, VNutriError, printable
from vnutri.common.files import writing
from vnutri.common.provenance import FileId
from vnutri.estimation.contract import Request
from vnutri.language.lexicon import Lexicon
from vnutri.media.paths import files_beside, is_photo_name
from vnutri.networks.vlm import MODEL_KEY, VlmChoice
from vnutri.pipeline import case_of_footage, other_files, run
from vnutri.records.pictures import Pictures, footage_id, sources_in, sources_of, take_pictures
from vnutri.records.results import Record
from vnutri.review.library import Library, without_folder
from vnutri.selection.footage import Footage
from vnutri.sources import OPTIONAL, source_named

MAX_WAITING = 50


class _CancelledError(Exception):
    pass


@dataclass
class Analysis:
    """It is its own Progress, and cancels the work from there."""

    paths: list[Path]
    upload_dir: Path | None
    remade: Record | None = None
    """The result that is to be replaced, if the user asked for that."""
    dish: str | None = None
    lacking: Sequence[str] = ()
    """Warnings of footage that was dropped with these files, and cannot be read."""
    notes: list[str] = field(default_factory=list)
    """What to tell the user when it is done."""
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
        shown = ("id", "state", "message", "share", "left_s", "result_id", "notes")
        return {"name": printable(self.paths[0].name)} | {
            name: getattr(self, name) for name in shown
        }


class Analyses:
    def __init__(
        self,
        library: Library,
        lexicon: Lexicon,
        sources: Collection[str],
        interval_s: float | None = None,
        vlm: VlmChoice | None = None,
    ) -> None:
        self._interval_s, self._vlm = interval_s, vlm
        self._library, self._lexicon, self._sources = library, lexicon, sources
        self._worker = ThreadPoolExecutor(max_workers=1)
        self.by_id: dict[str, Analysis] = {}

    def start(
        self,
        paths: list[Path],
        upload_dir: Path | None = None,
        remade: Record | None = None,
        dish: str | None = None,
        lacking: Sequence[str] = (),
    ) -> Analysis:
        """Files in `upload_dir` are copies, which move in with the result or else are deleted."""
        if sum(each.state == "waiting" for each in self.by_id.values()) >= MAX_WAITING:
            raise InputError(f"{MAX_WAITING} videos are waiting already.")
        analysis = Analysis(paths, upload_dir, remade, dish, lacking)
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
            self._library.changed(record := self._estimate(analysis))
            analysis.result_id = self._library.id_of(record)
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
        if analysis.remade:
            return self._remake(analysis.remade, analysis)
        interval_s = self._interval_s if sum(map(is_photo_name, analysis.paths)) > 1 else None
        footage = Footage.open(analysis.paths, analysis, interval_s=interval_s)
        footage = replace(footage, warnings=(*footage.warnings, *analysis.lacking))
        earlier = self._library.of_footage(footage_id(footage))
        request = Request(
            case_of_footage(footage, self._lexicon, analysis.dish, self._vlm), self._sources
        )
        others = other_files(request)
        if record := next(
            (r for r in earlier if self._is_made_with(r, others, analysis.dish)), None
        ):
            if not sources_of(record):
                _keep(Pictures(sources_in(footage), {}), record, analysis)
            analysis.notes.append("This footage already had a result. It is shown as you left it.")
            return record
        estimate = run(request)
        analysis.say("Taking pictures")
        pictures = take_pictures(footage, estimate)
        analysis.say("Saving")
        record = self._library.new_record(analysis.paths[0].stem)
        _keep(pictures, record, analysis)
        steps = earlier[0].all_steps() if earlier else []
        record.start_with(estimate, steps)
        if earlier:
            analysis.notes.append(
                "This footage already had a result, made with other subtitles, foods or options. "
                "That is kept as it was"
                + ", and its corrections apply here too" * bool(steps)
                + "."
            )
        return record

    def _is_made_with(self, record: Record, others: list[FileId], dish: str | None) -> bool:
        """Whether a new estimate would have nothing that the record's had not, or leave any out."""
        made = (estimate := record.estimate()).provenance
        if self._lexicon.table.national and estimate.table != self._lexicon.table.name:
            return False
        if dish and dish != (made and made.dish):
            return False
        if self._vlm and self._vlm.label != (made and made.models.get(MODEL_KEY)):
            return False
        if made is None:
            return not others and set(self._sources) == set(OPTIONAL)
        has_them = all(any(map(file.is_same, made.other_files)) for file in others)
        return has_them and set(made.sources) == set(self._sources)

    def _remake(self, record: Record, analysis: Analysis) -> Record:
        seen = record.estimate()
        findings, made = seen.findings, seen.provenance
        end_s = findings.start_s + findings.duration_s if findings.duration_s else None
        interval_s = made.interval_s if made else None
        footage = Footage.open(
            analysis.paths, analysis, findings.start_s, end_s, interval_s=interval_s
        )
        # What the participant did not agree to stays out.
        sources = [name for name in self._sources if not made or name in made.sources]
        dish = made.dish if made else None
        request = Request(case_of_footage(footage, self._lexicon, dish, self._vlm), sources)
        others = other_files(request)
        lacking = [
            f.name
            for f in (made.other_files if made else ())
            if f.name not in [o.name for o in others]
        ]
        if findings.regression and findings.regression.estimator == "learned":
            lacking.append("a trained model")
        elif not made and any(source_named(o.source).is_complete for o in findings.observations):
            lacking.append("a recipe")
        if findings.table and not self._lexicon.table.national:
            lacking.append(f"--table {findings.table.name}")
        if made and MODEL_KEY in made.models and not self._vlm:
            lacking.append("a vision-language model")
        if lacking:
            raise InputError(
                f"{record.name}: was made with {lacking[0]}, which the page does not have"
            )
        estimate = run(request, findings.servings)
        pictures = take_pictures(footage, estimate)
        analysis.say("Saving")
        pictures.save(record)
        record.remake(estimate)
        analysis.notes.append("Estimated again. Your changes apply to the new result.")
        return record


def _keep(pictures: Pictures, record: Record, analysis: Analysis) -> None:
    """Uploaded files move in with the result, once it is noted that they belong to it."""
    if not analysis.upload_dir:
        return pictures.save(record)
    paths = [Path(source.path) for source in pictures.sources]
    moved = [replace(s, path=str(record.files_dir / Path(s.path).name)) for s in pictures.sources]
    replace(pictures, sources=moved).save(record)
    with writing(record.files_dir):
        for path in dict.fromkeys([*chain(*map(files_beside, paths)), *paths]):
            shutil.move(path, record.files_dir / path.name)
    return None
