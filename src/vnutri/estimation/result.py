"""The Estimate that every estimator returns."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from vnutri.common.provenance import Provenance
from vnutri.estimation.findings import Corrections, Findings, cooking_in
from vnutri.foods.carbohydrate import CARBOHYDRATE_WORDS, Carbohydrate
from vnutri.foods.composition import FOOD_TABLE_VERSION
from vnutri.foods.cooking import Cooking
from vnutri.foods.editions import RETENTION_CREDIT, USDA
from vnutri.foods.nutrients import KJ_PER_KCAL, NUTRIENTS, decimals_of
from vnutri.selection.keyframes import Keyframe

FORMAT = 1
Status = Literal["counted", "discarded", "unlisted", "removed", "doubtful"]
"""`unlisted` is in the video but not in the written recipe, and `doubtful` may have been seen.
Only `counted` rows are added up."""
COOKED_WEIGHT = "cooked_weight_g"
TYPICAL = "typical"
UNIDENTIFIED = "unidentified"
_NEWER_KEYS = (
    "id",
    "cue",
    "note",
    "yes_or_no",
    "vessel",
    "list_language",
    "reviewed_by",
    "reviewed_at",
    "table",
    "cooking",
    "key",
    "borrowed",
    "retention",
    "base",
    "working",
)


@dataclass(frozen=True)
class Range:
    """A best value, and the bounds of an 80% range."""

    value: float
    low: float
    high: float
    at_least: bool = False
    """True if some ingredient has no value for this nutrient, and so is missing from the sum."""

    def times(self, factor: float) -> Range:
        return replace(
            self, value=self.value * factor, low=self.low * factor, high=self.high * factor
        )

    def rounded(self, nutrient: str = "kcal") -> Range:
        """As it is saved."""
        places = decimals_of(nutrient)
        value, low, high = (round(each, places) for each in (self.value, self.low, self.high))
        return Range(value, low, high, self.at_least)

    def to_dict(self, nutrient: str = "kcal") -> dict[str, Any]:
        return {key: v for key, v in vars(self.rounded(nutrient)).items() if v is not False}


Nutrition = dict[str, Range | None]
"""By nutrient: kcal, protein_g, fat_g, carbs_g and the rest. None is unknown."""


@dataclass(frozen=True)
class Ingredient:
    id: str
    name: str
    grams: Range
    amount_source: str
    """The name of a source, or TYPICAL."""
    evidence: tuple[str, ...]
    """Empty for an ingredient that was inferred from the dish but never observed."""
    time_s: float | None
    confidence: float
    nutrients: dict[str, float | None]
    status: Status
    food_source: str
    food_description: str
    quotes: tuple[str, ...]
    notes: tuple[str, ...]
    changes: tuple[str, ...]
    borrowed: tuple[str, ...] = ()
    """The nutrients that the result's table lacks for this food, and that are USDA's. Just "all"
    if it lacks the food."""
    retention: str | None = None
    """The code and name of the USDA retention factors that were applied."""

    def __post_init__(self) -> None:
        _with_every_nutrient(self.nutrients)

    @property
    def kcal(self) -> float:
        return self.nutrients["kcal"] or 0.0

    def to_dict(self) -> dict[str, Any]:
        nutrients = {name: v and round(v, decimals_of(name)) for name, v in self.nutrients.items()}
        own = _without_unset(list(vars(self).items()))
        return own | {"grams": self.grams.to_dict(), "nutrients": nutrients}


@dataclass(frozen=True)
class FinalDish:
    time_s: float | None
    name: str | None


@dataclass(frozen=True)
class Question:
    id: str
    """The id of the ingredient that it is about, or COOKED_WEIGHT."""
    text: str
    narrows: float
    """The share of the doubt about the energy that an answer would remove."""
    yes_or_no: bool = False
    """It asks whether a doubtful food is in the dish, and not for an amount."""


@dataclass(frozen=True)
class Estimate:
    total: Nutrition | None
    """The whole dish, or for a photo the one plate. None if no food was found, or if too
    little of a written list was understood."""
    ingredients: tuple[Ingredient, ...]
    left_out: tuple[Ingredient, ...]
    """Doubtful, discarded, removed by the user, or in the video but not in the written recipe."""
    final_dish: FinalDish | None
    questions: tuple[Question, ...]
    warnings: tuple[str, ...]
    findings: Findings
    corrections: Corrections
    provenance: Provenance | None = None
    """None in a result of version 0.1.0."""
    food_table: str = FOOD_TABLE_VERSION

    def __post_init__(self) -> None:
        if self.total:
            _with_every_nutrient(self.total)

    @property
    def table(self) -> str:
        """usda, cofid, ciqual, or the name of the file of the user's own."""
        return (self.findings.table or USDA).name

    @property
    def carbohydrate(self) -> Carbohydrate:
        return (self.findings.table or USDA).carbohydrate

    @property
    def carbohydrate_words(self) -> str:
        return CARBOHYDRATE_WORDS[self.carbohydrate]

    @property
    def table_credits(self) -> tuple[str, ...]:
        """A line for each published table that its rows take values from."""
        rows, own = (*self.ingredients, *self.left_out), self.findings.table or USDA
        is_used = {
            own.credit: any(row.food_source.startswith(own.title) for row in rows),
            USDA.credit: any(r.borrowed or r.food_source.startswith(USDA.title) for r in rows),
            RETENTION_CREDIT: any(row.retention for row in rows),
        }
        return tuple(filter(is_used.__getitem__, is_used))

    @property
    def cooking(self) -> Cooking | None:
        """What the retention factors were chosen for."""
        return cooking_in(self.findings, self.corrections)

    @property
    def duration_s(self) -> float | None:
        return self.findings.duration_s

    @property
    def keyframes(self) -> tuple[Keyframe, ...]:
        return self.findings.keyframes

    @property
    def servings(self) -> float | None:
        return self.corrections.servings or self.findings.servings

    @property
    def title(self) -> str:
        named = self.corrections.title or self.findings.title
        return named or (self.final_dish and self.final_dish.name) or "unnamed dish"

    @property
    def is_empty(self) -> bool:
        """Nothing in it is food, or might be."""
        return self.total is None and not (self.ingredients or self.findings.not_understood)

    @property
    def scope(self) -> str:
        """What `total` is the total of."""
        return "one plate" if self.findings.setting == "plate" else "whole dish"

    @property
    def estimator(self) -> str:
        return self.findings.regression.estimator if self.findings.regression else "itemised"

    @property
    def per_serving(self) -> Nutrition | None:
        return self._part(self.servings and 1 / self.servings)

    @property
    def per_100g(self) -> Nutrition | None:
        """Per 100 g of the cooked dish, if the user has weighed it."""
        return self._part(
            self.corrections.cooked_weight_g and 100 / self.corrections.cooked_weight_g
        )

    @property
    def eaten_share(self) -> float | None:
        whole = {"percent": 100, "servings": self.servings, "g": self.corrections.cooked_weight_g}
        eaten, of = self.corrections.eaten, whole[self.corrections.eaten_unit]
        return eaten / of if eaten and of else None

    @property
    def eaten(self) -> Nutrition | None:
        return self._part(self.eaten_share)

    def _part(self, share: float | None) -> Nutrition | None:
        if self.total is None or not share:
            return None
        return {name: value and value.times(share) for name, value in self.total.items()}

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. docs/results.md describes every key."""
        as_json: dict[str, Any] = _as_json(
            {
                "format": FORMAT,
                "food_table": self.food_table,
                "table": self.table,
                "carbohydrate": self.carbohydrate,
                "cooking": self.cooking and asdict(self.cooking),
                "estimator": self.estimator,
                "title": self.title,
                "scope": self.scope,
                "duration_s": self.duration_s,
                "servings": self.servings,
                "total": _nutrition_dict(self.total),
                "per_serving": _nutrition_dict(self.per_serving),
                "per_100g": _nutrition_dict(self.per_100g),
                "eaten": _nutrition_dict(self.eaten),
                "ingredients": [row.to_dict() for row in self.ingredients],
                "left_out": [row.to_dict() for row in self.left_out],
                "not_understood": self.findings.not_understood,
                "keyframes": [asdict(keyframe) for keyframe in self.keyframes],
                "final_dish": self.final_dish and asdict(self.final_dish),
                "questions": [asdict(q, dict_factory=_without_unset) for q in self.questions],
                "warnings": self.warnings,
                "provenance": self.provenance and asdict(self.provenance),
                "findings": asdict(self.findings, dict_factory=_without_unset),
                "corrections": asdict(self.corrections, dict_factory=_without_unset),
            }
        )
        return as_json


def _with_every_nutrient(values: dict[str, Any]) -> None:
    """Those that a stored result lacks are unknown."""
    if NUTRIENTS[-1] not in values:
        values.update({name: values.get(name) for name in NUTRIENTS})


def _without_unset(items: list[tuple[str, Any]]) -> dict[str, Any]:
    """Keys that are newer than format 1 stand only where they say something."""
    return {key: value for key, value in items if value or key not in _NEWER_KEYS}


def kilojoules(nutrition: Nutrition) -> Range | None:
    return nutrition["kcal"] and nutrition["kcal"].times(KJ_PER_KCAL)


def _nutrition_dict(nutrition: Nutrition | None) -> dict[str, Any] | None:
    if nutrition is None:
        return None
    with_kj = nutrition | {"kj": kilojoules(nutrition)}
    return {
        name: value and value.to_dict("kcal" if name == "kj" else name)
        for name, value in with_kj.items()
    }


def _as_json(value: Any) -> Any:
    """Tuples as lists, so that the result equals what a reader of the JSON gets."""
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    return [_as_json(item) for item in value] if isinstance(value, tuple | list) else value
