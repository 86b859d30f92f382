"""Rebuild src/vnutri/estimation/data/plate_head.npz from Nutrition5k's training photos.

Usage: python scripts/build_plate_head.py NUTRITION5K_DIR

The strength of the ridge is chosen by cross-validation on those photos. No test dish is read.
"""

import io
import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from vnutri.common.files import write_atomically
from vnutri.estimation.plate import PLATE_HEAD_PATH, PlateHead
from vnutri.foods.typical import Floats
from vnutri.media.cook import Cook
from vnutri.networks.siglip import embed_plate
from vnutri.research.paper.nutrition5k import plate_groups, read_plates
from vnutri.selection.prompts import Vectors
from vnutri.selection.viewing import view

FOLDS = 10
STRENGTHS = (0.003, 0.01, 0.03, 0.1, 0.3)
MOST_KCAL = 2500  # A few labels are absurd.


def fit(features: Vectors, values: Floats, strength: float) -> PlateHead:
    roots, centred = np.sqrt(values), features - features.mean(axis=0)
    gram = centred.T @ centred + strength * np.eye(features.shape[1])
    weights = np.linalg.solve(gram, centred.T @ (roots - roots.mean(axis=0)))
    return PlateHead(weights, roots.mean(axis=0) - features.mean(axis=0) @ weights, np.zeros(4))


def main(root: Path) -> None:
    plates = [p for p in read_plates(root, "train") if p.overhead and p.nutrients[0] < MOST_KCAL]
    photos = Cook([plate.overhead for plate in plates if plate.overhead], interval_s=0).photos()
    features = np.stack([embed_plate(view(photo)) for photo in photos])
    values, folds = np.array([p.nutrients for p in plates]), plate_groups(plates) % FOLDS

    guesses = {strength: np.zeros_like(values) for strength in STRENGTHS}
    for strength, guess in guesses.items():
        for fold in range(FOLDS):
            held = folds == fold
            guess[held] = fit(features[~held], values[~held], strength).predict(features[held])
    best = min(STRENGTHS, key=lambda strength: np.abs(guesses[strength] - values)[:, 0].mean())
    print(f"{len(plates)} photos, ridge {best}: MAE", np.abs(guesses[best] - values).mean(axis=0))

    root_error = np.quantile(np.abs(np.sqrt(guesses[best]) - np.sqrt(values)), 0.8, axis=0)
    head = replace(fit(features, values, best), root_error=root_error)
    out = io.BytesIO()
    np.savez_compressed(out, **{name: a.astype(np.float32) for name, a in asdict(head).items()})
    write_atomically(PLATE_HEAD_PATH, out.getvalue())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
