"""Lines that may stand anywhere and hold no ingredient: the yield, times, links and buttons."""

import re
from collections.abc import Iterable
from functools import cache

from vnutri.language.measures import find_measures
from vnutri.language.numbers import tidy
from vnutri.language.recipes.line import Line
from vnutri.language.recipes.wording import listed_words, pattern
from vnutri.language.words import words

_MOST_SERVINGS = 1000
_FEWEST_PIECES = 5
"""Two cakes or pizzas are wholes to share, but twelve are small ones."""
_MOST_YIELD_CHARS = 120
_MOST_WORDS_BESIDE_A_TIME = 4


@cache
def _yield() -> re.Pattern[str]:
    label, people = pattern("label", "yields").pattern, "|".join(listed_words("people", "yields"))
    about = r"(?:about|approx\w*|around|roughly|up to|at least)\W+"
    counted = rf"\d[\d.]*(?:(?: ?- ?| to | or )\d+)? ?(?:\w+ )??(?:{people})s?\b"
    return re.compile(
        rf"(?:this |recipe |it )*(?:{label})\W*(?:(?:{label})\W+)?(?:{about})?(?=\d|an? )"
        rf"|(?:for )?(?:{about})?(?={counted}(?:$| ?[(),.]| as ))|for (?=\d+\W*$)"
    )


def _stated_yield(plain: str) -> str | None:
    """What follows the label, if that is what `plain` begins with."""
    text = plain.lstrip("( ")
    found = _yield().match(text) if len(text) < _MOST_YIELD_CHARS else None
    if found and re.match(r"(make|serve|cut into) (an? |\d+ [a-z]+ [a-z]+ )", text):
        return None  # A step: "Make a well in the flour".
    return text[found.end() :] if found else None


def servings_among(texts: Iterable[str]) -> float | None:
    """People before pieces: "Makes 12 muffins, serves 6" is six. A loaf or a litre is no serving.
    A yield may also end a title or a heading."""
    counts: list[tuple[bool, float]] = []
    for plain in (tidy(text[: 2 * _MOST_YIELD_CHARS]) for text in texts):
        starts = [
            0,
            *(m.end() for m in re.finditer(r"[(,.;|]| - |^ingredients | (?=for \d)", plain)),
        ]
        for start in starts:
            if stated := _stated_yield(tail := plain[start:].strip()):
                counts += _portions(stated, is_people=not re.match(r"\D*(mak|yield|cut|qua)", tail))
    return max(counts, key=lambda count: count[0])[1] if counts else None


def _portions(stated: str, *, is_people: bool) -> list[tuple[bool, float]]:
    counts: list[tuple[bool, float]] = []
    for clause in re.split(r"[(,;]|\bor (?=\d+ [a-z])(?<!\d or )", stated):
        measures = [measure for measure in find_measures(clause.strip()) if measure.counted]
        if not measures or not 0 < (first := measures[0]).count <= _MOST_SERVINGS:
            continue
        said = set(words(clause))
        are_people = not listed_words("people", "yields").isdisjoint(said)
        is_bulk = bool(first.unit and (first.unit.is_standard or first.unit.length))
        is_whole = first.count < _FEWEST_PIECES and bool(said & listed_words("wholes", "yields"))
        if not (is_bulk or (is_whole and not are_people) or "jar" in said):
            counts.append((are_people or (is_people and not counts), first.count))
    return counts


def is_yield(line: Line) -> bool:
    """ "4 salmon portions" is none."""
    return _stated_yield(line.plain) is not None and not (line.amount and line.foods)


def is_label(line: Line) -> bool:
    """One whose value a web page puts on the next line."""
    is_yields = pattern("label", "yields").fullmatch(line.core)
    return bool(is_yields) or line.is_a("time_label") or line.is_a("fact_label")


def is_fact(line: Line) -> bool:
    if is_yield(line) or line.is_a("chapter") or line.is_a("duration") or line.is_a("furniture"):
        return True
    if label := pattern("time_label").match(line.core):
        time = pattern("duration").match(after := line.core[label.end() :].lstrip(":.- "))
        if time and len(words(after[time.end() :])) <= _MOST_WORDS_BESIDE_A_TIME:
            return True
        if "time" in label[0] and (not after or line.core[label.end()] == ":" or time):
            return True
    if (label := pattern("fact_label").match(line.plain)) and line.plain[label.end() :][:1] == ":":
        value = line.saying(line.plain[label.end() + 1 :])
        return not (value.amount and value.amount.unit and value.foods) or "size" in label[0]
    if not line.has("link"):
        return False
    # An ingredient may link to where it is sold.
    rest = line.saying(pattern("link").sub("", line.text))
    is_measured = rest.amount or (rest.foods and any(m.unit and m.counted for m in rest.measures))
    return not (is_measured or rest.has("use"))


def nutrients_in(line: Line) -> str | None:
    """The feature of a line that holds only nutrients and their values."""
    rest, named = line.plain, []
    for kind in ("nutrient", "maybe_nutrient", "panel_filler"):
        rest, count = _whole_words(kind).subn(" ", rest)
        named += [kind] * count
    is_panel = named and named[0] != "panel_filler" and not re.search(r"[^\W\d]", rest)
    return named[0] if is_panel else None


@cache
def _whole_words(kind: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{pattern(kind).pattern})(?![a-z])")
