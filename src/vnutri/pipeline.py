"""The stages in order: select, encode, gather evidence, estimate."""

from collections.abc import Iterable
from dataclasses import replace

from vnutri.estimation.findings import MAX_SERVINGS, Findings, Setting, require_positive
from vnutri.estimation.itemise import itemise
from vnutri.estimation.plate import judge_plate
from vnutri.estimation.result import Estimate
from vnutri.evidence.sight import food_in_view, name_dish, see_ingredients
from vnutri.evidence.written import WrittenRecipe, read_lines
from vnutri.files import StrPath
from vnutri.foods.dishes import dish_in_title
from vnutri.foods.own import load_table
from vnutri.foods.table import FoodTable
from vnutri.footage import Footage
from vnutri.media.paths import media_paths
from vnutri.progress import Progress, Quiet
from vnutri.selection.final_dish import choose_final_frame, final_dish_weights
from vnutri.selection.keyframes import choose_keyframes
from vnutri.selection.scan import Scan
from vnutri.selection.zero_shot import score_windows

_LONGEST_EDITED_S = 20 * 60
_TITLE_CHANCE = 0.95


def estimate(
    path_or_paths: StrPath | Iterable[StrPath],
    *,
    servings: float | None = None,
    cache: bool = True,
    start_s: float | None = None,
    end_s: float | None = None,
    foods: StrPath | None = None,
    progress: Progress | None = None,
) -> Estimate:
    """Estimate a dish from videos of it being cooked, or one plate from a photo.

    Several files, or a folder, are one cook. `start_s` and `end_s` choose a stretch of it.
    `foods` is a CSV file of the user's own foods.
    """
    footage = Footage(media_paths(path_or_paths), start_s, end_s, cache, progress or Quiet())
    return estimate_footage(footage, load_table(foods), servings=servings)


def estimate_footage(footage: Footage, table: FoodTable, *, servings: float | None = None) -> Estimate:
    require_positive("servings", servings, MAX_SERVINGS)
    scan = footage.scan
    scores = score_windows(scan)
    final_weights = final_dish_weights(scan, scores)
    dish_chances = name_dish(scan, final_weights)
    observations = see_ingredients(scan, dish_chances, table)
    is_plate = scan.plate is not None and food_in_view(scan).max() > 0.5
    findings = Findings(
        setting=_setting(scan),
        observations=tuple(observations),
        dish_chances=dish_chances,
        servings=servings,
        files=tuple(path.name for path in footage.paths),
        start_s=scan.start_s,
        duration_s=round(scan.duration_s, 3),
        keyframes=choose_keyframes(scores, scan.looks),
        final_time_s=round(float(scan.times_s[choose_final_frame(scan, final_weights)]), 3),
        regression=judge_plate(scan.plate) if is_plate and scan.plate is not None else None,
        warnings=scan.warnings,
    )
    return itemise(findings)


def estimate_recipe(
    lines: str | Iterable[str],
    *,
    servings: float | None = None,
    title: str | None = None,
    foods: StrPath | None = None,
) -> Estimate:
    """Estimate a dish from its ingredient lines, with or without amounts."""
    lines = lines.splitlines() if isinstance(lines, str) else lines
    return estimate_written(read_lines(lines, load_table(foods)), servings=servings, title=title)


def estimate_written(
    recipe: WrittenRecipe, *, servings: float | None = None, title: str | None = None
) -> Estimate:
    require_positive("servings", servings, MAX_SERVINGS)
    recipe = replace(recipe, title=title or recipe.title)
    return itemise(_with_recipe(Findings("list", servings=servings), recipe))


def _with_recipe(findings: Findings, recipe: WrittenRecipe) -> Findings:
    dish = dish_in_title(recipe.title or "")
    return replace(
        findings,
        observations=(*recipe.observations, *findings.observations),
        dish_chances={dish.name: _TITLE_CHANCE} if dish else findings.dish_chances,
        title=recipe.title,
        servings=findings.servings or recipe.servings,
        not_understood=tuple(recipe.not_understood),
        passed_over=tuple(recipe.passed_over),
    )


def _setting(scan: Scan) -> Setting:
    if scan.plate is not None:
        return "plate"
    return "home" if scan.is_wide or scan.duration_s > _LONGEST_EDITED_S else "edited"
