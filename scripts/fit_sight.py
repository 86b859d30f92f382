"""Fit `Weights` of src/vnutri/sources/sight/settings.py, and print them.

Usage: python scripts/fit_sight.py DATA_DIR

It is a logistic regression on the half of head-cooks that is not held out, and on every second
recipe video. Run it after changing the prompts, the scan or sight's settings.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from vnutri.common.progress import Quiet
from vnutri.foods.typical import families
from vnutri.research.accuracy.head_cooks import LabelledCook, labelled_cooks
from vnutri.research.accuracy.kinds import kind_of
from vnutri.research.accuracy.recipe_videos import labelled_videos
from vnutri.research.accuracy.scoring import Bench
from vnutri.sources.sight.dish import name_dish
from vnutri.sources.sight.likeness import Sightings
from vnutri.sources.sight.listing import gather_clues
from vnutri.sources.sight.settings import WEIGHTS

# Foods with next to no likeness are many, are never reported, and would decide the fit.
LEAST_LIKENESS = 0.02
# Labels list foods that "may be" in a dish. One that is not seen to be used is half an example.
MAYBE_WEIGHT = 0.5
RIDGE = 0.03


def examples(cook: LabelledCook) -> np.ndarray:
    """A row for each family: its clues, whether it is in the dish, and its weight."""
    scan, kinds = cook.footage.scan, np.array(list(map(kind_of, families())))
    clues = gather_clues(Sightings.of(scan), name_dish(scan, cook.footage.final_weights), {})
    is_in, is_handled = (np.isin(kinds, list(names)) for names in (cook.allowed, cook.handled))
    weights = np.where(is_in & ~is_handled, MAYBE_WEIGHT, 1)
    rows = np.column_stack([*(clues.values[name] for name in vars(WEIGHTS)), is_in, weights])
    return rows[(clues.likeness.peaks > LEAST_LIKENESS) & (kinds != "") & (clues.is_the_dish < 0.5)]


def main(data: Path) -> None:
    bench = Bench(data, True, Quiet())
    cooks = [*labelled_cooks(bench), *labelled_videos(bench)]
    rows = np.concatenate([examples(c) for c in cooks if c.handled and not c.is_held_out])
    clues, signs, weights = rows[:, :-2], 2 * rows[:, -2] - 1, rows[:, -1]
    fitted = minimize(
        lambda w: RIDGE * w @ w - weights @ log_expit(signs * (clues @ w)), np.zeros(clues.shape[1])
    )
    print(f"{len(rows)} examples")
    for name, value in zip(vars(WEIGHTS), fitted.x, strict=True):
        print(f"{name}: float = {value:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
