"""The hand-set numbers of the scale."""

from dataclasses import dataclass


@dataclass
class Settings:
    """From readings to amounts of foods. No real video of a scale measures these."""

    settled_s: float = 0.9
    """A reading counts once it has held this long, ..."""
    steady_g: float = 1.01
    """... within this much."""
    still_held_s: float = 1.5
    """That of a still is taken to have held if no other follows within this time."""
    least_g: float = 2.0
    """The lightest weighing, ..."""
    most_g: float = 10_000.0
    """... and the heaviest."""
    session_gap_s: float = 90.0
    """After so long without a reading, the scale may have been used unseen."""
    lightest_bowl_g: float = 20
    """Anything lighter is not a bowl."""
    lightest_bowl_in_stills_g: float = 100
    """Stills miss the pouring, so there a lighter first weight that goes on rising is food."""
    named_before_s: float = 8.0
    """A food that is named this long before a weighing, ..."""
    named_after_s: float = 3.0
    """... or this long after it, is what was weighed."""
    seen_around_s: float = 1.5
    """Otherwise the frames this near to it are asked."""
    usual_amount_spread: float = 1.5
    """How far a food's usual amount helps to recognise it."""
    least_probability: float = 0.3
    """A weight whose food is less sure than this is not counted, ..."""
    not_a_bowl_probability: float = 0.6
    """... and one that may be a bowl needs this."""
    spread: float = 0.02
    """The doubt about a reading, ..."""
    spread_with_bowl: float = 0.35
    """... and about one whose zero was not seen."""


@dataclass
class Reading:
    """Finding and reading displays. A change needs the networks to run again."""

    least_heat: float = 0.25
    """What the finder must give a row of digits."""
    most_rows: int = 4
    """So many rows of a picture are read."""
    least_row_probability: float = 0.1
    """A row that the reader gives less than this at a glance, either way up, is passed over."""
    least_agreement: float = 0.62
    """What the several views of a row must give one reading."""
    dark_digits_ratio: float = 0.6
    """Digits are dark if a row reaches this far below its usual level, for how far above."""
    width_spread: float = 0.08
    """The doubt about how many digits a row is wide, for each digit and two more."""
    least_doubt: float = 0.01
    """What is always left for a number that no view read."""
    least_lone_heat: float = 0.8
    """What the finder must give a single digit that has no unit."""
    least_unit_probability: float = 0.75
    """A unit that is less sure than this is not read."""
    turned_over_weight: float = 0.5
    """How much a reading counts if it needs the picture turned past a side."""
    searches: int = 20
    """Short footage is searched often enough to give so many pictures."""
    follow_every_s: float = 0.5
    """A display that was found is read this often."""
    context_heights: float = 9
    """The surroundings that tell a scale from a timer, in heights of its digits."""
    least_scale_log_odds: float = 0.5
    """What the surroundings and the unit together must say for a scale against other devices."""
    most_unit_log_odds: float = 6.0
    """The most that a clearly read unit adds to that: a microwave oven may show grams too."""


SETTINGS = Settings()
READING = Reading()
