"""Rebuild src/vnutri/foods/data/typical.npz from a corpus of ingredient lists.

Usage: python scripts/build_typical.py ingredient-lists.jsonl.gz

Run it after adding a food or a dish, or moving a food to another family. Only counts, means and
standard deviations are kept. It first prints the error on a tenth of the recipes left out.
"""

import gzip
import io
import json
import math
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from vnutri.common.files import write_atomically
from vnutri.estimation.itemised.roles import role_of
from vnutri.foods.dishes import Dish, dishes
from vnutri.foods.table import Food, default_table
from vnutri.foods.typical import TYPICAL_PATH, Floats, Typical, axis_keys, families, food_rows
from vnutri.language.dishes import dish_in_title
from vnutri.language.lexicon import default_lexicon
from vnutri.language.phrases import Phrase, parse_line, says_fried


@dataclass(frozen=True)
class Recipe:
    dish: Dish | None
    grams: dict[Food, float]
    """Zero for a food that is listed without an amount."""


@cache
def parse(line: str) -> list[Phrase]:
    return [] if line.endswith(":") else parse_line(line, default_lexicon())


def telling_g(phrase: Phrase, food: Food, title: str) -> float:
    """Zero for a bath, for refuse, and for a form such as cooked barley that weighs far more."""
    cue = "fried_dish" if phrase.cue == "ingredient" and says_fried(title) else phrase.cue
    is_eaten = role_of(phrase.food, cue, phrase.amount) not in ("frying", "discarded")
    is_alike = math.isclose(phrase.food.kcal_per_g, food.kcal_per_g, rel_tol=0.4, abs_tol=0.3)
    return phrase.amount.grams if phrase.amount and is_eaten and is_alike else 0.0


def read_recipes(path: Path) -> list[Recipe]:
    recipes = []
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            grams: dict[Food, float] = {}
            for phrase in (phrase for line in record["ingredients"] for phrase in parse(line)):
                if not phrase.is_guess and (food := default_table().nearest(phrase.food)):
                    grams[food] = grams.get(food, 0.0) + telling_g(phrase, food, record["title"])
            if len(grams) >= 2:
                recipes.append(Recipe(dish_in_title(record["title"]), grams))
    return recipes


def shrunk_means(groups: np.ndarray, values: Floats, count: int, strength: float) -> Floats:
    """Each group's mean, pulled towards zero as if it had `strength` more values of zero."""
    return np.bincount(groups, values, count) / (np.bincount(groups, minlength=count) + strength)


