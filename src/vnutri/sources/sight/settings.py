"""The hand-set numbers of sight."""

from dataclasses import dataclass


@dataclass
class Settings:
    food_logit_scale: float = 80.0
    """From the cosine with a food's prompt to its logit."""
    reach_s: float = 2.0
    """In a wide view, scores are averaged over this much before and after a frame."""
    food_bias: float = -1.0
    """Added to the log odds that a frame shows food, ..."""
    food_steepness: float = 2.0
    """... which are then multiplied by this."""
    photo_bias: float = 2.3
    """In place of `food_bias`, for a photo."""
    dish_logit_scale: float = 70.0
    """From the cosine with a dish's prompt to its logit."""
    process_share: float = 0.3
    """The part that the whole process has, beside the final frames, in naming the dish."""
    unplated_trust: float = 0.5
    """How far the picture names the dish where nothing looks finished."""
    any_dish_share: float = 0.15
    """The part of a food's prior that is of any dish, in case the dish is wrong."""
    passes: float = 2
    """Each look narrows down the dish, and the next favours the foods that belong in it."""
    part_share: float = 0.7
    """A small window is this much itself, and for the rest the picture that it is part of."""
    same_view_cosine: float = 0.88
    """Moments this alike say less than different ones would."""
    competition: float = 1.5
    """A food has the share of a view that better-seen ones left, to this power."""
    moments_needed: float = 0.8
    """A food is judged by its best moments: one, and this times the root of their number."""
    even_likeness: float = 0.25
    """A food with this likeness counts half in naming the dish, ..."""
    least_company: float = 0.2
    """... and one that counts less than this says nothing of the other foods."""
    plain_prior_power: float = 0.2
    """What is left of the foods' frequencies in the plain likeness. A common food is the best guess
    for any blur, so it must also look like itself."""
    least_probability: float = 0.15
    """A less likely food is not reported."""
    even_activity: float = 0.5
    """A wide view is as likely a cook as not at these log odds of work against chores, ..."""
    most_work_frames: float = 30
    """... in its best tenth, or in so many frames."""
    chores_share: float = 0.5
    """Footage with more cleaning and browsing than this ..."""
    activity_among_chores: float = 3.3
    """... is no cook below these log odds."""
    ending_from: float = 0.7
    """A cook is whole if from this share of it on ..."""
    least_served: float = 0.35
    """... a frame looks served with this probability."""
    least_vessel: float = 0.3
    """The share of the second half that must show a pan, pot or tray for it to size the batch."""
    surely_whole: float = 0.8
    """A food is counted in views where it is this surely whole, ..."""
    plainly_shown: float = 0.25
    """... and has this likeness."""
    most_one_or_two: float = 0.05
    """The probability that a view which is counted may leave to one or two."""
    least_count: float = 4
    """A lower count is not used."""
    count_spread: float = 0.3
    """Of the weight that a count gives."""
    written_odds: float = 0.2
    """The encoder reads, so it also sees a food whose name is in a watermark."""


@dataclass
class Weights:
    """From the clues to the log odds that a food is in the dish. scripts/fit_sight.py fits them."""

    bias: float = 3.53
    likeness: float = 0.49
    """The log of its probability in its best moments, given the dish."""
    plain_likeness: float = 0.67
    """The same, with next to no regard for what is usual."""
    dish: float = 0.51
    """The log odds that such a dish holds it."""
    company: float = 0.65
    """Its mean affinity with the other foods."""
    mixture: float = -3.14
    """Whether it is a food that mixtures of others look like."""
    close_up_bias: float = -1.01
    close_up_plain_likeness: float = -0.30
    """What those two gain in an edited video or a photo, where all food looks clearer."""


SETTINGS = Settings()
WEIGHTS = Weights()
