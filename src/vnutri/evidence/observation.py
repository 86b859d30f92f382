"""What every source of evidence yields."""

from dataclasses import dataclass
from typing import Literal

from vnutri.foods.phrases import Role
from vnutri.foods.table import Food
from vnutri.foods.weights import Amount

Source = Literal["user", "recipe", "scale", "caption", "speech", "sight"]
SOURCES: tuple[Source, ...] = ("user", "recipe", "scale", "caption", "speech", "sight")
"""From the most trusted to the least."""


@dataclass(frozen=True)
class Observation:
    """One use of a food. Amounts of one food from one source add up, so a source that hears or
    sees the same addition twice reports it once."""

    food: Food
    source: Source
    confidence: float
    time_s: float | None = None
    amount: Amount | None = None
    role: Role = "ingredient"
    text: str = ""
    """The words or reading that it came from."""
    doubt: str = ""
