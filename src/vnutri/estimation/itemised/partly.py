"""Foods of which only a part is eaten: what a dredge, a brine, a bath or a stock leaves behind."""

from collections.abc import Sequence
from dataclasses import replace

from vnutri.estimation.itemised.settings import SETTINGS
from vnutri.sources.evidence import Observation

WHAT_STAYS = {
    "dredge": "a coating: only what sticks is counted",
    "brine": "a brine or a marinade that is thrown away: only what stays on the food is counted",
    "strained": "strained out: only what goes into the liquid is counted",
}
_ALL_COUNTED = "a marinade: all of it is counted, though some may be left behind"
_HOLD_A_COATING = ("egg", "milk", "buttermilk", "yogurt", "breadcrumbs")
_FRIED = ("meat", "fish", "vegetable")
_SOLIDS = ("meat", "fish", "vegetable", "fruit", "herb")


def eaten_parts(observations: Sequence[Observation]) -> list[Observation]:
    """With amounts cut to what is eaten, and a note on each that is cut."""
    eaten = []
    for seen in observations:
        if seen.amount and seen.role in (*WHAT_STAYS, "marinade"):
            share = _share(seen, [o for o in observations if o.source == seen.source])
            if share < 1:
                is_cut = seen.role != "marinade"
                amount = seen.amount.times(share if is_cut else 1, SETTINGS.clinging_spread)
                note = WHAT_STAYS.get(seen.role, _ALL_COUNTED)
                seen = replace(
                    seen, amount=amount, doubt="; ".join(filter(None, (seen.doubt, note)))
                )
        eaten.append(replace(seen, role="fried_dish") if _is_bath(seen, observations) else seen)
    return eaten


def _is_bath(seen: Observation, observations: Sequence[Observation]) -> bool:
    """So much fat beside meat or vegetables, and little flour or sugar, is cooked in and left."""
    if not (seen.food.is_fat and seen.role == "ingredient" and seen.amount):
        return False
    weighed = [(o.food, o.amount.grams) for o in observations if o.amount]
    fried_g = sum(g for food, g in weighed if food.kind in _FRIED or food.family == "tofu")
    baked_g = sum(g for food, g in weighed if food.kind == "powder")
    grams = seen.amount.grams
    return grams > SETTINGS.unsaid_bath_g and fried_g > grams / 4 and baked_g < grams / 2


def _share(seen: Observation, observations: Sequence[Observation]) -> float:
    """What clings grows with the food that it clings to, and not with how much is put out."""
    if seen.role == "strained":
        return SETTINGS.strained_share if seen.food.kind in _SOLIDS else 1.0
    if seen.food.kind in ("meat", "fish"):
        return 1.0
    weighed = [(o, o.amount.grams) for o in observations if o.amount]
    flesh_g = sum(g for o, g in weighed if o.food.kind in ("meat", "fish"))
    other_g = sum(
        g for o, g in weighed if o.role == "ingredient" and o.food.kind not in ("liquid", "oil")
    )
    put_out_g = sum(
        g for o, g in weighed if o.role == seen.role and o.food.kind not in ("meat", "fish")
    )
    clinging = SETTINGS.brine_clings if seen.role == "brine" else SETTINGS.coating_clings
    # Of a soak, the share that stays has been counted as a brine.
    is_wet = any(o.food.family in _HOLD_A_COATING and o.role != "brine" for o in observations)
    # Under crumbs that are counted on their own, flour is only the first dusting.
    is_wet &= not any(o.food.family == "breadcrumbs" and o.role != "dredge" for o in observations)
    clinging = SETTINGS.dusting_clings if seen.role == "dredge" and not is_wet else clinging
    held_g = clinging * (flesh_g or other_g or put_out_g)
    # A recipe that puts out little more than is needed has counted on its being used.
    is_excess = put_out_g > (SETTINGS.least_excess if seen.role == "dredge" else 1) * held_g
    return held_g / put_out_g if is_excess else 1.0
