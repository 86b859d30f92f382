"""The two inputs of an estimate: what was found, and what the user corrected."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from vnutri.common.errors import InputError
from vnutri.foods.amount import Amount
from vnutri.foods.cooking import Cooking, Method
from vnutri.foods.editions import Edition
from vnutri.foods.table import Food
from vnutri.language.phrases import Cue
from vnutri.selection.keyframes import Keyframe
from vnutri.sources.evidence import Language, Observation, Vessel

Setting = Literal["list", "home", "edited", "plate"]
"""A written list, a cook filmed as it happened, an edited recipe video, or a photo of a plate."""
MAX_SERVINGS = 1000
MAX_GRAMS = 1_000_000


@dataclass(frozen=True)
class Regression:
    """Totals that a fitted model gave directly: the plate head, or the learned estimator."""

    estimator: str
    totals: dict[str, tuple[float, float, float]]
    """Value, low and high for each main nutrient."""


@dataclass(frozen=True)
class Findings:
    """All that the sources found. No network is needed from here on."""

    setting: Setting
    observations: tuple[Observation, ...] = ()
    dish_chances: dict[str, float] = field(default_factory=dict)
    """What the title or the final frame says the dish is. May add up to less than one."""
    title: str | None = None
    servings: float | None = None
    """Given by the user or stated in the recipe or video. Never guessed."""
    files: tuple[str, ...] = ()
    """Names only, without folders."""
    start_s: float = 0.0
    duration_s: float | None = None
    keyframes: tuple[Keyframe, ...] = ()
    final_time_s: float | None = None
    regression: Regression | None = None
    ruled_out: tuple[str, ...] = ()
    """Families of food that the cook said are not in the dish."""
    not_understood: tuple[str, ...] = ()
    passed_over: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    vessel: Vessel | None = None
    list_language: Language | None = None
    """None without a written list, and in results of 0.1.0, whose totals are never withheld."""
    table: Edition | None = None
    """The one that the rows take their values from, unless that is USDA's."""
    cooking: Cooking | None = None
    """None where no losses are counted: on a plate, and in results of 0.1.0."""


@dataclass(frozen=True)
class Edit:
    """A change to one row. Whatever is None stays as found."""

    food: Food | None = None
    amount: Amount | None = None
    amount_text: str = ""
    status: Literal["counted", "discarded", "removed"] | None = None
    cue: Cue | None = None
    """What the typed words say of the food's use."""
    note: str = ""
    """What the reader of an added line doubted, or did not count. It goes with that amount."""


def merge_edits(earlier: Mapping[str, Edit], later: Mapping[str, Edit]) -> dict[str, Edit]:
    merged = dict(earlier)
    for row_id, edit in later.items():
        changed = {name: value for name, value in vars(edit).items() if value}
        changed |= {"amount_text": edit.amount_text, "note": edit.note} if edit.amount else {}
        merged[row_id] = replace(merged.get(row_id, Edit()), **changed)
    return merged


@dataclass(frozen=True)
class Corrections:
    rows: dict[str, Edit] = field(default_factory=dict)
    """By the row's id. An edit with a food and an id that no row has adds that food."""
    title: str | None = None
    final_time_s: float | None = None
    servings: float | None = None
    cooked_weight_g: float | None = None
    eaten: float | None = None
    eaten_unit: Literal["percent", "servings", "g"] = "percent"
    cooking: Method | None = None
    """How the dish was cooked, where what was found is wrong."""
    reviewed_by: str | None = None
    reviewed_at: str | None = None
    """When the result was marked as reviewed, in ISO 8601."""

    def __post_init__(self) -> None:
        require_positive("servings", self.servings, MAX_SERVINGS)
        require_positive("the cooked weight", self.cooked_weight_g, MAX_GRAMS)
        require_positive("the portion eaten", self.eaten, MAX_GRAMS)


def cooking_in(findings: Findings, corrections: Corrections) -> Cooking | None:
    if corrections.cooking is None:
        return findings.cooking
    minutes = findings.cooking.minutes if findings.cooking else None
    return Cooking(corrections.cooking, "user", minutes)


def require_positive(name: str, value: float | None, most: float) -> None:
    if value is not None and not (math.isfinite(value) and 0.01 <= value <= most):
        raise InputError(f"{name} must be a number from 0.01 to {most:,}, not {value:g}")
