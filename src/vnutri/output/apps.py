"""A result for a recipe manager or a food diary."""

import json
from textwrap import shorten
from typing import Any

from vnutri.common.errors import InputError
from vnutri.estimation.cooked_weight import weight_of
from vnutri.estimation.result import Estimate
from vnutri.foods.nutrients import MAIN_NUTRIENTS, SHORT_NUTRIENTS, unit_of
from vnutri.output import wording
from vnutri.output.exportable import Results, servings_of, total_of

_SCHEMA_ORG = dict(
    zip(
        SHORT_NUTRIENTS,
        "calories proteinContent fatContent carbohydrateContent fiberContent sugarContent "
        "saturatedFatContent sodiumContent".split(),
        strict=True,
    )
)
_A_PORTION = {"amount": 1, "unit": "serving"}
_WARNING_CHARS = 120


def schema_org(results: Results) -> str:
    if len(results) != 1:
        raise InputError("schema-org holds one recipe; export the results one at a time")
    ((name, estimate),) = results.items()
    total = total_of(name, estimate)
    servings = servings_of(name, estimate, "schema-org")
    if servings != round(servings):
        raise InputError(
            f"{name}: recipe managers take a whole number of servings, not {servings:g}"
        )
    recipe = {
        "@context": "https://schema.org",
        "@type": "Recipe",
        "name": estimate.title,
        "description": " ".join(
            ("Nutrition estimated by vnutri.", wording.CAUTION, *estimate.warnings)
        ),
        "recipeYield": f"{servings:.0f} serving" + "s" * (servings != 1),
        "recipeIngredient": [
            f"{wording.number(row.grams.value).replace(',', '')} g {row.name}"
            for row in estimate.ingredients
        ],
        "recipeInstructions": [],
        "nutrition": {
            "@type": "NutritionInformation",
            # Tandoor divides every value by the first integer here.
            "servingSize": "1 serving",
            **{
                key: f"{amount.value / servings:.0f} {unit_of(nutrient)}"
                for nutrient, key in _SCHEMA_ORG.items()
                if (amount := total[nutrient]) and not amount.at_least
            },
        },
    }
    # Escaped, so that the text can stand inside a script element.
    return json.dumps(recipe, indent=2).replace("<", "\\u003c") + "\n"


def opennutritracker(results: Results) -> str:
    """It logs one portion for each entry: the one eaten, or else a serving, or else the whole."""
    entries = []
    for name, estimate in results.items():
        total = total_of(name, estimate)
        if estimate.eaten_share:
            label, share = "portion eaten", estimate.eaten_share
        else:
            label, share = (
                ("1 serving", 1 / estimate.servings) if estimate.servings else (estimate.scope, 1)
            )
        weight, said = weight_of(estimate), [label]
        said += ["weight estimated" if weight else "weight not known"] * (
            not (weight and weight.is_weighed)
        )
        # The name is all the text that an entry has.
        said += [f"warning: {shorten(text, _WARNING_CHARS)}" for text in _about_input(estimate)[:1]]
        entry: dict[str, Any] = {"name": f"{estimate.title} ({'; '.join(said)})"}
        for nutrient in MAIN_NUTRIENTS:
            amount = total[nutrient]
            entry[nutrient.removesuffix("_g")] = amount and round(amount.value * share, 1)
        # Without an amount it would be stored as 100 g.
        entry |= (
            {"amount": max(1, round(weight.grams * share)), "unit": "g"} if weight else _A_PORTION
        )
        entries.append(entry)
    return json.dumps(entries, indent=2) + "\n"


def _about_input(estimate: Estimate) -> list[str]:
    """The warnings that a part of the footage or of the list was not used."""
    unread = [f"{line!r} is not counted" for line in estimate.findings.not_understood]
    return [*estimate.findings.warnings, *unread]
