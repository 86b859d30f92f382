"""Many cooks at once: a result for each dish and one summary table. A killed batch resumes."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from vnutri.errors import InputError, VNutriError
from vnutri.estimation.result import Estimate
from vnutri.evidence.sight import food_in_view
from vnutri.files import write_atomically
from vnutri.foods.own import load_table
from vnutri.footage import Footage
from vnutri.media.paths import media_paths, subtitle_file
from vnutri.output.exports import DISH_COLUMNS, csv_text, dish_row, export
from vnutri.pipeline import estimate_footage
from vnutri.progress import Progress, Quiet
from vnutri.records.jobs import Job, read_jobs
from vnutri.records.pictures import Pictures, take_pictures
from vnutri.records.results import Record, save_result
from vnutri.selection.cooks import find_cooks
from vnutri.workers import run_each

_LONG_FOOTAGE_S = 20 * 60


@dataclass(frozen=True)
class Settings:
    foods: Path | None = None
    use_cache: bool = True


@dataclass(frozen=True)
class Outcome:
    results: dict[str, Estimate]
    failures: dict[str, str]


def run_batch(
    source: Path, out: Path, settings: Settings, progress: Progress, ray_address: str | None = None
) -> Outcome:
    jobs = read_jobs(source, out)
    load_table(settings.foods)  # A bad file is reported once, not for each job.
    write_atomically(out / "dictionary.csv", export({}, "dictionary"))
    try:
        with FileLock(out / ".batch.lock", timeout=0):
            for draft in (*out.glob(".*.tmp"), *out.glob("*/.*.tmp")):
                draft.unlink(missing_ok=True)
            failures = _run(jobs, out, settings, progress, ray_address)
            return _summarise(jobs, out, settings, failures)
    except Timeout as error:
        raise InputError(f"{out}: another batch is writing to this folder") from error


def _run(
    jobs: list[Job], out: Path, settings: Settings, progress: Progress, ray_address: str | None
) -> dict[str, str]:
    to_do = [job for job in jobs if _dishes_of(job, out, settings) is None]
    failures = {}
    progress.update("Batch", 0, len(to_do))
    for done, (job, output) in enumerate(
        run_each(partial(_estimate, settings), to_do, ray_address), start=1
    ):
        if isinstance(output, VNutriError):
            failures[job.name] = str(output)
        else:
            for name, (estimate, pictures) in output.items():
                pictures.save(Record(out / f"{name}.json"))
                save_result(estimate, out / f"{name}.json")
            write_atomically(
                _done_path(job, out), json.dumps([_fingerprint(job, settings), list(output)])
            )
        progress.update("Batch", done, len(to_do))
    return failures


def _estimate(settings: Settings, job: Job) -> dict[str, tuple[Estimate, Pictures]]:
    whole = Footage(media_paths(job.files), job.start_s, job.end_s, settings.use_cache, Quiet())
    cooks = {job.name: whole}
    if not job.is_one_dish and whole.scan.duration_s > _LONG_FOOTAGE_S:
        stretches = find_cooks(whole.scan, food_in_view(whole.scan))
        # Named by their start, so that a correction never passes to another cook.
        cooks = {f"{job.name}-at-{s:.0f}s": whole.stretch(s, e) for s, e in stretches} or cooks
    estimates = {
        name: estimate_footage(f, load_table(settings.foods), job.servings)
        for name, f in cooks.items()
    }
    return {
        name: (estimate, take_pictures(whole.cook, estimate))
        for name, estimate in estimates.items()
    }


def _done_path(job: Job, out: Path) -> Path:
    return out / ".done" / f"{job.name}.json"


def _fingerprint(job: Job, settings: Settings) -> str:
    """Changes when the job or one of its files does."""
    paths = [*media_paths(job.files), *([settings.foods] if settings.foods else [])]
    paths += filter(None, map(subtitle_file, paths.copy()))
    files = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    return hashlib.sha256(json.dumps([asdict(job) | {"files": files}]).encode()).hexdigest()


def _dishes_of(job: Job, out: Path, settings: Settings) -> list[str] | None:
    """The names of a finished job's results, or None if it has still to be done."""
    try:
        fingerprint, names = json.loads(_done_path(job, out).read_bytes())
        is_current = fingerprint == _fingerprint(job, settings)
    except (OSError, ValueError, VNutriError):
        return None
    return (
        list(names)
        if is_current and all((out / f"{name}.json").is_file() for name in names)
        else None
    )


def _summarise(jobs: list[Job], out: Path, settings: Settings, failures: dict[str, str]) -> Outcome:
    results, rows = {}, []
    for job in (job for job in jobs if job.name not in failures):
        for name in _dishes_of(job, out, settings) or []:
            try:
                results[name] = Record(out / f"{name}.json").estimate()
                rows.append({"participant": job.participant, **dish_row(name, results[name])})
            except VNutriError as error:
                failures[name] = str(error)
    write_atomically(out / "summary.csv", csv_text(["participant", *DISH_COLUMNS], rows))
    failed = [{"dish": name, "error": error} for name, error in sorted(failures.items())]
    write_atomically(out / "failures.csv", csv_text(["dish", "error"], failed))
    return Outcome(results, dict(sorted(failures.items())))
