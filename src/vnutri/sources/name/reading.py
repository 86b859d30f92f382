"""A dish's name as evidence: which dish it is, and the foods that it names or rules out."""

from vnutri.foods.dishes import dishes
from vnutri.foods.typical import by_family, typical
from vnutri.language.dishes import is_the_dish_itself, read_dish_name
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

    foods = list(name.foods)
    if name.dish:
        dish = dishes().index(name.dish)
        is_itself, is_usual = is_the_dish_itself()[dish], typical().presence[dish] > _USUAL
        # Fried rice holds rice, but a coffee cake no coffee, and a pound cake no cake.
        foods = [food for food in foods if not by_family({food: 1}) @ is_itself]
        foods += [food for food in name.foods_of_dish if by_family({food: 1}) @ is_usual]
    return Evidence(
        tuple(Observation(food, NAME.name, _FOOD_PROBABILITY) for food in foods if not case.recipe),
        named_dish=(name.dish.name, _DISH_PROBABILITY) if name.dish else None,
        ruled_out=name.ruled_out,
    )
