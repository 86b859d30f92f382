"""Many cooks at once: a result for each dish and one summary table. A killed batch resumes."""

import contextlib
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from vnutri.common.dates import Order
from vnutri.common.errors import InputError, VNutriError
from vnutri.common.files import remove_drafts, writing
from vnutri.common.progress import Progress
from vnutri.common.provenance import FileId
from vnutri.common.workers import run_each
from vnutri.estimation.result import Estimate
from vnutri.media.runs import require_interval
from vnutri.pipeline import run
from vnutri.records import tables
from vnutri.records.inbox import remove_abandoned
from vnutri.records.jobs import Job, jobs_in_folder
from vnutri.records.ledger import Entry, Ledger, aside_name
from vnutri.records.manifest import apply_cooked_weight, jobs_in_manifest
from vnutri.records.pictures import Pictures, take_pictures
from vnutri.records.planning import Settings, Task, plan
from vnutri.records.results import Record
from vnutri.records.roster import write_roster
from vnutri.selection.cooks import find_cooks, is_one_cook
from vnutri.sources.sight.frames import food_in_view

MAX_JOBS = 200_000
_LONG_FOOTAGE_S = 20 * 60
_Dishes = dict[str, tuple[Estimate, Pictures]]
"""By what follows the job's name in each dish's."""


@contextlib.contextmanager
def run_batch(
    source: Path,
    out: Path,
    settings: Settings,
    progress: Progress,
    is_weighed: bool = False,
    again: Collection[str] = (),
    ray_address: str | None = None,
    date_order: Order | None = None,
) -> Iterator[None]:
    """Leaves the results and their roster in `out`, which stays locked while the caller writes the
    tables. `again` are dishes to estimate anew although nothing has changed, or "all"."""
    jobs = read_jobs(source, out, settings.interval_s, date_order)
    with writing(out):
        out.mkdir(parents=True, exist_ok=True)
        lock = FileLock(out / ".batch.lock", timeout=0)
        try:
            lock.acquire()
        except Timeout as error:
            raise InputError(f"{out}: another batch is writing to this folder") from error
    with contextlib.ExitStack() as held:
        held.callback(lock.release)
        with tables.locked(out) as written:
            written.require_free(tables.ALWAYS + tables.WITH_WEIGHED * is_weighed)
        remove_abandoned(out)
        # A review page may be writing too.
        with tables.locked(out), Record(out / "any.json").locked():
            for folder in (out, out / ".done", *out.glob("*.files")):
                remove_drafts(folder)
        batch = _Batch(jobs, Ledger(out), settings, progress, again)
        batch.run(ray_address)
        batch.finish()
        yield


def read_jobs(
    source: Path, out: Path, interval_s: float | None = None, date_order: Order | None = None
) -> list[Job]:
    """`interval_s` is for every folder, and for the rows that have none of their own."""
    require_interval(interval_s)
    if source.is_dir():
        jobs = jobs_in_folder(source.absolute(), out.resolve(), interval_s)
    else:
        jobs = jobs_in_manifest(source, interval_s, date_order)
    if not 0 < len(jobs) <= MAX_JOBS:
        raise InputError(f"{source}: {len(jobs)} videos or photos; a batch takes 1 to {MAX_JOBS:,}")
    return jobs


def _estimate(settings: Settings, job: Job) -> tuple[Entry, _Dishes]:
    task = Task(job, settings)
    entry, whole = task.entry(()), task.footage  # Before the work: the files may change meanwhile.
    cooks = {"": whole}
    if whole and not job.is_one_dish and whole.scan.duration_s > _LONG_FOOTAGE_S:
        stretches = find_cooks(whole.scan, food_in_view(whole.scan))
        if stretches and not is_one_cook(whole.scan, stretches):
            cooks = {f"-at-{s:.0f}s": whole.stretch(s, e) for s, e in stretches}
    dishes = {}
    for ending, cook in cooks.items():
        estimate = run(task.request(cook), job.servings)
        dishes[ending] = estimate, take_pictures(whole, estimate) if whole else Pictures([], {})
    return replace(entry, dishes=tuple(dishes)), dishes


