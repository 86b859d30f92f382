"""How much the moments of a cook look like each family of food, once look-alikes have competed."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from vnutri.foods.table import Food
from vnutri.foods.typical import Floats
from vnutri.selection.prompts import Vectors, visible_foods
from vnutri.selection.scan import Scan
from vnutri.sources.sight.frames import (
    family_of_food,
    food_in_view,
    food_scores,
    steadied,
    sum_by_family,
)
from vnutri.sources.sight.settings import SETTINGS

_MOST_MOMENTS = 400


@dataclass(frozen=True)
class Likeness:
    peaks: Floats
    """For each family, its mean probability over the moments that show it best."""
    by_moment: Floats
    """(moments, families)."""
    by_food: Floats
    """(moments, visible foods)."""

    def variety(self, family: int) -> Food:
        members = np.flatnonzero(family_of_food() == family)
        best = (self.by_moment[:, family] @ self.by_food[:, members]).argmax()
        return visible_foods()[int(members[best])]


@dataclass(frozen=True)
class Sightings:
    times_s: Floats
    embeddings: Vectors
    scores: Floats
    """(moments, views, visible foods). The first view is of all the work, the rest of its parts."""
    view_weights: Floats
    weights: Floats
    """For each moment, whether it shows food, less if many others look just like it."""

    is_wide: bool

    @classmethod
    def of(cls, scan: Scan) -> Sightings:
        moments = scan.moments
        has_food = food_in_view(scan)[moments.frames]
        # Of long footage, the best moment of each of so many stretches.
        stretches = np.array_split(np.arange(len(has_food)), min(len(has_food), _MOST_MOMENTS))
        kept = np.array([stretch[has_food[stretch].argmax()] for stretch in stretches])
        frames, has_food = moments.frames[kept], has_food[kept]
        whole, looks = scan.hand_embeddings[frames], moments.embeddings[kept].astype(np.float32)
        share = SETTINGS.part_share
        parts = share * moments.parts[kept].astype(np.float32) + (1 - share) * whole[:, None]
        scores = [steadied(food_scores(whole), scan, frames)[:, None], food_scores(parts)]
        alike = (looks @ looks.T > SETTINGS.same_view_cosine) @ has_food + 1 - has_food
        return cls(
            scan.times_s[frames],
            looks,
            np.concatenate(scores, axis=1).astype(np.float32),
            np.column_stack([np.ones(len(kept)), np.sqrt(moments.part_weights[kept])]),
            has_food / np.sqrt(alike.clip(1)),
            scan.is_wide,
        )

    def likeness(self, prior: Floats) -> Likeness:
        """`prior` is for each visible food."""
        by_food = softmax(self.scores + np.log(prior).astype(np.float32), axis=-1)
        by_family = sum_by_family(by_food)
        # The best-seen family explains its views first. The next has only what it left, and so on.
        order = np.argsort(-self._peaks(self._by_moment(by_family)))
        ranked = by_family[..., order]
        left = (1 - ranked.cumsum(axis=-1) + ranked).clip(0)
        by_family[..., order] = ranked * left**SETTINGS.competition
        by_moment = self._by_moment(by_family)
        return Likeness(self._peaks(by_moment), by_moment, by_food.max(axis=1))

    def _by_moment(self, by_family: Floats) -> Floats:
        best_view = (by_family * self.view_weights[..., None]).max(axis=1)
        return np.asarray((by_family[:, 0] + best_view) / 2 * np.sqrt(self.weights)[:, None])

    def _peaks(self, by_moment: Floats) -> Floats:
        """In longer footage chance has more tries, so more moments must agree."""
        count = round(1 + SETTINGS.moments_needed * np.sqrt(self.weights.sum()))
        return np.asarray(np.sort(by_moment, axis=0)[-count:].mean(axis=0))
