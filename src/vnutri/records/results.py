"""A result file, and the corrections that are kept beside it.

NAME.json is what `--json` printed, and is never changed by a correction. NAME.corrections.json
lists the changes in order, with the footage that they are about and the figures that they gave.
"""

import contextlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import TypeAdapter

from vnutri.common.errors import InputError, printable
from vnutri.common.files import StrPath, write_atomically, writing
from vnutri.common.provenance import FileId, FootageId
from vnutri.estimation.findings import Corrections, Edit
from vnutri.estimation.itemised.revise import revise
from vnutri.estimation.portions import require_possible_portions
from vnutri.estimation.result import FORMAT, Estimate
from vnutri.records.corrections import Log, Step, figures_key, merged, summary_of, without_review
from vnutri.records.formats import estimate_from, explained, read_json
from vnutri.records.sources import read_sources

CORRECTIONS_FORMAT = 1
CORRECTIONS_SUFFIX = ".corrections.json"
MAX_STEPS, MAX_ROWS = 5000, 500
_LOGS = TypeAdapter(list[Log])
_OPENING = b'{"format":1,"food_table":'
_COPIED_WITHIN_S = 60


def load_result(path: StrPath) -> Estimate:
    """Open a saved result with its corrections. Its numbers are the ones last seen."""
    return Record(Path(path)).estimate()


def save_result(estimate: Estimate, path: Path) -> None:
    write_atomically(path, json.dumps(estimate.to_dict(), indent=2, allow_nan=False))


def results_among(files: Iterable[Path]) -> list[Path]:
    """A file of corrections stands for its result."""
    names = (file.with_name(file.name.replace(CORRECTIONS_SUFFIX, ".json")) for file in files)
    return list(dict.fromkeys(names))


class StaleError(InputError):
    """The record was changed elsewhere since the caller last saw it."""


@dataclass(frozen=True)
class _Opened:
    found: Estimate
    log: Log
    set_aside: list[Log]
    """Corrections of other footage, whose result once had this name."""
    is_saved: bool = True


