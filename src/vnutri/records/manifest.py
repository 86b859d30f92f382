"""The jobs of a manifest. Rows with the same dish and files are helpings of one pot."""

import contextlib
import os
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from vnutri.common.cache import digest
from vnutri.common.dates import Order
from vnutri.common.errors import InputError, MediaError
from vnutri.common.numerals import parse_grams
from vnutri.common.progress import warn
from vnutri.common.spreadsheets import SheetRow, read_dates, read_rows
from vnutri.estimation.findings import MAX_GRAMS, require_positive
from vnutri.media.paths import is_photo_name, media_in
from vnutri.media.runs import require_interval
from vnutri.pipeline import dish_name
from vnutri.records.corrections import Step
from vnutri.records.helpings import Helping, parse_portion
from vnutri.records.jobs import Job, file_name, named_apart
from vnutri.records.results import Record

_OTHER_NAMES = {
    "files": "file filename filenames video videos",
    "recipe": "recipe_file",
    "dish": "dish_name",
    "participant": "participant_id",
    "date": "date_eaten recording_date",
    "meal": "meal_type occasion eating_occasion",
    "eaten": "portion_eaten portion_eaten_g amount_eaten amount_eaten_g eaten_g eaten_grams "
    "eaten_percent eaten_servings grams_eaten percent_eaten servings_eaten portions_eaten",
    "cooked_weight": "cooked_weight_g cooked_weight_grams",
    "start": "from start_s start_time starts begin",
    "end": "to end_s end_time ends stop stop_time",
    "interval": "interval_s interval_seconds",
    "servings": "portions serves number_of_servings number_of_portions",
}
_OF_THE_POT = {
    "servings": "servings",
    "cooked_weight_g": "cooked_weight",
    "interval_s": "interval",
    "recipe": "recipe",
}
"""The fields that one row of a pot may give for all, with their columns."""
_FROM_THE_MANIFEST = "cooked weight, from the manifest"
_Row = tuple[SheetRow, Job]


def jobs_in_manifest(path: Path, interval_s: float | None, date_order: Order | None) -> list[Job]:
    others = {name: column for column, names in _OTHER_NAMES.items() for name in names.split()}
    rows = read_rows(path, [("files", "recipe")], list(_OTHER_NAMES), others)
    folder, spellings = path.absolute().parent, dict[str, str]()
    pots: dict[object, list[_Row]] = {}
    for row, day in zip(rows, read_dates(rows, "date", date_order), strict=True):
        who = spellings.setdefault(row.text("participant").casefold(), row.text("participant"))
        helping = Helping(
            who, str(day or ""), row.text("meal"), date_from="manifest" if day else ""
        )
        job = _from_row(row, folder, helping)
        pots.setdefault(_pot_of(job), []).append((row, job))
    if "" in spellings and len(spellings) > 1:
        first = next(row for row in rows if not row.text("participant"))
        warn(f"{first.where}: participant is empty, so the dish counts towards nobody's day.")
    jobs = [_as_one(pot) for rows_alike in pots.values() for pot in _batches(rows_alike)]
    jobs = [
        replace(job, interval_s=interval_s)
        if job.interval_s is None and interval_s is not None and _has_photos(job.files)
        else job
        for job in jobs
    ]
    # Namesakes are told apart by what they are made from, which outlasts a change of date.
    jobs = named_apart(jobs, partial(_place, folder))
    return named_apart(jobs, lambda job: digest(_all_that_differs(folder, job))[:8])


def _from_row(row: SheetRow, folder: Path, helping: Helping) -> Job:
    def in_folder(name: str) -> Path:
        return folder / name.strip().replace("\\", "/")

    names = (row.parsed("files", str) or "").split(";")
    files = tuple(in_folder(name) for name in names if name.strip())
    recipe, start_s, end_s = row.parsed("recipe", in_folder), row.time("start"), row.time("end")
    if files:
        stem = [helping.participant, files[0].stem, f"at-{start_s:.0f}s" if start_s else ""]
    elif not recipe:
        raise row.error("files is empty; give the footage, or a recipe")
    elif start_s or end_s:
        raise row.error("start and end are times in the footage, but files is empty")
    else:
        stem = [recipe.stem]
    try:
        require_interval(interval_s := row.time("interval"))
    except InputError as error:
        raise row.error(str(error).removeprefix(f"{row.where}: ")) from error
    portion = partial(parse_portion, heading=row.headings.get("eaten", ""))
    eaten = row.parsed("eaten", portion) if row.text("eaten").lower() != "none" else portion("0")
    return Job(
        file_name(row.text("dish") or "-".join(filter(None, stem))),
        helping.participant,
        files,
        start_s,
        end_s,
        row.number("servings"),
        dish=dish_name(row.text("dish")),
        interval_s=interval_s,
        recipe=recipe,
        cooked_weight_g=row.parsed("cooked_weight", _weight_g),
        helpings=(replace(helping, eaten=eaten),),
    )


