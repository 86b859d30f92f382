"""One food of a line or a sentence, with the tokens that are about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from vnutri.language.measures import Measure
from vnutri.language.tokens import Token

Link = Literal["next", "times", "plus", "minus", "again"]
"""How a measure stands to the one before: "2 400 g", "2 x 400 g", "1 cup plus 2 tbsp", and the
same amount in other words, "1 cup (120 g)"."""


@dataclass(frozen=True)
class Stated:
    measure: Measure
    link: Link = "again"
    scope: str = ""
    """`each`, `total`, `drained` or nothing."""


@dataclass
class Item:
    name: list[Token] = field(default_factory=list)
    """The clause that names it."""
    stated: list[Stated] = field(default_factory=list)
    remarks: list[list[Token]] = field(default_factory=list)
    """Clauses after the name: "finely chopped", "for frying"."""
    glosses: list[list[Token]] = field(default_factory=list)
    """Other names for it: "(eggplant)", "such as cod"."""
    beside: list[Token] = field(default_factory=list)
    """The last of the foods that it is listed with: "chicken or *vegetable stock*"."""
    is_alternative: bool = False
    """`beside` follows an "or"."""
    unread: list[Token] = field(default_factory=list)
    """Amounts that are of no food, and no mere size of cut."""
    follows: bool = False
    """It goes on from the item before, and shares its amount: "1 cup peas and *carrots*"."""

    @property
    def tokens(self) -> list[Token]:
        return [*self.name, *(token for remark in self.remarks for token in remark)]

    @property
    def units(self) -> set[str]:
        """Beside a number or not."""
        return {s.measure.unit.name for s in self.stated if s.measure.unit} | {
            token.value for token in self.name if token.part == "unit"
        }

    def values(self, part: str) -> list[str]:
        return [token.value for token in self.tokens if token.part == part]

    def add_measures(self, tokens: Sequence[Token], link: Link = "again") -> None:
        scope = next((token.value for token in tokens if token.part == "scope"), "")
        if self.stated and len(tokens) == 2 and ("state", "drained") in [t.role for t in tokens]:
            scope = "drained"  # "A 400 g can (240 g drained)"
        previous = None
        for token in tokens:
            if token.measure and (is_amount(token) or not self.stated):
                is_next = previous is not None and previous.measure is not None
                self.stated.append(Stated(token.measure, "next" if is_next else link, scope))
                link = "again"
            previous = token


def is_amount(token: Token) -> bool:
    """More than an article."""
    return bool(token.measure and (token.measure.counted or token.measure.unit))
