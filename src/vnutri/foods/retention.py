"""What cooking leaves of vitamins, minerals and alcohol: USDA's retention factors, release 6.

The groups follow the codes that FNDDS gives the ingredients of its recipes.
"""

import csv
import re
from functools import cache

from vnutri.foods.composition import DATA_DIR
from vnutri.foods.cooking import Cooking, Method
from vnutri.foods.forms import fat_g, takes_up_water
from vnutri.foods.nutrients import NUTRIENTS, PLACE, Values
from vnutri.foods.table import WORKED_OUT, Food

RETENTION_PATH = DATA_DIR / "retention.csv"
KCAL_PER_G_OF_ALCOHOL = 6.93
_METHODS: tuple[Method, ...] = (
    "baked",
    "grilled",
    "fried",
    "simmered",
    "boiled",
    "steamed",
    "reheated",
)
# For each group, its code under each of those methods. 0 is no loss.
CODES = {
    "egg": (101, 101, 103, 107, 105, 107, 109),
    "cheese": (1, 3, 7, 5, 7, 7, 7),
    "milk": (2152, 2151, 2151, 2152, 2154, 2151, 2154),
    "soured milk": (2152, 0, 0, 2151, 0, 0, 2154),
    "poultry": (805, 801, 803, 852, 855, 855, 864),
    "turkey": (1805, 801, 803, 1852, 1851, 1851, 1860),
    "beef": (601, 602, 604, 702, 703, 703, 770),
    "mince": (750, 603, 604, 752, 753, 753, 770),
    "veal": (1954, 1951, 1952, 2052, 2055, 2055, 2064),
    "lamb": (1004, 1001, 1001, 1052, 1055, 1055, 1074),
    "pork": (1254, 1251, 1252, 1352, 1353, 1353, 1407),
    "bacon": (1456, 1456, 1456, 1552, 1456, 1456, 1606),
    "sausage": (1706, 1707, 1709, 1706, 1705, 1705, 1712),
    "liver": (1151, 1151, 1151, 1153, 1152, 1152, 1154),
    "lean fish": (2302, 2305, 2309, 2402, 2401, 2401, 2554),
    "oily fish": (2452, 2455, 2459, 2552, 2551, 2551, 2554),
    "shellfish": (2750, 2753, 2755, 2762, 2761, 2770, 2771),
    "greens": (3001, 3015, 3015, 3006, 3005, 3004, 3018),
    "roots": (3451, 3451, 3460, 3456, 3455, 3464, 3468),
    "vegetable": (3771, 3771, 3785, 3776, 3775, 3784, 3788),
    "potato": (3302, 3301, 3315, 3309, 3308, 3307, 3379),
    "sweet potato": (3702, 3701, 3710, 3709, 3708, 3707, 3711),
    "tomato": (3751, 3752, 3752, 3751, 3751, 3751, 3754),
    "fruit": (151, 152, 153, 155, 155, 155, 157),
    "citrus": (270, 0, 0, 270, 0, 0, 0),
    "dried fruit": (251, 251, 253, 255, 255, 255, 257),
    "nuts": (2201, 2202, 2202, 2204, 0, 0, 0),
    "flour": (301, 305, 305, 302, 302, 302, 304),
    "oats": (301, 305, 305, 352, 352, 352, 304),
    "cereal": (358, 358, 358, 358, 358, 358, 358),
    "pasta": (382, 381, 381, 381, 381, 381, 381),
    "rice": (432, 432, 432, 432, 432, 432, 432),
    "lentils": (504, 501, 506, 502, 501, 502, 501),
    "beans": (524, 521, 525, 522, 521, 522, 521),
    "chickpeas": (544, 541, 545, 542, 541, 542, 541),
}
_FAMILIES = {
    "egg": "egg",
    "cheese": "cheese",
    "milk": "milk, cream, buttermilk, evaporated milk, soy milk, almond milk, oat milk",
    "soured milk": "yogurt, sour cream",
    "poultry": "chicken, cornish hen, duck",
    "turkey": "turkey",
    "mince": "minced meat",
    "veal": "veal",
    "lamb": "lamb, goat",
    "pork": "pork",
    "bacon": "bacon",
    "sausage": "sausage",
    "liver": "chicken liver",
    "shellfish": "prawn, crab, lobster, scallop, mussel, clam, oyster, squid, octopus",
    "greens": "spinach, kale, chard, collard greens, pak choi",
    "roots": "onion, garlic, ginger, leek, carrot, celeriac, parsnip, turnip, swede, beetroot, "
    "daikon, kohlrabi, pumpkin, butternut squash, taro, yam, cassava, lotus root",
    "potato": "potato",
    "sweet potato": "sweet potato",
    "tomato": "tomato",
    "citrus": "orange, lemon, lime, grapefruit, orange juice",
    "dried fruit": "dates, raisin, dried cranberry, dried apricot, dried fig, prune",
    "flour": "flour, cornflour, cornmeal, semolina, bran, pastry, pizza dough, biscuit dough, "
    "batter, cake mix, pancake mix",
    "oats": "oats",
    "pasta": "pasta, noodles",
    "rice": "rice",
    "lentils": "lentils",
    "beans": "beans",
    "chickpeas": "chickpeas",
    "": "lettuce, cucumber, avocado, rocket, watercress, radish, olive, gherkin, caper, "
    "sauerkraut, kimchi, ham, salami, spam, black pudding, fish cake, fish roe, glace cherry, "
    "candied peel, french fries, hash brown",
}
_GROUP_OF = {name: group for group, names in _FAMILIES.items() for name in names.split(", ")}
_BY_KIND = {"meat": "beef", "vegetable": "vegetable", "fruit": "fruit", "dried": "nuts"}
_IS_COOKED = re.compile(
    r"\b(cooked|canned|boiled|roasted|baked|fried|smoked|toasted|prepared|prepackaged)\b", re.I
)
# The minutes that each of USDA's rows for alcohol is for.
_ALCOHOL_CODES = {15: 5004, 30: 5005, 60: 5006, 90: 5007, 120: 5008, 150: 5009}
_STIRRED_IN, _PASTA_IN_SOUP, _OILY_G = 5002, 384, 5
_KCAL, _ALCOHOL = PLACE["kcal"], PLACE["alcohol_g"]


