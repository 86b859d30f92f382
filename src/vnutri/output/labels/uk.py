"""The nutrition declaration of Regulation 1169/2011, which the United Kingdom retains, rounded as
the European Commission's guidance of 2012 has it. Its carbohydrate leaves out fibre."""

from vnutri.common.errors import InputError
from vnutri.estimation.cooked_weight import weight_of
from vnutri.estimation.result import Estimate, Nutrition, Range
from vnutri.output import wording
from vnutri.output.exportable import known_servings, total_of
from vnutri.output.labels.carbohydrate import by_weight
from vnutri.output.labels.panel import Layout, Line, Panel, declared, nearest, notes_on

# Annex XIV: the energy must be worked out with these, and not taken from a table.
_KJ_AND_KCAL_PER_G = {
    "fat_g": (37, 9),
    "carbs_g": (17, 4),
    "protein_g": (17, 4),
    "fibre_g": (8, 2),
    "alcohol_g": (29, 7),
}
_UNEXPLAINED = 1.1
_SALT_G_PER_SODIUM_MG = 2.5 / 1000


def grams(value: float, least: float = 0.5) -> str:
    if value <= least:
        return f"<{least:g} g"
    tenths = nearest(value, "0.1")
    return f"{tenths if tenths < 10 else nearest(value, '1')} g"


def saturates(value: float) -> str:
    return grams(value, 0.1)


def salt(value: float) -> str:
    if value <= 0.0125:
        return "<0.01 g"
    hundredths = nearest(value, "0.01")
    return f"{hundredths if hundredths < 1 else nearest(value, '0.1')} g"


_LINES: Layout = (
    ("kj", "Energy", lambda kj: f"{nearest(kj, '1')} kJ", 8400, 0),
    ("kcal", "", lambda kcal: f"{nearest(kcal, '1')} kcal", 2000, 0),
    ("fat_g", "Fat", grams, 70, 0),
    ("saturated_fat_g", "of which saturates", saturates, 20, 1),
    ("carbs_g", "Carbohydrate", grams, 260, 0),
    ("sugar_g", "of which sugars", grams, 90, 1),
    ("fibre_g", "Fibre", grams, None, 0),
    ("protein_g", "Protein", grams, 50, 0),
    ("salt_g", "Salt", salt, 6, 0),
)


def uk_panel(name: str, estimate: Estimate) -> Panel:
    total, weight = by_weight(estimate, total_of(name, estimate)), weight_of(estimate)
    if weight is None:
        raise InputError(f"{name}: label-uk values are per 100 g, so the cooked weight is needed")
    found, sodium = total["kcal"], total["sodium_mg"]
    total |= _energy(total) | {"salt_g": sodium and sodium.times(_SALT_G_PER_SODIUM_MG)}
    headings, shares = ["Per 100 g"], [100 / weight.grams]
    if servings := known_servings(estimate):
        size = f"{'' if weight.is_weighed else 'about '}{nearest(weight.grams / servings, '1')} g"
        headings += [f"Per serving ({size})", "% RI* per serving"]
        shares += [1 / servings]
    lines = []
    for key, label, rule, reference, indent in _LINES:
        amount = total[key]
        cells = [declared(amount, rule, share) for share in shares]
        if servings:
            share = amount.value / servings / reference if amount and reference else None
            cells += ["" if share is None else f"{nearest(100 * share, '1')}%"]
        lines.append(Line(label, tuple(cells), indent))

    notes = [f"The dish makes {servings:g} serving{'s' * (servings != 1)}."] if servings else []
    if found and found.value and (kcal := total["kcal"]):
        span = wording.span(found.times(kcal.value / found.value * shares[-1]))
        notes += [f"The 80% range is {span} kcal {'a serving' if servings else 'in 100 g'}."]
    if not weight.is_weighed:
        notes += [
            f"The dish was not weighed. Values per 100 g take it to weigh {weight.grams:,.0f} g "
            "cooked, which is worked out from its ingredients."
        ]
    return Panel(estimate, tuple(headings), tuple(lines), notes_on(estimate, notes))


def _energy(total: Nutrition) -> Nutrition:
    """Fibre that is not known is still in the carbohydrate, so it is counted there."""
    amounts = {key: amount.value for key in _KJ_AND_KCAL_PER_G if (amount := total.get(key))}
    if not amounts.keys() >= {"fat_g", "carbs_g", "protein_g"}:
        return {"kj": None, "kcal": None}
    kj, kcal = (sum(_KJ_AND_KCAL_PER_G[key][i] * g for key, g in amounts.items()) for i in (0, 1))
    listed = total["kcal"]
    lacks_alcohol = "alcohol_g" not in amounts and bool(
        listed and listed.value > _UNEXPLAINED * kcal
    )
    return {"kj": Range(kj, kj, kj, lacks_alcohol), "kcal": Range(kcal, kcal, kcal, lacks_alcohol)}
