"""The Nutrition Facts panel of 21 CFR 101.9, per serving, with carbohydrate that includes fibre."""

from vnutri.estimation.cooked_weight import weight_of
from vnutri.estimation.itemised.revise import food_of
from vnutri.estimation.result import Estimate, Range
from vnutri.foods.table import Food
from vnutri.output import wording
from vnutri.output.exportable import servings_of, total_of
from vnutri.output.labels.carbohydrate import by_weight, with_fibre
from vnutri.output.labels.panel import Layout, Line, Panel, Rule, declared, nearest, notes_on

_SWEETENERS = ("sugar", "honey", "maple syrup", "golden syrup", "simple syrup", "molasses", "agave")
_UNSWEETENED_KINDS = ("vegetable", "fruit", "herb", "spice", "meat", "fish", "oil")
_UNSWEETENED = ("flour", "milk", "cream", "cheese", "egg", "butter", "dates", "raisin", "passata")
_SWEETENED_WORDS = ("sweetened", "syrup", "candied", "sugar", "sweet pickle")
_NO_SUGAR_G = 0.5


def calories(kcal: float) -> str:
    return "0" if kcal < 5 else f"{nearest(kcal, '5' if kcal <= 50 else '10')}"


def fat(grams: float) -> str:
    return "0g" if grams < 0.5 else f"{float(nearest(grams, '0.5' if grams < 5 else '1')):g}g"


def cholesterol(mg: float) -> str:
    return "0mg" if mg < 2 else "<5mg" if mg < 5 else f"{nearest(mg, '5')}mg"


def sodium(mg: float) -> str:
    return "0mg" if mg < 5 else f"{nearest(mg, '5' if mg <= 140 else '10')}mg"


def whole_grams(grams: float) -> str:
    return "0g" if grams < 0.5 else "<1g" if grams < 1 else f"{nearest(grams, '1')}g"


def percent(share: float) -> str:
    return f"{nearest(100 * share, '1')}%"


def vitamin_percent(share: float) -> str:
    step = "2" if share <= 0.1 else "5" if share <= 0.5 else "10"
    return "0%" if share < 0.02 else f"{nearest(100 * share, step)}%"


def _to(step: str, unit: str) -> Rule:
    return lambda value: f"{float(nearest(value, step)):g}{unit}"


_LINES: Layout = (
    ("fat_g", "Total Fat", fat, 78, 0),
    ("saturated_fat_g", "Saturated Fat", fat, 20, 1),
    ("trans_fat_g", "Trans Fat", fat, None, 1),
    ("cholesterol_mg", "Cholesterol", cholesterol, 300, 0),
    ("sodium_mg", "Sodium", sodium, 2300, 0),
    ("carbs_g", "Total Carbohydrate", whole_grams, 275, 0),
    ("fibre_g", "Dietary Fiber", whole_grams, 28, 1),
    ("sugar_g", "Total Sugars", whole_grams, None, 1),
    ("added_sugar_g", "Added Sugars", whole_grams, 50, 2),
    ("protein_g", "Protein", whole_grams, None, 0),
)
_VITAMINS: Layout = (
    ("vitamin_d_ug", "Vitamin D", _to("0.1", "mcg"), 20, 0),
    ("calcium_mg", "Calcium", _to("10", "mg"), 1300, 0),
    ("iron_mg", "Iron", _to("0.1", "mg"), 18, 0),
    ("potassium_mg", "Potassium", _to("10", "mg"), 4700, 0),
)


def us_panel(name: str, estimate: Estimate) -> Panel:
    total, servings = (
        by_weight(estimate, total_of(name, estimate)),
        servings_of(name, estimate, "label-us"),
    )
    total |= {"carbs_g": with_fibre(total), "added_sugar_g": _added_sugar(estimate, servings)}
    lines = [Line("Calories", (declared(total["kcal"], calories, 1 / servings),))]
    for table, as_percent in ((_LINES, percent), (_VITAMINS, vitamin_percent)):
        for key, label, rule, daily, indent in table:
            amount = total.get(key)
            share = as_percent(amount.value / servings / daily) if amount and daily else ""
            lines.append(Line(label, (declared(amount, rule, 1 / servings), share), indent))

    weight, size = weight_of(estimate), "1 serving"
    if weight:
        size += (
            f" ({'' if weight.is_weighed else 'about '}{nearest(weight.grams / servings, '1')}g)"
        )
    count = nearest(servings, "0.5" if 2 <= servings <= 5 else "1") or 1
    per_recipe = (
        f"{'' if count == servings else 'About '}{float(count):g} serving{'s' * (count != 1)}"
    )
    kcal = total["kcal"]
    notes = [f"The 80% range is {wording.span(kcal.times(1 / servings))} calories."] if kcal else []
    notes += ["Added sugars are those of sugar, honey and syrups in the recipe."]
    return Panel(estimate, (per_recipe, size), tuple(lines), notes_on(estimate, notes))


def _added_sugar(estimate: Estimate, servings: float) -> Range | None:
    """The tables do not say how much of the sugar in a sauce or a biscuit was added."""
    if not estimate.ingredients:
        return None
    added_g = unsure_g = 0.0
    for row in estimate.ingredients:
        food, sugar_g = food_of(estimate, row), row.nutrients.get("sugar_g")
        if food.family in _SWEETENERS and sugar_g is not None:
            added_g += sugar_g
        elif not _is_unsweetened(food):
            unsure_g += (row.nutrients.get("carbs_g") or 0.0) if sugar_g is None else sugar_g
    return Range(added_g, added_g, added_g + unsure_g, unsure_g / servings >= _NO_SUGAR_G)


def _is_unsweetened(food: Food) -> bool:
    said = f"{food.name} {food.description}".lower().replace("unsweetened", "")
    is_plain = food.kind in _UNSWEETENED_KINDS or food.family in _UNSWEETENED
    return is_plain and not any(word in said for word in _SWEETENED_WORDS)
