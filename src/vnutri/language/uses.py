"""What a recipe's headings and steps say of the use of its foods: fried in, dredged in, drained."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from vnutri.foods import forms
from vnutri.foods.table import Food
from vnutri.language.phrases import Cue, Phrase, says_fried
from vnutri.language.words import says, words

_SOAKED_IN = ("liquid", "oil", "sauce", "dairy", "powder", "spice")
_COATINGS = ("flour", "breadcrumbs", "cornflour", "cornmeal", "semolina", "cornflakes")
_FLESH = ("meat", "fish")
_LEAST_MEASURED, _MEASURED_SHARE = 4, 0.6


@dataclass(frozen=True)
class Context:
    title: str
    headings: Sequence[str]
    """Of each phrase."""
    phrases: Sequence[Phrase]
    method: str

    def with_uses(self) -> list[Phrase]:
        """A use that a line states itself stands."""
        phrases = []
        for heading, phrase in zip(self.headings, self.phrases, strict=True):
            if phrase.cue in ("ingredient", "marinade"):
                phrase = replace(phrase, cue=self._cue(heading.lower(), phrase))
            if self._is_drained(phrase.food):
                phrase = replace(phrase, food=forms.with_fat_drained(phrase.food))
            phrases.append(phrase)
        return phrases

    def _cue(self, heading: str, phrase: Phrase) -> Cue:
        food = phrase.food
        if food.is_fat and says_fried(heading) and says("heading", "frying", heading):
            return "frying" if says("anywhere", "deep_frying", self._steps) else "pan_frying"
        is_marinade = phrase.cue == "marinade" or says("heading", "marinade", heading)
        if food.kind in _SOAKED_IN and (
            says("heading", "brine", heading) or self._is_poured_away(food, is_marinade)
        ):
            return "brine"
        if is_marinade and food.kind not in _FLESH:
            return "marinade"
        if self._is_dredged_in(food, heading):
            return "dredge"
        if self._is_strained(heading):
            return "strained"
        if food.is_fat and self._is_fried and not says("anywhere", "mixed_in", heading):
            return "fried_dish"
        # Where nearly all else has an amount, "sour cream" without one is put on the table.
        is_topping = phrase.amount is None and self._is_measured and food.family != "frosting"
        return "side" if is_topping else "ingredient"

    @cached_property
    def _steps(self) -> str:
        return self.method.lower()

    @cached_property
    def _is_fried(self) -> bool:
        return any(map(says_fried, (self.title, *self.headings, self.method)))

    @cached_property
    def _is_measured(self) -> bool:
        foods = [p for p in self.phrases if p.food.kind not in ("spice", "herb")]
        measured = sum(phrase.amount is not None for phrase in foods)
        return measured >= max(_LEAST_MEASURED, _MEASURED_SHARE * len(foods))

    def _is_named_in(self, food: Food, text: str) -> bool:
        return not {words(food.name)[-1], words(food.family)[-1]}.isdisjoint(words(text))

    def _up_to(self, table: str, rule: str) -> str:
        """The steps as far as the first sentence in which the rule holds."""
        sentences = re.split(r"(?<=[.!])\s+|\n", self._steps)
        last = next((i for i, each in enumerate(sentences) if says(table, rule, each)), -1)
        return " ".join(sentences[: last + 1])

    def _is_poured_away(self, food: Food, is_marinade: bool) -> bool:
        if not says("marker", "drain_liquid", self._steps) or says("step", "kept", self._steps):
            return False
        has_heading = any(says("heading", "marinade", each.lower()) for each in self.headings)
        is_named = not has_heading and self._is_named_in(food, self._up_to("anywhere", "soaking"))
        return is_marinade or is_named

    def _is_dredged_in(self, food: Food, heading: str) -> bool:
        if says("heading", "dredge", heading):
            is_wash = food.family in ("egg", "milk", "buttermilk")
            is_coated = any(p.food.kind in (*_FLESH, "vegetable", "dairy") for p in self.phrases)
            return is_coated and (is_wash or food.family in _COATINGS)
        return (
            food.family in _COATINGS
            and says("step", "dredged", self._steps)
            and not any(says("heading", "dredge", each.lower()) for each in self.headings)
        )

    def _is_strained(self, heading: str) -> bool:
        is_stock = says("heading", "stock", heading or self.title.lower())
        return is_stock and says("step", "strained", self._steps)

    def _is_drained(self, food: Food) -> bool:
        is_raw = forms.is_fatty(food) and forms.is_raw_flesh(food) and "drained" not in food.name
        is_browned = food.family in ("minced meat", "sausage", "bacon")
        return is_raw and is_browned and says("step", "fat_drained", self._steps)
