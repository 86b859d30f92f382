"""The lines of a written recipe, as evidence."""

from vnutri.language.dishes import dish_in_title
from vnutri.language.methods import cooking_told
from vnutri.language.uses import Context
from vnutri.sources.contract import Case
from vnutri.sources.evidence import Evidence, Observation
from vnutri.sources.recipe import RECIPE

_TITLE_PROBABILITY = 0.95


def observe(case: Case, _: Evidence) -> Evidence:
    if (recipe := case.recipe) is None:
        return Evidence(warnings=case.recipe_notes)
    dish = dish_in_title(recipe.title or "")
    context = Context(
        recipe.title or "",
        [listed.heading for listed in recipe.phrases],
        [listed.phrase for listed in recipe.phrases],
        "\n".join(recipe.method),
    )
    return Evidence(
        observations=tuple(
            Observation(p.food, RECIPE.name, 1.0, None, p.amount, p.cue, listed.line, p.doubt)
            for listed, p in zip(recipe.phrases, context.with_uses(), strict=True)
        ),
        named_dish=(dish.name, _TITLE_PROBABILITY) if dish else None,
        title=recipe.title,
        servings=recipe.servings,
        not_understood=tuple(recipe.not_understood),
        passed_over=(*recipe.passed_over, *recipe.method),
        warnings=(*case.recipe_notes, *recipe.warnings),
        list_language="english" if recipe.is_english else "other",
        cooking=cooking_told(recipe.method, "steps", recipe.title or ""),
    )
