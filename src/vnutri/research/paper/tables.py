"""Tables 1 to 5, as Markdown. Tables 3 to 5 also leave every prediction on disk."""

import csv
import io
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from vnutri.common.files import write_atomically
from vnutri.foods.nutrients import MAIN_NUTRIENTS
from vnutri.foods.typical import Floats
from vnutri.research.markdown import markdown_table
from vnutri.research.paper.study import Study
from vnutri.research.statistics import interval

if TYPE_CHECKING:
    from vnutri.research.paper.training.head import Method

_ERRORS = ["kcal", "Protein g", "Fat g", "Carbohydrate g"]
_TITLES = {
    1: "The benchmark's tiers",
    2: "Backbones on Nutrition5k's test split, MAE",
    3: "Labelled process frames against the final dish alone, MAE",
    4: "Sampling strategies, MAE",
    5: "Concatenation against gated fusion, MAE",
}
_TIERS = {
    "recipes": "Recipes",
    "instances": "All instances",
    "regression_ready": "Regression-ready",
    "fully_complete": "Fully complete",
    "add_events": "Add events",
}


@cache
def published() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "published.toml").read_text("utf-8"))


def make_table(
    study: Study, number: int, backbones: Sequence[str], *, itemised: bool = True
) -> str:
    if number == 1:
        counts = study.benchmark.counts()
        rows = [[label, counts[key], published()["table1"][key]] for key, label in _TIERS.items()]
        table = markdown_table(["Tier", "Count", "Paper"], rows)
    elif number == 2:
        table = _backbones(study, backbones)
    else:
        table = _cross_validated(study, number, backbones, itemised)
    text = f"Table {number}. {_TITLES[number]}\n\n{table}\n"
    write_atomically(study.folder / "tables" / f"table{number}.md", text)
    return text


def _numbers(values: Sequence[float] | Floats) -> list[str]:
    return [f"{value:.1f}" for value in values]


def _papers(values: Sequence[float] | None) -> str:
    return " / ".join(map(str, values or []))


def _backbones(study: Study, names: Sequence[str]) -> str:
    from vnutri.estimation.features import open_backbone

    rows, facts = [], {}
    for name in names:
        facts = open_backbone(study.backbone_dir(name)).facts
        run = [name, facts["best_epoch"], f"{facts['test_loss']:.3f}"]
        rows.append([*run, *_numbers(facts["test_mae"]), _papers(published()["table2"].get(name))])
    rows.append(["mean of the training dishes", "", "", *_numbers(facts["constant_mae"]), ""])
    return markdown_table(["Backbone", "Epoch", "Loss", *_ERRORS, "Paper"], rows)


def methods_of(study: Study, number: int) -> dict[str, Method]:
    """A table's rows. Each is compared with the dish-only row before it."""
    from vnutri.research.paper.training.head import Method

    budgets = study.config.head.budgets
    if number == 3:
        return {
            "dish only": Method("dish-only", labelled_final=True),
            "mean pooling": Method("gt", "mean"),
            "weighted pooling": Method("gt"),
        }
    if number == 4:
        pred, rand, uni = ([f"{kind}-{k}" for k in budgets] for kind in ("pred", "rand", "uni"))
        return {name: Method(name) for name in ("dish-only", "gt", *pred, "pred-all", *rand, *uni)}
    return {
        f"{fusion}, {name}": Method(name, fusion=fusion)
        for fusion in ("concat", "gated")
        for name in ("dish-only", "gt", f"pred-{budgets[0]}")
    }


def _cross_validated(study: Study, number: int, backbones: Sequence[str], itemised: bool) -> str:
    from vnutri.research.paper.training.head import Experiment

    dishes, methods = study.benchmark.dishes, methods_of(study, number)
    targets = np.array([dish.nutrients for dish in dishes])
    folds = np.array(
        [next(name for name, fold in study.folds.items() if d in fold) for d in dishes]
    )
    results: list[tuple[str, str, Floats, Floats | None]] = []
    for backbone in backbones:
        experiment, dish_only = Experiment(study, backbone), None
        for name, method in methods.items():
            predictions = experiment.cross_validate(method)
            is_reference = method.strategy == "dish-only"
            dish_only = predictions if is_reference else dish_only
            results.append((backbone, name, predictions, None if is_reference else dish_only))
            study.progress.update("Cross-validating", len(results), len(backbones) * len(methods))
    for name, centre in (("mean", np.mean), ("median", np.median)):
        guesses = [centre(targets[folds != fold], axis=0) for fold in folds]
        results.append(("none", f"{name} of the training dishes", np.array([guesses]), None))
    if itemised:
        results.append(("none", "itemised estimator", _itemised(study)[None], None))

    rows = []
    for backbone, name, predictions, reference in results:
        errors = np.abs(predictions - targets)
        by_seed = np.mean([errors[:, folds == fold].mean(axis=1) for fold in study.folds], axis=0)
        against = ""
        if reference is not None:
            gaps = (errors - np.abs(reference - targets))[..., 0].mean(axis=0)
            against = "{:+.0f} ({:+.0f} to {:+.0f})".format(gaps.mean(), *interval(gaps))
        spread = f"{by_seed[:, 0].std(ddof=1):.1f}" if len(by_seed) > 1 else ""
        paper = _papers(published()[f"table{number}"].get(backbone, {}).get(name))
        rows.append([backbone, name, *_numbers(by_seed.mean(axis=0)), spread, against, paper])

    out = io.StringIO()
    lines = csv.writer(out, lineterminator="\n")
    lines.writerow(
        [
            "backbone",
            "method",
            "seed",
            "fold",
            "dish",
            *MAIN_NUTRIENTS,
            *(f"true_{n}" for n in MAIN_NUTRIENTS),
        ]
    )
    for backbone, name, predictions, _ in results:
        for seed, by_dish in enumerate(predictions.round(2), study.config.seed):
            for dish, fold, guess, truth in zip(
                dishes, folds, by_dish, targets.round(2), strict=True
            ):
                lines.writerow([backbone, name, seed, fold, dish.id, *guess, *truth])
    write_atomically(study.folder / "tables" / f"table{number}-predictions.csv", out.getvalue())
    header = [
        "Backbone",
        "Method",
        *_ERRORS,
        "SD of kcal over seeds",
        "kcal less dish-only (95%)",
        "Paper",
    ]
    return markdown_table(header, rows)


def _itemised(study: Study) -> Floats:
    """It is fitted on none of the dishes. Where it finds no food, it is scored as saying zero."""
    from vnutri.estimation.contract import Request
    from vnutri.language.lexicon import default_lexicon
    from vnutri.pipeline import run
    from vnutri.sources.contract import Case

    values = np.zeros((len(study.benchmark.dishes), 4))
    for i, dish in enumerate(study.benchmark.dishes):
        total = run(Request(Case(default_lexicon(), study.footage(dish)))).total or {}
        values[i] = [found.value if (found := total.get(name)) else 0 for name in MAIN_NUTRIENTS]
        study.progress.update("Itemising", i + 1, len(values))
    return values
