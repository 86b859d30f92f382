"""A change as the page sends it, checked and turned into a step."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from vnutri.common.clock import format_time
from vnutri.common.errors import InputError
from vnutri.common.numerals import parse_grams, parse_number
from vnutri.estimation.result import Estimate
from vnutri.foods.cooking import Method
from vnutri.language.lexicon import Lexicon
from vnutri.records import changes
from vnutri.records.corrections import Step

Text = Annotated[str, Field(min_length=1, max_length=300)]
Typed = float | Text | None
_SETTING_WORDS = {
    "title": "name",
    "servings": "servings",
    "cooked_weight_g": "cooked weight",
    "eaten": "portion eaten",
    "eaten_unit": "portion eaten is in",
    "cooking": "way of cooking",
}
_EATEN_UNITS = {"percent": "%", "servings": " servings", "g": " g", "": ""}
_SLACK_S, _LAST_FRAME_S = 2.0, 0.02


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    title: Text | None = None
    final_time_s: float | None = None
    servings: Typed = None
    cooked_weight_g: Typed = None
    eaten: Typed = None
    eaten_unit: Literal["percent", "servings", "g"] = "percent"
    cooking: Method | None = None

    def as_numbers(self) -> dict[str, Any]:
        """The fields that were sent."""
        sent = self.model_dump(exclude_unset=True)
        in_grams = {"cooked_weight_g": True, "eaten": self.eaten_unit == "g", "servings": False}
        for name, is_grams in in_grams.items():
            if isinstance(text := sent.get(name), str):
                sent[name] = (
                    parse_grams(text)
                    if is_grams
                    else parse_number(text, may_group_with_points=False)
                )
        return sent


class Change(BaseModel):
    """One of: a row with an amount, a confirmation, a status or a food; a line to add; settings."""

    row: Text | None = None
    amount: Text | None = None
    confirm: bool = False
    """The row's typical amount is about right."""
    status: Literal["counted", "discarded", "removed"] | None = None
    food: Text | None = None
    query: Text | None = None
    """The search that `food` was picked from."""
    add: Text | None = None
    settings: Settings | None = None


def step_of(change: Change, estimate: Estimate, lexicon: Lexicon) -> Step:
    if change.row and change.amount:
        return changes.set_amount(estimate, change.row, change.amount, lexicon)
    if change.row and change.confirm:
        return changes.confirm_amount(estimate, change.row)
    if change.row and change.status:
        return changes.set_status(estimate, change.row, change.status)
    if change.row and change.food:
        for food in changes.suggest_foods(change.query or change.food, lexicon):
            if food.name == change.food:
                return changes.swap_food(estimate, change.row, food, lexicon)
        raise InputError(f"No food in the table is called {change.food!r}.")
    if change.add:
        return changes.add_line(estimate, change.add, lexicon)
    settings = change.settings.as_numbers() if change.settings else {}
    if not settings:
        raise InputError("The change is empty.")
    if (time_s := settings.get("final_time_s")) is not None:
        time_s = _with_a_frame(estimate, time_s)
        return Step(f"final frame: {format_time(time_s)}", settings={"final_time_s": time_s})
    return Step(_in_words(settings), settings=settings)


def _with_a_frame(estimate: Estimate, time_s: float) -> float:
    """A player stops after the last frame, and later still if the sound goes on."""
    start_s = estimate.findings.start_s
    end_s = start_s + (estimate.duration_s or 0)
    if not start_s - _SLACK_S <= time_s <= end_s + _SLACK_S:
        raise InputError(
            f"That time is outside what was estimated, {format_time(start_s)} to "
            f"{format_time(end_s)}."
        )
    if time_s == estimate.findings.final_time_s:  # A photo stands at the very end.
        return time_s
    return round(max(start_s, min(time_s, end_s - _LAST_FRAME_S)), 3)


def _in_words(settings: dict[str, Any]) -> str:
    units = {"cooked_weight_g": " g", "eaten": _EATEN_UNITS[settings.get("eaten_unit", "")]}
    said = {
        name: f"{value:g}{units.get(name, '')}" if isinstance(value, float) else value or "cleared"
        for name, value in settings.items()
        if name != "eaten_unit" or "eaten" not in settings
    }
    return ", ".join(f"{_SETTING_WORDS.get(name, name)}: {words}" for name, words in said.items())
