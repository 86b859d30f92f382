"""HD-EPIC's recipe annotations, read as they are published."""

import csv
import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vnutri.common.errors import InputError
from vnutri.common.files import read_text
from vnutri.foods.nutrients import atwater_kcal

SOURCE = "https://github.com/hd-epic/hd-epic-annotations"
_NUTRIENT_KEYS = ("calories", "protein", "fat", "carbs")


@dataclass(frozen=True)
class Segment:
    video: str
    start_s: float
    end_s: float
    """Infinite for a stretch that runs to the end of the video."""


@dataclass(frozen=True)
class Item:
    name: str
    amount: float | None
    unit: str
    nutrients: tuple[float, ...] | None
    """kcal, protein, fat and carbohydrate. None unless all four are known."""
    adds: tuple[Segment, ...]

    @property
    def line(self) -> str:
        """As a recipe would list it."""
        return self.name if self.amount is None else f"{self.amount:g} {self.unit} {self.name}"

    @property
    def contradicts_itself(self) -> bool:
        """Whether 4/9/4 kcal a gram misses the stated energy by over 30 kcal and over 30%."""
        if self.nutrients is None:
            return False
        kcal, protein_g, fat_g, carbs_g = self.nutrients
        return abs(atwater_kcal(protein_g, fat_g, carbs_g) - kcal) > max(30, 0.3 * kcal)


@dataclass(frozen=True)
class Capture:
    """One cook of one recipe."""

    recipe: str
    number: int
    title: str
    kitchen: str
    items: tuple[Item, ...]
    steps: tuple[Segment, ...]
    stretches: tuple[Segment, ...]
    """The parts of its videos that belong to this dish, in order."""

    @property
    def id(self) -> str:
        return f"{self.recipe}_{self.number}"

    @property
    def nutrients(self) -> tuple[float, ...] | None:
        known = [item.nutrients for item in self.items if item.nutrients]
        if not known or len(known) < len(self.items):
            return None
        return tuple(sum(values) for values in zip(*known, strict=True))


def read_captures(root: Path) -> list[Capture]:
    """`root` is the annotation repository, its `high-level` folder, or the folder above it."""
    places = (
        "complete_recipes.json",
        "high-level/complete_recipes.json",
        "*/high-level/complete_recipes.json",
    )
    path = next((found for place in places for found in root.glob(place)), None)
    if path is None:
        raise InputError(f"{root}: expected high-level/complete_recipes.json; get it from {SOURCE}")
    activities = _activities(path.parent / "activities")
    try:
        return [
            _capture(recipe_id, number, recipe, capture, activities)
            for recipe_id, recipe in json.loads(read_text(path)).items()
            for number, capture in enumerate(recipe["captures"])
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: not HD-EPIC's recipe file ({error!r}); see {SOURCE}") from error


def _activities(folder: Path) -> dict[tuple[str, str], list[Segment]]:
    """Stretches by video and recipe. One stretch may serve several recipes."""
    paths = sorted(folder.glob("*_recipe_timestamps.csv"))
    if not paths:
        raise InputError(f"{folder}: expected P01_recipe_timestamps.csv and so on; see {SOURCE}")
    stretches: dict[tuple[str, str], list[Segment]] = {}
    for path in paths:
        try:
            for row in csv.DictReader(read_text(path).splitlines()):
                for recipe in re.findall(r"R\d+", row["recipe_id"]):
                    end_s = math.inf if row["end_time"].strip() == "end" else float(row["end_time"])
                    segment = Segment(row["video_id"], float(row["start_time"]), end_s)
                    stretches.setdefault((segment.video, recipe), []).append(segment)
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path}: not HD-EPIC's activity file ({error!r})") from error
    return stretches


def _capture(
    recipe_id: str,
    number: int,
    recipe: dict[str, Any],
    capture: dict[str, Any],
    activities: dict[tuple[str, str], list[Segment]],
) -> Capture:
    items = []
    for item in capture["ingredients"].values():
        values = [value for key in _NUTRIENT_KEYS if (value := _number(item[key])) is not None]
        items.append(
            Item(
                item["name"],
                _number(item["amount"]),
                item["amount_unit"].replace("N/A", ""),
                tuple(values) if len(values) == len(_NUTRIENT_KEYS) else None,
                _segments(item["add"]),
            )
        )
    short_id = recipe_id.rpartition("_")[2]
    stretches = [
        stretch
        for video in capture["videos"]
        for stretch in activities.get((video, short_id), [Segment(video, 0.0, math.inf)])
    ]
    steps = _segments([time for times in capture["step_times"].values() for time in times])
    return Capture(
        recipe_id,
        number,
        recipe["name"],
        recipe["participant"],
        tuple(items),
        steps,
        tuple(stretches),
    )


def _segments(records: list[dict[str, Any]]) -> tuple[Segment, ...]:
    return tuple(Segment(r["video"], float(r["start"]), float(r["end"])) for r in records)


def _number(value: Any) -> float | None:
    return None if value in ("N/A", "", None) else float(value)
