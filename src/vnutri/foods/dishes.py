"""The kinds of dish that vnutri can name, and how much of each a household makes."""

import csv
from dataclasses import dataclass
from functools import cache

from vnutri.foods.composition import DATA_DIR


@dataclass(frozen=True)
class Course:
    serving_kcal: float
    """The energy of an ordinary serving."""
    home_servings: float | None
    """What a cook at home makes at a time. None for what is made as a whole batch."""
    is_heated: bool = True
    keeps_water: bool = False
    """Water that goes in stays in. In other courses it is mostly boiled in, and drained."""
    liquid_per_g: float = 0.0
    """The least liquid that it holds when served, for each gram of everything else."""


# Round figures from everyday nutrition advice. A meal feeds an average household of about 2.5;
# breakfasts and sandwiches are often, and drinks usually, made for one. None is fitted to data.
COURSES = {
    "main": Course(550, 2.5),
    "soup": Course(300, 3.0, keeps_water=True, liquid_per_g=0.8),
    "salad": Course(300, 2.5, is_heated=False),
    "side": Course(230, 2.5),
    "breakfast": Course(350, 1.5, keeps_water=True),
    "sandwich": Course(450, 1.5, is_heated=False),
    "drink": Course(150, 1.0, is_heated=False, keeps_water=True),
    "bake": Course(280, None, keeps_water=True),
    "sauce": Course(100, 5.0, keeps_water=True),
}


@dataclass(frozen=True)
class Dish:
    name: str
    course: str
    aliases: tuple[str, ...]
    method: str
    """How it is usually cooked: one of `cooking.METHODS`."""


@cache
def dishes() -> tuple[Dish, ...]:
    with (DATA_DIR / "dishes.csv").open(encoding="utf-8", newline="") as lines:
        return tuple(
            Dish(
                row["name"],
                row["course"],
                tuple(filter(None, row["aliases"].split(";"))),
                row["method"],
            )
            for row in csv.DictReader(lines)
        )
