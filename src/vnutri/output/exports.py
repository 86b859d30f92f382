"""The formats of `vnutri export`, and the CSV tables among them."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from vnutri.common.errors import InputError
from vnutri.estimation.result import Estimate, Ingredient, Nutrition, kilojoules
from vnutri.foods.nutrients import LABELS, NUTRIENTS, SHORT_NUTRIENTS, key_unit
from vnutri.output import apps, labels
from vnutri.output.exportable import Results, known_servings
from vnutri.sources import SOURCES, USER

_MOST_FILES_NAMED = 200
_MEASURING = [s.name for s in sorted((USER, *SOURCES), key=lambda s: s.rank) if s.amount_words]
_BASES = {
    "total": "whole dish",
    "per_serving": "one serving",
    "per_100g": "100 g cooked",
    "eaten": "the portion eaten",
}
_NUTRIENT_TEXTS = {name: f"{LABELS[name]} in {key_unit(name)}" for name in NUTRIENTS}
_FURTHER = NUTRIENTS[len(SHORT_NUTRIENTS) :]
DISH_COLUMNS = {
    "dish": "The name of the result's file",
    "title": "What the dish is called",
    "scope": "What total is the total of: whole dish, or one plate",
    "estimator": "itemised, plate or learned",
    "files": "The videos or photos, separated by semicolons; of over 200, the first and last",
    "start_s": "Where in them the cook starts, in seconds",
    "duration_s": "How long it lasts, in seconds",
    "servings": "Given by the user, the recipe or the cook; never guessed",
    "cooked_weight_g": "The weight of the whole cooked dish, as given by the user",
    "eaten_share": "The share of the whole dish that was eaten, where 1 is all of it",
    **{
        f"{basis}_{column}": f"{text}, of {of}"
        for basis, of in _BASES.items()
        for column, text in (
            ("kcal", _NUTRIENT_TEXTS["kcal"]),
            ("kcal_low", "Lower end of the 80% range of the energy"),
            ("kcal_high", "Upper end of the 80% range of the energy"),
            ("kj", "Energy in kJ"),
            *((name, _NUTRIENT_TEXTS[name]) for name in SHORT_NUTRIENTS[1:]),
        )
    },
    "incomplete": "Nutrients that some ingredient has no value for, so that the sum is too low",
    "corrected_rows": "How many ingredients the user changed",
    "warnings": "What to know before using the numbers",
    "table": "The table of food composition: usda, cofid, ciqual, or the name of the user's own",
    "carbohydrate": "What carbs_g is: total (with fibre), available (without), or monosaccharide "
    "(available, as monosaccharide equivalents)",
    "cooking": "The way of cooking that losses of vitamins and minerals are counted for",
    "reviewed_by": "Who marked it as reviewed",
    "reviewed_at": "When. Empty if it is not reviewed",
    **{
        f"{basis}_{name}": f"{_NUTRIENT_TEXTS[name]}, of {of}"
        for basis, of in _BASES.items()
        for name in _FURTHER
    },
}
INGREDIENT_COLUMNS = {
    "dish": DISH_COLUMNS["dish"],
    "ingredient": "The food",
    "status": "counted, doubtful, discarded, removed or unlisted. Only counted rows add up",
    "grams": "Mass in the whole dish, as it went in",
    "grams_low": "Lower end of the 80% range of the mass",
    "grams_high": "Upper end of the 80% range of the mass",
    "amount_source": f"{', '.join(_MEASURING)} or typical",
    "evidence": "The sources that observed it, separated by semicolons. Empty if inferred",
    "time_s": "When it shows, in seconds",
    "confidence": "How sure its presence is, from 0 to 1",
    **{name: f"{_NUTRIENT_TEXTS[name]}, in the whole dish" for name in SHORT_NUTRIENTS},
    "food_source": "The row of the food table",
    "changes": "What the user changed",
    "scope": "What grams and the nutrients are of: whole dish, or one plate. Never one serving",
    "servings": DISH_COLUMNS["servings"],
    "grams_per_serving": "Mass in one serving, as it went in",
    "kcal_per_serving": "Energy in kcal, in one serving",
    "grams_eaten": "Mass in the portion eaten, as it went in",
    "kcal_eaten": "Energy in kcal, in the portion eaten",
    "borrowed": "Nutrients that the table lacks for this food and that are USDA's, or all",
    "retention": "USDA's retention factors that were applied",
    "notes": "Doubts about this row",
    "warnings": "What to know before using the numbers of this dish",
    **{name: f"{_NUTRIENT_TEXTS[name]}, in the whole dish" for name in _FURTHER},
}


def csv_text(columns: Iterable[str], rows: Iterable[Mapping[str, Any]]) -> str:
    """Unknown values are empty. What a spreadsheet would run as a formula is marked as text."""

    def cell(value: Any) -> Any:
        if isinstance(value, float):
            return round(value, 3)
        is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if is_formula or str(value).startswith(("\t", "\r")) else value

    out = io.StringIO()
    table = csv.DictWriter(out, list(columns), lineterminator="\n", quoting=csv.QUOTE_MINIMAL)
    table.writeheader()
    table.writerows({name: cell(value) for name, value in row.items()} for row in rows)
    # Without a byte order mark, Excel reads UTF-8 as the computer's old code page.
    return "\ufeff" * (not out.getvalue().isascii()) + out.getvalue()


def files_cell(names: Sequence[str]) -> str:
    """A day's stills would not fit in a spreadsheet's cell."""
    if len(names) > _MOST_FILES_NAMED:
        names = (names[0], f"({len(names) - 2} more)", names[-1])
    return "; ".join(names)


def dish_row(name: str, estimate: Estimate) -> dict[str, Any]:
    row: dict[str, Any] = {
        "dish": name,
        "title": None if estimate.is_empty else estimate.title,
        "scope": estimate.scope,
        "estimator": estimate.estimator,
        "files": files_cell(estimate.findings.files),
        "start_s": estimate.findings.start_s,
        "duration_s": estimate.duration_s,
        "servings": estimate.servings,
        "cooked_weight_g": estimate.corrections.cooked_weight_g,
        "eaten_share": estimate.eaten_share,
        "incomplete": "; ".join(n for n, v in (estimate.total or {}).items() if v and v.at_least),
        "corrected_rows": len(estimate.corrections.rows),
        "warnings": " ".join(estimate.warnings),
        "table": estimate.table,
        "carbohydrate": estimate.carbohydrate,
        "cooking": estimate.cooking and estimate.cooking.method,
        "reviewed_by": estimate.corrections.reviewed_by,
        "reviewed_at": estimate.corrections.reviewed_at,
    }
    for basis in _BASES:
        nutrition: Nutrition | None = getattr(estimate, basis)
        if nutrition and (kcal := nutrition["kcal"]):
            values = nutrition | {"kj": kilojoules(nutrition)}
            row |= {
                f"{basis}_{n}": v and round(v.value, 3 if n in _FURTHER else 1)
                for n, v in values.items()
            }
            row |= {
                f"{basis}_kcal_low": round(kcal.low, 1),
                f"{basis}_kcal_high": round(kcal.high, 1),
            }
    return row


def _dishes(results: Results) -> str:
    return csv_text(DISH_COLUMNS, (dish_row(*item) for item in results.items()))


def _ingredients(results: Results) -> str:
    rows = (
        {
            "dish": name,
            "ingredient": row.name,
            "status": row.status,
            "grams": row.grams.value,
            "grams_low": row.grams.low,
            "grams_high": row.grams.high,
            "amount_source": row.amount_source,
            "evidence": "; ".join(row.evidence),
            "time_s": row.time_s,
            "confidence": row.confidence,
            **row.nutrients,
            "food_source": row.food_source,
            "changes": "; ".join(row.changes),
            "scope": estimate.scope,
            "servings": estimate.servings,
            **_part_of(row, "per_serving", (servings := known_servings(estimate)) and 1 / servings),
            **_part_of(row, "eaten", estimate.eaten_share),
            "borrowed": "; ".join(row.borrowed),
            "retention": row.retention,
            "notes": "; ".join(row.notes),
            "warnings": " ".join(estimate.warnings),
        }
        for name, estimate in results.items()
        for row in (*estimate.ingredients, *estimate.left_out)
    )
    return csv_text(INGREDIENT_COLUMNS, rows)


def _part_of(row: Ingredient, basis: str, share: float | None) -> dict[str, float]:
    if not share:
        return {}
    return {f"grams_{basis}": row.grams.value * share, f"kcal_{basis}": row.kcal * share}


def _dictionary(_: Results) -> str:
    tables = {"csv": DISH_COLUMNS, "csv-ingredients": INGREDIENT_COLUMNS}
    rows = (
        {"format": table, "column": column, "meaning": meaning}
        for table, columns in tables.items()
        for column, meaning in columns.items()
    )
    return csv_text(("format", "column", "meaning"), rows)


WRITERS: dict[str, tuple[Callable[[Results], str], str]] = {
    "schema-org": (apps.schema_org, ".jsonld"),
    "csv": (_dishes, ".csv"),
    "csv-ingredients": (_ingredients, ".csv"),
    "dictionary": (_dictionary, ".csv"),
    "opennutritracker": (apps.opennutritracker, ".json"),
    "label-us": (labels.us_labels, ".html"),
    "label-uk": (labels.uk_labels, ".html"),
}
"""Each format's writer, and the suffix of its files."""


def export(results: Results, format_name: str) -> str:
    if format_name not in WRITERS:
        raise InputError(f"{format_name!r} is not a format; choose from {', '.join(WRITERS)}")
    if not results and format_name != "dictionary":
        raise InputError("name one or more result files to export")
    return WRITERS[format_name][0](results)
