"""A result file, and the corrections that are kept beside it.

NAME.json is what `--json` printed, and is never changed by a correction. NAME.corrections.json
lists the changes in order, so that they apply again when NAME.json is made anew.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from vnutri.errors import InputError
from vnutri.estimation.findings import Corrections, Edit
from vnutri.estimation.itemise import itemise
from vnutri.estimation.result import FORMAT, Estimate
from vnutri.files import StrPath, read_text, write_atomically

CORRECTIONS_FORMAT = 1
CORRECTIONS_SUFFIX = ".corrections.json"
MAX_STEPS, MAX_ROWS = 5000, 500


@dataclass(frozen=True)
class Step:
    says: str
    """The change in words."""
    rows: dict[str, Edit] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    """Other fields of Corrections."""
    at: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))


_ESTIMATE, _STEPS = TypeAdapter(Estimate), TypeAdapter(list[Step])
_CORRECTIONS = TypeAdapter(Corrections)


def load_result(path: StrPath) -> Estimate:
    """Open a saved result. Its numbers are as saved, unless it has corrections beside it."""
    return Record(Path(path)).estimate()


def save_result(estimate: Estimate, path: Path) -> None:
    write_atomically(path, json.dumps(estimate.to_dict(), indent=2, allow_nan=False))


def read_json(path: Path, what: str, known_format: int) -> dict[str, Any]:
    try:
        stored = json.loads(read_text(path))
        found = stored["format"]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: not {what}") from error
    if found != known_format:
        raise InputError(f"{path}: format {found!r} is not one that this version of vnutri knows")
    return dict(stored)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{path}: damaged at {'.'.join(map(str, first['loc']))}: {first['msg']}"
        ) from error
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: damaged ({error!r})") from error


class StaleError(InputError):
    """The record was changed elsewhere since the caller last saw it."""


@dataclass(frozen=True)
class Record:
    path: Path

    @property
    def corrections_path(self) -> Path:
        return self.path.with_name(self.path.stem + CORRECTIONS_SUFFIX)

    @property
    def files_dir(self) -> Path:
        """Its stills, where its videos are, and any video that was uploaded."""
        return self.path.with_name(self.path.stem + ".files")

    def stored(self) -> dict[str, Any]:
        return read_json(self.path, "a result of `vnutri estimate --json`", FORMAT)

    def steps(self) -> list[Step]:
        if not self.corrections_path.exists():
            return []
        with _explained(self.corrections_path):
            return _STEPS.validate_python(self._log()["steps"])

    def _log(self) -> dict[str, Any]:
        return read_json(self.corrections_path, "a file of corrections", CORRECTIONS_FORMAT)

    def estimate(self, steps: list[Step] | None = None) -> Estimate:
        stored, steps = self.stored(), self.steps() if steps is None else steps
        with _explained(self.path):
            saved = _ESTIMATE.validate_python(stored)
        if saved.total:
            saved.total.pop("kj", None)  # Written for readers of the JSON; worked out again here.
        if not steps:
            return saved
        with _explained(self.corrections_path):
            return itemise(saved.findings, _after(saved.corrections, steps))

    def summary(self) -> dict[str, Any]:
        """Enough for a list of results, without working anything out."""
        stored, is_corrected = self.stored(), self.corrections_path.exists()
        with _explained(self.path):
            summary = _summary(stored) | {"files": stored["findings"]["files"], "changes": 0}
            if not is_corrected:
                return summary
            log = self._log()
            if self.corrections_path.stat().st_mtime < self.path.stat().st_mtime:
                log["summary"] = _summary(self.estimate().to_dict())
            return summary | dict(log["summary"]) | {"changes": len(log["steps"])}

    def correct(self, step: Step) -> Estimate:
        with self._locked():
            return self._save([*self.steps(), step])

    def undo(self, steps_seen: int) -> Estimate:
        """Take back the last change, provided that it is the one the caller saw as the last."""
        with self._locked():
            steps = self.steps()
            if len(steps) != steps_seen:
                raise StaleError("This dish was changed in another tab, so nothing was undone.")
            return self._save(steps[:-1])

    def _locked(self) -> FileLock:
        return FileLock(self.path.parent / ".vnutri.lock")

    def _save(self, steps: list[Step]) -> Estimate:
        estimate = self.estimate(steps)  # A change that cannot be applied is not saved.
        if len(steps) > MAX_STEPS or len(estimate.corrections.rows) > MAX_ROWS:
            raise InputError(f"a result may have up to {MAX_STEPS} changes, to {MAX_ROWS} rows")
        log = {
            "format": CORRECTIONS_FORMAT,
            "summary": _summary(estimate.to_dict()),
            "steps": _STEPS.dump_python(steps, mode="json"),
        }
        write_atomically(self.corrections_path, json.dumps(log, indent=1))
        return estimate


def _summary(stored: dict[str, Any]) -> dict[str, Any]:
    kcal = stored["total"] and stored["total"]["kcal"]["value"]
    return {"title": stored["title"], "scope": stored["scope"], "kcal": kcal}


def _after(corrections: Corrections, steps: list[Step]) -> Corrections:
    rows, settings = dict(corrections.rows), dict[str, Any]()
    for step in steps:
        settings |= step.settings
        for row_id, edit in step.rows.items():
            changed = {name: value for name, value in vars(edit).items() if value}
            rows[row_id] = replace(rows.get(row_id, Edit()), **changed)
    return _CORRECTIONS.validate_python(vars(corrections) | settings | {"rows": rows})
