"""Matching a batch's jobs with what has been done, by content, so that names do not matter."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from vnutri.common.cache import digest
from vnutri.common.errors import MediaError, VNutriError
from vnutri.common.files import file_stamp
from vnutri.common.progress import Progress, Quiet
from vnutri.common.provenance import FootageId
from vnutri.estimation.contract import Request
from vnutri.foods.editions import USDA
from vnutri.language.lexicon import Lexicon
from vnutri.language.recipes import read_recipe_file
from vnutri.media.descriptions import description_files
from vnutri.media.paths import subtitle_files
from vnutri.networks.vlm import VlmChoice
from vnutri.pipeline import case_of_footage, other_files
from vnutri.records.jobs import Job
from vnutri.records.ledger import Entry, Ledger
from vnutri.records.pictures import footage_id, stored_stills
from vnutri.records.sources import point_at, read_sources
from vnutri.selection.footage import Footage
from vnutri.sources import OPTIONAL
from vnutri.sources.contract import Case

_FIELDS_IN_0_1 = ("name", "participant", "files", "start_s", "end_s", "servings", "is_one_dish")


@dataclass(frozen=True)
class Settings:
    lexicon: Lexicon
    """Read once, so that every job has the same foods whatever becomes of the file."""
    foods: Path | None = None
    sources: tuple[str, ...] = OPTIONAL
    use_cache: bool = True
    interval_s: float | None = None
    vlm: VlmChoice | None = None


@dataclass
class Task:
    """A job with its files opened. Nothing is read from them until it is needed."""

    job: Job
    settings: Settings

    @cached_property
    def footage(self) -> Footage | None:
        """None for a recipe alone."""
        job = self.job
        if job.error:
            raise MediaError(job.error)
        if not job.files:
            return None
        return Footage.open(
            job.files,
            Quiet(),
            job.start_s,
            job.end_s,
            use_cache=self.settings.use_cache,
            interval_s=job.interval_s,
        )

    @cached_property
    def footage_id(self) -> FootageId:
        return footage_id(self.footage) if self.footage else FootageId((), 0.0, 0.0)

    @property
    def paths(self) -> list[Path]:
        return self.footage.paths if self.footage else []

    def request(self, footage: Footage | None) -> Request:
        """`footage` is the job's, or a cook within it."""
        job, lexicon, vlm = self.job, self.settings.lexicon, self.settings.vlm
        if job.recipe:
            case = Case(lexicon, footage, read_recipe_file(job.recipe, lexicon), job.dish, vlm)
        else:
            case = case_of_footage(footage, lexicon, job.dish, vlm)
        return Request(case, self.settings.sources)

    @property
    def _options(self) -> list[object]:
        job, settings = self.job, self.settings
        foods = [file.sha256 for file in settings.lexicon.table.files]
        return [job.start_s, job.end_s, job.servings, job.is_one_dish, settings.sources, foods]

    @property
    def _table(self) -> str | None:
        """None for the default."""
        name = self.settings.lexicon.table.name
        return None if name == USDA.name else name

    @property
    def row(self) -> str:
        return digest([[path.name for path in self.job.named_files], self._options])

    @property
    def _all_options(self) -> list[object]:
        """A job with none of these keeps the digests that earlier versions stored."""
        more = (self.job.interval_s, self.settings.vlm and self.settings.vlm.label, self._table)
        return self._options + [option for option in more if option is not None]

    @cached_property
    def _subtitles(self) -> list[Path]:
        return [path for video in self.paths for path in subtitle_files(video)]

    @cached_property
    def stamp(self) -> str:
        paths = (*self.paths, *self._subtitles, *filter(None, [self.job.recipe]))
        # An empty one has no stamp, and says nothing.
        described = (path for video in self.paths for path in description_files(video))
        paths += tuple(path for path in described if path.stat().st_size)
        return digest([[(str(path), file_stamp(path)) for path in paths], self._all_options])

    @cached_property
    def inputs(self) -> str:
        files = (
            *(self.footage.files if self.footage else ()),
            *other_files(self.request(self.footage)),
        )
        return digest([[file.sha256 for file in files], self._all_options])

    def entry(self, dishes: tuple[str, ...]) -> Entry:
        return Entry(dishes, self.footage_id, self.inputs, self.row, self.stamp)

    def is_unchanged_since_0_1(self, entry: Entry, ledger: Ledger) -> bool:
        """By that version's digest. It holds the files' times, which a copy loses, so where the
        results themselves say all that they were made from, those are asked too."""
        if (
            self.settings.vlm
            or self.settings.sources != OPTIONAL
            or self.job.interval_s
            or self.job.recipe
            or self._table
            or entry.name_in_0_1 is None
        ):
            return False
        job, foods = self.job, self.settings.foods
        paths = [*self.paths, *([foods] if foods else []), *self._subtitles]
        files = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
        fields = {key: getattr(job, key) for key in _FIELDS_IN_0_1}
        if entry.inputs == digest([fields | {"name": entry.name_in_0_1, "files": files}]):
            return True
        if paths != self.paths or not (was := entry.footage):
            return False
        # That version took any number of photos as one plate, which has no length.
        if not (was.is_same if was.duration_s else was.is_same_cook)(self.footage_id):
            return False
        with contextlib.suppress(VNutriError):
            found = (record.stored()["findings"] for record in ledger.records(job.name))
            return all(job.servings in (None, findings["servings"]) for findings in found)
        return False


