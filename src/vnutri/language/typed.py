"""An amount that is typed for a food that is known already: "3 cups cooked", "2 breasts"."""

import math
import re
from collections.abc import Iterator
from typing import Literal

from vnutri.foods import forms
from vnutri.foods.amount import Amount
from vnutri.foods.table import Food
from vnutri.language.grammar import read_items
from vnutri.language.lexicon import Lexicon
from vnutri.language.numbers import tidy
from vnutri.language.phrases import Cue, Phrase, parse_line, weigh_text
from vnutri.language.tokens import Token, tag
from vnutri.language.words import words

State = Literal["raw", "dry", "cooked", "drained", ""]
_FLESH = ("meat", "fish")
_COOKED = re.compile(r"\b(?:cooked|boiled|roasted|^roast|baked|grilled)\b")
_PREPARED = {"cooked", "boiled", "canned", "soaked"}
_SHARES = {"half": "1/2", "third": "1/3", "quarter": "1/4"}
_LAST_SHARE = re.compile(rf"(?:^|(?<=of ))(?:a |1 )?({'|'.join(_SHARES)})$")
_OF_WEIGHT = (
    "cooked", "weighed-cooked", "raw", "dry", "dried", "soaked", "canned", "drained", "fresh",
    "frozen", "boneless", "bone-in", "as-bought", "whole",
)  # fmt: skip
"""States that change what a food weighs, and hardly what it holds."""
_MEASURING = ("measure", "size", "unit", "state", "scope")


def state_of(food: Food) -> State:
    """How the food is when its weight is taken. Empty where nobody would ask: oil, flour."""
    described = food.description.lower()
    if food.kind not in (*_FLESH, "grain", "vegetable") and food.family != "egg":
        return ""
    if "drained" in described and "canned" in f"{food.name} {described}":
        return "drained"
    if _COOKED.search(food.name):
        return "cooked"
    if forms.takes_up_water(food):
        return "dry"
    if re.search(r"\b(?:raw|unprepared)\b", described) and "cooked" not in described:
        return "raw"
    is_canned_pulse = food.kind == "grain" and "canned" in food.name
    return "cooked" if is_canned_pulse or _COOKED.search(described) else ""


def read_typed(text: str, food: Food, lexicon: Lexicon) -> Phrase | None:
    """None unless every word is understood. A cut or a variety that it names takes the food's
    place, and another state of the food is weighed as this one."""
    plain, cue = _without_frying(tidy(text), food, lexicon)
    plain = _LAST_SHARE.sub(lambda share: _SHARES[share[1]], plain)
    tokens = tag(plain, lexicon)
    for token in tokens:
        if variety := _variety(token, food, lexicon):
            food = variety
            plain = plain if token.measure else plain[: token.start] + plain[token.end :]
            break
    amount = _weigh(plain, food, lexicon)
    if amount and any(t.part in ("state", "percent") and t.value not in _OF_WEIGHT for t in tokens):
        # Skimmed milk is another food, and no smaller amount of whole milk.
        own = [t for t in tag(plain, lexicon) if t.food]
        read = parse_line(plain if own else f"{plain} {food.name}", lexicon)
        return read[0] if len(read) == 1 and read[0].amount else None
    return Phrase(food, amount, cue) if amount else None


def _without_frying(plain: str, food: Food, lexicon: Lexicon) -> tuple[str, Cue]:
    amount, joint, use = plain.partition(" for ")
    if joint and food.is_fat:
        for phrase in parse_line(f"{food.name} for {use}", lexicon):
            if phrase.cue in ("frying", "pan_frying"):
                return amount, phrase.cue
    return plain, "ingredient"


def _variety(token: Token, food: Food, lexicon: Lexicon) -> Food | None:
    name, family = words(food.name), words(food.family)
    # A fillet of chicken is a cut, but a slice of cheese is no other cheese.
    said = token.words[-1:] if token.measure else token.words
    is_cut = token.measure and token.measure.unit and food.kind == "meat" and name == family
    is_noun = token.part in ("food", "piece", "plain", "unknown")
    if not (is_cut or is_noun) or {*name, *family}.issuperset(said):
        return None
    named = (lexicon.by_words.get(own + said) for own in (name, family))
    return next((f for f in (*named, token.food) if f and f.family == food.family), None)


def _weigh(plain: str, food: Food, lexicon: Lexicon) -> Amount | None:
    tokens = tag(plain, lexicon)
    own = {*words(food.name), *words(food.family)}
    is_of_other_things = bool(tokens) and tokens[-1].part == "plain" and is_count(plain, lexicon)
    if is_of_other_things and food.kind in _FLESH and not own.issuperset(tokens[-1].words):
        return None  # "2 legs" of an animal that has no row for them are not two animals.
    is_uncooked = any(t.part == "state" and t.value in ("raw", "dry", "dried") for t in tokens)
    if not (is_uncooked and state_of(food) in ("cooked", "drained")):
        return weigh_text(plain, food, lexicon)
    raw = lexicon.by_words.get(tuple(word for word in words(food.name) if word not in _PREPARED))
    if raw is None or state_of(raw) not in ("raw", "dry") or not food.kcal_per_g:
        return None
    amount = weigh_text(plain, raw, lexicon)
    return amount and amount.times(raw.kcal_per_g / food.kcal_per_g)


def is_count(text: str, lexicon: Lexicon) -> bool:
    """ "3 large" and "2 breasts", which say nothing without their food."""
    return not any(token.measure and token.measure.unit for token in tag(tidy(text), lexicon))


def weight_in(text: str, lexicon: Lexicon) -> float | None:
    """The grams that "1.5 kg" or "300 g cooked" states. None for a volume, a count or a food."""
    tokens = tag(tidy(text), lexicon)
    measures = [token.measure for token in tokens if token.measure]
    if len(measures) != 1 or not measures[0].is_mass or any(token.food for token in tokens):
        return None
    unit = measures[0].unit
    return unit.g * measures[0].count if unit and unit.g else None


def measure_in(text: str, food: Food, grams: float, lexicon: Lexicon) -> str | None:
    """The words of a line that gave so much of one of its foods, without the food."""
    for measure in _measures(tidy(text), lexicon):
        amount = _weigh(measure, food, lexicon)
        if amount and math.isclose(amount.grams, grams, rel_tol=0.01):
            return measure
    return None


def _measures(plain: str, lexicon: Lexicon) -> Iterator[str]:
    plain = _LAST_SHARE.sub(lambda share: _SHARES[share[1]], plain)
    for item in read_items(tag(plain, lexicon)):
        said = [token.text for token in item.tokens if token.part in _MEASURING]
        is_cooked = any(token.food and _COOKED.match(token.text) for token in item.name)
        yield " ".join(said + ["cooked"] * is_cooked)
