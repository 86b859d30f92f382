"""What the pictures say of a cook."""

from dataclasses import replace

import numpy as np

from vnutri.sources.contract import Case
from vnutri.sources.evidence import Evidence, Observation
from vnutri.sources.sight import SIGHT
from vnutri.sources.sight.dish import name_dish
from vnutri.sources.sight.likeness import Sightings
from vnutri.sources.sight.listing import gather_clues
from vnutri.sources.sight.settings import SETTINGS


def observe(case: Case, earlier: Evidence) -> Evidence:
    if (footage := case.footage) is None or not len(footage.scan.moments.frames):
        return Evidence()
    pictured = name_dish(footage.scan, footage.final_weights)
    prior = replace(earlier, pictured_dishes=pictured).dish_prior
    sightings = Sightings.of(footage.scan)
    clues = gather_clues(sightings, prior, {o.food: o.confidence for o in earlier.observations})
    probabilities = clues.probabilities()
    seen = [
        Observation(
            case.lexicon[clues.likeness.variety(family).name],
            SIGHT.name,
            round(float(probabilities[family]), 3),
            round(float(sightings.times_s[clues.likeness.by_moment[:, family].argmax()]), 3),
        )
        for family in np.flatnonzero(probabilities >= SETTINGS.least_probability).tolist()
    ]
    return Evidence(tuple(sorted(seen, key=lambda o: o.time_s or 0.0)), pictured_dishes=pictured)
