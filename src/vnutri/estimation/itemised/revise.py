"""Applying corrections to an estimate as its user saw it. Runs no network, so it is instant.

The rows are the estimate's own, whichever version made it. Today's estimator is asked only by what
factor a correction moves the typical amounts, so a better one never changes a figure by itself.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median
from typing import Any

from vnutri.estimation.findings import Corrections, Edit, Findings, cooking_in, merge_edits
from vnutri.estimation.itemised.amounts import Masses, believe_masses
from vnutri.estimation.itemised.assemble import assemble, final_dish
from vnutri.estimation.itemised.itemise import observed_rows
from vnutri.estimation.itemised.ranges import spread_of
from vnutri.estimation.itemised.roles import FRYING_NOTE
from vnutri.estimation.itemised.rows import Row, apply_edits
from vnutri.estimation.itemised.unidentified import missed_in, remainder, with_unnamed_energy
from vnutri.estimation.itemised.values import as_seen, with_losses, with_values
from vnutri.estimation.result import TYPICAL, UNIDENTIFIED, Estimate, Ingredient
from vnutri.foods.amount import Amount
from vnutri.foods.nutrients import NUTRIENTS
from vnutri.foods.table import Food, default_table
from vnutri.sources import USER

_ROUNDING_KCAL = 1.0


def revise(
    seen: Estimate,
    edits: Mapping[str, Edit],
    settings: Mapping[str, Any] | None = None,
    kcal: float | None = None,
) -> Estimate:
    """`settings` are the other fields of Corrections. `kcal` is the energy that the corrected dish
    is known to have: the typical rows are then scaled to it."""
    findings, name = seen.findings, seen.final_dish.name if seen.final_dish else None
    all_edits = merge_edits(seen.corrections.rows, edits)
    corrections = replace(seen.corrections, rows=all_edits, **(settings or {}))
    seen_kcal = (seen.total or {}).get("kcal")
    is_same_size = _sizes(findings, corrections) == _sizes(findings, seen.corrections)
    is_cooked_alike = corrections.cooking == seen.corrections.cooking
    if not edits and is_cooked_alike and (is_same_size or (seen_kcal and seen_kcal.value == kcal)):
        shown = final_dish(name, findings, corrections) if seen.total else None
        return replace(seen, corrections=corrections, final_dish=shown)

    observed, probabilities = observed_rows(findings)
    by_id = {row.id: row for row in observed}
    before = [_row(seen, row, by_id.get(row.id)) for row in (*seen.ingredients, *seen.left_out)]
    grams = [row.grams.value for row in (*seen.ingredients, *seen.left_out)]
    # Until it is corrected, a trained model's result has no rows, and one of 0.1.0 had too few.
    is_partial = (
        kcal is None and not seen.corrections.rows and UNIDENTIFIED not in [r.id for r in before]
    )
    if (
        findings.regression
        and is_partial
        and (left := remainder(findings.regression, before, grams))
    ):
        before, grams = [*before, left[0]], [*grams, left[1].grams]
    cooking = cooking_in(findings, corrections)
    rows = with_values(
        apply_edits(before, edits), replace(findings, cooking=cooking), probabilities
    )
    if not is_cooked_alike:
        rows = [with_losses(row, cooking, probabilities) for row in rows]
    if kcal is not None:  # That energy counts a typed amount in full, even of frying fat.
        rows = [replace(r, cue="ingredient") if r.stated_by == USER.name else r for r in rows]
    was = believe_masses(before, probabilities, findings, *_sizes(findings, seen.corrections))
    masses = believe_masses(rows, probabilities, findings, *_sizes(findings, corrections))
    factors = _factors(before, rows, was, masses, is_held=kcal is not None)
    if findings.regression:  # A model gave the energy, so an edit moves its own row alone.
        factors = dict.fromkeys(factors, 1.0)
    amounts = [
        replace(amount, grams=grams[i] * factors[i]) if i in factors else amount
        for i, amount in enumerate(masses.amounts)
    ]
    masses = replace(masses, amounts=amounts)
    if not findings.regression:
        factor = masses.missed_g / was.missed_g if min(was.missed_g, masses.missed_g) else 1.0
        masses = replace(masses, missed_g=missed_in(before, grams) * factor)
        rows, masses = with_unnamed_energy(rows, masses)
    if kcal is not None:
        masses = _scaled_to(kcal, rows, masses)
    revised = assemble(rows, masses, name, findings, corrections, had_total=bool(seen.total))
    total = revised.total
    if total and total["kcal"] and kcal and abs(total["kcal"].value - kcal) < _ROUNDING_KCAL:
        total = total | {"kcal": replace(total["kcal"], value=kcal)}
    return replace(revised, total=total, provenance=seen.provenance, food_table=seen.food_table)


def _sizes(findings: Findings, corrections: Corrections) -> tuple[float | None, float | None]:
    """The servings and the cooked weight, as far as they size the typical amounts."""
    if findings.regression:
        return None, None
    return corrections.servings or findings.servings, corrections.cooked_weight_g


def _factors(
    before: Sequence[Row], rows: Sequence[Row], was: Masses, now: Masses, *, is_held: bool
) -> dict[int, float]:
    """By how much each row that was and is typical has moved. `rows` starts as `before` does. If
    `is_held`, those whose food is the same keep their proportions."""
    factors = {
        i: now.amounts[i].grams / was.amounts[i].grams
        for i, row in enumerate(before)
        if _is_typical(row) and _is_typical(rows[i]) and was.amounts[i].grams
    }
    kept = [i for i in factors if rows[i].food == before[i].food] if is_held else []
    return factors | dict.fromkeys(kept, median(factors[i] for i in kept) if kept else 1.0)


def _is_typical(row: Row) -> bool:
    return not row.stated or row.role == "frying"


def _scaled_to(kcal: float, rows: Sequence[Row], masses: Masses) -> Masses:
    pairs = list(zip(rows, masses.amounts, strict=True))
    counted = [(row, a.grams * row.food.kcal_per_g) for row, a in pairs if row.status == "counted"]
    usual = sum(energy for row, energy in counted if _is_typical(row))
    wanted = kcal - sum(energy for row, energy in counted if not _is_typical(row))
    factor = wanted / usual if min(wanted, usual) > 0 else 1.0
    amounts = [amount.times(factor) if _is_typical(row) else amount for row, amount in pairs]
    return replace(masses, amounts=amounts, notes=())


def _row(seen: Estimate, shown: Ingredient, observed: Row | None) -> Row:
    """What a result does not show, the words about a food's use and the size of a bath, comes from
    `observed` and from the corrections."""
    edit = seen.corrections.rows.get(shown.id, Edit())
    row = Row(
        shown.id,
        food_of(seen, shown),
        shown.confidence,
        shown.evidence,
        shown.time_s,
        cue=edit.cue or (observed.cue if observed else "ingredient"),
        status=shown.status,
        quotes=shown.quotes,
        changes=shown.changes,
    )
    if shown.amount_source != TYPICAL:
        stated = Amount(shown.grams.value, spread_of(shown.grams))
        row = replace(row, stated=stated, stated_by=shown.amount_source)
    elif FRYING_NOTE in shown.notes:
        if edit.amount:
            row = replace(row, stated=edit.amount, stated_by=USER.name)
        elif observed:
            row = replace(row, stated=observed.stated, stated_by=observed.stated_by)
        if row.role != "frying":  # By today's rules it is none, but it was seen as a bath.
            row = replace(row, cue="frying", stated=None, stated_by=None)
    if row.role == "frying" and FRYING_NOTE not in shown.notes:
        row = replace(row, cue="ingredient")
    row = replace(row, notes=tuple(note for note in shown.notes if note != row.role_note))
    return as_seen(row, shown, seen.findings)


def food_of(estimate: Estimate, row: Ingredient) -> Food:
    """A row's food with the values that it had then, whatever has become of the table since."""
    edit = estimate.corrections.rows.get(row.id)
    stored = [edit and edit.food, *(seen.food for seen in estimate.findings.observations)]
    wanted = (row.name, row.food_source, row.food_description)
    for food in (*stored, default_table().foods.get(row.name)):
        # In another table, the row names that table's food and not the one that was read.
        if food and (
            food.name == row.name
            if estimate.findings.table
            else (food.name, food.source, food.description) == wanted
        ):
            return food
    # An inferred row stores no food, but its nutrients say what it was.
    per_100g = (
        value and 100 * value / (row.grams.value or 1)
        for value in map(row.nutrients.get, NUTRIENTS)
    )
    like = default_table().foods.get(row.name) or Food(row.name, "other", row.name, "", "", ())
    return replace(
        like, source=row.food_source, description=row.food_description, per_100g=tuple(per_100g)
    )
