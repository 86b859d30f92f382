"""Amounts that are judged from a picture, which are too rough to stand alone."""

import math
from dataclasses import replace

from vnutri.foods.amount import Amount
from vnutri.foods.typical import typical
from vnutri.sources.evidence import Evidence

_BATCH_SPREAD, _MOST_SPREADS = 0.6, 3.0


def with_usual_amounts(evidence: Evidence, earlier: Evidence) -> Evidence:
    """Each amount is drawn towards the usual one, and one that is far past belief is dropped."""
    if not any(seen.amount for seen in evidence.observations):
        return evidence
    known = earlier.then(evidence)
    dish = typical().dish_probabilities(
        {seen.food: seen.confidence for seen in known.observations}, known.dish_prior
    )
    observations = []
    for seen in evidence.observations:
        if seen.amount:
            (usual,), (spread,) = typical().amounts([seen.food], dish, [])
            spread, apart = math.hypot(spread, _BATCH_SPREAD), math.log(seen.amount.grams) - usual
            both = math.hypot(spread, seen.amount.spread)
            grams = math.exp(usual + apart * (spread / both) ** 2)
            amount = Amount(round(grams, 1), round(spread * seen.amount.spread / both, 3))
            seen = replace(seen, amount=amount if abs(apart) < _MOST_SPREADS * both else None)
        observations.append(seen)
    return replace(evidence, observations=tuple(observations))
