"""Short edited videos of whole recipes."""

import json
from collections.abc import Iterator

from vnutri.errors import InputError
from vnutri.files import read_text
from vnutri.foods.table import default_table
from vnutri.media.paths import media_in
from vnutri.pipeline import estimate_footage
from vnutri.research.accuracy.scoring import Bench, Result, odd, result, scored_families
from vnutri.research.statistics import f1

_NEAR_S = 2


def measure(bench: Bench) -> Iterator[Result]:
    folder = bench.data / "recipe-videos"
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    scores, near = [], []
    for path in bench.each("Recipe videos", media_in(folder)):
        labels = json.loads(read_text(path.with_suffix(".json")))
        estimate = estimate_footage(bench.footage(path), default_table())
        truth = scored_families(item["name"] for item in labels["ingredients"])
        scores.append(f1(scored_families(row.name for row in estimate.ingredients), truth))
        start_s, end_s = labels["final_dish_seconds"]
        time_s = estimate.final_dish and estimate.final_dish.time_s
        near.append(time_s is not None and start_s - _NEAR_S <= time_s <= end_s + _NEAR_S)
    held = odd(len(near))
    yield result("F1 of the ingredient list, sight alone", scores, target="0.55", held_out=held)
    yield result("final frame within 2 s of the window", near, is_share=True, target="65%", held_out=held)
