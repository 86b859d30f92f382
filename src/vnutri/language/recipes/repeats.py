"""Lines that a recipe gives twice: in metric and US measures, or again beside their step."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from statistics import median
from typing import NamedTuple

from vnutri.language.measures import tidy
from vnutri.language.phrases import Phrase
from vnutri.language.recipes.outline import Item
from vnutri.language.recipes.wording import pattern

_FEWEST_FOODS = 3
"""Two parts of a dish may well share fewer, unless their headings name systems of measure."""
_ALIKE = 0.75
_MOST_RATIO = 1.3
"""Between the weights of one food in cups and in grams."""
_MOST_LINES_APART = 2
_LONGEST_LIST = 60


class Read(NamedTuple):
    item: Item
    phrases: list[Phrase]

    @property
    def family(self) -> str:
        return self.phrases[0].food.family if self.phrases else ""

    @property
    def grams(self) -> float:
        return sum(phrase.amount.grams for phrase in self.phrases if phrase.amount)


def repeated(lines: Sequence[Read]) -> set[int]:
    """The places of the lines that are not to be counted."""
    dropped = _beside_steps(lines) | _in_an_overview(lines)
    kept = [i for i in range(len(lines)) if i not in dropped]
    rest, start = [lines[i] for i in kept], 0
    while start < len(rest):
        found = _twice(rest, start) if _begins_group(rest, start) else None
        if found:
            first, second = range(start, found.start), found
            # Weights are surer than cups.
            doubt = [_doubt([rest[i] for i in each]) for each in (first, second)]
            dropped |= {kept[i] for i in (first if doubt[1] < doubt[0] else second)}
        start = found.stop if found else start + 1
    return dropped


def _begins_group(lines: Sequence[Read], i: int) -> bool:
    return i in (0, len(lines)) or lines[i].item.group != lines[i - 1].item.group


def _sections(lines: Sequence[Read]) -> list[list[int]]:
    sections: dict[int, list[int]] = {}
    for i, line in enumerate(lines):
        sections.setdefault(line.item.section, []).append(i)
    return list(sections.values())


def _beside_steps(lines: Sequence[Read]) -> set[int]:
    """Lines within the method, under no heading, that the list above it has already."""
    known = {p.food for line in lines if not line.item.is_in_method for p in line.phrases}
    dropped: set[int] = set()
    for section in _sections(lines):
        is_beside = all(lines[i].item.is_in_method and not lines[i].item.heading for i in section)
        foods = {phrase.food for i in section for phrase in lines[i].phrases}
        dropped.update(section if is_beside and foods and foods <= known else ())
    return dropped


def _in_an_overview(lines: Sequence[Read]) -> set[int]:
    """A blog names the foods without amounts, and gives the real list further down."""
    first, *later = _sections(lines) or [[]]
    measured = {lines[i].family for section in later for i in section if lines[i].grams}
    named = [lines[i].family in measured for i in first if lines[i].phrases]
    is_overview = named and not any(lines[i].grams for i in first) and 2 * sum(named) > len(named)
    return set(first) if is_overview else set()


def _twice(lines: Sequence[Read], start: int) -> range | None:
    """The lines that repeat those from `start` up to them."""
    for middle in range(start + 2, min(start + _LONGEST_LIST, len(lines) - 1)):
        if lines[middle].family != lines[start].family and not _names_system(lines[middle]):
            continue
        even = 2 * middle - start
        near = range(even - _MOST_LINES_APART, min(even + _MOST_LINES_APART, len(lines)) + 1)
        ends = [end for end in near if end > middle and _begins_group(lines, end)]
        end = min(ends, key=lambda end: abs(end - even), default=even)
        is_apart = _begins_group(lines, middle)
        if end <= len(lines) and _are_same(lines[start:middle], lines[middle:end], is_apart):
            return range(middle, end)
    return None


def _names_system(line: Read) -> bool:
    heading = tidy(line.item.heading)
    names = (heading, heading.rpartition("(")[2].rstrip(")"), heading.rpartition(" ")[2])
    return any(map(pattern("system").fullmatch, names))


def _are_same(first: Sequence[Read], second: Sequence[Read], is_apart: bool) -> bool:
    is_said = is_apart and _names_system(second[0])
    families = [[line.family for line in each] for each in (first, second)]
    if len(set(families[0])) < _FEWEST_FOODS - is_said:
        return False
    matcher = SequenceMatcher(None, families[0], families[1], autojunk=False)
    blocks = matcher.get_matching_blocks()
    pairs = [(first[a + i], second[b + i]) for a, b, size in blocks for i in range(size)]
    ratios = [max(a.grams / b.grams, b.grams / a.grams) for a, b in pairs if a.grams and b.grams]
    if matcher.ratio() < _ALIKE or not ratios or median(ratios) > _MOST_RATIO:
        return False
    # Two layers of a cake may be nearly the same, but they have two names and one kind of measure.
    is_renamed = first[0].item.heading != second[0].item.heading
    is_converted = 2 * sum(_is_metric(a) != _is_metric(b) for a, b in pairs) >= len(ratios)
    is_copy = is_apart and not is_renamed and all(a.item.text == b.item.text for a, b in pairs)
    return is_said or is_converted or (is_copy and families[0] == families[1])


def _is_metric(line: Read) -> bool:
    return bool(pattern("metric").search(line.item.text))


def _doubt(lines: Sequence[Read]) -> float:
    spreads = [[p.amount.spread for p in line.phrases if p.amount] or [1.0] for line in lines]
    return sum(map(max, spreads)) / len(spreads)
