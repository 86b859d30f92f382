"""The water that foods lose and take up in cooking. Round figures; none is fitted to data."""

from collections.abc import Sequence

import numpy as np

from vnutri.foods.dishes import COURSES, dishes
from vnutri.foods.table import Food
from vnutri.foods.typical import Floats

# The share of its weight that a kind of food keeps. Flesh is cooked even in a cold dish.
FLESH_KEPT = {"meat": 0.75, "fish": 0.82}
_KEPT_IF_HEATED = {"vegetable": 0.85, "fruit": 0.85, "liquid": 0.8, "dairy": 0.92, "sauce": 0.9}
_WATER_PER_DRY_G = 1.4  # Pasta takes up a little less, and rice a little more.
_EATEN_DRY = ("cornflakes", "puffed-rice", "granola", "muesli", "popcorn")
_BREWED, _WATER_PER_BREWED_G = ("tea", "hibiscus", "coffee-beans", "instant-coffee", "matcha"), 40
_DRY_KCAL_PER_G = 3.0


def is_dry_grain(food: Food) -> bool:
    """Rice, pasta, pulses and the like, before they are boiled."""
    return food.kind == "grain" and food.kcal_per_g > _DRY_KCAL_PER_G and food.id not in _EATEN_DRY


def cooked_weight_g(foods: Sequence[Food], grams: Floats, dish: Floats) -> Floats:
    """`grams` is (..., foods), as they went in. `dish` is the probability of each dish."""
    courses = [COURSES[each.course] for each in dishes()]
    heated = float(dish @ [course.is_heated for course in courses])
    kept = [
        FLESH_KEPT.get(food.kind) or 1 - heated * (1 - _KEPT_IF_HEATED.get(food.kind, 1))
        for food in foods
    ]
    is_liquid = np.array([food.kind == "liquid" for food in foods], dtype=bool)
    is_dry = list(map(is_dry_grain, foods))
    solid_g, liquid_g = ((grams * kept) @ part for part in (~is_liquid, is_liquid))
    # Water from the tap is seldom listed. It makes up what the listed liquids fall short of.
    boiled = float(dish @ [course.home_servings is not None for course in courses])
    needed_g = boiled * _WATER_PER_DRY_G * (grams @ is_dry)
    needed_g = needed_g + solid_g * float(dish @ [course.liquid_per_g for course in courses])
    if dish @ [each.course == "drink" for each in dishes()] > 0.5:
        needed_g = needed_g + _WATER_PER_BREWED_G * (grams @ [f.id in _BREWED for f in foods])
    return np.asarray(solid_g + np.maximum(liquid_g, needed_g))