def _weight_g(cell: str) -> float:
    require_positive("in grams", grams := parse_grams(cell), MAX_GRAMS)
    return grams


def _pot_of(job: Job) -> object:
    """A row without a dish has its participant in its name, and so shares with nobody."""
    return job.name.lower(), job.files or job.recipe, job.start_s or 0, job.end_s


def _given(rows: list[_Row], field: str) -> dict[Any, SheetRow]:
    """Each value, with the first row that has it."""
    values: dict[Any, SheetRow] = {}
    for row, job in rows:
        if getattr(job, field) is not None:
            values.setdefault(getattr(job, field), row)
    return values


def _batches(rows: list[_Row]) -> list[list[_Row]]:
    """A recipe without footage may have been cooked more than once, to other yields."""
    if rows[0][1].files or all(len(_given(rows, field)) < 2 for field in _OF_THE_POT):
        return [rows]
    batches: dict[object, list[_Row]] = {}
    for row, job in rows:
        batches.setdefault((job.servings, job.cooked_weight_g), []).append((row, job))
    return list(batches.values())


def _as_one(rows: list[_Row]) -> Job:
    shared: dict[str, Any] = {}
    for field, column in _OF_THE_POT.items():
        given = _given(rows, field)
        if len(given) > 1:
            first, second, *_ = given.values()
            raise second.error(
                f"{column} is {second.text(column)!r}, but {first.text(column)!r} on "
                f"{first.where.rpartition(', ')[2]}, which has the same dish and files"
            )
        shared[field] = next(iter(given), None)
    seen = Counter[Helping]()
    for row, job in rows:
        seen.update(job.helpings)
        if seen[job.helpings[0]] == 2:
            warn(f"{row.where}: repeats an earlier row, and counts as a second helping.")
    job = replace(rows[0][1], **shared, helpings=tuple(job.helpings[0] for _, job in rows))
    of_a_dish = (job.start_s, job.end_s, job.servings, job.dish, job.recipe, job.cooked_weight_g)
    return replace(job, is_one_dish=any(value is not None for value in of_a_dish))


def _place(folder: Path, job: Job) -> str:
    path = Path(os.path.relpath(job.named_files[0], folder))
    parts = [*path.parent.parts[-3:], path.stem]
    parts += [f"at-{job.start_s:.0f}s"] if job.start_s else []
    return "-".join(p for p in parts if f"-{file_name(p)}-".lower() not in f"-{job.name}-".lower())


def _all_that_differs(folder: Path, job: Job) -> list[object]:
    paths = [os.path.relpath(path, folder) for path in job.files or job.named_files]
    yields = [] if job.files else [job.servings, job.cooked_weight_g]
    return [job.dish or job.participant * bool(job.files), paths, job.start_s, job.end_s, yields]


def _has_photos(files: tuple[Path, ...]) -> bool:
    with contextlib.suppress(MediaError):  # The job reports it.
        inside = (path for file in files for path in (media_in(file) if file.is_dir() else [file]))
        return sum(map(is_photo_name, inside)) > 1
    return False


def apply_cooked_weight(job: Job, record: Record) -> str | None:
    """As a correction, so that it needs no new estimate, and the later of the manifest's and the
    page's stands. Returns a note if that is the page's."""
    weight_g = job.cooked_weight_g
    if not record.path.exists() or not (weight_g or record.corrections_path.exists()):
        return None
    steps = [step for step in record.steps() if "cooked_weight_g" in step.settings]
    own = [step for step in steps if step.says.startswith(_FROM_THE_MANIFEST)]
    was_g, now_g = (each[-1].settings["cooked_weight_g"] if each else None for each in (own, steps))
    if weight_g == now_g or (not weight_g and now_g != was_g):
        return None
    if weight_g == was_g:
        return (
            f"{record.name}: the cooked weight was changed on the page, and stays as it is there."
        )
    says = f"{_FROM_THE_MANIFEST}: {f'{weight_g:g} g' if weight_g else 'cleared'}"
    settings = {"cooked_weight_g": weight_g, "reviewed_by": None, "reviewed_at": None}
    record.correct(Step(says, settings=settings))
    return None
