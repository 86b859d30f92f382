"""A dish's name as evidence: which dish it is, and the foods that it names or rules out."""

from vnutri.foods.dishes import dishes
from vnutri.foods.table import Food
from vnutri.foods.typical import families, typical
from vnutri.language.dishes import read_dish_name
from vnutri.sources.contract import Case
from vnutri.sources.evidence import Evidence, Observation
from vnutri.sources.name import NAME

_DISH_PROBABILITY, _FOOD_PROBABILITY = 0.95, 0.9
_USUAL = 0.3


def observe(case: Case, _: Evidence) -> Evidence:
    if case.dish is None:
        return Evidence()
    name = read_dish_name(case.dish, case.lexicon)
    if not (name.dish or name.foods or name.ruled_out):
        unknown = f"{case.dish!r} names no dish or food that vnutri knows, so it is only the title."
        return Evidence(warnings=(unknown,))

    def is_usual(food: Food) -> bool:
        """Fried rice holds rice, but a pound cake no cake, and chilli con carne little chilli."""
        family = families().get(food.family)
        if name.dish is None or family is None:
            return True
        return bool(typical().presence[dishes().index(name.dish), family] > _USUAL)

    foods = [*name.foods, *filter(is_usual, name.foods_of_dish)]
    return Evidence(
        tuple(Observation(food, NAME.name, _FOOD_PROBABILITY) for food in foods if not case.recipe),
        named_dish=(name.dish.name, _DISH_PROBABILITY) if name.dish else None,
        ruled_out=name.ruled_out,
    )
