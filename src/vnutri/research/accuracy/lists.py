"""Text without pictures: HD-EPIC's lists, published recipes, transcripts and weighed plates."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from vnutri.estimation.findings import Edit
from vnutri.estimation.itemised.finding import findings_from
from vnutri.estimation.itemised.itemise import itemise
from vnutri.estimation.itemised.revise import revise
from vnutri.estimation.result import COOKED_WEIGHT, TYPICAL, Estimate
from vnutri.foods.amount import Amount
from vnutri.foods.nutrients import MAIN_NUTRIENTS
from vnutri.foods.typical import Floats
from vnutri.language.lexicon import default_lexicon
from vnutri.pipeline import estimate_recipe
from vnutri.research.accuracy.kinds import scored_kinds
from vnutri.research.accuracy.scoring import (
    Bench,
    Result,
    absolute_errors,
    coverage,
    odd,
    relative_errors,
    result,
    values_of,
)
from vnutri.research.paper.hd_epic import Capture, read_captures
from vnutri.research.paper.nutrition5k import read_plates
from vnutri.research.statistics import f1
from vnutri.sources.speech import SPEECH
from vnutri.sources.talk import evidence_in

_ANSWERS = (1, 2, 3, 5)
_EVERY_NTH_PLATE = 4


def hd_epic_dishes(bench: Bench) -> tuple[list[Capture], Floats, Floats]:
    """With their nutrients, and for each the mean of the dishes of other recipes."""
    dishes = [dish for dish in read_captures(bench.data / "hd-epic") if dish.nutrients]
    truth, recipes = np.array([d.nutrients for d in dishes]), np.array([d.recipe for d in dishes])
    return dishes, truth, np.array([truth[recipes != recipe].mean(axis=0) for recipe in recipes])


def _from(dish: Capture, field: str) -> Estimate:
    return estimate_recipe([getattr(item, field) for item in dish.items], title=dish.title)


def measure_hd_epic(bench: Bench) -> Iterator[Result]:
    dishes, truth, constant = hd_epic_dishes(bench)
    for given, field, target in (("names", "name", "480"), ("names and amounts", "line", "180")):
        estimates = [_from(dish, field) for dish in dishes]
        yield from absolute_errors(f"true {given}: ", estimates, truth, constant, target)


def measure_weight(bench: Bench) -> Iterator[Result]:
    """No set has the names, cooked weight and nutrition of whole dishes. These come nearest."""
    dishes, truth, constant = hd_epic_dishes(bench)
    estimates = []
    for dish in dishes:
        raw_g = sum(
            r.grams.value for r in _from(dish, "line").ingredients if r.amount_source != TYPICAL
        )
        estimates.append(_weighed(_from(dish, "name"), raw_g))
    yield from absolute_errors("HD-EPIC, names and raw weight*: ", estimates, truth, constant)

    plates = read_plates(bench.data / "nutrition5k", "test", needs_pictures=False)[
        ::_EVERY_NTH_PLATE
    ]
    named = [estimate_recipe(plate.ingredients, servings=1) for plate in plates]
    weighed = [
        _weighed(estimate, plate.mass_g) for estimate, plate in zip(named, plates, strict=True)
    ]
    truth = np.array([plate.nutrients for plate in plates])
    yield from absolute_errors("Nutrition5k, names and weight: ", weighed, truth, truth.mean(0))
    yield result("Nutrition5k, names alone: kcal MAE", np.abs(values_of(named) - truth)[:, 0])


def _weighed(estimate: Estimate, grams: float) -> Estimate:
    return revise(estimate, {}, {"cooked_weight_g": grams}) if grams else estimate


def measure_recipes(bench: Bench) -> Iterator[Result]:
    recipes = bench.records("recipes/with-nutrition.jsonl")
    estimates = [
        estimate_recipe(r["ingredients"], servings=r["servings"], title=r["title"]) for r in recipes
    ]
    per_serving = [[r["per_serving"].get(name) for name in MAIN_NUTRIENTS] for r in recipes]
    truth = np.array(per_serving, dtype=float) * [[r["servings"]] for r in recipes]
    yield from relative_errors("", estimates, truth, "11%")


def measure_transcripts(bench: Bench) -> Iterator[Result]:
    scores, heard, listed = [], [], []
    for record in bench.records("transcripts.jsonl"):
        lines = [(float(i), line) for i, line in enumerate(record["transcript"].splitlines())]
        evidence = evidence_in(lines, SPEECH, default_lexicon())
        heard.append(itemise(replace(findings_from(evidence), setting="edited")))
        listed.append(estimate_recipe(record["ingredients"], title=record["dish"]))
        found = scored_kinds(row.name for row in heard[-1].ingredients)
        scores.append(f1(found, scored_kinds(record["ingredients"])))
    yield result("F1 of the ingredient list", scores, target="0.80", held_out=odd(len(scores)))
    yield from relative_errors("against the published list*: ", heard, values_of(listed), "22%")


def measure_questions(bench: Bench) -> Iterator[Result]:
    """A user starts from the true names, and answers the first question each time, truly."""
    dishes, truth, _ = hd_epic_dishes(bench)
    after: list[list[Estimate]] = [[] for _ in range(max(_ANSWERS))]
    for dish in dishes:
        estimate, known = _from(dish, "name"), {r.id: r for r in _from(dish, "line").ingredients}
        for estimates in after:
            for question in [q for q in estimate.questions if q.id != COOKED_WEIGHT][:1]:
                row = known.get(question.id)
                if row is None or row.amount_source == TYPICAL:
                    # Where HD-EPIC has no amount, the user accepts the one shown.
                    row = next(r for r in estimate.ingredients if r.id == question.id)
                estimate = revise(estimate, {row.id: Edit(amount=Amount(row.grams.value, 0.02))})
            estimates.append(estimate)
    for count in _ANSWERS:
        errors = np.abs(values_of(after[count - 1]) - truth)[:, 0]
        yield result(f"answers given*: {count}: kcal MAE", errors, target="280" * (count == 3))
    yield coverage("answers given*: 3: ", after[2], truth)
