"""How much of a food, with the doubt about it."""

import math
from dataclasses import dataclass

from vnutri.common.errors import InputError

MAX_INGREDIENT_G = 250_000


@dataclass(frozen=True)
class Amount:
    """A log-normal belief about a mass."""

    grams: float
    """The median."""
    spread: float
    """The standard deviation of the logarithm."""

    def times(self, factor: float, spread: float = 0.0) -> Amount:
        return Amount(self.grams * factor, math.hypot(self.spread, spread))

    def __add__(self, other: Amount) -> Amount:
        grams = self.grams + other.grams
        doubt_g = math.hypot(self.grams * self.spread, other.grams * other.spread)
        return Amount(grams, doubt_g / grams if grams else 0.0)


def require_possible(amount: Amount | None, text: str) -> None:
    if amount and amount.grams > MAX_INGREDIENT_G:
        raise InputError(
            f"{text!r} is past the limit of {MAX_INGREDIENT_G // 1000} kg for one ingredient"
        )
