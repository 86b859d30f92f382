"""The hand-set numbers of the itemised estimator. Spreads are standard deviations of logarithms."""

from dataclasses import dataclass


@dataclass
class Settings:
    # Roles
    bath_g: float = 250
    """More fat than this in a fried dish is a bath to fry in."""
    unsaid_bath_g: float = 420
    """And so is this much beside meat or vegetables, though nothing is said of frying."""
    absorbed_share: float = 0.07
    """Of a bath, this share of the fried food's weight is eaten, ..."""
    pan_g: float = 42
    """... and at least this much of a stated one: three tablespoons stay in the pan's food."""
    absorbed_spread: float = 0.45
    most_sodium_g: float = 58
    """A food without energy that holds more (150 g of salt does) is a crust, a cure or a brine."""
    coating_clings: float = 0.3
    """Of the food's weight, at most this much of a dredge or a marinade sticks to it, ..."""
    dusting_clings: float = 0.12
    """... of flour alone, with nothing wet to hold it, ..."""
    brine_clings: float = 0.1
    """... and of a brine, or a marinade that is drained off."""
    least_excess: float = 2
    """A dredge is counted in full unless it is this many times what sticks."""
    strained_share: float = 0.08
    """Of what is strained out of a stock."""
    clinging_spread: float = 0.4
    film_g: float = 7
    """What greases a tin or dusts a board."""
    garnish_share: float = 0.3
    """Of a food's usual amount, ..."""
    garnish_most_g: float = 40
    """... up to this."""

    # Which rows
    likely: float = 0.5
    """The probability that a food which was only seen, or not observed at all, needs."""
    likely_alcohol: float = 0.85
    """What an alcoholic drink needs. Juice, tea and vinegar look like wine."""
    worth_asking: float = 0.25
    """A food between this and likely is a question, and its chance of energy is unidentified."""
    unseen_odds: float = 0.5
    """For a usual food of the dish that would show in the pictures, and did not."""
    unsaid_odds: float = 0.15
    """Where the cook names the ingredients, few go in without a word."""
    named_in_full: float = 6
    """That holds in full once so many are named."""
    look_alike_odds: float = 0.3
    """For a seen meat, fish, sauce, grain or oil, where another of its kind is named."""
    conflict_ratio: float = 1.25
    """Two sources' amounts that differ by more get a note."""

    # The batch
    video_servings: float = 4
    """What an edited recipe video makes of a meal."""
    vessel_weight: float = 0.5
    """How far the look of the pan moves the batch from what a household usually makes."""
    list_weight: float = 0.6
    """How far a rich list of ingredients means more servings rather than richer ones."""
    batch_spread: float = 0.55
    """1.2 to 5 servings is the 80% range of a household meal."""
    batch_spread_given_servings: float = 0.3
    published_size_spread: float = 0.35
    """The part of a typical amount's spread that comes from published recipes differing in size."""
    main_share: float = 0.08
    """A food that usually makes up this much of the dish's weight says how large the batch is."""
    most_log_surprise: float = 2.0
    """An amount that is further than this from the expected one says no more about the batch."""
    yield_spread: float = 0.2
    """Of the cooked weight, given the ingredients."""

    # Ranges
    composition_spread: float = 0.12
    """A table's entry is an average of a food: brands, cuts and ripeness differ from it."""
    mismatch_probability: float = 0.1
    """That an amount is of the food in another form, such as cooked for dry or lean for fat, ..."""
    mismatch_spread: float = 0.8
    """... and how far that moves it."""
    less_spread: float = 0.33
    """All rows move together too. Downwards: trimmings, drained fat, what stays in the pan ..."""
    more_spread: float = 0.15
    """... and upwards, which is less: generous measures."""
    mistaken_share: float = 0.6
    """A food that was wrongly observed is mostly another food, so its energy is not all gone."""
    missed_share: float = 0.12
    """The energy in foods that footage does not show, against that of the rows."""
    unread_g: float = 60
    """The weight of a line, or of one item of it, that could not be read."""


SETTINGS = Settings()
