"""The kinds of dish that vnutri can name, and how much of each a household makes."""

import csv
from dataclasses import dataclass
from functools import cache

from vnutri.foods.table import default_table
from vnutri.foods.words import DATA_DIR, Words, find_names, words


@dataclass(frozen=True)
class Course:
    serving_kcal: float
    """The energy of an ordinary serving."""
    home_servings: float | None
    """What a cook at home makes at a time. None for what is made as a whole batch."""


# Round figures from everyday nutrition advice. A meal feeds an average household of about 2.5;
# breakfasts and sandwiches are often, and drinks usually, made for one. None is fitted to data.
COURSES = {
    "main": Course(550, 2.5),
    "soup": Course(300, 3.0),
    "salad": Course(300, 2.5),
    "side": Course(230, 2.5),
    "breakfast": Course(350, 1.5),
    "sandwich": Course(450, 1.5),
    "drink": Course(150, 1.0),
    "bake": Course(280, None),
    "sauce": Course(100, 5.0),
}


@dataclass(frozen=True)
class Dish:
    name: str
    course: str


@cache
def dish_names() -> dict[Words, Dish]:
    with (DATA_DIR / "dishes.csv").open(encoding="utf-8", newline="") as lines:
        return {
            words(name): Dish(row["name"], row["course"])
            for row in csv.DictReader(lines)
            for name in (row["name"], *row["aliases"].split(";"))
            if name
        }


@cache
def dishes() -> tuple[Dish, ...]:
    return tuple(dict.fromkeys(dish_names().values()))


def dish_in_title(title: str) -> Dish | None:
    """The last dish named before any "with", "in" or bracket: "Tuna Pasta Bake with Peas"."""
    said = words(title)
    spans = find_names(said, dish_names())
    joints = ("with", "in", "for", "on", "over", "(", ",", ":")
    ends = [i for i, word in enumerate(said) if word in joints]
    for end in (*ends, len(said)):
        if named := [span for span in spans if span.start < end]:
            return named[-1].value
    return None


def is_title(line: str) -> bool:
    """Whether a line without an amount ends in a dish, as no ingredient does: "Lamb curry"."""
    said = words(line)
    spans, foods = find_names(said, dish_names()), find_names(said, default_table().by_words)
    return any(not any(f.start <= s.end - 1 < f.end for f in foods) for s in spans)
