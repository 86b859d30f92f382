"""The order in which a screen is read: each amount with its food, and each block by itself."""

import re
from collections.abc import Sequence

from vnutri.language.lexicon import Lexicon
from vnutri.networks.ocr import Line
from vnutri.sources.captions.settings import SETTINGS
from vnutri.sources.captions.wording import has_amount, is_bare_amount
from vnutri.sources.wording import foods_named

_SIDES = ("right", "left", "below", "above")


def blocks_of(lines: Sequence[Line], lexicon: Lexicon) -> list[list[Line]]:
    """Lines that stand one under another, as in a column of a card."""
    blocks: list[list[Line]] = []
    for line in sorted(_paired(lines, lexicon), key=lambda line: line.top):
        block = next((block for block in blocks if _is_stacked(block[-1], line)), None)
        if block is None:
            blocks.append([line])
        else:
            block.append(line)
    return blocks


def _is_stacked(one: Line, other: Line) -> bool:
    across, down = one.gaps(other)
    return across < 0 and down < SETTINGS.line_gap


def _paired(lines: Sequence[Line], lexicon: Lexicon) -> list[Line]:
    """A design puts every amount on one side of its food, so the side that pairs most goes first,
    and among equals the one with the smallest gaps."""
    amounts = [line for line in lines if is_bare_amount(line.text, lexicon)]
    names = [x for x in lines if foods_named(x.text, lexicon) and not has_amount(x.text)]
    paired = list(lines)
    while amounts and names:
        by_side = (_pairs(side, amounts, names, lines) for side in _SIDES)
        best = max(by_side, key=lambda pairs: (len(pairs), -sum(map(_distance, pairs.items()))))
        if not best:
            break
        for name, amount in best.items():
            count = re.sub(r"^x ?| ?x$", "", amount.text.strip("() "))
            starts, ends = (
                zip(name[1:3], amount[1:3], strict=True),
                zip(name[3:], amount[3:], strict=True),
            )
            paired[paired.index(name)] = Line(
                f"{count} {name.text}", *map(min, starts), *map(max, ends)
            )
            paired.remove(amount)
            amounts.remove(amount)
            names.remove(name)
    return paired


def _pairs(
    side: str, amounts: list[Line], names: list[Line], lines: Sequence[Line]
) -> dict[Line, Line]:
    """The amount of each name that is the next line to that side of one."""
    pairs = {}
    for amount in amounts:
        there = [(amount, x) for x in lines if x is not amount and _side_of(amount, x) == side]
        if there and (nearest := min(there, key=_distance)[1]) in names:
            pairs[nearest] = amount
    return pairs


def _side_of(line: Line, other: Line) -> str | None:
    if line.is_level_with(other):
        return "right" if other.left > line.left else "left"
    if _is_stacked(line, other):
        return "below" if other.top > line.top else "above"
    return None


def _distance(pair: tuple[Line, Line]) -> float:
    return max(pair[0].gaps(pair[1]))
