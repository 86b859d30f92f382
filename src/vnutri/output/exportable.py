"""What an export needs of a result, with an error that names the result if it is missing."""

from collections.abc import Mapping

from vnutri.common.errors import InputError
from vnutri.estimation.result import Estimate, Nutrition

Results = Mapping[str, Estimate]
"""By the name of the dish's record."""


def total_of(name: str, estimate: Estimate) -> Nutrition:
    if estimate.total is None:
        cause = "no food was found" if estimate.is_empty else "it has no total"
        raise InputError(f"{name}: {cause}, so there is nothing to export")
    return estimate.total


def known_servings(estimate: Estimate) -> float | None:
    return estimate.servings or (1 if estimate.scope == "one plate" else None)


def servings_of(name: str, estimate: Estimate, format_name: str) -> float:
    if servings := known_servings(estimate):
        return servings
    raise InputError(
        f"{name}: {format_name} values are per serving, so the number of servings is needed"
    )