@cache
def _factors() -> dict[str, tuple[float, ...]]:
    """By code and name, as a result gives them."""
    with RETENTION_PATH.open(encoding="utf-8", newline="") as lines:
        return {
            f"{row['code']} {row['name']}": tuple(int(row.get(n, 100)) / 100 for n in NUTRIENTS)
            for row in csv.DictReader(lines)
        }


@cache
def _named(code: int) -> str:
    return next(name for name in _factors() if name.startswith(f"{code} "))


def retention_for(food: Food, cooking: Cooking, *, is_soup: bool, is_on_top: bool) -> str | None:
    """The code and name of a food's factors. `is_on_top` if it is a garnish or served beside."""
    is_heated = cooking.method != "raw" and not is_on_top
    if food.per_100g[_ALCOHOL] and food.kind in ("liquid", "spice", "other"):
        # It takes energy with it, which a mere guess at the dish must not do.
        is_lost = is_heated and cooking.learnt_from != "dish"
        return _named(_alcohol_code(cooking)) if is_lost else None
    group = _group(food)
    if not group or _IS_COOKED.search(
        food.description.partition(WORKED_OUT)[0].replace("unprepared", "")
    ):
        return None
    if is_heated:
        code = CODES[group][_METHODS.index(cooking.method)]
        code = _PASTA_IN_SOUP if group == "pasta" and is_soup else code
    elif cooking.learnt_from == "user" and cooking.method == "raw":
        code = 0
    else:  # The chicken and the pasta of a salad have been cooked too.
        is_staple = group in ("pasta", "rice", "lentils", "beans", "chickpeas", "potato")
        is_eaten_cooked = is_staple or food.kind == "meat" or "cooked" in food.name
        code = CODES[group][_METHODS.index("boiled" if is_staple else "grilled")] * is_eaten_cooked
    return _named(code) if code else None


def _group(food: Food) -> str | None:
    if food.kind in ("spice", "herb", "oil", "sauce"):
        return None
    if food.family in _GROUP_OF:
        return _GROUP_OF[food.family]
    if food.kind == "fish":
        return "oily fish" if fat_g(food) > _OILY_G else "lean fish"
    return "cereal" if takes_up_water(food) else _BY_KIND.get(food.kind)


def _alcohol_code(cooking: Cooking) -> int:
    if cooking.method == "reheated":
        return _STIRRED_IN
    minutes = cooking.minutes or (30 if cooking.method in ("baked", "simmered") else 15)
    return _ALCOHOL_CODES[min(_ALCOHOL_CODES, key=lambda each: abs(each - minutes))]


def retained(per_100g: Values, retention: str | None, *, backwards: bool = False) -> Values:
    """Still for each 100 g that went in. Alcohol that boils off takes its energy with it."""
    if not (factors := _factors().get(retention or "")):
        return per_100g
    values = [
        value and (value / factor if backwards else value * factor)
        for value, factor in zip(per_100g, factors, strict=True)
    ]
    lost_g = (per_100g[_ALCOHOL] or 0.0) - (values[_ALCOHOL] or 0.0)
    values[_KCAL] = (kcal := values[_KCAL]) and max(kcal - KCAL_PER_G_OF_ALCOHOL * lost_g, 0.0)
    return tuple(values)