def work_out(recipes: Sequence[Recipe]) -> Typical:
    foods, n_families, n_dishes = (
        list(default_table().foods.values()),
        len(families()),
        len(dishes()),
    )
    family_of = np.array([families()[food.family] for food in foods])
    kind_of = np.unique([food.kind for food in foods], return_inverse=True)[1]
    course_of = np.unique([dish.course for dish in dishes()], return_inverse=True)[1]
    dish_row = {dish: i for i, dish in enumerate(dishes())}
    dish_of = np.array([dish_row[r.dish] if r.dish else -1 for r in recipes])

    listed = [
        (i, food_rows()[f.name], g) for i, r in enumerate(recipes) for f, g in r.grams.items()
    ]
    recipe, food, grams = (np.array(column) for column in zip(*listed, strict=True))
    has_food = np.zeros((len(recipes), len(foods)), np.float32)
    has_family = np.zeros((len(recipes), n_families), np.float32)
    has_food[recipe, food] = has_family[recipe, family_of[food]] = 1

    # Which foods: each dish leans on its course, and each course on the whole corpus.
    in_dish = (dish_of == np.arange(n_dishes)[:, None]).astype(np.float32)
    same_course = course_of[:, None] == course_of
    counts = in_dish.sum(1, keepdims=True)
    overall = (has_family.sum(0) + 20) / len(recipes)
    by_dish = in_dish @ has_family
    by_course = (same_course @ by_dish + 200 * overall) / (same_course @ counts + 200)
    presence = (by_dish + 5 * by_course) / (counts + 5)
    same_family = family_of[:, None] == family_of
    common = has_food.sum(0) + 10
    weights = in_dish @ has_food + 5 * common / (common @ same_family)
    variety = weights / (weights @ same_family)

    kcal = np.bincount(recipe, grams * np.array([f.kcal_per_g for f in foods])[food]) + 1
    dish_kcal = np.array([np.median(kcal[row > 0] if row.any() else kcal) for row in in_dish])

    # How much: kind, family, food, course, dish and companions each explain what is left over.
    recipe, food, left = recipe[grams > 0], food[grams > 0], np.log(grams[grams > 0])
    log_grams = np.zeros(len(foods))
    for group_of, strength in ((kind_of, 0), (family_of, 2), (np.arange(len(foods)), 2)):
        step = shrunk_means(group_of[food], left, len(foods), strength + 1e-9)[group_of]
        log_grams, left = log_grams + step, left - step[food]
    left = left.clip(-3, 3)
    family, dish = family_of[food], dish_of[recipe]
    dish_shift = np.zeros((n_dishes, n_families))
    named = dish >= 0
    for group_of in (course_of, np.arange(n_dishes)):
        cells = group_of[dish[named]] * n_families + family[named]
        step = shrunk_means(cells, left[named], n_dishes * n_families, 6)
        dish_shift += step.reshape(n_dishes, n_families)[group_of]
        left[named] -= step[cells]
    spread = np.sqrt(0.5 + shrunk_means(food[named], left[named] ** 2 - 0.5, len(foods), 10))
    companion_shift = np.zeros((n_families, n_families))
    for row in range(n_families):
        own = named & (family == row)
        beside = has_family[recipe[own]]
        companion_shift[row] = left[own] @ beside / (beside.sum(0) + 25)
    np.fill_diagonal(companion_shift, 0)
    by_chance = np.outer(has_family.sum(0), has_family.sum(0)) / len(recipes)
    affinity = np.log((has_family.T @ has_family + 3) / (by_chance + 3))
    np.fill_diagonal(affinity, 0)
    amounts = log_grams, spread, dish_shift, companion_shift
    return Typical(counts[:, 0], dish_kcal, presence, variety, *amounts, affinity)


def report_error(table: Typical, recipes: Sequence[Recipe]) -> None:
    errors: dict[str, list[float]] = {"food alone": [], "ingredients": [], "title too": []}
    for recipe in recipes:
        foods = list(recipe.grams)
        known = [i for i, food in enumerate(foods) if recipe.grams[food]]
        truth = np.log([recipe.grams[foods[i]] for i in known])
        guesses = [table.log_grams[[food_rows()[food.name] for food in foods]]]
        for prior in (None, {recipe.dish.name: 0.95} if recipe.dish else None):
            probabilities = table.dish_probabilities(dict.fromkeys(foods, 1.0), prior)
            guesses.append(table.amounts(foods, probabilities, foods)[0])
        for name, guess in zip(errors, guesses, strict=True):
            errors[name] += np.abs(guess[known] - truth).tolist()
    for name, values in errors.items():
        print(f"mean absolute error of log grams, {name}: {np.mean(values):.3f}")


def main(corpus: Path) -> None:
    recipes = read_recipes(corpus)
    report_error(work_out([r for i, r in enumerate(recipes) if i % 10]), recipes[::10])
    arrays = asdict(work_out(recipes))
    for name, steps in (("dish_shift", 64), ("companion_shift", 64), ("affinity", 8)):
        arrays[name] = np.round(arrays[name] * steps) / steps  # Coarser steps compress far better.
    out = io.BytesIO()
    arrays = {name: array.astype(np.float16) for name, array in arrays.items()}
    np.savez_compressed(out, **arrays, **axis_keys())
    write_atomically(TYPICAL_PATH, out.getvalue())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