@dataclass
class _Batch:
    jobs: list[Job]
    ledger: Ledger
    settings: Settings
    progress: Progress
    again: Collection[str]
    failures: dict[str, str] = field(default_factory=dict)

    def run(self, ray_address: str | None) -> None:
        planned = plan(self.jobs, self.settings, self.ledger, self.progress)
        failures = self.failures = planned.failures
        known = {r.name for job in self.jobs for r in self.ledger.records(job.name)}
        for name in set(self.again) - known - {"all", *(job.name for job in self.jobs)}:
            raise InputError(f"--again {name}: no dish of this batch has that name")
        changed = {job.name for job in planned.to_do}
        to_do = [
            job
            for job in self.jobs
            if job.name not in failures
            and (
                job.name in changed
                or any(self._is_wanted(job, r) for r in self.ledger.records(job.name))
            )
        ]
        if to_do:  # The dishes can be reviewed as they come.
            write_roster(self.jobs, self.ledger, failures)
        self.progress.update("Batch", 0, len(to_do))
        outputs = run_each(partial(_estimate, self.settings), to_do, ray_address) if to_do else ()
        for done, (job, output) in enumerate(outputs, start=1):
            try:
                if isinstance(output, VNutriError):
                    raise output
                self._store(job, *output, has_changed=job.name in changed)
            except VNutriError as error:
                failures[job.name] = str(error)
            self.progress.update("Batch", done, len(to_do))

    def _is_wanted(self, job: Job, record: Record) -> bool:
        """Whether a dish is made anew although its job has not changed."""
        if job.name in self.again or record.name in self.again:
            return True
        return record.path.is_file() and ("all" in self.again or record.is_cut_short())

    def _store(self, job: Job, entry: Entry, dishes: _Dishes, *, has_changed: bool) -> None:
        """A dish that was deleted stays so, and one that is not wanted anew stays as it is."""
        ours = self.ledger.records(job.name)
        new = {self.ledger.record(job.name + ending): dish for ending, dish in dishes.items()}
        for record in ours:
            if record not in new and record.path.exists():
                ours = [*ours, self._make_way(record, new)]
            elif record not in new:
                start = re.search(r"-at-(\d+)s$", record.name)
                ours = ours + [
                    r for r, (e, _) in new.items() if start and _starts_near(e, int(start[1]))
                ]
        to_save = []
        for record, (estimate, pictures) in new.items():
            is_ours, is_wanted = record in ours, self._is_wanted(job, record)
            if is_ours and not is_wanted and not (has_changed and record.path.exists()):
                continue
            if record.path.exists() and not (is_wanted and record.is_cut_short()):
                self._require_own(job, record, estimate, is_ours=is_ours)
                if not (is_ours or is_wanted):
                    self._adopt(record, estimate)
                    continue
            to_save.append((record, estimate, pictures))
        for dish in to_save:
            self._save(*dish)
        self.ledger.write(job.name, entry)

    def _make_way(self, record: Record, new: dict[Record, tuple[Estimate, Pictures]]) -> Record:
        """Long footage has been cut into cooks at other places. Returns where the record went."""
        footage = record.footage()
        same = (r for r, (e, _) in new.items() if footage.is_same_cook(r.footage(e.to_dict())))
        target = next((r for r in same if not r.path.exists()), None)
        target = target or self.ledger.record(aside_name(record.name, repr(footage)))
        record.move_to(target)
        self.progress.say(f"{record.name} is now {target.path}")
        return target

    def _require_own(self, job: Job, record: Record, estimate: Estimate, *, is_ours: bool) -> None:
        """The file is a result of this cook, or of the files that the ledger has for its name."""
        with contextlib.suppress(InputError):
            footage = record.footage()
            if footage.is_same_cook(record.footage(estimate.to_dict())):
                return
            noted = self.ledger.entries[job.name].footage if is_ours else None
            if is_ours and (
                not noted or any(map(FileId.is_same, footage.files, noted.files, strict=False))
            ):
                return
        raise _in_the_way(record)

    def _adopt(self, record: Record, estimate: Estimate) -> None:
        """A result that the ledger does not know is replaced only when that is asked for."""
        if record.stored()["total"] != estimate.to_dict()["total"]:
            self.progress.say(
                f"{record.path} is an earlier result of this footage, and stays as it is. "
                f"--again {record.name} replaces it."
            )

    def _save(self, record: Record, estimate: Estimate, pictures: Pictures) -> None:
        seen = None
        if record.path.exists() and not record.is_cut_short():
            with contextlib.suppress(InputError):
                seen = record.settle().total if record.steps() else None
        pictures.save(record)
        record.remake(estimate)
        now = record.settle().total if seen else None
        if (
            seen
            and now
            and seen["kcal"]
            and now["kcal"]
            and seen["kcal"].value != now["kcal"].value
        ):
            self.progress.say(
                f"{record.name} was estimated again. With its corrections the whole of it is now "
                f"{now['kcal'].value:,.0f} kcal, and was {seen['kcal'].value:,.0f}."
            )

    def finish(self) -> None:
        for job in (job for job in self.jobs if job.name not in self.failures):
            for record in self.ledger.records(job.name):
                try:
                    if note := apply_cooked_weight(job, record):
                        self.progress.say(note)
                except VNutriError as error:
                    self.failures[job.name] = str(error)
        write_roster(self.jobs, self.ledger, self.failures)
        names = {job.name for job in self.jobs}
        if jobless := sorted(
            name for name in self.ledger.entries if name not in names and "/" not in name
        ):
            self.progress.say(
                f"Not in the summary, since no job has their footage now: {', '.join(jobless[:20])}"
                + f" and {len(jobless) - 20:,} more" * (len(jobless) > 20)
            )


def _starts_near(estimate: Estimate, start_s: float) -> bool:
    """Of a cook that was deleted, only the start in its name is left."""
    return abs(estimate.findings.start_s - start_s) < (estimate.duration_s or 0) / 2


def _in_the_way(record: Record) -> InputError:
    return InputError(f"{record.path}: is not this dish's result; move it, or rename the dish")
