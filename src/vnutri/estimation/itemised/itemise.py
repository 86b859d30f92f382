"""From findings to an Estimate. Runs no network."""

from dataclasses import replace

from vnutri.estimation.findings import Corrections, Findings
from vnutri.estimation.itemised.amounts import believe_masses
from vnutri.estimation.itemised.assemble import assemble
from vnutri.estimation.itemised.roles import is_finishing, is_seasoning
from vnutri.estimation.itemised.rows import Row, reconcile
from vnutri.estimation.itemised.unidentified import (
    remainder,
    sharing_out,
    with_row,
    with_unnamed_energy,
)
from vnutri.estimation.itemised.unseen import drop_unlikely, with_few_doubts, with_inferred
from vnutri.estimation.itemised.values import cooking_of, with_values
from vnutri.estimation.result import Estimate
from vnutri.foods.dishes import dishes
from vnutri.foods.typical import Floats, typical

_SURE_ENOUGH_TO_NAME, _CLEARLY_CALLED = 0.2, 0.7


def itemise(findings: Findings) -> Estimate:
    rows, dish = observed_rows(findings)
    findings = replace(findings, cooking=cooking_of(findings, rows, dish))
    rows = with_values(with_few_doubts(with_inferred(rows, dish, findings)), findings, dish)
    masses = believe_masses(rows, dish, findings, findings.servings)
    if findings.regression and findings.setting == "plate":
        masses = sharing_out(findings.regression, rows, masses)
        if left := remainder(findings.regression, rows, [a.grams for a in masses.amounts]):
            rows, masses = [*rows, left[0]], with_row(masses, left[1])
    elif not findings.regression:
        rows, masses = with_unnamed_energy(rows, masses)
    return assemble(rows, masses, _name(findings.dish_chances, dish), findings, Corrections())


def _name(prior: dict[str, float], dish: Floats) -> str | None:
    """What the cook or the picture clearly calls it stands, whatever its ingredients suggest."""
    if called := [name for name, probability in prior.items() if probability > _CLEARLY_CALLED]:
        return called[0]
    return (
        dishes()[int(dish.argmax())].name if prior and dish.max() >= _SURE_ENOUGH_TO_NAME else None
    )


def observed_rows(findings: Findings) -> tuple[list[Row], Floats]:
    """With the probability of each dish. It is worked out here, once, and handed on."""
    rows = drop_unlikely(reconcile(findings.observations, findings.ruled_out))
    foods = {
        row.food: row.confidence
        for row in rows
        if row.status != "unlisted"
        and not (is_finishing(row.food, row.cue) or is_seasoning(row.food))
    }
    return rows, typical().dish_probabilities(foods, findings.dish_chances)
