"""Whole cooks, mostly first-person: unedited videos, runs of stills, and runs of clips."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vnutri.estimation.result import UNIDENTIFIED, Estimate
from vnutri.media.paths import choose_media
from vnutri.research.accuracy.kinds import kind_of, scored_kinds
from vnutri.research.accuracy.scoring import Bench, Result, reliability, result
from vnutri.selection.footage import Footage

# The people whose failures were read, and on whom sight's weights are fitted. Every second one of
# the stills' cooks, the kitchens that the clips are tuned on, and about half of the videos.
_READ = {
    "stills": "OP01 OP03 OP05 P04 P08 P14 P18 P22 P26",
    "clips": "P01 P04 P06",
    "video": "wearable_fruit_salad freezer_and_pizza_box breakfast_P27_tea epic_pasta_and_sauce",
}


@dataclass(frozen=True)
class LabelledCook:
    name: str
    kind: str
    dish: str | None
    handled: set[str]
    allowed: set[str]
    """With the foods that are or may be in the dish, but are not seen to be used."""
    footage: Footage
    is_held_out: bool


def labelled_cooks(bench: Bench) -> list[LabelledCook]:
    return [
        LabelledCook(
            cook["name"],
            cook["kind"],
            cook["dish"],
            scored_kinds(cook["handled"]),
            scored_kinds(cook["handled"] + cook["also"]),
            bench.footage(*choose_media(bench.data / "head-cooks" / f for f in cook["files"])[0]),
            cook["name"].split("-")[0] not in _READ[cook["kind"]].split(),
        )
        for cook in bench.records("head-cooks/cooks.jsonl")
    ]


def list_scores(estimate: Estimate, cook: LabelledCook) -> tuple[float, float, float, float, float]:
    """F1, recall, precision, the wrong foods' share of the named energy, and the unnamed share."""
    rows = [row for row in estimate.ingredients if row.id != UNIDENTIFIED]
    found = scored_kinds(row.name for row in rows)
    recall = len(found & cook.handled) / len(cook.handled)
    precision = len(found & cook.allowed) / max(len(found), 1)
    wrong = sum(row.kcal for row in rows if kind_of(row.name) in found - cook.allowed)
    named, total = (sum(row.kcal for row in part) for part in (rows, estimate.ingredients))
    f1 = 2 * precision * recall / (precision + recall or 1)
    return f1, recall, precision, wrong / (named or 1), (total - named) / (total or 1)


def measure(bench: Bench) -> Iterator[Result]:
    everything = labelled_cooks(bench)
    found = {cook.name: bench.estimate(cook.footage) for cook in bench.each("Cooks", everything)}
    cooks = [cook for cook in everything if cook.handled]
    held, kinds = np.array([c.is_held_out for c in cooks]), np.array([c.kind for c in cooks])
    scores = np.array([list_scores(found[cook.name], cook) for cook in cooks])
    yield result("F1 of the list", scores[:, 0], target="0.75", held_out=held)
    for kind in _READ:
        yield result(f"F1, {kind}", scores[kinds == kind, 0], held_out=held[kinds == kind])
    no_total = np.array([found[cook.name].total is None for cook in cooks])
    for measure, column, target, among in (
        ("recall of the handled foods", 1, "", slice(None)),
        ("precision", 2, "", slice(None)),
        ("named energy from foods that are not in the dish", 3, "15%", ~no_total),
        ("energy that is unidentified", 4, "", ~no_total),
    ):
        yield result(
            measure, scores[among, column], is_share=True, target=target, held_out=held[among]
        )
    yield result("cooks given no total", no_total, is_share=True, held_out=held)
    idle = [cook for cook in everything if not cook.handled]
    yield result(
        "footage in which nothing is cooked, given a total",
        [found[cook.name].total is not None for cook in idle],
        is_share=True,
        target="0%",
        held_out=[cook.is_held_out for cook in idle],
    )
    named = np.array([list_scores(bench.estimate(c.footage, dish=c.dish), c) for c in cooks])
    yield result("given the dish's name: F1", named[:, 0], held_out=held)
    yield result("given the dish's name: wrong energy", named[:, 3], is_share=True, held_out=held)
    yield from reliability((found[c.name], c.allowed, c.is_held_out) for c in cooks)
