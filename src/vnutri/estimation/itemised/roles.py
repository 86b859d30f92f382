"""What becomes of a food: eaten, a garnish, a bath to fry in, or thrown away.

Lists, speech and corrections give only what their words say, as a cue. It is decided here.
"""

from typing import Literal

from vnutri.estimation.itemised.settings import SETTINGS
from vnutri.foods.amount import Amount
from vnutri.foods.nutrients import NUTRIENTS
from vnutri.foods.table import Food
from vnutri.language.phrases import Cue

Role = Literal["ingredient", "garnish", "frying", "discarded"]
FRYING_CUES: tuple[Cue, ...] = ("frying", "pan_frying", "fried_dish")
_STAPLES = {"meat": "flesh", "fish": "flesh", "grain": "starch", "bread": "starch"}
FRYING_NOTE = "frying fat: only what the food absorbs is counted"


def is_seasoning(food: Food) -> bool:
    """Spices, herbs and water. Their amounts say nothing of how much is made."""
    return food.kind in ("spice", "herb") or food.family == "water"


def staple_of(food: Food) -> str | None:
    """A dish mostly has one meat or fish, and one starch."""
    return _STAPLES.get(food.kind)


def role_of(food: Food, cue: Cue, amount: Amount | None, *, is_typed: bool = False) -> Role:
    """`is_typed` if the user gave the amount for this very row, whatever was said of it before."""
    if food.is_fat and cue in FRYING_CUES:
        if amount is None:
            return "frying" if cue == "frying" else "ingredient"
        is_sure = cue != "fried_dish" and not is_typed
        return (
            "frying"
            if amount.grams > (SETTINGS.pan_g if is_sure else SETTINGS.bath_g)
            else "ingredient"
        )
    if cue == "uneaten" and not is_typed:
        return "discarded"
    if not is_typed and is_seasoning(food) and (cue == "discarded" or _is_too_salty(food, amount)):
        return "discarded"
    return "garnish" if is_finishing(food, cue) and amount is None else "ingredient"


def is_finishing(food: Food, cue: Cue) -> bool:
    """Parmesan "to serve" is a sprinkle, but rice "to serve" is a helping."""
    is_helping = staple_of(food) is not None or food.family in ("potato", "french fries")
    return cue in ("garnish", "film") or (cue == "side" and not is_helping)


def role_note(food: Food, cue: Cue, amount: Amount | None, role: Role) -> str | None:
    """Whenever an amount is not counted as it was stated, or is although it may not be eaten."""
    if role == "frying":
        return FRYING_NOTE
    if role == "discarded" and cue == "uneaten":
        return "not eaten, so not counted"
    if role == "discarded" and cue != "discarded":
        return "too much to be eaten, so taken to be a crust, a cure or a brine"
    if role == "ingredient" and cue == "discarded" and not is_seasoning(food):
        return "some may be thrown away, but all of it is counted"
    if role == "ingredient" and food.kind == "oil" and amount and amount.grams > SETTINGS.bath_g:
        return 'counted in full; if it was a bath to fry in, write "for frying" after it'
    return None


def _is_too_salty(food: Food, amount: Amount | None) -> bool:
    sodium_share = (food.per_100g[NUTRIENTS.index("sodium_mg")] or 0) / 100_000
    return bool(
        amount and not food.kcal_per_g and amount.grams * sodium_share > SETTINGS.most_sodium_g
    )
