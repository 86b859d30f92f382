"""The dish, as recognised in the pictures."""

import numpy as np
from scipy.special import expit, softmax

from vnutri.foods.dishes import dishes
from vnutri.foods.typical import Floats
from vnutri.selection.prompts import prompts
from vnutri.selection.scan import Scan
from vnutri.selection.scenes import log_odds_of
from vnutri.sources.sight.frames import food_in_view
from vnutri.sources.sight.settings import SETTINGS


def name_dish(scan: Scan, final_weights: Floats) -> dict[str, float]:
    """The probability of each likely dish, from the final frames and, less, from the process."""
    has_food, views = food_in_view(scan), scan.closest_views()
    weights = (1 - SETTINGS.process_share) * final_weights + SETTINGS.process_share * has_food / (
        has_food.sum() + 1e-9
    )
    embedding = (weights @ views).astype(np.float32)
    probabilities = softmax(
        SETTINGS.dish_logit_scale
        * prompts().similarity("dishes", embedding / np.linalg.norm(embedding))
    )
    # A pan on the hob says less about the dish than a plate does.
    probabilities *= SETTINGS.unplated_trust + (
        0.95 - SETTINGS.unplated_trust
    ) * final_weights @ expit(log_odds_of(("finished", "eat"), views))
    likely = np.argsort(-probabilities)[:12]
    return {
        dishes()[i].name: round(float(probabilities[i]), 4)
        for i in likely
        if probabilities[i] > 0.005
    }
