"""How far to believe a vision-language model.

Any model may be named, so its trust is worked out for each cook, from how often sight bears its
names out. A good model is then believed also where sight sees nothing, and a poor one hardly.
"""

from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from vnutri.foods.amount import Amount
from vnutri.foods.typical import families, typical
from vnutri.language.dishes import dish_in_title
from vnutri.language.phrases import Phrase
from vnutri.selection.scan import Scan
from vnutri.sources.by_eye import with_usual_amounts
from vnutri.sources.contract import Case
from vnutri.sources.evidence import Evidence, Observation
from vnutri.sources.sight.frames import food_probabilities, sum_by_family
from vnutri.sources.vlm import VLM
from vnutri.sources.vlm.answers import read_answer
from vnutri.sources.vlm.asking import ask
from vnutri.sources.vlm.settings import SETTINGS

_MOST_UNREAD = 8


@dataclass(frozen=True)
class Naming:
    time_s: float
    line: str
    phrase: Phrase
    is_borne_out: bool = False


def observe(case: Case, earlier: Evidence) -> Evidence:
    if case.footage is None or case.vlm is None:
        return Evidence()
    namings, unread, dish = [], [], None
    for answer in ask(case.footage, case.vlm):
        if answer.question == "dish":
            dish = dish_in_title(answer.text[:200])
            continue
        phrases, lines = read_answer(answer.text, case.lexicon)
        namings += [Naming(answer.time_s, line, phrase) for line, phrase in phrases]
        unread += lines
    warnings = []
    if unread:
        some = ", ".join(map(repr, list(dict.fromkeys(unread))[:_MOST_UNREAD]))
        warnings.append(f"The vision-language model also answered {some}, which is not counted.")
    if not namings:
        return Evidence(warnings=(*warnings, "The vision-language model named no food."))
    namings = _held_against_sight(namings, case.footage.scan)
    trust = trust_in(namings)
    if trust < SETTINGS.trusted:
        warnings.append(
            "The vision-language model seldom agrees with the image model here, so its foods "
            "count for little and its amounts are not used."
        )
    by_family: dict[str, list[Naming]] = {}
    for naming in namings:
        by_family.setdefault(naming.phrase.food.family, []).append(naming)
    evidence = Evidence(
        tuple(_observation(own, trust) for own in by_family.values()),
        named_dish=(dish.name, round(trust * SETTINGS.most_trust, 3)) if dish else None,
        warnings=tuple(warnings),
    )
    return with_usual_amounts(evidence, earlier)


def _held_against_sight(namings: list[Naming], scan: Scan) -> list[Naming]:
    frames = [int(np.abs(scan.times_s - naming.time_s).argmin()) for naming in namings]
    by_food = food_probabilities(scan, typical().dish_prior)[frames]
    shortlists = np.argsort(-sum_by_family(by_food), axis=1)[:, : SETTINGS.shortlist].tolist()
    return [
        replace(naming, is_borne_out=families().get(naming.phrase.food.family) in shortlist)
        for naming, shortlist in zip(namings, shortlists, strict=True)
    ]


def trust_in(namings: list[Naming]) -> float:
    """The share of right names that would explain how many are borne out."""
    right, wrong = SETTINGS.borne_out_if_right, SETTINGS.borne_out_if_wrong
    share = (sum(naming.is_borne_out for naming in namings) + right + wrong) / (len(namings) + 2)
    return min(max((share - wrong) / (right - wrong), SETTINGS.least_trust), SETTINGS.most_trust)


def _observation(namings: list[Naming], trust: float) -> Observation:
    """The frames show the same food again and again, so its amounts do not add up."""
    best = max(namings, key=lambda naming: (naming.is_borne_out, bool(naming.phrase.amount)))
    right, wrong = SETTINGS.borne_out_if_right, SETTINGS.borne_out_if_wrong
    odds = trust / (1 - trust) * (right / wrong if best.is_borne_out else (1 - right) / (1 - wrong))
    odds *= len(namings) ** trust  # A poor model repeats its favourites.
    grams = [
        n.phrase.amount.grams
        for n in namings
        if n.phrase.amount and n.phrase.food == best.phrase.food
    ]
    is_used = grams and median(grams) > 0 and trust >= SETTINGS.trusted
    return Observation(
        best.phrase.food,
        VLM.name,
        round(min(odds / (1 + odds), 0.95), 3),
        round(best.time_s, 3),
        Amount(median(grams), SETTINGS.amount_spread) if is_used else None,
        text=best.line,
    )
