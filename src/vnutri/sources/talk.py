"""From what a cook mentions to what went in. Speech and captions share it."""

import re
from dataclasses import replace

import numpy as np

from vnutri.foods.typical import families, typical
from vnutri.language.lexicon import Lexicon
from vnutri.language.methods import cooking_told
from vnutri.language.talk.reading import Mention, read_talk
from vnutri.language.talk.sentences import TimedText
from vnutri.sources.contract import Source
from vnutri.sources.evidence import Evidence, Observation
from vnutri.sources.settings import SETTINGS

# By how many of these hold: something is done with it, it is named again, it has an amount.
_CONFIDENCE = (0.5, 0.8, 0.92, 0.97)
_RIVAL_KINDS = ("meat", "fish", "grain")
_OFTEN_SEVERAL = ("dairy", "sauce", "powder", "oil")


def evidence_in(pieces: TimedText, source: Source, lexicon: Lexicon) -> Evidence:
    talk = read_talk(pieces, lexicon)
    if not talk.is_cooking:
        warning = f"What is {source.evidence_words} is not about cooking, so it is not counted."
        return Evidence(warnings=(warning,) * bool(talk.mentions))
    by_family: dict[str, list[Mention]] = {}
    for mention in talk.mentions:
        by_family.setdefault(mention.phrase.food.family, []).append(mention)

    observations, ruled_out = [], []
    for family, mentions in by_family.items():
        denials = sum(mention.use in ("negated", "replaced") for mention in mentions)
        meant = [mention for mention in mentions if mention.use in ("used", "discarded")]
        made = [mention.phrase.food for mention in mentions if mention.use == "made"]
        meant = [m for m in meant if m.phrase.amount or m.phrase.food not in made]
        if len(meant) <= denials > 0 and not any(mention.phrase.amount for mention in meant):
            ruled_out.append(family)
        elif meant:
            observations += _additions(meant, source)
    passed_over = ", ".join(map(repr, dict.fromkeys(talk.passed_over)))
    warning = f"Taken as an alternative or as other talk, so not counted: {passed_over}."
    return Evidence(
        tuple(sorted(_plausible(observations, talk.dish), key=lambda seen: seen.time_s or 0)),
        named_dish=(talk.dish, SETTINGS.named_dish_probability) if talk.dish else None,
        servings=talk.servings,
        ruled_out=tuple(ruled_out),
        not_understood=tuple(dict.fromkeys(talk.unread)),
        warnings=(warning,) * bool(passed_over),
        cooking=cooking_told((text for _, text in pieces), "talk"),
    )


def _plausible(observations: list[Observation], dish: str | None) -> list[Observation]:
    """Talk wanders, so a food without an amount must also suit the dish."""
    probabilities = typical().dish_probabilities(
        {o.food: 0.7 for o in observations}, {dish: SETTINGS.named_dish_probability} if dish else {}
    )
    usual = (probabilities @ typical().presence).clip(SETTINGS.rare_presence)
    minces = " ".join(
        o.food.description.lower() for o in observations if o.food.family == "minced meat"
    )
    foods = [seen.food for seen in observations]
    log_grams, spreads = typical().amounts(foods, probabilities, foods)
    kept = []
    for seen, most_g in zip(
        observations, np.exp(log_grams + SETTINGS.most_spreads * spreads), strict=True
    ):
        if (
            seen.amount
            and seen.amount.grams > most_g
            and seen.food.kind not in ("oil", "spice", "liquid")
        ):
            seen = replace(seen, doubt="far more than is usual; check it")
        if seen.amount is None and seen.food.family in families():
            odds = seen.confidence / (1 - seen.confidence)
            odds *= (
                usual[families()[seen.food.family]] / SETTINGS.usual_presence
            ) ** SETTINGS.dish_weight
            rivals = [o for o in observations if o.food.kind == seen.food.kind in _RIVAL_KINDS]
            odds *= (
                SETTINGS.rival_odds if any(o.confidence > seen.confidence for o in rivals) else 1
            )
            is_the_mince = seen.food.kind == "meat" and seen.food.name in minces
            seen = replace(
                seen,
                confidence=0 if is_the_mince else round(min(float(odds / (1 + odds)), 0.95), 3),
            )
        if seen.confidence >= 0.5:
            kept.append(seen)
    return kept


def _additions(mentions: list[Mention], source: Source) -> list[Observation]:
    """The mentions of one family as additions. Cooks list an amount and say it again as they use
    it, so the same amount counts twice only with a word like "another"."""
    is_discarded = any(mention.use == "discarded" for mention in mentions)
    measured: list[Mention] = []
    for mention in mentions:
        if mention.phrase.amount and not _repeats(mention, measured):
            measured.append(mention)
    # The most specific name stands for vaguer ones: "the cheese" is the cheddar.
    named = {mention.phrase.food.id for mention in measured}
    unmeasured: dict[str, Mention] = {}
    for mention in mentions:
        food = mention.phrase.food
        is_new = food.name != food.family and food.kind in _OFTEN_SEVERAL and not mention.is_known
        if food.id not in named and (is_new or not (measured or unmeasured)):
            unmeasured.setdefault(
                food.id, replace(mention, phrase=replace(mention.phrase, amount=None))
            )
    observations = []
    is_deliberate = source.is_deliberate or any(mention.is_acted_on for mention in mentions)
    for mention in (*measured, *unmeasured.values()):
        phrase = mention.phrase
        if (
            phrase.amount
            and mention.is_second
            and any(m.phrase.food == phrase.food for m in measured if m is not mention)
        ):
            phrase = replace(
                phrase, doubt=phrase.doubt or "said twice, and both amounts are counted"
            )
        level = 3 if phrase.amount else is_deliberate + (len(mentions) > 1)
        observations.append(
            Observation(
                phrase.food,
                source.name,
                _CONFIDENCE[level],
                round(mention.time_s, 2),
                phrase.amount,
                "discarded" if is_discarded and phrase.cue == "ingredient" else phrase.cue,
                mention.text,
                phrase.doubt,
            )
        )
    return observations


def _repeats(mention: Mention, earlier: list[Mention]) -> bool:
    if mention.is_more or not earlier:
        return False
    assert mention.phrase.amount is not None
    food, grams = mention.phrase.food, mention.phrase.amount.grams
    same = [
        m.phrase.amount.grams
        for m in earlier
        if m.phrase.amount
        if food.id == m.phrase.food.id
        or (food.name == food.family and food.kind == m.phrase.food.kind)
    ]
    # "A chicken breast", after the breasts were counted, is one of them.
    is_one_of_them = bool(re.match(r"(an?|1) (?!\w*spoon|cup|pound|stick|can)", mention.text))
    is_a_little_of_it = not mention.is_exact and any(  # "A handful of noodles."
        m.phrase.food == food and m.phrase.amount and grams < m.phrase.amount.grams / 2
        for m in earlier
    )
    return bool(same) and (
        mention.is_part
        or is_one_of_them
        or is_a_little_of_it
        or any(abs(g - grams) <= SETTINGS.same_amount_share * grams for g in same)
    )
