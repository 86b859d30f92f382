"""Forms of a food that no table has a row for, worked out from the row that it has."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from vnutri.foods.nutrients import FAT_CLASSES, MAIN_NUTRIENTS, PLACE, Values
from vnutri.foods.portions import CONTAINERS, SHARES
from vnutri.foods.table import WORKED_OUT, Food
from vnutri.foods.yields import FLESH_KEPT, is_dry_grain

_KCAL_PER_G_OF_FAT, _KCAL_PER_G_OF_SUGAR = 8.9, 3.87
_KCAL, _PROTEIN, _FAT, _CARBS, _SUGAR = (PLACE[name] for name in (*MAIN_NUTRIENTS, "sugar_g"))
_IN_THE_FAT = (*FAT_CLASSES, "vitamin_a_ug", "vitamin_d_ug", "vitamin_e_mg", "vitamin_k_ug")
_CHOLESTEROL, _CHOLESTEROL_OF_LEAN_MG = PLACE["cholesterol_mg"], 2.8  # For each gram of protein.
# The dry food in a gram of the boiled one, and the weight of a cup of that, as in SR28's rows.
_BOILED, _PORRIDGE, _SOAKED, _FRESH_PASTA = (0.36, 170), (0.18, 240), (0.47, 190), (0.78, 100)
_PORRIDGES = ("oats", "cornmeal", "semolina")
_COOKED_FLESH_CUP_G, _COOKED_VEGETABLE_CUP_G = 140, 150
_FATTY_G, _DRIPPED_SHARE = 10, 0.3
_DRAINED_SHARES = {"bacon": 0.7, "": 0.45}  # Of the fat of meat that is browned and drained.
_DRIED_SOLIDS_G, _DRIED_CUP_G = 78, 120


def fat_g(food: Food) -> float:
    return food.per_100g[_FAT] or 0.0


def sugar_g(food: Food) -> float:
    return food.per_100g[_SUGAR] or 0.0


def _as(food: Food, name: str, portions: Mapping[str, float], *steps: tuple[str, float]) -> Food:
    return replace(
        food,
        name=name,
        description=f"{food.description}{WORKED_OUT}{name}",
        per_100g=worked_anew(replace(food, working=steps), food.per_100g),
        portions_g=portions,
        base=food.base or food.name,
        working=(*food.working, *steps),
    )


def worked_anew(food: Food, per_100g: Values) -> Values:
    """What the food's own working makes of these values."""
    if not food.working:
        return per_100g
    for step, amount in food.working:
        per_100g = tuple(_STEPS[step](replace(food, per_100g=per_100g), amount))
    return tuple(value and round(max(value, 0.0), 3) for value in per_100g)


def _with_less_fat(food: Food, kept_g: float, rest: float) -> list[float | None]:
    """`rest` multiplies all that is not fat."""
    values = [value and value * rest for value in food.per_100g]
    lean_kcal = max(100 * food.kcal_per_g - _KCAL_PER_G_OF_FAT * fat_g(food), 0.0)
    values[_KCAL], values[_FAT] = lean_kcal * rest + _KCAL_PER_G_OF_FAT * kept_g, kept_g
    share = kept_g / (fat_g(food) or 1)
    for name in _IN_THE_FAT:
        # Added fat does not multiply the vitamins of a lean food, which may be fortified.
        value, most = food.per_100g[PLACE[name]], share if name in FAT_CLASSES else 1.0
        values[PLACE[name]] = value and value * min(share, most)
    if cholesterol_mg := food.per_100g[_CHOLESTEROL]:
        # Lean flesh has about as much as its fat. In milk it is all in the fat.
        lean_mg = _CHOLESTEROL_OF_LEAN_MG * (food.per_100g[_PROTEIN] or 0.0)
        lean_mg = min(lean_mg, cholesterol_mg) * (food.kind in FLESH_KEPT)
        values[_CHOLESTEROL] = lean_mg * rest + (cholesterol_mg - lean_mg) * share
    return values


