"""The stages in order: open, find with the estimator that suits, itemise, apply what is given."""

import os
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from vnutri.common.errors import printable
from vnutri.common.files import StrPath
from vnutri.common.progress import Progress, Quiet
from vnutri.common.provenance import FileId, made_now
from vnutri.estimation import learned, plate
from vnutri.estimation.contract import Estimator, Request
from vnutri.estimation.findings import MAX_GRAMS, MAX_SERVINGS, Findings, require_positive
from vnutri.estimation.itemised import finding
from vnutri.estimation.itemised.itemise import itemise
from vnutri.estimation.portions import with_portions
from vnutri.estimation.result import Estimate
from vnutri.foods.cooking import method_named
from vnutri.foods.national.table import keep_at_hand
from vnutri.language.lexicon import Lexicon, load_lexicon
from vnutri.language.recipes import read_recipe, read_recipe_file, read_recipe_stream
from vnutri.media.paths import subtitle_files
from vnutri.networks.vlm import USUAL_TIMEOUT_S, VlmChoice
from vnutri.selection.footage import Footage
from vnutri.sources import OPTIONAL, chosen
from vnutri.sources.contract import Case
from vnutri.sources.recipe.described import described_recipe

ESTIMATORS: tuple[Estimator, ...] = (learned, plate, finding)
_LONGEST_NAME = 200


def run(
    request: Request,
    servings: float | None = None,
    cooked_weight_g: float | None = None,
    cooking: str | None = None,
) -> Estimate:
    method = method_named(cooking) if cooking else None
    require_positive("servings", servings, MAX_SERVINGS)
    require_positive("the cooked weight", cooked_weight_g, MAX_GRAMS)
    footage, others = request.case.footage, other_files(request)
    files, dish = footage.files if footage else (), request.case.dish
    estimator = next(each for each in ESTIMATORS if each.suits(request))
    findings = estimator.find(request)
    findings = replace(
        findings,
        title=dish or findings.title,
        servings=servings or findings.servings,
        files=tuple(file.name for file in files),
        warnings=(footage.warnings if footage else ()) + findings.warnings,
    )
    findings = _in_table(findings, request)
    sources = sorted(request.sources) if footage else ()
    interval_s = footage.interval_s if footage else None
    made = made_now(estimator.models(request), sources, files, others, dish, interval_s)
    return with_portions(
        replace(itemise(findings), provenance=made), cooked_weight_g=cooked_weight_g, cooking=method
    )


def _in_table(findings: Findings, request: Request) -> Findings:
    table, footage = request.case.lexicon.table.national, request.case.footage
    if table is None:
        return findings
    if request.model:
        warning = f"A trained model names no food, so the table {table.edition.name} is not used."
        return replace(findings, warnings=(*findings.warnings, warning))
    keep_at_hand(table, in_cache=footage is None or footage.use_cache)
    return replace(findings, table=table.edition)


def other_files(request: Request) -> list[FileId]:
    """Those that are read besides the footage."""
    case, is_heard = request.case, any(s.reads_subtitles for s in chosen(request.sources))
    videos = case.footage.paths if case.footage and is_heard else ()
    subtitles = (path for video in videos for path in subtitle_files(video))
    recipe = case.recipe.files if case.recipe else ()
    return [*map(FileId.of, subtitles), *case.lexicon.table.files, *recipe]


def estimate(
    path_or_paths: StrPath | Iterable[StrPath],
    *,
    dish: str | None = None,
    servings: float | None = None,
    cooked_weight_g: float | None = None,
    cache: bool = True,
    start_s: float | None = None,
    end_s: float | None = None,
    interval_s: float | None = None,
    recipe: StrPath | None = None,
    foods: StrPath | None = None,
    table: StrPath | None = None,
    cooking: str | None = None,
    model: StrPath | None = None,
    sources: Collection[str] = OPTIONAL,
    vlm: str | None = None,
    vlm_model: str | None = None,
    vlm_timeout_s: float = USUAL_TIMEOUT_S,
    progress: Progress | None = None,
) -> Estimate:
    """Estimate a dish from videos or stills of it being cooked, or one plate from a photo.

    Several files, or a folder, are one cook; `start_s` and `end_s` choose a stretch of it.
    `dish` is its name, if that is known. `interval_s` is the time between stills without EXIF
    times, or 0 for photos that are never to be taken as a run of stills.
    `recipe` is a file with the ingredient list; without one, a list in the video's description
    is used. `foods` is a CSV file of the user's own foods, and `model` a folder written by
    `vnutri train model`. `sources` are those used besides sight.
    `table` is usda, cofid, ciqual, or the file of a national table. `cooking` is how the dish was
    cooked, such as "baked", where that should not be worked out.
    `vlm` is a vision-language model to ask: a Hugging Face name, a folder, or the address of a
    server that has `vlm_model`.
    """
    choice = VlmChoice.of(vlm, vlm_model, vlm_timeout_s)
    footage = Footage.open(
        path_or_paths, progress or Quiet(), start_s, end_s, use_cache=cache, interval_s=interval_s
    )
    case = case_of(footage, foods, recipe, dish=dish, vlm=choice, table=table)
    request = Request(case, sources, Path(model) if model else None)
    return run(request, servings, cooked_weight_g, cooking)


def estimate_recipe(
    lines: str | Iterable[str],
    *,
    servings: float | None = None,
    cooked_weight_g: float | None = None,
    title: str | None = None,
    foods: StrPath | None = None,
    table: StrPath | None = None,
    cooking: str | None = None,
) -> Estimate:
    """Estimate a dish from a recipe's text or lines, which are read as a file's would be."""
    lexicon = load_lexicon(foods, table)
    recipe = read_recipe(lines, lexicon, title)
    return run(Request(Case(lexicon, recipe=recipe)), servings, cooked_weight_g, cooking)


def case_of(
    footage: Footage | None,
    foods: StrPath | None,
    recipe: StrPath | BinaryIO | None,
    title: str | None = None,
    dish: str | None = None,
    vlm: VlmChoice | None = None,
    table: StrPath | None = None,
) -> Case:
    lexicon = load_lexicon(foods, table)
    if not recipe:
        return case_of_footage(footage, lexicon, dish_name(dish), vlm)
    if isinstance(recipe, str | os.PathLike):
        written = read_recipe_file(Path(recipe), lexicon, title)
    else:
        written = read_recipe_stream(recipe, "standard input", lexicon, title)
    return Case(lexicon, footage, written, dish_name(dish), vlm)


def case_of_footage(
    footage: Footage | None, lexicon: Lexicon, dish: str | None, vlm: VlmChoice | None
) -> Case:
    """No recipe was given, so the video's description may be it."""
    recipe, notes = described_recipe(footage, lexicon) if footage else (None, [])
    return Case(lexicon, footage, recipe, dish, vlm, tuple(notes))


def dish_name(text: str | None) -> str | None:
    """On one line, and no longer than a title may be. None if it is blank."""
    return printable(" ".join((text or "").split()))[:_LONGEST_NAME] or None
