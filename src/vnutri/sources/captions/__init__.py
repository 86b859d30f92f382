"""Text in the picture: captions, ingredient cards and pack sizes."""

from vnutri.sources.contract import Source

CAPTIONS = Source(
    "caption",
    rank=3,
    can_measure=True,
    evidence_words="captioned",
    amount_words="shown on screen",
    module=f"{__name__}.reading",
    is_optional=True,
    is_the_cooks_word=True,
    is_deliberate=True,
)
LABEL = Source(
    "label", rank=8, can_measure=False, evidence_words="read on a packet", is_a_likeness=True
)
"""Text that is part of the kitchen. It is found along with the captions, so it is never asked."""
