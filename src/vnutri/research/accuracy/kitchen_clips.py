"""Head-camera clips of single actions, and dishes made up of such clips."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from vnutri.estimation.result import UNIDENTIFIED
from vnutri.language.lexicon import default_lexicon
from vnutri.research.accuracy.kinds import kind_of, scored_kinds
from vnutri.research.accuracy.lists import hd_epic_dishes
from vnutri.research.accuracy.scoring import (
    Bench,
    Result,
    absolute_errors,
    result,
)
from vnutri.research.statistics import average_precision, f1
from vnutri.selection.prompts import visible_foods
from vnutri.selection.zero_shot import score_windows
from vnutri.sources.sight.frames import food_scores

_TUNING_KITCHENS = ("P01", "P04", "P06")


def _path(bench: Bench, clip: str) -> Path:
    return bench.data / "kitchen-clips" / f"{clip}.mp4"


def measure_clips(bench: Bench) -> Iterator[Result]:
    labels = bench.table("kitchen-clips/labels.csv")
    names = sorted({name for row in labels for name in row["foods"].split(";") if name})
    columns = [visible_foods().index(default_lexicon()[name]) for name in names]
    labels = [row for row in labels if row["action"] != "unclear"]
    ranks, listed, observed, adding, any_row, any_amount = [], [], [], [], [], []
    for row in bench.each("Kitchen clips", labels):
        footage = bench.footage(_path(bench, row["clip"]))
        estimate = bench.estimate(footage)
        adding.append((score_windows(footage.scan).addition.mean(), row["action"] == "add"))
        # The clips are silent and their displays unreadable, so any amount is a false one.
        any_amount.append(any(seen.amount for seen in estimate.findings.observations))
        if row["action"] == "clean":
            any_row.append(bool(estimate.ingredients))
        if row["foods"]:
            truth = row["foods"].split(";")
            order = np.argsort(-food_scores(footage.scan.hand_embeddings).mean(axis=0)[columns])
            ranks.append(next(rank for rank, i in enumerate(order) if names[i] in truth))
            seen = {kind_of(food.name) for food in estimate.ingredients if food.evidence}
            listed.append(not seen.isdisjoint(map(kind_of, truth)))
            observed.append(sum(bool(food.evidence) for food in estimate.ingredients))

    held = np.array([row["participant"] not in _TUNING_KITCHENS for row in labels])
    named = held[[bool(row["foods"]) for row in labels]]
    cleaning = held[[row["action"] == "clean" for row in labels]]
    for measure, rows, target, part in (
        ("a named food is first among the labelled names", np.less(ranks, 1), "60%", named),
        ("a named food is among the first five", np.less(ranks, 5), "85%", named),
        ("a named food is an observed row of the estimate", listed, "60%", named),
        ("cleaning clips that yield any ingredient", any_row, "under 10%", cleaning),
        ("clips given a false scale, speech or caption amount", any_amount, "under 1%", held),
    ):
        yield result(measure, rows, is_share=True, target=target, held_out=part)
    yield result(
        "observed rows a clip with a named food", observed, target="at most 4", held_out=named
    )
    yield result(
        "addition against the rest, average precision",
        adding,
        average_precision,
        target="0.50",
        baseline=float(np.mean([is_add for _, is_add in adding])),
        held_out=held,
    )


def measure_dishes(bench: Bench) -> Iterator[Result]:
    dishes, truth, constant = hd_epic_dishes(bench)
    ids, places, estimates, scores = [dish.id for dish in dishes], [], [], []
    for row in bench.each("Kitchen dishes", bench.table("kitchen-clips/dishes.csv")):
        places.append(ids.index(f"{row['recipe']}_{row['capture']}"))
        estimates.append(
            bench.estimate(bench.footage(*(_path(bench, c) for c in row["clips"].split())))
        )
        found = scored_kinds(f.name for f in estimates[-1].ingredients if f.id != UNIDENTIFIED)
        scores.append(f1(found, scored_kinds(item.name for item in dishes[places[-1]].items)))
    yield from absolute_errors("", estimates, truth[places], constant[places], "418")
    yield result("F1 of the ingredient list", scores)
