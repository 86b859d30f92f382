"""What each row holds in 100 g: its food in the result's table, less what cooking takes."""

from collections.abc import Sequence
from dataclasses import replace

from vnutri.estimation.findings import Findings
from vnutri.estimation.itemised.roles import is_seasoning
from vnutri.estimation.itemised.rows import Row
from vnutri.estimation.result import UNIDENTIFIED, Ingredient
from vnutri.foods.cooking import METHODS, Cooking
from vnutri.foods.dishes import dishes
from vnutri.foods.national.valuing import Valued, value_in
from vnutri.foods.nutrients import NUTRIENTS, decimals_of
from vnutri.foods.retention import retained, retention_for
from vnutri.foods.typical import Floats
from vnutri.language.methods import cooking_called

_ROUNDED_G = 0.006
_LEAST_FOODS, _CLEARLY_CALLED = 3, 0.7


def cooking_of(findings: Findings, rows: Sequence[Row], dish: Floats) -> Cooking | None:
    """The user's word, the steps, the title, talk, or else what such a dish usually gets. None for
    a plate, whose foods are as they are eaten, and for a few foods that make no dish."""
    told, called = findings.cooking, cooking_called(findings.title or "")
    if findings.setting == "plate" or findings.regression:
        return None
    if told and (told.learnt_from != "talk" or not called or called.method == told.method):
        return told
    if called:
        return called
    if not findings.dish_chances and sum(not is_seasoning(r.food) for r in rows) < _LEAST_FOODS:
        return None
    chances = {method: float(dish @ [d.method == method for d in dishes()]) for method in METHODS}
    is_named = findings.title and max(findings.dish_chances.values(), default=0) > _CLEARLY_CALLED
    return Cooking(max(METHODS, key=chances.__getitem__), "title" if is_named else "dish")


def with_values(rows: Sequence[Row], findings: Findings, dish: Floats) -> list[Row]:
    """A row that has them keeps them, and so does the one that is made of others."""
    return [
        row
        if row.valued or row.id == row.food.name == UNIDENTIFIED
        else with_losses(
            replace(row, valued=value_in(findings.table, row.food)), findings.cooking, dish
        )
        for row in rows
    ]


def with_losses(row: Row, cooking: Cooking | None, dish: Floats) -> Row:
    if cooking is None:
        return replace(row, retention=None)
    is_soup = dishes()[int(dish.argmax())].course == "soup"
    is_on_top = row.cue in ("garnish", "side")
    retention = retention_for(row.food, cooking, is_soup=is_soup, is_on_top=is_on_top)
    return replace(row, retention=retention)


def as_seen(row: Row, shown: Ingredient, findings: Findings) -> Row:
    """With the values that `shown` had, whatever has become of the tables since. Where today's are
    the same, they give back the digits that saving rounded off."""
    edition = None if row.food.name == UNIDENTIFIED else findings.table
    today, grams = value_in(edition, row.food).per_100g, shown.grams.value
    if grams:
        values = []
        for name, now in zip(NUTRIENTS, retained(today, shown.retention), strict=True):
            seen = shown.nutrients[name]
            slack = 10 ** -decimals_of(name) + (now or 0.0) / 100 * _ROUNDED_G
            is_same = (
                seen is not None and now is not None and abs(now * grams / 100 - seen) <= slack
            )
            values.append(now if is_same else seen and 100 * seen / grams)
        if tuple(values) != retained(today, shown.retention):
            today = retained(tuple(values), shown.retention, backwards=True)
    valued = Valued(today, shown.food_source, shown.food_description, shown.borrowed)
    return replace(row, valued=valued, retention=shown.retention)
