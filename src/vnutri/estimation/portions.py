"""Servings, the cooked weight, the portion eaten and the like, as a user gives them."""

from collections.abc import Collection
from typing import Any

from vnutri.common.errors import InputError
from vnutri.estimation.itemised.revise import revise
from vnutri.estimation.result import Estimate

_PORTION_SETTINGS = {"eaten", "eaten_unit", "servings", "cooked_weight_g"}
_RICHEST_KCAL_PER_G = 9.1  # Pure fat.


def with_portions(estimate: Estimate, **given: Any) -> Estimate:
    """`given` are fields of Corrections. None is not given."""
    settings = {name: value for name, value in given.items() if value is not None}
    revised = revise(estimate, {}, settings)
    require_possible_portions(revised, settings)
    return revised


def require_possible_portions(estimate: Estimate, changed: Collection[str]) -> None:
    """Only `changed` settings are checked, so that a result stored with others still opens."""
    given = estimate.corrections
    kcal = estimate.total and estimate.total["kcal"]
    weight_g = given.cooked_weight_g if "cooked_weight_g" in changed else None
    if weight_g and kcal and kcal.low > _RICHEST_KCAL_PER_G * weight_g:
        raise InputError(
            f"a cooked weight of {weight_g:g} g cannot hold {kcal.value:,.0f} kcal; give the "
            "weight of the whole dish in grams, or correct the ingredients first"
        )
    if (estimate.eaten_share or 0) > 1 and not _PORTION_SETTINGS.isdisjoint(changed):
        unit = "%" if given.eaten_unit == "percent" else f" {given.eaten_unit}"
        whole = (given.eaten or 0) / (estimate.eaten_share or 1)
        raise InputError(
            f"the portion eaten, {given.eaten:g}{unit}, is more than the whole dish, "
            f"{whole:g}{unit}"
        )
