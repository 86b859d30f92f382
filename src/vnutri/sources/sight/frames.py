"""What single frames show."""

from functools import cache

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logsumexp, softmax

from vnutri.foods.typical import Floats, families, food_rows, typical
from vnutri.selection.prompts import Vectors, prompts, visible_foods
from vnutri.selection.scan import Scan
from vnutri.selection.scenes import FOOD_SCENES, OTHER_SCENES, log_odds_of, scene_score, smoothed
from vnutri.sources.sight.settings import SETTINGS


def food_scores(hand_embeddings: Vectors) -> Floats:
    """(..., visible foods): log odds from the picture alone."""
    return SETTINGS.food_logit_scale * prompts().similarity("foods", hand_embeddings)


def steadied(values: Floats, scan: Scan, frames: np.ndarray | slice = slice(None)) -> Floats:
    """A wide view is shaky and never cut, so there a frame is averaged with its neighbours."""
    return smoothed(values, scan.times_s[frames], SETTINGS.reach_s) if scan.is_wide else values


def food_in_view(scan: Scan) -> Floats:
    """For each frame, the probability that food is being handled or shown."""
    log_odds = steadied(log_odds_of(FOOD_SCENES, scan.closest_views()), scan) + SETTINGS.food_bias
    # A photo shows no action to go by, so there the foods and dishes themselves are asked.
    photos = scan.embeddings[scan.is_photo]
    edible = logsumexp([scene_score(name, photos) for name in ("foods", "dishes")], axis=0)
    other = logsumexp([scene_score(name, photos) for name in OTHER_SCENES], axis=0)
    log_odds[scan.is_photo] = edible - other + SETTINGS.photo_bias
    return expit(SETTINGS.food_steepness * log_odds)


@cache
def family_of_food() -> np.ndarray:
    return np.array([families()[food.family] for food in visible_foods()])


@cache
def _into_families() -> csr_array[np.float32]:
    return csr_array((family_of_food()[:, None] == np.arange(len(families()))).astype(np.float32))


def sum_by_family(by_food: Floats) -> Floats:
    """(..., visible foods) to (..., families)."""
    flat: Floats = np.asarray(by_food.reshape(-1, by_food.shape[-1]) @ _into_families())
    return flat.reshape(*by_food.shape[:-1], -1)


def food_prior(dish_probabilities: Floats) -> Floats:
    """For each visible food, the share of such dishes that hold it."""
    share = SETTINGS.any_dish_share
    usual = (1 - share) * dish_probabilities + share * typical().dish_prior
    variety = (usual @ typical().variety)[[food_rows()[food.name] for food in visible_foods()]]
    return np.asarray((usual @ typical().presence)[family_of_food()] * variety)


def food_probabilities(scan: Scan, dish_probabilities: Floats) -> Floats:
    """(frames, visible foods): which food a frame shows, supposing that it shows one."""
    scores = steadied(food_scores(scan.hand_embeddings), scan)
    return np.asarray(softmax(scores + np.log(food_prior(dish_probabilities)), axis=-1))