@dataclass
class Plan:
    to_do: list[Job]
    failures: dict[str, str]


def plan(jobs: list[Job], settings: Settings, ledger: Ledger, progress: Progress) -> Plan:
    """Gives each job the entry of its own footage, if there is one. `to_do` are the jobs whose
    results are then missing or out of date."""
    names, planned = {job.name for job in jobs}, Plan([], {})
    # Every name is freed first, since two jobs may have exchanged their footage.
    unsure = []
    for done, job in enumerate(jobs):
        progress.update("Checking", done, len(jobs))
        try:
            if not _keeps_its_entry(Task(job, settings), ledger, progress):
                unsure.append(job)
        except VNutriError as error:
            planned.failures[job.name] = str(error)
    for job in unsure:
        task = Task(job, settings)
        try:
            is_taken = job.name not in ledger.entries and _take_over(task, ledger, names, progress)
            if not (is_taken and _keeps_its_entry(task, ledger, progress)):
                planned.to_do.append(job)
        except VNutriError as error:
            planned.failures[job.name] = str(error)
    return planned


def _keeps_its_entry(task: Task, ledger: Ledger, progress: Progress) -> bool:
    """Whether the job is done, as it stands. An entry of other footage is set aside."""
    name, entry = task.job.name, ledger.entries.get(task.job.name)
    if entry is None:
        return False
    gone = [path for path in task.job.named_files if not path.exists()]
    if gone and entry.row == task.row:
        progress.say(f"{name}: {gone[0]} is no longer there; its result stays in the summary.")
        return True
    if entry.stamp == task.stamp:
        return True
    if entry.footage and not entry.footage.is_same_cook(task.footage_id):
        kept = ledger.record(ledger.set_aside(name)).path.with_suffix("")
        progress.say(
            f"{name} is now other footage. What it had, with its corrections, is in {kept}*"
        )
        return False
    return _is_up_to_date(task, ledger)


def _take_over(task: Task, ledger: Ledger, taken: set[str], progress: Progress) -> bool:
    """An entry of the same footage that no job has: it was renamed, moved or set aside."""
    for name in _earlier_names(task, ledger, taken):
        ledger.rename(name, task.job.name)
        what = "footage" if task.job.files else "recipe"
        progress.say(f"{task.job.name} is the {what} of {name}, and takes its results.")
        return True
    return False


def _earlier_names(task: Task, ledger: Ledger, taken: set[str]) -> Iterator[str]:
    def free(mark: int | str) -> list[str]:
        return [name for name in ledger.names_with(mark) if name not in taken]

    if not all(path.exists() for path in task.job.files):  # Known only by where it was.
        places = [str(path.resolve()) for path in task.job.files]
        for name in free(task.row):
            noted = (read_sources(record.files_dir) for record in ledger.records(name))
            if any([source.path for source in sources] == places for sources in noted):
                yield name
    if not task.paths:
        yield from (n for n in free(task.inputs) if ledger.entries[n].inputs == task.inputs)
        return
    names = free(task.paths[0].stat().st_size)
    for name in sorted(names, key=lambda name: ledger.entries[name].inputs != task.inputs):
        if (footage := ledger.entries[name].footage) and footage.is_same_cook(task.footage_id):
            yield name


def _is_up_to_date(task: Task, ledger: Ledger) -> bool:
    """If it is, the ledger and the results are told where its files now are."""
    name, entry = task.job.name, ledger.entries.get(task.job.name)
    if not entry or not (entry.inputs == task.inputs or task.is_unchanged_since_0_1(entry, ledger)):
        return False
    for record in ledger.records(name):
        point_at(record.files_dir, task.paths)
        if entry.name_in_0_1 and record.path.exists():
            with contextlib.suppress(VNutriError):
                stored_stills(record)
    footage = entry.footage if entry.inputs == task.inputs else task.footage_id
    ledger.write(name, Entry(entry.dishes, footage, task.inputs, task.row, task.stamp))
    return True
