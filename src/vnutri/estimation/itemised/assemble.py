"""From rows and their masses to an Estimate."""

from collections.abc import Sequence

from vnutri.estimation.findings import Corrections, Findings, Regression
from vnutri.estimation.itemised.amounts import Masses
from vnutri.estimation.itemised.ranges import Draws, doubt_questions, grams_range
from vnutri.estimation.itemised.rows import Row
from vnutri.estimation.itemised.unseen import unseen_share
from vnutri.estimation.itemised.withholding import why_no_total
from vnutri.estimation.result import (
    TYPICAL,
    Estimate,
    FinalDish,
    Ingredient,
    Nutrition,
    Range,
)
from vnutri.foods.national.table import table_of
from vnutri.foods.nutrients import NUTRIENTS


def assemble(
    rows: Sequence[Row],
    masses: Masses,
    dish_name: str | None,
    findings: Findings,
    corrections: Corrections,
    *,
    had_total: bool = False,
) -> Estimate:
    """`had_total` if the user has seen one, which a correction then does not take away."""
    warnings = [*findings.warnings, *_warnings(findings, rows)]
    warnings += () if findings.regression else masses.notes
    ingredients = [_ingredient(row, grams_range(masses, i)) for i, row in enumerate(rows)]
    counted = tuple(row for row in ingredients if row.status == "counted")
    total = None
    is_all_refuse = rows and all(row.status == "discarded" and row.is_listed for row in rows)
    if counted or is_all_refuse:
        draws = Draws(rows, masses, unseen_share(rows, findings), findings.not_understood)
        total, questions = draws.totals(), draws.questions()
        questions += doubt_questions(rows, masses, draws.kcal_variance)
        if not (corrections.cooked_weight_g or findings.regression):
            questions += draws.weight_question()
    else:
        questions = doubt_questions(rows, masses, 0)
    if findings.regression and not corrections.rows:
        total = _regression_totals(findings.regression, total if findings.table else None)
    kcal = sum(row.kcal for row in counted)
    if not had_total and (cause := why_no_total(findings, rows, kcal)):
        total, questions = None, ()
        warnings.append(cause)
    elif total is None:
        for_sure = " for sure" * bool(questions)
        warnings.append(f"No food was found{for_sure}, so there is no estimate.")

    return Estimate(
        total=total and {name: amount and amount.rounded(name) for name, amount in total.items()},
        ingredients=counted,
        left_out=tuple(row for row in ingredients if row.status != "counted"),
        final_dish=final_dish(dish_name, findings, corrections) if total else None,
        questions=questions,
        warnings=tuple(warnings),
        findings=findings,
        corrections=corrections,
    )


def final_dish(name: str | None, findings: Findings, corrections: Corrections) -> FinalDish | None:
    time_s = findings.final_time_s if corrections.final_time_s is None else corrections.final_time_s
    return FinalDish(time_s, name) if name or time_s is not None else None


def _regression_totals(regression: Regression, of_rows: Nutrition | None) -> Nutrition:
    """The model's are USDA's values. In another table they move as the rows do, to `of_rows`."""
    totals: Nutrition = dict.fromkeys(NUTRIENTS)
    for name, bounds in regression.totals.items():
        own, moved = Range(*bounds), (of_rows or {}).get(name)
        totals[name] = own.times(moved.value / own.value) if moved and own.value else moved or own
    return totals


def _ingredient(row: Row, grams: Range) -> Ingredient:
    source = TYPICAL if row.role == "frying" else row.stated_by or TYPICAL
    notes = tuple(dict.fromkeys(filter(None, (*row.notes, row.role_note))))
    per_100g = dict(zip(NUTRIENTS, row.per_100g, strict=True))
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
        food_source=(row.valued or row.food).source,
        food_description=(row.valued or row.food).description,
        quotes=row.quotes,
        notes=notes,
        changes=row.changes,
        borrowed=row.valued.borrowed if row.valued else (),
        retention=row.retention,
    )


def _warnings(findings: Findings, rows: Sequence[Row]) -> list[str]:
    warnings = [f"Not understood, so not counted: {line!r}." for line in findings.not_understood]
    if unlisted := [row.food.name for row in rows if row.status == "unlisted"]:
        warnings.append(f"In the video but not on the list, so not counted: {', '.join(unlisted)}.")
    if findings.table and not table_of(findings.table):
        warnings.append(
            f"The table {findings.table.name} is not at hand, so a food that is added has USDA's "
            "values. Give it again with --table."
        )
    counted = [row for row in rows if row.status == "counted"]
    is_shown = any(row.time_s is not None or row.is_listed or row.changes for row in counted)
    if counted and findings.title and findings.duration_s and not (is_shown or findings.regression):
        warnings.append("No food was recognised in the footage: the rows come from its name alone.")
    if findings.regression and findings.regression.estimator == "learned":
        warnings.append(
            "The totals are the trained model's. It names no food, and gives a number for any "
            "footage."
        )
    elif findings.regression:
        warnings.append(
            "This is one plate, judged from a photo alone. Oil, butter and sugar that were cooked "
            "in do not show. The totals are judged from the whole picture and shared out among the "
            "rows."
        )
    return warnings