def _less_sugar(food: Food, _: float) -> list[float | None]:
    values, sugar = list(food.per_100g), sugar_g(food)
    values[_KCAL] = 100 * food.kcal_per_g - _KCAL_PER_G_OF_SUGAR * sugar
    values[_CARBS], values[_SUGAR] = (values[_CARBS] or 0.0) - sugar, 0.0
    return values


_STEPS: dict[str, Callable[[Food, float], list[float | None]]] = {
    "times": lambda food, factor: [value and value * factor for value in food.per_100g],
    "fat_kept": lambda food, share: _with_less_fat(food, fat_g(food) * share, 1.0),
    "fat_percent": lambda food, percent: _with_less_fat(
        food, percent, (100 - percent) / max(100 - fat_g(food), 1)
    ),
    "no_sugar": _less_sugar,
}


def at_fat_level(food: Food, percent: float, name: str) -> Food:
    """The fat-free part of milk or mince is the same at every level."""
    return _as(food, name, food.portions_g, ("fat_percent", percent))


def with_fat_drained(food: Food) -> Food:
    """Still for each 100 g that went in."""
    share = _DRAINED_SHARES.get(food.family, _DRAINED_SHARES[""])
    return _as(food, f"{food.name}, fat drained", food.portions_g, ("fat_kept", 1 - share))


def without_sugar(food: Food) -> Food:
    return _as(food, f"sugar-free {food.name}", food.portions_g, ("no_sugar", 0))


def _concentrated(
    food: Food, name: str, factor: float, cup_g: float, fat_kept: float = 1.0
) -> Food:
    """With water lost or taken up, so that a gram holds `factor` grams of `food`."""
    portions = {
        unit: value if unit in SHARES else value / factor
        for unit, value in food.portions_g.items()
        if unit not in CONTAINERS
    }
    dripped = [("fat_kept", fat_kept)] * (fat_kept < 1)
    return _as(food, name, portions | {"cup": cup_g}, *dripped, ("times", factor))


def takes_up_water(food: Food) -> bool:
    return is_dry_grain(food) or food.family in _PORRIDGES


def is_pulse(food: Food) -> bool:
    """A dry one."""
    return is_dry_grain(food) and food.family in ("beans", "chickpeas", "lentils")


def is_raw_flesh(food: Food) -> bool:
    is_raw = "raw" in food.description or "unprepared" in food.description
    return food.kind in FLESH_KEPT and is_raw and "cooked" not in food.name


def is_fatty(food: Food) -> bool:
    """Meat from which fat runs when it is cooked."""
    return food.kind == "meat" and fat_g(food) > _FATTY_G


def cooked(food: Food) -> Food:
    name = f"cooked {food.name}"
    if takes_up_water(food):
        return _concentrated(food, name, *(_PORRIDGE if food.family in _PORRIDGES else _BOILED))
    if is_raw_flesh(food):
        fat_kept = 1 - _DRIPPED_SHARE * is_fatty(food)
        return _concentrated(food, name, 1 / FLESH_KEPT[food.kind], _COOKED_FLESH_CUP_G, fat_kept)
    if food.kind == "vegetable":  # Leaves collapse, and their energy by weight stays.
        cup_g = max(food.portions_g.get("cup", 0), _COOKED_VEGETABLE_CUP_G)
        return replace(food, portions_g={**food.portions_g, "cup": cup_g})
    return food


def soaked(food: Food) -> Food:
    return _concentrated(food, f"soaked {food.name}", *_SOAKED)


def fresh_pasta(food: Food) -> Food:
    return _concentrated(food, f"fresh {food.name}", *_FRESH_PASTA)


def solids_g(food: Food) -> float:
    return sum(food.per_100g[i] or 0.0 for i in (_PROTEIN, _FAT, _CARBS))


def dried(food: Food) -> Food:
    factor = _DRIED_SOLIDS_G / max(solids_g(food), 5)
    return _concentrated(food, f"dried {food.name}", factor, _DRIED_CUP_G)
