"""Foods and the dish, as recognised in the pictures."""

from vnutri.sources.contract import Source

SIGHT = Source(
    "sight",
    rank=6,
    can_measure=False,
    evidence_words="seen",
    amount_words="counted in the picture",
    is_a_likeness=True,
    module=f"{__name__}.looking",
    models=("google/siglip2-base-patch16-224",),
)
