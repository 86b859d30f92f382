"""Counting eggs, sausages and cuts of meat, where they lie whole in the pan or on the plate."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, softmax

from vnutri.foods.amount import Amount
from vnutri.foods.typical import Floats
from vnutri.language.lexicon import Lexicon
from vnutri.selection.prompts import Vectors, countable_foods, prompts
from vnutri.selection.scenes import SHARPNESS, scene_score
from vnutri.sources.evidence import Observation
from vnutri.sources.sight.settings import SETTINGS


def with_count(
    seen: Observation, views: Vectors, shows_it: Floats, lexicon: Lexicon
) -> Observation:
    """`shows_it` is how much each of the `views` looks like the food's family."""
    foods = [food for food in countable_foods() if food.family == seen.food.family]
    if not foods:
        return seen
    wholes = [scene_score(f"counted_{food.id}", views) for food in foods]
    best = int(np.argmax([shows_it @ whole for whole in wholes]))
    food = foods[best]
    is_whole = expit(wholes[best] - scene_score(f"uncounted_{food.id}", views))
    views = views[(is_whole > SETTINGS.surely_whole) & (shows_it > SETTINGS.plainly_shown)]
    if not len(views):
        return seen
    chances = softmax(SHARPNESS * prompts().similarity(f"counted_{food.id}", views), axis=1)
    # The encoder takes one or two for more, and spreads its guess where there is nothing to count.
    chances = chances[chances[:, :2].sum(axis=1) < SETTINGS.most_one_or_two]
    # They go in one by one, so the fullest views count.
    fullest = np.sort(chances @ np.arange(1, chances.shape[1] + 1))[-2:]
    if not len(fullest) or (count := round(float(fullest.mean()))) < SETTINGS.least_count:
        return seen
    amount = Amount(count * food.portions_g["each"], SETTINGS.count_spread)
    return replace(seen, food=lexicon[food.name], amount=amount, text=f"about {count} in view")
