"""What usually goes into a dish, and how much: statistics of 73,131 published recipes.

scripts/build_typical.py works them out. All amounts are natural logarithms of grams, for a batch
of the size that recipes are published in.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from vnutri.foods.composition import DATA_DIR
from vnutri.foods.dishes import dishes
from vnutri.foods.table import Food, default_table

TYPICAL_PATH = DATA_DIR / "typical.npz"
Floats = NDArray[np.float64]
# What each axis of each array runs over. The file holds the keys of each.
_AXES = {
    "recipes": ("dishes",),
    "dish_kcal": ("dishes",),
    "presence": ("dishes", "families"),
    "variety": ("dishes", "foods"),
    "log_grams": ("foods",),
    "spread": ("foods",),
    "dish_shift": ("dishes", "families"),
    "companion_shift": ("families", "families"),
    "affinity": ("families", "families"),
}


@dataclass
class Settings:
    ingredient_weight: float = 0.6
    """Ingredients come in groups, so they say less about the dish than independent ones would."""
    companion_weight: float = 0.8
    """How far the other foods of a dish move a food's amount."""
    unknown_kcal: float = 200.0
    """The energy of a food that the statistics lack, ..."""
    unknown_most_g: float = 200.0
    """... up to this weight, ..."""
    unknown_spread: float = 1.1
    """... and its spread."""


SETTINGS = Settings()


@cache
def families() -> dict[str, int]:
    names = dict.fromkeys(food.family for food in default_table().foods.values())
    return {name: i for i, name in enumerate(names)}


@cache
def food_rows() -> dict[str, int]:
    return {name: i for i, name in enumerate(default_table().foods)}


def by_family(foods: Mapping[Food, float]) -> Floats:
    """For each family, the highest value of its foods, or zero."""
    values = np.zeros(len(families()))
    for food, value in foods.items():
        if like := default_table().nearest(food):
            values[families()[like.family]] = max(value, values[families()[like.family]])
    return values


def axis_keys() -> dict[str, list[str]]:
    """The stable ids of today's foods, families and dishes, in the order that they have here."""
    foods = default_table().foods
    return {
        "foods": [food.id for food in foods.values()],
        "families": [foods[name].id for name in families()],
        "dishes": [dish.name for dish in dishes()],
    }


def places_of(keys: Sequence[str], stored: NDArray[np.str_]) -> list[int]:
    """Where each key stands in a shipped file. A KeyError means that it must be rebuilt."""
    place = {key: i for i, key in enumerate(stored.tolist())}
    return [place[key] for key in keys]


@dataclass(frozen=True)
class Typical:
    recipes: Floats
    """How many recipes each dish has."""
    dish_kcal: Floats
    """The median energy of a batch."""
    presence: Floats
    """The share of a dish's recipes that hold a family."""
    variety: Floats
    """Each food's share of its family."""
    log_grams: Floats
    """The amount over all dishes."""
    spread: Floats
    """Its standard deviation once the dish is known."""
    dish_shift: Floats
    """How a dish moves the amount."""
    companion_shift: Floats
    """How the presence of the second family moves the amount of the first."""
    affinity: Floats
    """The log of how much more often two families are in one recipe than chance would have it."""

    @cached_property
    def dish_prior(self) -> Floats:
        # Flattened, since the corpus bakes far more often than people cook.
        weights = np.sqrt(self.recipes + 10)
        return np.asarray(weights / weights.sum())

    def dish_probabilities(
        self, foods: Mapping[Food, float], prior: Mapping[str, float] | None = None
    ) -> Floats:
        """Of each dish, given foods with their confidence and what else names it."""
        logits = self.dish_logits(prior) + self.dish_evidence(by_family(foods)).sum(axis=1)
        return np.asarray(softmax(logits))

    def dish_logits(self, prior: Mapping[str, float] | None) -> Floats:
        named = np.array([(prior or {}).get(dish.name, 0.0) for dish in dishes()])
        return np.asarray(np.log(named + max(1e-4, 1 - named.sum()) * self.dish_prior))

    def dish_evidence(self, confidences: Floats) -> Floats:
        """(dishes, families): what each family, at its confidence, adds to each dish's logit."""
        share = self.presence / (self.dish_prior @ self.presence)
        return np.asarray(
            SETTINGS.ingredient_weight * np.log(confidences * share + 1.001 - confidences)
        )

    def amounts(
        self, foods: Sequence[Food], probabilities: Floats, beside: Sequence[Food]
    ) -> tuple[Floats, Floats]:
        """The log grams of each food in a dish that holds `beside`, and its spread."""
        alike = list(map(default_table().nearest, foods))
        present = sorted(
            {families()[like.family] for like in map(default_table().nearest, beside) if like}
        )
        centres, spreads = [], []
        for food, like in zip(foods, alike, strict=True):
            if like is None:
                grams = SETTINGS.unknown_kcal / max(food.kcal_per_g, 0.01)
                centres.append(np.log(min(SETTINGS.unknown_most_g, grams)))
                spreads.append(SETTINGS.unknown_spread)
                continue
            row, family = food_rows()[like.name], families()[like.family]
            by_dish = self.dish_shift[:, family]
            shift = probabilities @ by_dish
            companions = self.companion_shift[family, present].sum() / np.sqrt(len(present) or 1)
            centres.append(self.log_grams[row] + shift + SETTINGS.companion_weight * companions)
            spreads.append(np.sqrt(self.spread[row] ** 2 + probabilities @ (by_dish - shift) ** 2))
        return np.array(centres), np.array(spreads)

    def usual_variety(self, family: str, probabilities: Floats) -> Food:
        members = [food for food in default_table().foods.values() if food.family == family]
        shares = probabilities @ self.variety[:, [food_rows()[food.name] for food in members]]
        return members[int(shares.argmax())]


@cache
def typical() -> Typical:
    with np.load(TYPICAL_PATH) as stored:
        places = {axis: places_of(keys, stored[axis]) for axis, keys in axis_keys().items()}
        return Typical(
            **{
                name: stored[name][np.ix_(*(places[axis] for axis in axes))].astype(float)
                for name, axes in _AXES.items()
            }
        )