@dataclass(frozen=True)
class Record:
    path: Path

    @property
    def name(self) -> str:
        return printable(self.path.stem)

    @property
    def corrections_path(self) -> Path:
        return self.path.with_name(self.path.stem + CORRECTIONS_SUFFIX)

    @property
    def files_dir(self) -> Path:
        """Its stills, where its videos are, and any video that was uploaded."""
        return self.path.with_name(self.path.stem + ".files")

    def stored(self) -> dict[str, Any]:
        return read_json(self.path, "a result of `vnutri estimate --json`", FORMAT, "findings")

    def is_cut_short(self) -> bool:
        """Whether the file is the start of a result, as a full disk or a broken copy leaves it."""
        content = re.sub(rb"[\s\0]", b"", self.path.read_bytes())
        with contextlib.suppress(ValueError, RecursionError):
            json.loads(content)
            return False
        return _OPENING.startswith(content[: len(_OPENING)])

    def footage(self, stored: dict[str, Any] | None = None) -> FootageId:
        stored = stored or self.stored()
        with explained(self.path):
            findings, made = stored["findings"], stored.get("provenance")
            sizes = {} if made else {s.name: s.size for s in read_sources(self.files_dir)}
            named = [{"name": name, "size": sizes.get(name)} for name in findings["files"]]
            files = tuple(FileId(**file) for file in (made["files"] if made else named))
            interval_s = made.get("interval_s") if made else None
            return FootageId(files, findings["start_s"], findings["duration_s"] or 0.0, interval_s)

    def log(self) -> Log:
        return self._open().log

    def steps(self) -> list[Step]:
        return self.log().steps

    def estimate(self) -> Estimate:
        return self._shown(self._open())

    def settle(self) -> Estimate:
        """As `estimate`, and figures that had to be worked out are stored, so that they stay."""
        opened = self._open()
        if not opened.is_saved:
            with contextlib.suppress(InputError), self.locked():  # The folder may be read-only.
                self._save(opened := self._open())
        return self._shown(opened)

    def summary(self) -> dict[str, Any]:
        """Enough for a list of results, and seldom with anything worked out."""
        stored = self.stored()
        with explained(self.path):
            summary = summary_of(stored) | {"files": stored["findings"]["files"], "changes": 0}
            log = next(iter(self._logs()), Log())
            if log.steps and log.result != figures_key(stored):
                log = self._open().log
            return summary | log.summary | {"changes": len(log.steps)} if log.steps else summary

    def correct(self, step: Step) -> Estimate:
        """A change that cannot be applied is not saved."""
        with self.locked():
            opened = self._open()
            log = opened.log.with_steps(opened.found, [*opened.log.steps, step])
            estimate = self._shown(opened := replace(opened, log=log))
            require_possible_portions(estimate, step.settings)
            if len(opened.log.steps) > MAX_STEPS or len(estimate.corrections.rows) > MAX_ROWS:
                raise InputError(f"a result may have up to {MAX_STEPS} changes, to {MAX_ROWS} rows")
            self._save(opened)
            return estimate

    def undo(self, step_at: str) -> Estimate:
        """Take back the last change, provided that it is the one made at `step_at`."""
        with self.locked():
            opened = self._open()
            steps = opened.log.steps
            if not steps or steps[-1].at != step_at:
                raise StaleError("This dish was changed in another tab, so nothing was undone.")
            opened = replace(opened, log=opened.log.with_steps(opened.found, steps[:-1]))
            self._save(opened)
            return self._shown(opened)

    def redo(self, log: Log) -> Estimate:
        """Put back the `log` that there was before the last `undo`."""
        with self.locked():
            opened = self._open()
            if not log.follows(opened.log):
                raise StaleError("This dish has changed since, so nothing was redone.")
            self._save(opened := replace(opened, log=log))
            return self._shown(opened)

    def all_steps(self) -> list[Step]:
        """With the corrections that a result holds itself, as one that the page exported does."""
        opened = self._open()
        rows, settings = _given(opened.found.corrections)
        held = [Step("the changes saved in the result", rows, settings)] if rows or settings else []
        return held + opened.log.steps

    def remake(self, estimate: Estimate) -> None:
        """Put a new estimate of the same cook in the result's place. Its steps apply to that."""
        with self.locked():
            with contextlib.suppress(InputError):  # There may be no result that can be read.
                opened = self._open()
                if (steps := self.all_steps()) != opened.log.steps:
                    opened = replace(opened, log=Log(steps, opened.log.footage, result=""))
                if steps:
                    self._save(opened)
            save_result(estimate, self.path)
        with contextlib.suppress(InputError):
            self.settle()

    def start_with(self, estimate: Estimate, steps: list[Step]) -> None:
        """Save a new record, with the steps of another of the same cook."""
        if steps:
            self._save(_Opened(estimate, Log(steps), []))
        self.remake(estimate)

    def move_to(self, target: Record) -> None:
        """Never over another file. A move that was cut off is finished by doing it again."""
        parts = [
            (getattr(self, name), getattr(target, name))
            for name in ("corrections_path", "files_dir", "path")
            if getattr(self, name).exists()
        ]
        for old, new in parts:
            if new.exists() and not new.samefile(old):
                raise InputError(f"{new}: is in the way of {old.name}; move it, or rename the dish")
        with self.locked():
            target.path.parent.mkdir(exist_ok=True)
            for old, new in parts:
                old.rename(new)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        with writing(self.path), FileLock(self.path.parent / ".vnutri.lock"):
            yield

    def _logs(self) -> list[Log]:
        if not self.corrections_path.exists():
            return []
        stored = read_json(
            self.corrections_path, "a file of corrections", CORRECTIONS_FORMAT, "steps"
        )
        with explained(self.corrections_path):
            return _LOGS.validate_python([stored, *stored.get("set_aside", ())])

    def _open(self) -> _Opened:
        stored, logs = self.stored(), [log for log in self._logs() if log.steps]
        with explained(self.path):
            found, footage, key = estimate_from(stored), self.footage(stored), figures_key(stored)
        own = next((g for g in logs if not g.footage or g.footage.is_same_cook(footage)), None)
        others = [log for log in logs if log is not own]
        if own and own.result == key:
            return _Opened(found, own, others)
        log = Log(without_review(own.steps) if own else [], footage, key)
        if not own:
            return _Opened(found, log, others)
        with explained(self.corrections_path):
            shown = revise(found, *merged(log.steps), self._energy_seen(found, own))
            return _Opened(found, log.showing(shown), others, is_saved=False)

    def _energy_seen(self, found: Estimate, log: Log) -> float | None:
        """Of a corrected dish, version 0.1.0 stored the energy alone. That is out of date if the
        result was made anew afterwards, which only the files' times can tell."""
        later_s = self.path.stat().st_mtime - self.corrections_path.stat().st_mtime
        is_current = log.result is None and found.provenance is None and later_s < _COPIED_WITHIN_S
        return log.summary.get("kcal") if is_current else None

    def _shown(self, opened: _Opened) -> Estimate:
        with explained(self.corrections_path):
            estimate = opened.log.shown(opened.found, len(opened.log.steps))
        if opened.set_aside and not opened.log.steps:
            warning = (
                f"The corrections in {printable(self.corrections_path.name)} were made for other "
                "footage. They are kept, but not applied."
            )
            return replace(estimate, warnings=(*estimate.warnings, warning))
        return estimate

    def _save(self, opened: _Opened) -> None:
        own, *others = _LOGS.dump_python([opened.log, *opened.set_aside], mode="json")
        stored = {"format": CORRECTIONS_FORMAT, **own, "set_aside": others}
        write_atomically(self.corrections_path, json.dumps(stored))


def _given(corrections: Corrections) -> tuple[dict[str, Edit], dict[str, Any]]:
    unset = vars(Corrections())
    settings = {name: value for name, value in vars(corrections).items() if value != unset[name]}
    return settings.pop("rows", {}), settings
