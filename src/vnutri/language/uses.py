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
_SOLID_DAIRY = ("tofu", "tempeh", "seitan", "cheese", "egg")
_COATINGS = ("flour", "breadcrumbs", "cornflour", "cornmeal", "semolina", "cornflakes")
_COATED = ("tofu", "cheese", "aubergine", "courgette", "onion", "mushroom", "cauliflower", "okra")
_FLESH = ("meat", "fish")
_LAST_CHARS = 120
_LEAST_MEASURED, _MEASURED_SHARE = 4, 0.6


def is_soaked_in(food: Food) -> bool:
    """Whether it can be a part of a marinade or a brine, and not what lies in it."""
    return food.kind in _SOAKED_IN and food.family not in _SOLID_DAIRY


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
        if says("heading", "uneaten", heading) and food.kind not in _FLESH:
            return "uneaten"
        is_marinade = phrase.cue == "marinade" or says("heading", "marinade", heading)
        if is_soaked_in(food) and (
            says("heading", "brine", heading) or self._is_poured_away(food, is_marinade)
        ):
            return "brine"
        if is_marinade and is_soaked_in(food):
            return "marinade"
        if self._is_dredged_in(food, heading):
            return "dredge"
        if self._is_strained(heading):
            return "strained"
        if food.is_fat and self._is_fried and not says("anywhere", "mixed_in", heading):
            return "fried_dish"
        # Where nearly all else has an amount, "sour cream" without one is put on the table.
        is_topping = phrase.amount is None and self._is_measured
        is_topping = is_topping and not (food.is_fat or food.family == "frosting")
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
        soaking = self._up_to("anywhere", "soaking")
        # Steps that name no food, such as "Steep for an hour", are about them all.
        is_of_all = soaking and not any(
            self._is_named_in(p.food, self._steps) for p in self.phrases
        )
        return is_marinade or bool(
            not has_heading and (is_of_all or self._is_named_in(food, soaking))
        )

    def _is_dredged_in(self, food: Food, heading: str) -> bool:
        is_coated = any(p.food.kind in _FLESH or p.food.family in _COATED for p in self.phrases)
        if says("heading", "dredge", heading):
            return is_coated and food.family in (*_COATINGS, "egg", "milk", "buttermilk")
        # Without a heading, only where the steps have no other use for much flour.
        has_heading = any(says("heading", "dredge", each.lower()) for each in self.headings)
        is_only_use = not (has_heading or says("anywhere", "dough", self._steps))
        is_dredged = is_coated and is_only_use and says("step", "dredged", self._steps)
        return is_dredged and food.family in _COATINGS

    def _is_strained(self, heading: str) -> bool:
        is_stock = says("heading", "stock", heading or self.title.lower())
        # In a soup, what is strained out early on is only a part of the list.
        is_last = not any(self.headings) and says("marker", "strain", self._steps[-_LAST_CHARS:])
        return is_last or (is_stock and says("step", "strained", self._steps))

    def _is_drained(self, food: Food) -> bool:
        is_raw = forms.is_fatty(food) and forms.is_raw_flesh(food) and "drained" not in food.name
        is_browned = food.family in ("minced meat", "sausage", "bacon")
        return is_raw and is_browned and says("step", "fat_drained", self._steps)
