"""A result as the page shows it. All wording and arithmetic is done here, none in the page."""

from dataclasses import asdict
from typing import Any

from vnutri.estimation.findings import Edit
from vnutri.estimation.itemised.revise import food_of
from vnutri.estimation.result import TYPICAL, UNIDENTIFIED, Estimate, Ingredient
from vnutri.foods.cooking import METHODS
from vnutri.foods.editions import USDA
from vnutri.foods.national.valuing import ALL_BORROWED
from vnutri.language.lexicon import Lexicon
from vnutri.language.typed import state_of, weight_in
from vnutri.output import wording
from vnutri.records.amounts import grams_text
from vnutri.records.corrections import Step
from vnutri.records.pictures import sources_of, still_times
from vnutri.records.results import Record


def dish_view(
    record: Record, estimate: Estimate, steps: list[Step], lexicon: Lexicon
) -> dict[str, Any]:
    energy = sum(row.kcal for row in estimate.ingredients) or 1.0
    found = (*estimate.ingredients, *estimate.left_out)
    sources = sources_of(record)
    start_s = estimate.findings.start_s
    end_s = start_s + (estimate.duration_s or 0)
    return {
        "title": wording.heading(estimate),
        "files": estimate.findings.files,
        "portions": [
            {"label": label, "figures": {name: vars(figure) for name, figure in figures.items()}}
            for label, figures in wording.portions(estimate).items()
        ],
        "sums": [
            {"label": label, "kcal": f"{figures['kcal'].value} kcal"}
            for label, figures in reversed(wording.portions(estimate, in_brief=True).items())
        ],
        "basis": _basis(estimate),
        "rows": [
            _row(row, estimate, lexicon, energy)
            for row in sorted(found, key=lambda row: (row.time_s is None, row.time_s))
        ],
        "questions": [asdict(question) for question in estimate.questions],
        "warnings": estimate.warnings,
        "start_s": start_s,
        "duration_s": estimate.duration_s,
        "keyframes": [keyframe.time_s for keyframe in estimate.keyframes],
        "final_s": estimate.final_dish.time_s if estimate.final_dish else None,
        "stills": still_times(record),
        "videos": [[s.offset_s, s.duration_s] for s in sources if s.duration_s],
        "run": sorted(
            round(s.offset_s, 3) for s in sources if s.in_run and start_s <= s.offset_s <= end_s
        ),
        "has_footage": bool(sources),
        "settings": {
            "servings": estimate.servings,
            "cooked_weight_g": estimate.corrections.cooked_weight_g,
            "eaten": estimate.corrections.eaten,
            "eaten_unit": estimate.corrections.eaten_unit,
        },
        "cooking": {"chosen": estimate.corrections.cooking or "", "choices": METHODS},
        "reviewed_by": estimate.corrections.reviewed_by,
        "reviewed_at": estimate.corrections.reviewed_at,
        "steps": [{"says": step.says, "at": step.at} for step in steps],
        "caution": wording.CAUTION,
    }


def effect(before: Estimate, after: Estimate) -> str:
    """What a change did to the energy. Empty if there was or is no total."""
    was, now = (each.total and each.total["kcal"] for each in (before, after))
    if not (was and now):
        return ""
    change_kcal = round(now.value - was.value)
    return f"{change_kcal:+,} kcal".replace("-", "−") if change_kcal else "same total"


def _basis(estimate: Estimate) -> list[str]:
    """Where the figures come from."""
    cooking = f"Losses in cooking are counted for a dish that is {estimate.cooking}."
    return [
        f"Food table: {(estimate.findings.table or USDA).title}.",
        f"Carbohydrate: {estimate.carbohydrate_words}.",
        cooking if estimate.cooking else "Losses in cooking are not counted.",
    ]


def _row(row: Ingredient, estimate: Estimate, lexicon: Lexicon, energy: float) -> dict[str, Any]:
    is_counted, state = row.status == "counted", state_of(food_of(estimate, row))
    amount, origin = _amount(row, estimate.corrections.rows.get(row.id, Edit()), state, lexicon)
    is_typical = row.amount_source == TYPICAL
    return {
        "id": row.id,
        "name": row.name,
        "state": state,
        "description": f"{row.food_source}: {row.food_description}{_borrowed(row)}",
        "amount": amount,
        "origin": f"{origin},",
        "span": f"{wording.span(row.grams)} g",
        "can_confirm": is_counted and is_typical and row.id != UNIDENTIFIED,
        "evidence": wording.evidence(row) if is_counted else wording.STATUSES[row.status],
        "is_guess": not row.evidence or not is_counted,
        "is_counted": is_counted,
        "time_s": row.time_s,
        "kcal": f"{wording.number(row.kcal)} kcal",
        "share": row.kcal / energy * is_counted,
        "notes": row.notes,
    }


def _borrowed(row: Ingredient) -> str:
    if not row.borrowed:
        return ""
    return " (borrowed)" if row.borrowed == ALL_BORROWED else f" (gaps filled from {USDA.title})"


def _amount(row: Ingredient, edit: Edit, state: str, lexicon: Lexicon) -> tuple[str, str]:
    """The text of the row's field, and where it is from. A typed weight stands as it was typed."""
    grams, typed, origin = row.grams.value, edit.amount_text, wording.amount_origin(row)
    if row.amount_source == TYPICAL:
        rounded = f"{wording.number(grams).replace(',', '')} g"
        return rounded, f"absorbed of {typed}" if typed else origin
    weight_g = weight_in(typed, lexicon)
    if weight_g is None:
        return grams_text(grams), f"{typed}, {origin}" if typed else origin
    if typed.endswith("g") and abs(weight_g - grams) <= 0.5:
        return typed, origin
    return typed, f"= {grams_text(grams)} {state}".strip() + f", {origin}"
