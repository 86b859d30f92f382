"""The hand-set numbers of weighing a vision-language model's answers."""

from dataclasses import dataclass


@dataclass
class Settings:
    shortlist: int = 8
    """Sight bears a name out if it is among so many of its own for that frame, ..."""
    borne_out_if_right: float = 0.7
    """... as this share of right names are, ..."""
    borne_out_if_wrong: float = 0.25
    """... and this share of wrong ones."""
    least_trust: float = 0.1
    """The share of a model's names that are right is taken to be from this ..."""
    most_trust: float = 0.85
    """... to this."""
    trusted: float = 0.6
    """From this trust on, its amounts are used."""
    amount_spread: float = 0.5
    """Of an amount that is judged by eye."""


SETTINGS = Settings()
