"""The lines of a written recipe, as evidence."""

from vnutri.language.dishes import dish_in_title
from vnutri.language.phrases import Cue, says_fried
from vnutri.sources.contract import Case
from vnutri.sources.evidence import Evidence, Observation
from vnutri.sources.recipe import RECIPE

_TITLE_PROBABILITY = 0.95


def observe(case: Case, _: Evidence) -> Evidence:
    if (recipe := case.recipe) is None:
        return Evidence(warnings=case.recipe_notes)
    dish = dish_in_title(recipe.title or "")
    headings = {listed.heading for listed in recipe.phrases}
    is_fried = any(map(says_fried, (recipe.title or "", *headings, *recipe.method)))
    cue: Cue = "fried_dish" if is_fried else "ingredient"
    return Evidence(
        observations=tuple(
            Observation(
                p.food,
                RECIPE.name,
                1.0,
                None,
                p.amount,
                cue if p.cue == "ingredient" and p.food.is_fat else p.cue,
                line,
                p.doubt,
            )
            for line, p, _heading in recipe.phrases
        ),
        named_dish=(dish.name, _TITLE_PROBABILITY) if dish else None,
        title=recipe.title,
        servings=recipe.servings,
        not_understood=tuple(recipe.not_understood),
        passed_over=(*recipe.passed_over, *recipe.method),
        warnings=(*case.recipe_notes, *recipe.warnings),
        list_language="english" if recipe.is_english else "other",
    )
