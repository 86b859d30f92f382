"""What every source yields."""

from dataclasses import dataclass, field, replace
from typing import Literal

from vnutri.foods.amount import Amount
from vnutri.foods.cooking import Cooking
from vnutri.foods.table import Food
from vnutri.language.phrases import Cue

Language = Literal["english", "other"]


@dataclass(frozen=True)
class Observation:
    """One use of a food. Amounts of one food from one source add up, so a source that hears or
    sees the same addition twice reports it once."""

    food: Food
    source: str
    confidence: float
    time_s: float | None = None
    amount: Amount | None = None
    role: Cue = "ingredient"
    """As the words have it. The estimator decides."""
    text: str = ""
    """The words or reading that it came from."""
    doubt: str = ""


@dataclass(frozen=True)
class Vessel:
    name: str
    servings: float
    """How many it looks to hold. It sizes the batch, but is never reported as the servings."""


@dataclass(frozen=True)
class Evidence:
    observations: tuple[Observation, ...] = ()
    named_dish: tuple[str, float] | None = None
    """A dish that words name, and the probability that it is the one being made."""
    pictured_dishes: dict[str, float] = field(default_factory=dict)
    title: str | None = None
    servings: float | None = None
    ruled_out: tuple[str, ...] = ()
    """Families of food that are not in the dish, whatever they look like."""
    only_written: tuple[str, ...] = ()
    """Families that a channel's name or other such text on screen spells out."""
    not_understood: tuple[str, ...] = ()
    passed_over: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    vessel: Vessel | None = None
    list_language: Language | None = None
    cooking: Cooking | None = None

    @property
    def dish_prior(self) -> dict[str, float]:
        """What words and pictures say the dish is. It may add up to less than one."""
        name, probability = self.named_dish or ("", 0.0)
        prior = {dish: p * (1 - probability) for dish, p in self.pictured_dishes.items()}
        prior |= {name: prior.get(name, 0.0) + probability} if name else {}
        return {dish: round(p, 4) for dish, p in prior.items()}

    def then(self, later: Evidence) -> Evidence:
        """Lists add up. Of a single value, such as the title, the earlier one stands."""
        lists = ("observations", "ruled_out", "not_understood", "passed_over", "warnings")
        merged = {
            name: value + getattr(later, name) if name in lists else value or getattr(later, name)
            for name, value in vars(self).items()
        }
        return replace(self, **merged)
