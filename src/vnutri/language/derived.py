"""What a state does to a food for which the table has no row in that state. Either arithmetic
gives one, or the state changes nothing for such a food, or it is a doubt."""

from collections.abc import Callable
from typing import NamedTuple

from vnutri.foods import forms
from vnutri.foods.forms import fat_g, is_fatty, is_pulse, sugar_g, takes_up_water
from vnutri.foods.table import Food
from vnutri.foods.yields import is_dry_grain

_FLESH = ("meat", "fish")
_MOIST_SOLIDS_G, _LEAN_G, _RICH_G, _SWEET_G = 40, 3, 10, 4
LOW_FAT_SHARE, _FAT_FREE_G, _SKIN_FAT_G = 0.55, 0.4, 8


class _Way(NamedTuple):
    matters: Callable[[Food], bool]
    change: Callable[[Food], Food] | None = None
    is_close: Callable[[Food], bool] = lambda _: False
    """Whether the figure that is worked out needs no note."""


def _always(_: Food) -> bool:
    return True


def _is_moist(food: Food) -> bool:
    is_seasoning = food.kind in ("herb", "spice")
    return forms.solids_g(food) < _MOIST_SOLIDS_G and food.kcal_per_g > 0 and not is_seasoning


def _is_dry(food: Food) -> bool:
    return forms.solids_g(food) > _MOIST_SOLIDS_G and food.kind != "dried"


def _is_bird(food: Food) -> bool:
    return food.family in ("chicken", "turkey", "duck") and forms.is_raw_flesh(food)


def _is_dry_pasta(food: Food) -> bool:
    return is_dry_grain(food) and food.family in ("pasta", "noodles")


def _is_milky(food: Food) -> bool:
    return food.kind == "dairy" or food.family in ("milk", "cream")


def _could_have_less_fat(food: Food) -> bool:
    """Light olive oil and light brown sugar are only paler."""
    return fat_g(food) > _LEAN_G and food.kind not in (
        "oil",
        "spice",
        "herb",
        "powder",
        "vegetable",
    )


def _with_fat(state: str, level: Callable[[float], float]) -> Callable[[Food], Food]:
    return lambda food: forms.at_fat_level(food, level(fat_g(food)), f"{state} {food.name}")


_WAYS = {
    "cooked": _Way(_always, forms.cooked, _always),
    "weighed-cooked": _Way(_always, forms.cooked, _always),
    "canned": _Way(is_dry_grain, forms.cooked, _always),
    "frozen": _Way(is_pulse, forms.cooked, _always),
    "fresh": _Way(
        lambda food: is_pulse(food) or _is_dry_pasta(food),
        lambda food: forms.cooked(food) if is_pulse(food) else forms.fresh_pasta(food),
        lambda food: food.family == "pasta",
    ),
    "soaked": _Way(lambda f: takes_up_water(f) and f.family != "rice", forms.soaked),
    "swollen": _Way(_is_dry, forms.soaked),
    "made-up": _Way(_is_dry),
    "dried": _Way(_is_moist, forms.dried),
    "powdered": _Way(_is_moist, forms.dried),
    "sugar-free": _Way(lambda f: sugar_g(f) > _SWEET_G and f.kind != "fruit", forms.without_sugar),
    "fat-free": _Way(
        lambda food: fat_g(food) > 1 and food.kind != "oil",
        _with_fat("fat-free", lambda _: _FAT_FREE_G),
        _is_milky,
    ),
    "low-fat": _Way(_could_have_less_fat, _with_fat("low-fat", lambda g: g * LOW_FAT_SHARE)),
    "lean": _Way(is_fatty, _with_fat("lean", lambda g: g * LOW_FAT_SHARE), _always),
    "skinless": _Way(
        lambda food: _is_bird(food) and fat_g(food) > _SKIN_FAT_G,
        _with_fat("skinless", lambda g: max(g - _SKIN_FAT_G, g / 3)),
        _always,
    ),
    "skin-on": _Way(
        lambda food: _is_bird(food) and fat_g(food) < _SKIN_FAT_G,
        _with_fat("skin-on", lambda g: g + _SKIN_FAT_G),
        _always,
    ),
    "defatted": _Way(is_fatty, forms.with_fat_drained, _always),
    "vegan": _Way(lambda food: food.kind in _FLESH or _is_milky(food) or food.family == "sugar"),
    "low-carb": _Way(lambda food: food.kind not in _FLESH),
    "in oil": _Way(lambda food: fat_g(food) < _RICH_G),
    "in syrup": _Way(_always),
    "sweetened": _Way(lambda food: sugar_g(food) < _RICH_G),
    "candied": _Way(lambda food: food.kind not in ("sweet", "bread", "meat")),
    "breaded": _Way(_always),
    "fried": _Way(_always),
    "stuffed": _Way(lambda food: food.family not in ("olive", "cookie", "pasta")),
    "whipped": _Way(_is_milky),
    "condensed": _Way(lambda food: food.kind in ("liquid", "fruit") and food.family != "stock"),
}


def worked_out(food: Food, state: str) -> tuple[Food, str]:
    """With a doubt, if there is one."""
    way = _WAYS.get(state)
    if way is None or not way.matters(food):
        return food, ""
    how = "worked out from" if way.change else "ordinary"
    doubt = f"the table has no {state} kind, so this is {how} {food.name}"
    return way.change(food) if way.change else food, "" if way.is_close(food) else doubt
