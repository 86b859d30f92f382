"""Lines that belong together: a label and its value, an amount and its food, a wrapped line."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from vnutri.language.dishes import is_title
from vnutri.language.measures import units
from vnutri.language.recipes.facts import is_fact, is_label, is_yield, nutrients_in
from vnutri.language.recipes.line import Line
from vnutri.language.recipes.wording import listed_words
from vnutri.language.words import word_set, words

_NARROWEST_PAGE, _WIDEST_PAGE = 28, 140
_FEWEST_WRAPS = 2
_RAGGED_SHARE = 0.9
"""Letters differ in width, so a printed line may be full with fewer of them than the longest."""
_MOST_VALUE_WORDS = _MOST_ASIDE_WORDS = 4
_POOR_FIT = 0.5
_MOST_JOINED_CHARS = 3000

Joint = Callable[[Line, Line], str | None]
"""What two lines say together, or None if they are apart."""


def join(lines: Sequence[Line]) -> list[Line]:
    lines = _joined(_joined(lines, _label_and_value), _number_and_unit)
    lines = _joined(lines, _name_and_amount if _are_names_first(lines) else _amount_and_name)
    width = _page_width(lines)
    return _joined(lines, lambda line, below: _wrapped(line, below, width))


def _joined(lines: Sequence[Line], joint: Joint) -> list[Line]:
    joined: list[Line] = []
    for line in lines:
        is_open = joined and len(joined[-1].text) < _MOST_JOINED_CHARS
        if is_open and (text := joint(joined[-1], line)):
            joined[-1] = replace(joined[-1], text=text, width=line.width, is_marked=False)
        else:
            joined.append(line)
    return joined


def _label_and_value(line: Line, below: Line) -> str | None:
    if line.is_only_amount and is_yield(both := line.saying(f"{line.text} {below.text}")):
        return both.text
    if not is_label(line) or is_label(below) or below.is_section:
        return None
    if line.is_a("time_label"):
        is_value = below.is_a("duration")
    else:
        is_value = len(below.name_words) <= _MOST_VALUE_WORDS and not is_fact(below)
        is_value = is_value or is_yield(below)
        is_value = is_value and not (below.amount and below.amount.unit and below.foods)
    both = line.saying(f"{line.text.rstrip(':')}: {below.text}")
    return both.text if is_value and is_fact(both) else None


def _number_and_unit(line: Line, below: Line) -> str | None:
    is_number = line.is_only_amount and not line.name_words and not line.is_numbered
    is_unit = below.core in units() or re.sub("e?s$", "", below.core) in units()
    is_fraction = line.core.isdigit() and re.match(r"\d/\d", below.plain) and below.is_only_amount
    is_other_system = line.is_only_amount and below.is_only_amount and below.text[0] == "("
    is_joined = (is_number and (is_unit or is_fraction)) or is_other_system
    return f"{line.text} {below.text}" if is_joined else None


def _is_name(line: Line) -> bool:
    """Of something that an amount on another line may belong to."""
    is_other = line.is_section or line.is_instruction or is_fact(line) or line.is_only_amount
    is_heading = line.text.endswith(":") or line.is_a("for_the")
    is_measured = line.amount and line.amount.counted and line.text[0] != "("
    return not (is_other or is_heading or is_measured or line.is_prose)


def _are_names_first(lines: Sequence[Line]) -> bool:
    """Every amount has its food on the same side: the one that leaves fewer amounts without a
    name or, failing that, fewer odd pairs such as "2" and "salt"."""
    start = next((i + 1 for i, line in enumerate(lines) if line.is_a("opener")), 0)
    listed = list(takewhile(_is_of_the_list, lines[start:]))
    # A name that begins with a unit follows its number.
    above = [_fit(b, a) / (1 + b.gap) for a, b in pairwise(listed) if not a.amount]
    below = [_fit(a, b) / (1 + b.gap) for a, b in pairwise(listed)]
    return (sum(map(bool, above)), sum(above)) > (sum(map(bool, below)), sum(below))


def _is_of_the_list(line: Line) -> bool:
    return not (line.is_a("method") or line.is_a("panel") or nutrients_in(line) == "nutrient")


def _fit(amount: Line, name: Line) -> float:
    if not amount.is_only_amount or amount.is_numbered or not _is_name(name):
        return 0
    if not name.foods or name.is_part:
        return _POOR_FIT
    food, unit = name.foods[-1].value, amount.measures[0].unit
    is_by_spoon = food.kind in ("spice", "herb")
    is_odd = (is_by_spoon and not unit.ml) if unit else "each" not in food.portions_g
    return _POOR_FIT if is_odd or is_title(name.core) else 1


def _amount_and_name(line: Line, below: Line) -> str | None:
    is_amount = line.is_only_amount and not line.is_numbered
    if is_amount and line.foods:  # "2 cloves" is a spice, unless garlic follows.
        is_amount = any(line.said[-1] in span.value.portions_g for span in below.foods)
    return f"{line.text} {below.text}" if is_amount and _is_name(below) else None


def _name_and_amount(line: Line, below: Line) -> str | None:
    is_amount = below.is_only_amount and not below.is_numbered
    return f"{below.text} {line.text}" if is_amount and _is_name(line) else None


def _page_width(lines: Sequence[Line]) -> int | None:
    """Where the text was wrapped, as in an email or a PDF file."""
    width = max((line.width for line in lines if not line.has("link")), default=0)
    wraps = sum(
        _is_full(line, below, width * _RAGGED_SHARE)
        and below.text[0].islower()
        and not below.amount
        for line, below in pairwise(lines)
        if len(line.said) > 2 * len(line.foods) + 2 and (below.other_words or not below.foods)
    )
    return width if _NARROWEST_PAGE <= width <= _WIDEST_PAGE and wraps >= _FEWEST_WRAPS else None


def _is_full(line: Line, below: Line, width: float) -> bool:
    is_apart = below.gap or below.bullet or below.is_numbered
    return not is_apart and line.width + 1 + len(below.text.split()[0]) > width


def _wrapped(line: Line, below: Line, width: int | None) -> str | None:
    if below.bullet or below.is_numbered or below.is_marked or line.is_marked or line.is_section:
        return None
    if line.text.endswith(":") or (is_fact(line) and not line.is_instruction):
        return None
    if below.text[0] == ",":
        return line.text + below.text
    is_section = below.is_section and below.text.count(")") <= below.text.count("(")
    is_own = below.gap or is_section or below.text.endswith(":") or below.has("link")
    if is_own or not _goes_on(line, below, width):
        return None
    is_described = line.amount and line.foods and not width and _only_describes(below)
    is_clause = is_described and line.text[-1].isalnum() and below.text[0] != "("
    is_clause = is_clause and line.said[-1] not in listed_words("unfinished")
    return f"{line.text}{',' * bool(is_clause)} {below.text}"


def _goes_on(line: Line, below: Line, width: int | None) -> bool:
    is_lower = below.text[0].islower() or below.text[0] == "("
    is_new = bool(below.amount and below.amount.counted and below.text[0].isdigit())
    if line.text.count("(") > line.text.count(")"):
        return below.text.count(")") > below.text.count("(") or (is_lower and not is_new)
    if re.split(r"[\s(]", line.text)[-1] in listed_words("unfinished"):
        return True
    if line.amount and "or" in (*line.said[-1:], *below.said[:1]):
        return True
    if width and _is_full(line, below, width * _RAGGED_SHARE):
        is_prose = not line.amount and (
            line.is_instruction or len(line.other_words) > _MOST_ASIDE_WORDS
        )
        is_size = below.amount and below.amount.unit and below.amount.unit.length
        if is_prose and (line.text[-1] not in ".!?" or not is_new):
            return True
        is_unit = below.amount and not below.amount.counted and line.text[-1].isnumeric()
        is_rest = (is_lower and not below.amount) or is_unit or (is_size and not below.foods)
        if is_rest and (not below.foods or _is_full(line, below, width)):
            return True
    if width and _is_full(line, below, width) and not (below.amount or is_fact(below)):
        # A brand's name or a title, broken between two of its capitals.
        is_name = line.text.split()[-1].lstrip("(")[:1].isupper() and line.text[-1] not in ").!"
        if is_name and not below.is_a("for_the"):
            return True
    if line.text.endswith(",") and line.has("chatter") and not below.measures:
        return True  # A sign-off, and the name under it.
    if is_fact(below) or nutrients_in(below) or below.is_a("system"):
        return False
    if line.bullet and below.indent > line.indent:
        return True
    if not is_lower or is_new or (below.is_a("for_the") and not line.text.endswith(",")):
        return below.plain == "to taste"
    is_unnamed = (
        line.amount and not line.foods and _only_describes(line.saying(_after_amount(line)))
    )
    is_remark = below.text[0] == "(" and not below.core
    is_led = below.said[:1] != () and below.said[0] in listed_words("continuing")
    is_led = (
        is_led and below.said[0] != "and" and not below.is_instruction and ":" not in below.text
    )
    is_led = is_led and not (below.amount and below.foods)
    return bool(is_unnamed or is_remark or is_led or _only_describes(below))


def _after_amount(line: Line) -> str:
    return line.plain[line.measures[-1].end :]


def _only_describes(line: Line) -> bool:
    known = word_set("descriptors") | word_set("connectors")
    return not line.foods and not line.is_part and set(words(line.core)) <= known
