"""What both panels are made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from vnutri.estimation.result import TYPICAL, Estimate, Range

Rule = Callable[[float], str]
"""From an amount to what is printed for it, with its unit."""
Layout = tuple[tuple[str, str, Rule, float | None, int], ...]
"""For each line: the nutrient, its name, its rounding, its daily value and its indent."""
UNKNOWN, AT_LEAST = "not known", "†"


@dataclass(frozen=True)
class Line:
    name: str
    cells: tuple[str, ...]
    indent: int = 0


@dataclass(frozen=True)
class Panel:
    estimate: Estimate
    headings: tuple[str, ...]
    lines: tuple[Line, ...]
    notes: tuple[str, ...]

    @property
    def has_gaps(self) -> bool:
        return any(AT_LEAST in cell for line in self.lines for cell in line.cells)


def nearest(value: float, step: str) -> Decimal:
    """A half goes up, as both sets of rules have it. Python's `round` goes to the even one."""
    steps = Decimal(f"{value:.6f}") / Decimal(step)
    return steps.quantize(Decimal(1), ROUND_HALF_UP) * Decimal(step)


def declared(amount: Range | None, rule: Rule, share: float = 1.0) -> str:
    return UNKNOWN if amount is None else rule(amount.value * share) + AT_LEAST * amount.at_least


def notes_on(estimate: Estimate, own: Sequence[str]) -> tuple[str, ...]:
    guessed = sum(row.kcal for row in estimate.ingredients if row.amount_source == TYPICAL)
    share = guessed / (sum(row.kcal for row in estimate.ingredients) or 1)
    typical = f"{share:.0%} of the energy is from amounts that were not stated, but are typical."
    return (*own, *[typical] * (share >= 0.005), *estimate.warnings)
