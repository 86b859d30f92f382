"""The name that the user gives the dish."""

from vnutri.sources.contract import Source

NAME = Source(
    "name",
    rank=7,
    can_measure=False,
    evidence_words="in the dish's name",
    module=f"{__name__}.reading",
)
