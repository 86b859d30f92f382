"""Written ingredient lists: HD-EPIC's dishes, and recipes with published nutrition."""

from collections.abc import Iterator

import numpy as np

from vnutri.pipeline import estimate_recipe
from vnutri.research.accuracy.scoring import Bench, Result, covers, kcal_of, odd, result
from vnutri.research.hd_epic import read_captures
from vnutri.research.statistics import median


def measure_hd_epic(bench: Bench) -> Iterator[Result]:
    dishes = [dish for dish in read_captures(bench.data / "hd-epic") if dish.nutrients]
    truth = np.array([dish.nutrients for dish in dishes])[:, 0]
    recipes = np.array([dish.recipe for dish in dishes])
    constant = np.abs([truth[recipes != recipe].mean() for recipe in recipes] - truth).mean()
    for given, field, target in (("names", "name", "480"), ("names and amounts", "line", "180")):
        estimates = [
            estimate_recipe([getattr(item, field) for item in dish.items], title=dish.title)
            for dish in dishes
        ]
        errors = np.abs(list(map(kcal_of, estimates)) - truth)
        yield result(f"true {given}: kcal MAE", errors, target=target, baseline=constant)
        yield result(
            f"true {given}: the range holds the truth",
            list(map(covers, estimates, truth)),
            is_share=True,
            target="70 to 90%" if field == "name" else "",
        )


def measure_recipes(bench: Bench) -> Iterator[Result]:
    errors = []
    for recipe in bench.records("recipes/with-nutrition.jsonl"):
        servings = recipe["servings"]
        estimate = estimate_recipe(recipe["ingredients"], servings=servings, title=recipe["title"])
        errors.append(abs(kcal_of(estimate) / servings / recipe["per_serving"]["kcal"] - 1))
    yield result(
        "median kcal error", errors, median, is_share=True, target="13%", held_out=odd(len(errors))
    )
