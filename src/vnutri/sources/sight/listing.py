"""The ingredients of a cook as a whole, each with the probability that it is in the dish."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit, logit, softmax

from vnutri.foods.table import Food, default_table
from vnutri.foods.typical import Floats, by_family, families, typical
from vnutri.language.dishes import is_the_dish_itself
from vnutri.sources.sight.frames import food_prior
from vnutri.sources.sight.likeness import Likeness, Sightings
from vnutri.sources.sight.settings import SETTINGS, WEIGHTS

# Other foods look like these once they are mixed, chopped or wet.
_MIXTURES = (
    "mixed-vegetables fruit-cocktail mixed-berries salsa guacamole condensed-soup tomato-soup "
    "stock cake-mix pancake-mix batter marzipan white-sauce gravy teriyaki-sauce breadcrumbs"
).split()
_FAINTEST = 0.003


@dataclass(frozen=True)
class Clues:
    """For each family."""

    values: dict[str, Floats]
    """By the names of `Weights`."""
    is_the_dish: Floats
    """The probability that it is what is being made, and so no ingredient."""
    likeness: Likeness

    def probabilities(self) -> Floats:
        log_odds = sum(getattr(WEIGHTS, name) * value for name, value in self.values.items())
        return np.asarray(expit(log_odds) * (1 - self.is_the_dish))


def gather_clues(
    sightings: Sightings, dish_prior: Mapping[str, float], named: Mapping[Food, float]
) -> Clues:
    """A first look narrows down the dish, and a second favours the foods that belong in it.
    `named` are foods known from other sources, which narrow it down too."""
    known, prior_logits = by_family(named), typical().dish_logits(dish_prior)
    likely = known
    for _ in range(round(SETTINGS.passes)):
        dish = softmax(prior_logits + typical().dish_evidence(likely).sum(axis=1))
        likeness = sightings.likeness(food_prior(dish))
        likely = np.maximum(known, likeness.peaks / (likeness.peaks + SETTINGS.even_likeness))
    evidence = typical().dish_evidence(likely)
    # A food must not vouch for itself, so each is held against the dish that the others suggest.
    dish_without = softmax((prior_logits + evidence.sum(axis=1))[:, None] - evidence, axis=0)
    company = likely * (likely > SETTINGS.least_company)
    plain = sightings.likeness(food_prior(typical().dish_prior) ** SETTINGS.plain_prior_power)
    values = {
        "bias": np.ones(len(likely)),
        "likeness": np.log(likeness.peaks + _FAINTEST),
        "plain_likeness": np.log(plain.peaks + _FAINTEST),
        "dish": logit((dish_without * typical().presence).sum(axis=0)),
        "company": typical().affinity @ company / (company.sum() - company + 1),
        "mixture": _is_mixture(),
    }
    for name in ("bias", "plain_likeness"):
        values[f"close_up_{name}"] = values[name] * (not sightings.is_wide)
    return Clues(values, (dish_without * is_the_dish_itself()).sum(axis=0), likeness)


@cache
def _is_mixture() -> Floats:
    mixtures = [default_table().by_id[food_id].family for food_id in _MIXTURES]
    return np.isin(list(families()), mixtures).astype(float)
