"""Where an estimate's values come from, in words."""

from vnutri.estimation.result import Estimate, Ingredient
from vnutri.foods.national.valuing import ALL_BORROWED
from vnutri.foods.nutrients import LABELS, SHORT_NUTRIENTS

_MOST_NAMED = 4


def borrowing(row: Ingredient) -> str:
    """Empty if every value is its table's own."""
    if row.borrowed == ALL_BORROWED:
        return "borrowed: the table lacks this food"
    short = [name for name in row.borrowed if name in SHORT_NUTRIENTS]
    named = row.borrowed if len(row.borrowed) <= _MOST_NAMED else short
    labels = [LABELS.get(name, name) for name in named]
    labels = [label[0].lower() + label[1:] for label in labels]
    if more := len(row.borrowed) - len(named):
        labels.append(f"{more} {'more' if named else 'vitamins, minerals and fats'}")
    return f"from USDA: {', '.join(labels)}" if labels else ""


def table_lines(estimate: Estimate, *, in_full: bool) -> list[str]:
    """In brief there is nothing to say of USDA's table, and cooking matters only for alcohol."""
    lines, rows = [], estimate.ingredients
    if in_full or estimate.findings.table:
        lines.append(f"Table: {estimate.table}. Carbohydrate is {estimate.carbohydrate_words}.")
    for what, names in (
        ("Not in it, so USDA's", [row.name for row in rows if row.borrowed == ALL_BORROWED]),
        ("Energy from USDA", [row.name for row in rows if "kcal" in row.borrowed]),
    ):
        lines += [f"{what}: {', '.join(names)}."] * bool(names)
    if not in_full and any(row.borrowed not in ((), ALL_BORROWED) for row in rows):
        lines.append("Values that it lacks are USDA's; --nutrients all says which.")
    boiled_off = [row.name for row in rows if row.retention and row.nutrients["alcohol_g"]]
    if estimate.cooking and (in_full or boiled_off):
        lost = f" Some alcohol, with its energy, is lost from: {', '.join(boiled_off)}."
        lines.append(f"Cooking: {estimate.cooking}.{lost * bool(boiled_off)} --cooking changes it.")
    elif in_full:
        lines.append("No losses in cooking are counted. --cooking says how it was cooked.")
    return lines
