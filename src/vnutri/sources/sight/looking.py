"""What the pictures say of a cook."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from vnutri.foods.typical import families
from vnutri.language.lexicon import Lexicon
from vnutri.sources import source_named
from vnutri.sources.by_eye import with_usual_amounts
from vnutri.sources.contract import Case
from vnutri.sources.evidence import Evidence, Observation
from vnutri.sources.sight import SIGHT
from vnutri.sources.sight.counting import with_count
from vnutri.sources.sight.dish import name_dish
from vnutri.sources.sight.likeness import Sightings
from vnutri.sources.sight.listing import gather_clues
from vnutri.sources.sight.process import cooking_probability, judge_vessel, shows_the_end
from vnutri.sources.sight.settings import SETTINGS

_PLAIN = 0.65
_NO_COOK = "Nothing seems to be cooked in this footage: any food is only looked at, or stands by."
_PART_OF_A_COOK = (
    "No finished dish is seen, so the footage may show only part of the cook. What went in at "
    "another time is missing."
)


def observe(case: Case, earlier: Evidence) -> Evidence:
    if (footage := case.footage) is None:
        return Evidence()
    scan = footage.scan
    is_a_cook = 1.0 if case.recipe or earlier.named_dish else cooking_probability(scan)
    if not (len(scan.moments.frames) and is_a_cook):
        is_told = any(not source_named(o.source).is_a_likeness for o in earlier.observations)
        return Evidence(warnings=() if is_told or is_a_cook else (_NO_COOK,))
    evidence = Evidence(pictured_dishes=name_dish(scan, footage.final_weights))
    known = earlier.then(evidence)
    seen = _see(Sightings.of(scan), known, case.lexicon, is_a_cook, may_count=scan.plate is None)
    is_part = (seen or earlier.observations) and not (case.recipe or shows_the_end(scan))
    warnings = [_PART_OF_A_COOK] if is_part else []
    denied = [
        o.food.name for o in seen if o.food.family in earlier.ruled_out and o.confidence > _PLAIN
    ]
    if denied:
        warnings.append(
            f"Seen, but said not to be in the dish, so not counted: {', '.join(denied)}."
        )
    evidence = replace(
        evidence,
        observations=tuple(sorted(seen, key=lambda each: each.time_s or 0.0)),
        vessel=judge_vessel(scan),
        warnings=tuple(warnings),
    )
    return with_usual_amounts(evidence, earlier)


def _see(
    sightings: Sightings, known: Evidence, lexicon: Lexicon, is_a_cook: float, *, may_count: bool
) -> list[Observation]:
    named = {seen.food: seen.confidence for seen in known.observations}
    clues = gather_clues(sightings, known.dish_prior, named)
    probabilities, observations = is_a_cook * clues.probabilities(), []
    for written in set(known.only_written) & set(families()):
        odds = logit(probabilities[families()[written]]) + np.log(SETTINGS.written_odds)
        probabilities[families()[written]] = expit(odds)
    for family in np.flatnonzero(probabilities >= SETTINGS.least_probability).tolist():
        shows_it = clues.likeness.by_moment[:, family]
        seen = Observation(
            lexicon[clues.likeness.variety(family).name],
            SIGHT.name,
            round(float(probabilities[family]), 3),
            round(float(sightings.times_s[shows_it.argmax()]), 3),
        )
        observations.append(
            with_count(seen, sightings.embeddings, shows_it, lexicon) if may_count else seen
        )
    return observations
