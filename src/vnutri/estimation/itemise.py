"""From findings and corrections to an Estimate. Runs no network, so a correction is instant."""

from collections.abc import Sequence
from dataclasses import replace

from vnutri.estimation.amounts import Masses, believe_masses
from vnutri.estimation.findings import Corrections, Findings, Regression
from vnutri.estimation.ranges import Draws, grams_range
from vnutri.estimation.result import (
    AmountSource,
    Estimate,
    FinalDish,
    Ingredient,
    Nutrition,
    Question,
    Range,
)
from vnutri.estimation.rows import Row, apply_edits, reconcile
from vnutri.estimation.unseen import drop_unlikely, infer_rows, unseen_share
from vnutri.foods.dishes import dishes
from vnutri.foods.nutrients import NUTRIENTS
from vnutri.foods.typical import Floats, typical

_SURE_ENOUGH_TO_NAME = 0.2
_MOST_STRETCH = 2.0  # Past this, the energy is in foods that were not recognised.


def itemise(findings: Findings, corrections: Corrections | None = None) -> Estimate:
    corrections = corrections or Corrections()
    found = drop_unlikely(reconcile(findings.observations, findings.ruled_out))
    foods = {row.food: row.confidence for row in found if row.status != "unlisted"}
    chances = typical().dish_chances(foods, findings.dish_chances)
    if found:
        found += infer_rows(found, chances, findings)
    rows = apply_edits(found, corrections.rows)
    warnings = [*findings.warnings, *_warnings(findings, rows)]

    total, ingredients = None, []
    questions: tuple[Question, ...] = ()
    if rows:
        masses = _masses(rows, found, chances, findings, corrections)
        ingredients = [_ingredient(row, grams_range(masses, i)) for i, row in enumerate(rows)]
    counted = tuple(row for row in ingredients if row.status == "counted")
    if counted:
        draws = Draws(rows, masses, unseen_share(rows, findings))
        total, questions = draws.totals(), draws.questions()
    if findings.regression and not corrections.rows:
        total = _regression_totals(findings.regression)
    elif findings.regression:
        warnings.append("The totals add up the corrected rows; the model's own are not used.")
    if findings.regression and findings.setting != "plate" and not rows:
        warnings.append("No ingredient was recognised; the model gives a number for any footage.")
    if total is None:
        warnings.append("No food was found, so there is no estimate.")

    return Estimate(
        total=total and {name: amount and amount.rounded() for name, amount in total.items()},
        ingredients=counted,
        left_out=tuple(row for row in ingredients if row.status != "counted"),
        final_dish=_final_dish(findings, corrections, chances) if total else None,
        questions=questions,
        warnings=tuple(warnings),
        findings=findings,
        corrections=corrections,
    )


def _masses(
    rows: Sequence[Row],
    found: Sequence[Row],
    chances: Floats,
    findings: Findings,
    corrections: Corrections,
) -> Masses:
    servings = corrections.servings or findings.servings
    if findings.setting == "plate":
        servings = 1
    if not findings.regression or not found:
        return believe_masses(rows, chances, findings.setting, servings)
    # A model gave the energy, so the rows as found share it out. An edit then moves its row alone.
    before = believe_masses(found, chances, findings.setting, servings).amounts
    kcal = [amount.grams * row.food.kcal_per_g for row, amount in zip(found, before, strict=True)]
    stated = sum(k for row, k in zip(found, kcal, strict=True) if row.stated)
    wanted = max(findings.regression.totals["kcal"][0] - stated, 0.0)
    factor = min(wanted / max(sum(kcal) - stated, 1.0), _MOST_STRETCH)
    masses = believe_masses(rows, chances, findings.setting, servings)
    amounts = [
        before[i].times(factor) if i < len(found) and not row.stated else amount
        for i, (row, amount) in enumerate(zip(rows, masses.amounts, strict=True))
    ]
    return replace(masses, amounts=amounts)


def _regression_totals(regression: Regression) -> Nutrition:
    known = regression.totals
    return {name: Range(*known[name]) if name in known else None for name in NUTRIENTS}


def _ingredient(row: Row, grams: Range) -> Ingredient:
    source: AmountSource = "typical" if row.stated_by in (None, "sight") else row.stated_by
    notes = row.notes
    if row.role == "frying":
        source, notes = "typical", (*notes, "frying fat: only what the food absorbs is counted")
    per_100g = dict(zip(NUTRIENTS, row.food.per_100g, strict=True))
    return Ingredient(
        id=row.id,
        name=row.food.name,
        grams=grams,
        amount_source=source,
        evidence=row.evidence,
        time_s=row.time_s,
        confidence=round(row.confidence, 3),
        nutrients={name: v if v is None else v * grams.value / 100 for name, v in per_100g.items()},
        status=row.status,
        food_source=row.food.source,
        food_description=row.food.description,
        quotes=row.quotes,
        notes=notes,
        changes=row.changes,
    )


def _final_dish(findings: Findings, corrections: Corrections, chances: Floats) -> FinalDish | None:
    time_s = findings.final_time_s if corrections.final_time_s is None else corrections.final_time_s
    is_named = findings.dish_chances and chances.max() >= _SURE_ENOUGH_TO_NAME
    name = dishes()[int(chances.argmax())].name if is_named else None
    return FinalDish(time_s, name) if name or time_s is not None else None


def _warnings(findings: Findings, rows: Sequence[Row]) -> list[str]:
    warnings = [f"Not understood, so not counted: {line!r}." for line in findings.not_understood]
    if unlisted := [row.food.name for row in rows if row.status == "unlisted"]:
        warnings.append(f"In the video but not on the list, so not counted: {', '.join(unlisted)}.")
    if findings.regression and findings.regression.estimator == "learned":
        warnings.append("The totals are the trained model's. The rows need not add up to them.")
    elif findings.regression:
        warnings.append(
            "This is one plate, judged from a photo alone. Oil, butter and sugar that were cooked "
            "in do not show. The totals are judged from the whole picture, so the rows need not "
            "add up to them."
        )
    return warnings
