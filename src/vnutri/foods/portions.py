"""What the units of a food weigh, and how one statement of that is laid over another."""

from collections.abc import Mapping

SIZES = ("mini", "small", "large")
CUTS = ("piece", "fillet", "steak", "chop")
PARTS = (
    *("slice", "head", "bunch", "stalk", "stick", "leaf", "sheet", "ear", "pod", "ball", "loaf"),
    *("rack", "cube", "square", "bar", "nest", "scoop", "clove", "inch", "knob", "strip", "shot"),
)
CONTAINERS = ("can", "jar", "bottle", "tub", "pack", "pouch", "sachet")
UNITS = ("cup", "each", *SIZES, *CUTS, *PARTS, *CONTAINERS)
"""Each is grams of the edible part. A `cup` is 237 ml, and so gives the density."""
SHARES = ("bones", "bone", "whole", "drained")
"""Each is the edible share of a stated weight: `bones` of what is always sold with bone or shell,
`bone` of a cut said to be so, `whole` of a whole fish or a nut in its shell, and `drained` of the
contents of a can."""


def read_portions(text: str, edible_share: float | None = None) -> dict[str, float]:
    """From "cup=160 each=125 whole=refuse", in which `refuse` stands for `edible_share`."""
    portions = {}
    for item in text.split():
        key, _, value = item.partition("=")
        if value != "refuse":
            portions[key] = float(value)
        elif edible_share is None:
            raise ValueError(f"{text!r} asks for a refuse figure that its row does not have")
        else:
            portions[key] = edible_share
    return portions


def overlay(under: Mapping[str, float], over: Mapping[str, float]) -> dict[str, float]:
    """Both, with `over` winning. A zero in it takes the key away.

    Sizes and cuts go with the `each` that they came with: a small tomato is no small cherry tomato.
    """
    is_resized = "each" in over and over["each"] != under.get("each")
    stale = (*SIZES, *CUTS) if is_resized else ()
    kept = {key: value for key, value in under.items() if key not in stale}
    return {key: value for key, value in (kept | dict(over)).items() if value}
