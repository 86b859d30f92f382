"""The accuracy benchmark behind docs/accuracy.md. Each module scores one data set."""

from collections.abc import Callable, Iterator, Sequence

from vnutri.common.errors import InputError
from vnutri.research.accuracy import (
    hard_cases,
    hard_media,
    head_cooks,
    kitchen_clips,
    layouts,
    lists,
    plates,
    recipe_videos,
    scales,
    tables,
)
from vnutri.research.accuracy.scoring import Bench, Result

PARTS: dict[str, Callable[[Bench], Iterator[Result]]] = {
    "head-cooks": head_cooks.measure,
    "kitchen-clips": kitchen_clips.measure_clips,
    "kitchen-dishes": kitchen_clips.measure_dishes,
    "recipe-videos": recipe_videos.measure,
    "hd-epic": lists.measure_hd_epic,
    "weight": lists.measure_weight,
    "recipes": lists.measure_recipes,
    "tables": tables.measure,
    "questions": lists.measure_questions,
    "transcripts": lists.measure_transcripts,
    "hard-cases": hard_cases.measure,
    "hard-media": hard_media.measure,
    "layouts": layouts.measure,
    "displays": scales.measure_displays,
    "weighing": scales.measure_weighing,
    "nutrition5k": plates.measure,
}


def measure_accuracy(bench: Bench, only: Sequence[str] = ()) -> Iterator[tuple[str, Result]]:
    if unknown := [name for name in only if name not in PARTS]:
        raise InputError(f"{unknown[0]!r} is not a part of the benchmark: {', '.join(PARTS)}")
    for name in only or PARTS:
        for result in PARTS[name](bench):
            yield name, result
