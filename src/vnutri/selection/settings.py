"""The hand-set numbers of selecting frames."""

from dataclasses import dataclass


@dataclass
class Settings:
    """Those that work on the scan."""

    half_window_s: float = 1.0
    """Scores are averaged over this much before and after a frame."""
    cook_bias: float = 3.0
    """Any pan with a hand over it looks a little like pouring, so stirring gets a start, in log
    odds, ..."""
    prepare_bias: float = 1.5
    """... and so does cutting."""
    addition_bias: float = 1.5
    """Added to the log odds of an addition, so that a usual one scores about a half."""
    change_over_s: float = 2.0
    """An addition changes the picture within this time, ..."""
    usual_change: float = 0.08
    """... by about this cosine distance, ..."""
    change_weight: float = 1.5
    """... which counts this much in its log odds."""
    least_keyframe_score: float = 0.15
    """No window with a lower score of an addition is a keyframe."""
    keyframes_apart_s: float = 2.0
    """Keyframes are at least this far apart."""
    same_moment_cosine: float = 0.9
    """Frames this alike show the same moment, ..."""
    same_moment_within_s: float = 30.0
    """... if they are within this time."""
    late_log_odds: float = 4.0
    """What the last frame gains as the final dish, ..."""
    late_share: float = 0.15
    """... falling off over this share of the footage."""
    opening_log_odds: float = 2.0
    """What the opening of an edited video gains, ..."""
    opening_s: float = 3.0
    """... for this long."""
    likeness_weight: float = 8.0
    """The final frame should look like the other candidates, ..."""
    sharpness_weight: float = 0.5
    """... and be sharp."""


@dataclass
class Cooks:
    """Finding the separate cooks in a day's footage. No real data measures these."""

    longest_break_s: float = 20 * 60
    """A pot may simmer unwatched for a while, but a longer break parts two cooks."""
    least_food_s: float = 45
    """A cook shows food for at least this long."""
    margin_s: float = 20
    """It is kept from this long before its first food to as long after its last."""
    burst_gap_s: float = 60
    """Frames with food within this time of each other are one burst, ..."""
    least_burst_frames: int = 3
    """... which counts if it has so many."""
    burst_gap_stills: int = 3
    """Stills with food are one burst also if they are so few stills apart, ..."""
    margin_stills: int = 2
    """... and a cook keeps so many on each side."""


@dataclass
class Scanning:
    """Which frames are embedded. A change needs the networks to run again."""

    wide_log_odds: float = -1.5
    """Footage is a wide view if a head camera has these log odds against a close-up, ..."""
    most_probes: int = 9
    """... over up to so many frames."""
    close_s: float = 2.0
    """The longest step where food is handled."""
    coarse_s: float = 4.0
    """The step of the first pass through long footage."""
    usual_images: int = 240
    """Short footage is sampled densely enough to embed so many. A close look is one more."""
    images_per_s: float = 0.5
    """The work allowed for long footage, in images embedded per second of it."""
    pixels_per_image: float = 60e6
    """Decoding so many pixels costs as much as embedding one image."""
    unchanged_levels: float = 1.0
    """A frame whose grey levels differ less than this from the last is not embedded again."""


@dataclass
class Work:
    """Finding where the work is. Lengths are shares of the picture. A change needs the networks
    to run again."""

    reach: float = 0.2
    """Food this near to the hands is in use, ..."""
    far_weight: float = 0.2
    """... and other food counts this much, times its distance from the edge."""
    hand_weight: float = 0.5
    """What the hands count beside food, which they often hide."""
    faint_hand: float = 0.002
    """A trace of a hand that is fainter than this says little."""
    blank_levels: float = 1.5
    """A patch whose levels vary less than this is blank."""
    least_food: float = 0.02
    """What a patch without food counts in a small window."""
    spot: float = 0.13
    """The close look is centred on the spot of this size with the most work."""
    side_per_hand: float = 1.9
    """Its side, against that of a square as large as the hands usually are, ..."""
    least_side: float = 0.3
    """... from this ..."""
    most_side: float = 0.58
    """... to this. Closer than that, a head camera's food was recognised less well."""
    with_hands: float = -3.5
    """The log odds of a scene with food that a frame needs for a close look, if hands show, ..."""
    without_hands: float = -0.5
    """... and if none do."""
    whole_share: float = 0.2
    """The part that the whole picture keeps beside a close look."""


SETTINGS = Settings()
WORK = Work()
COOKS = Cooks()
SCANNING = Scanning()
