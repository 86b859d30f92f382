"""What probably went in unseen, and what was seen but probably did not go in."""

import math
from collections.abc import Sequence
from dataclasses import replace

from vnutri.estimation.findings import Findings
from vnutri.estimation.itemised.roles import is_seasoning
from vnutri.estimation.itemised.rows import Row
from vnutri.estimation.itemised.settings import SETTINGS
from vnutri.foods.table import Food
from vnutri.foods.typical import Floats, families, typical

_LOOK_ALIKE_KINDS = {"meat", "fish", "sauce", "grain", "oil"}
_MADE_FROM = {
    **dict.fromkeys(("batter", "pizza dough", "pastry"), ("flour",)),
    **dict.fromkeys(("sponge cake", "cookie"), ("flour", "egg")),
}
ANY_FOOD = Food("", "other", "", "", "", (150, 5.6, 5.8, 18.8))
"""A mixed dish, with 15% of its energy from protein, 35% from fat and 50% from carbohydrate."""
_MOST_DOUBTS = 5
_HIDDEN_KINDS = ("oil", "spice", "powder", "liquid", "herb")
_LEAST_FLOUR_G = 100  # Less is for dusting, or for a sauce.
_FATS = ("oil", "butter", "ghee", "margarine", "lard", "shortening")


def drop_unlikely(rows: Sequence[Row]) -> list[Row]:
    """Without a likeness of what was made from other rows. And where the cook names the
    ingredients, a food that was only seen must be seen more surely, the more so if a named one may
    look like it."""
    kept, unsaid_odds = [], _unsaid_odds(rows)
    named_kinds = {row.food.kind for row in rows if row.is_named} & _LOOK_ALIKE_KINDS
    present = {row.food.family for row in rows if row.confidence >= SETTINGS.likely}
    flour_g = sum(row.stated.grams for row in rows if row.stated and row.food.family == "flour")
    for row in rows:
        parts = _MADE_FROM.get(row.food.family, ())
        odds = unsaid_odds * (SETTINGS.look_alike_odds if row.food.kind in named_kinds else 1)
        if not row.is_only_seen:
            kept.append(_if_home_made(row) if parts and flour_g >= _LEAST_FLOUR_G else row)
        elif present.isdisjoint(parts):
            kept += _as_likely(replace(row, confidence=_with_odds(row.confidence, odds)))
    return kept


def _as_likely(row: Row) -> list[Row]:
    """The row, a question about it, or nothing."""
    is_seen_alcohol = row.food.is_alcoholic and row.evidence
    if row.confidence >= (SETTINGS.likely_alcohol if is_seen_alcohol else SETTINGS.likely):
        return [row]
    is_worth_asking = row.confidence >= SETTINGS.worth_asking and row.status == "counted"
    if is_worth_asking and not (is_seasoning(row.food) or row.food.is_alcoholic):
        return [replace(row, status="doubtful", stated=None, stated_by=None)]
    return []


def with_few_doubts(rows: Sequence[Row]) -> list[Row]:
    doubts = sorted((r for r in rows if r.status == "doubtful"), key=lambda row: -row.confidence)
    return [row for row in rows if row not in doubts[_MOST_DOUBTS:]]


def _if_home_made(row: Row) -> Row:
    """A kind with a name of its own, such as puff pastry, is bought."""
    if row.is_listed or row.food.name != row.food.family:
        return row
    if row.stated:
        return replace(
            row, notes=(*row.notes, "if it was made from the flour, it is counted twice")
        )
    return replace(row, status="discarded", notes=(*row.notes, "taken to be made from the flour"))


def _with_odds(probability: float, odds: float) -> float:
    return float(probability * odds / (probability * odds + 1 - probability))


def with_inferred(rows: Sequence[Row], probabilities: Floats, findings: Findings) -> list[Row]:
    """With the likely foods of the dish that no source observed, or only doubtfully."""
    sure = [row for row in rows if row.status != "doubtful"]
    is_open = sure and _is_open_ended(sure, findings) and findings.final_time_s is not None
    if not is_open or _states_all(sure):
        return list(rows)
    odds = _unsaid_odds(sure)
    known = {row.food.family for row in sure} | {"water", *findings.ruled_out}
    usual = dict(zip(families(), probabilities @ typical().presence, strict=True))
    # Recipes are split between butter and oil, yet nearly all have one or the other.
    doubts = {row.food.family: row for row in rows if row.status == "doubtful"}
    if known.isdisjoint(_FATS):
        fat = max(_FATS, key=lambda f: usual[f] + (doubts[f].confidence if f in doubts else 0))
        usual[fat] = 1 - math.prod(1 - usual[each] for each in _FATS)
    inferred = []
    for family, share in sorted(usual.items(), key=lambda item: -item[1]):
        if share < SETTINGS.worth_asking or family in known:
            continue
        food = typical().usual_variety(family, probabilities)
        is_hidden = food.kind in _HIDDEN_KINDS or family in _FATS
        confidence = _with_odds(share, odds * (1 if is_hidden else SETTINGS.unseen_odds))
        row = doubts.get(family) or Row(food.name, food, 0.0)
        # A drink that merely looks like a cocktail must not be given its spirits.
        if confidence > row.confidence and (findings.title or not food.is_alcoholic):
            doubts.pop(family, None)
            inferred += _as_likely(replace(row, confidence=confidence, status="counted"))
    return [*(r for r in rows if r.status != "doubtful" or r.food.family in doubts), *inferred]


def unseen_share(rows: Sequence[Row], findings: Findings) -> float:
    """The energy expected in foods that no row lists, as a share of the rows' own."""
    return SETTINGS.missed_share * _unsaid_odds(rows) * _is_open_ended(rows, findings)


def missed_share(rows: Sequence[Row], findings: Findings, dish: Floats) -> float:
    """How much of what the rows fall short of a usual dish is taken to be missed. Where sight
    cannot even tell the dish, it has mostly missed the main food."""
    found = [row for row in rows if row.evidence and not (row.is_added or row.was_in_doubt)]
    is_open = findings.setting == "home" and _is_open_ended(found, findings)
    if not is_open or findings.final_time_s is None or any(row.is_named for row in found):
        return 0.0
    return float(1 - dish.max())


def _states_all(rows: Sequence[Row]) -> bool:
    """A cook who gives an amount for all that they name has left nothing out."""
    foods = [row for row in rows if not is_seasoning(row.food)]
    named = [row for row in foods if not row.is_only_seen]
    return all(row.stated for row in named) and len(named) >= (2 if named == foods else 3)


def _is_open_ended(rows: Sequence[Row], findings: Findings) -> bool:
    has_list = any(row.is_listed for row in rows)
    return findings.setting in ("home", "edited") and not has_list


def _unsaid_odds(rows: Sequence[Row]) -> float:
    named = sum(row.is_named for row in rows)
    return float(SETTINGS.unsaid_odds ** min(1.0, named / SETTINGS.named_in_full))
