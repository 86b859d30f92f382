"""The hand-set numbers of captions."""

from dataclasses import dataclass


@dataclass
class Settings:
    """From the lines that were read to running text."""

    remembered_s: float = 4.0
    """A line that comes back within this time is the same line."""
    new_sentence_s: float = 3.0
    """A longer pause between lines ends a sentence."""
    runs_on_s: float = 1.5
    """A bare weight belongs to a name that follows within this time."""
    read_again_s: float = 1.0
    """The same words with another number, within this time, are the same line."""
    same_line: float = 88
    """Of 100: how alike two readings of one line are."""
    line_gap: float = 1.2
    """Lines with a smaller gap between them, in heights, are one block."""
    most_counted: float = 24
    """A larger number with no unit beside a name is no count of it."""
    most_stray_words: float = 2
    """A line of a list has no more unknown words than this."""
    least_listed: float = 3
    """So many names of foods, one under another, are a list."""
    least_ticks: float = 4
    """A number that takes so many values in one place is a clock or a counter, ..."""
    ordered_share: float = 0.8
    """... if words stand with it, or this share of its steps go one way."""
    shortest_ticker: float = 10
    """Characters of a line that scrolls by."""
    staying_s: float = 6
    """Text that is on screen for so long stays, ..."""
    staying_share: float = 0.37
    """... if it is in this share of the samples, ..."""
    lasting_share: float = 0.75
    """... or in this share where it looks like a caption."""
    alike_anywhere: float = 80
    """Of 100: how alike two readings of text that stays are, ..."""
    alike_in_place: float = 70
    """... or a part of them in one place."""
    least_food_share: float = 0.2
    """With food in fewer of the frames, text counts only if it reads as a recipe."""
    fraction_spread: float = 0.45
    """Of an amount whose fraction is not sure. It reaches from a half to a third or a quarter."""
    captioned_foods: float = 5
    """A wide view has captions if its text names so many foods, or gives two amounts. ..."""
    label_probability: float = 0.35
    """... Otherwise it is on packets, whose food is in the dish with this probability."""


@dataclass
class Reading:
    """Where text is read. A change needs the networks to run again."""

    every_s: float = 0.24
    """A caption of half a second falls on two samples, and so can be seen to stand still."""
    quick_every_s: float = 0.16
    """Captions of a third of a second are found, ..."""
    longest_quick_s: float = 90
    """... in footage as short as a reel."""
    edge_levels: float = 70
    """Grey levels across an edge of a letter."""
    still_levels: float = 24
    """A pixel that changes by less stands still."""
    inked_share: float = 0.04
    """A cell with this share of still edges may hold text, ..."""
    least_cells: int = 2
    """... and so many side by side are read."""
    band_margin: float = 0.15
    """This share of the picture above and below is read too, for the food of a new amount."""
    probe_every_s: float = 3
    """Large footage is first probed this often, ..."""
    most_probes: int = 30
    """... in up to so many places."""
    longest_captioned_s: float = 3600
    """Longer footage is taken to be unedited."""
    still_edge_levels: float = 100
    """Text in a still is known by its contrast alone, so its edges need this much, ..."""
    still_inked_share: float = 0.08
    """... over this share of cells side by side. One kitchen still in 25 has that."""
    probed_stills: int = 12
    """The stills with the most such edges are read first, ..."""
    most_read_stills: int = 300
    """... and up to so many if those name foods."""
    most_captioned_stills: int = 3600
    """A longer run is taken to be unedited."""
    samples: int = 8
    """Whole pictures that are read to tell which text stays."""
    small_line_px: float = 22
    """A lower line is read again from a larger picture."""
    label_every_s: float = 120
    """One frame that looks like a packet is read for each such stretch, ..."""
    labels_apart_s: float = 10
    """... at least this far from the others."""


SETTINGS = Settings()
READING = Reading()
