"""How much a cook makes at a time, before any amount is known."""

import math
from dataclasses import dataclass

import numpy as np

from vnutri.estimation.findings import Setting
from vnutri.estimation.itemised.settings import SETTINGS
from vnutri.foods.dishes import COURSES, dishes
from vnutri.foods.typical import Floats, typical
from vnutri.sources.evidence import Vessel


@dataclass(frozen=True)
class Household:
    setting: Setting
    servings: float | None
    vessel: Vessel | None

    def log_batch(self, listed_kcal: float, dish: Floats) -> float:
        """The size of this batch against a published one. `dish` is the probability of each."""
        weight = SETTINGS.list_weight
        published_kcal = max(listed_kcal, 1.0) ** weight * typical().dish_kcal ** (1 - weight)
        return float(dish @ np.log(self._shares(published_kcal)))

    def usual_kcal(self, dish: Floats) -> float:
        published_kcal = typical().dish_kcal
        return float(np.exp(dish @ np.log(published_kcal * self._shares(published_kcal))))

    def _shares(self, published_kcal: Floats) -> Floats:
        """For each dish."""
        courses = [COURSES[each.course] for each in dishes()]
        published = (published_kcal / [course.serving_kcal for course in courses]).clip(1)
        if self.servings:
            return np.asarray(self.servings / published)
        made = np.array([course.home_servings or math.inf for course in courses])
        if self.setting == "edited":
            made = np.where(made > 2, made.clip(SETTINGS.video_servings), made)
        if self.vessel:
            made = (
                made ** (1 - SETTINGS.vessel_weight) * self.vessel.servings**SETTINGS.vessel_weight
            )
        return np.asarray((made / published).clip(max=1))
