"""A result as the page shows it. All wording and arithmetic is done here, none in the page."""

from dataclasses import asdict
from typing import Any

from vnutri.estimation.result import Estimate, Ingredient
from vnutri.output import wording
from vnutri.records.pictures import sources_of, still_times
from vnutri.records.results import Record


def dish_view(record: Record, estimate: Estimate) -> dict[str, Any]:
    energy = sum(row.kcal for row in estimate.ingredients) or 1.0
    found = (*estimate.ingredients, *estimate.left_out)
    sources = sources_of(record)
    start_s = estimate.findings.start_s
    end_s = start_s + (estimate.duration_s or 0)
    return {
        "title": wording.heading(estimate),
        "files": estimate.findings.files,
        "portions": [
            {"label": label, "figures": {name: asdict(figure) for name, figure in figures.items()}}
            for label, figures in wording.portions(estimate).items()
        ],
        "rows": [
            _row(row, energy)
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
        "reviewed_by": estimate.corrections.reviewed_by,
        "reviewed_at": estimate.corrections.reviewed_at,
        "steps": [{"says": step.says, "at": step.at} for step in record.steps()],
        "caution": wording.CAUTION,
    }


def _row(row: Ingredient, energy: float) -> dict[str, Any]:
    is_counted = row.status == "counted"
    return {
        "id": row.id,
        "name": row.name,
        "description": f"{row.food_description} ({row.food_source})",
        "amount": f"{wording.number(row.grams.value).replace(',', '')} g",
        "origin": f"{wording.amount_origin(row)}, {wording.span(row.grams)} g",
        "evidence": wording.evidence(row) if is_counted else wording.STATUSES[row.status],
        "is_guess": not row.evidence or not is_counted,
        "is_counted": is_counted,
        "time_s": row.time_s,
        "kcal": f"{wording.number(row.kcal)} kcal",
        "share": row.kcal / energy * is_counted,
        "notes": row.notes,
    }
