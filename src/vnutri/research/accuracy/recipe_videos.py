"""Short edited videos of whole recipes, with each source of amounts on and off."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from vnutri.common.errors import InputError
from vnutri.common.files import read_text
from vnutri.estimation.result import TYPICAL, Estimate
from vnutri.language.lexicon import default_lexicon
from vnutri.language.phrases import Phrase, parse_line
from vnutri.media.paths import media_in
from vnutri.pipeline import estimate_recipe
from vnutri.research.accuracy.head_cooks import LabelledCook, list_scores
from vnutri.research.accuracy.kinds import kind_of, scored_kinds
from vnutri.research.accuracy.scoring import (
    Bench,
    Result,
    odd,
    reliability,
    result,
    values_of,
)
from vnutri.research.statistics import median
from vnutri.sources import OPTIONAL

_NEAR_S, _NEAR_SHARE, _MAIN_SHARE = 2, 0.15, 0.5
_RUNS = {
    "sight alone": ((), "0.70"),
    "sight and speech": (("speech",), ""),
    "sight and captions": (("caption",), ""),
    "all sources": (OPTIONAL, "0.80"),
}


def labelled_videos(bench: Bench) -> list[LabelledCook]:
    """Sight's weights are fitted on those that are not held out."""
    folder = bench.data / "recipe-videos"
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    paths, videos = media_in(folder), []
    for path, is_held in zip(paths, odd(len(paths)), strict=True):
        own, footage = _labels(path), bench.footage(path)
        kinds = scored_kinds(item["name"] for item in own["ingredients"])
        videos.append(
            LabelledCook(path.stem, "edited", own["dish"], kinds, kinds, footage, is_held)
        )
    return videos


def _labels(video: Path) -> dict[str, Any]:
    return dict(json.loads(read_text(video.with_suffix(".json"))))


def measure(bench: Bench) -> Iterator[Result]:
    videos, runs = labelled_videos(bench), {name: list[Estimate]() for name in _RUNS}
    labels, held = [_labels(v.footage.paths[0]) for v in videos], [v.is_held_out for v in videos]
    for video in bench.each("Recipe videos", videos):
        for name, (sources, _) in _RUNS.items():
            runs[name].append(bench.estimate(video.footage, sources=sources))

    for name, estimates in runs.items():
        scores = [list_scores(*pair)[0] for pair in zip(estimates, videos, strict=True)]
        measure = f"F1 of the ingredient list, {name}"
        yield result(measure, scores, target=_RUNS[name][1], held_out=held)
    yield from reliability(
        (found, video.allowed, video.is_held_out)
        for found, video in zip(runs["sight alone"], videos, strict=True)
    )
    near = list(map(_final_is_near, runs["all sources"], labels, strict=True))
    yield result("final frame within 2 s of the window", near, is_share=True, target="65%")

    for name in list(_RUNS)[1:]:
        hits = [
            _is_recovered(phrase, found)
            for found, own in zip(runs[name], labels, strict=True)
            for phrase in _stated(own)
        ]
        target = "80%" if name == "all sources" else ""
        yield result(
            f"stated amounts* within 15%, {name}",
            hits,
            is_share=True,
            target=target,
        )

    listed = values_of(
        estimate_recipe(list(map(_line, own["ingredients"])), title=own["dish"]) for own in labels
    )
    stated = [
        sum(p.amount.grams * p.food.kcal_per_g for p in _stated(own) if p.amount) for own in labels
    ]
    errors = np.abs(values_of(runs["all sources"])[:, 0] / listed[:, 0] - 1)
    measure = "median kcal error against the labelled list*, where half its energy is stated"
    yield result(
        measure, errors[stated >= _MAIN_SHARE * listed[:, 0]], median, is_share=True, target="15%"
    )


def _line(item: dict[str, Any]) -> str:
    return f"{item['amount'] or ''} {item['name']}"


def _stated(labels: dict[str, Any]) -> list[Phrase]:
    """The amounts that are spoken or shown, and that can be weighed: "a bit" cannot."""
    items = (
        i
        for i in labels["ingredients"]
        if i["amount"] and i["evidence"] in ("spoken", "on-screen text")
    )
    return [
        phrase
        for item in items
        for phrase in parse_line(_line(item), default_lexicon())[:1]
        if phrase.amount
    ]


def _is_recovered(phrase: Phrase, estimate: Estimate) -> bool:
    assert phrase.amount is not None
    return any(
        abs(row.grams.value / phrase.amount.grams - 1) <= _NEAR_SHARE
        for row in (*estimate.ingredients, *estimate.left_out)
        if kind_of(row.name) == kind_of(phrase.food.name) and row.amount_source != TYPICAL
    )


def _final_is_near(estimate: Estimate, labels: dict[str, Any]) -> bool:
    start_s, end_s = labels["final_dish_seconds"]
    time_s = estimate.final_dish.time_s if estimate.final_dish else None
    return time_s is not None and start_s - _NEAR_S <= time_s <= end_s + _NEAR_S
