"""A vision-language model's account of the keyframes and the final dish."""

from vnutri.sources.contract import Source

VLM = Source(
    "vlm",
    rank=5,
    can_measure=False,
    evidence_words="seen by the vision-language model",
    amount_words="judged by the vision-language model",
    module=f"{__name__}.weighing",
    is_a_likeness=True,
)
