"""The ways of cooking that retention factors tell apart."""

from dataclasses import dataclass
from typing import Literal, get_args

from vnutri.common.errors import InputError

Method = Literal["raw", "baked", "grilled", "fried", "simmered", "boiled", "steamed", "reheated"]
"""What is `simmered` is eaten with its liquid, and what is `boiled` is drained."""
METHODS: tuple[Method, ...] = get_args(Method)
Origin = Literal["user", "steps", "title", "talk", "dish"]
_OTHER_NAMES: dict[str, Method] = {
    **dict.fromkeys(("none", "cold", "uncooked"), "raw"),
    **dict.fromkeys(("roasted", "roast"), "baked"),
    **dict.fromkeys(("broiled", "barbecued"), "grilled"),
    **dict.fromkeys(("sauteed", "sautéed", "stir-fried", "deep-fried"), "fried"),
    **dict.fromkeys(("stewed", "braised"), "simmered"),
}
_ORIGIN_WORDS: dict[Origin, str] = {
    "user": "as stated",
    "steps": "from the recipe's steps",
    "title": "from the title",
    "talk": "from the cook's words",
    "dish": "guessed from the kind of dish",
}


@dataclass(frozen=True)
class Cooking:
    method: Method
    learnt_from: Origin
    minutes: float | None = None
    """The longest time on the heat that was stated. It decides how much alcohol is left."""

    def __str__(self) -> str:
        time = f" for {self.minutes:g} min" if self.minutes else ""
        return f"{self.method}{time}, {_ORIGIN_WORDS[self.learnt_from]}"


def method_named(name: str) -> Method:
    known: dict[str, Method] = {method: method for method in METHODS} | _OTHER_NAMES
    if method := known.get(name.strip().lower()):
        return method
    raise InputError(f"{name!r} is not a way of cooking; choose from {', '.join(METHODS)}")
