"""Text that is laid over the picture but is no caption: it ticks, stays, or is not of cooking."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz import fuzz

from vnutri.language.dishes import dish_names
from vnutri.language.lexicon import Lexicon
from vnutri.language.words import find_names, words
from vnutri.networks.ocr import Line
from vnutri.sources.captions.layout import blocks_of
from vnutri.sources.captions.settings import SETTINGS
from vnutri.sources.captions.wording import has_unit, is_bare_name, is_of_a_recipe, stray_words
from vnutri.sources.wording import foods_named

Screen = tuple[float, list[Line]]
"""A time, and the lines read then."""
_NAME_OF_A_CHANNEL = re.compile(
    r"[@#]\s?[a-z]|www\.|\.(com|net|org|tv|co)\b|subscribe|link in|©|"
    r"(?<!the )(?<!my )(kitchen|tv|channel|bakery|blog|recipes|official)\W*$"
)
_NEWS = re.compile(
    r"\b(breaking|news|headlines?|prices?|exports?|imports?|markets?|inflation|shortages?|"
    r"recall(s|ed)?|outbreak|tariffs?|minister|president|government|elections?|police|sponsored|"
    r"discount|promo|sale)\b|\d ?% off"
)
_SERVINGS = re.compile(r"serves|serving|makes|portion")
_PRAISE = frozenset(
    words("easy quick best simple perfect homemade healthy creamy crispy recipe my")
)


@dataclass(frozen=True)
class Overlays:
    ticking: list[Line]
    staying: list[Line]
    """Each as it was read in every sample that shows it."""
    scrolling: list[Line]
    """Readings of a ticker."""

    @classmethod
    def find(
        cls, screens: Sequence[Screen], samples: Sequence[Screen], lexicon: Lexicon
    ) -> Overlays:
        """`samples` are whole pictures, spread evenly over the footage."""
        ticking = cls(_ticking(screens, lexicon), [], _scrolling([*screens, *samples]))
        steady = [
            (time_s, [line for line in lines if not ticking.holds(line, lexicon)])
            for time_s, lines in samples
        ]
        return cls(ticking.ticking, _staying(screens, steady, lexicon), ticking.scrolling)

    def holds(self, line: Line, lexicon: Lexicon) -> bool:
        if has_unit(line.text) and is_of_a_recipe(line.text, lexicon):
            return False
        if _NAME_OF_A_CHANNEL.search(line.text) or any(_ticks(line, x) for x in self.ticking):
            return True
        if is_of_a_recipe(line.text, lexicon):
            return False
        if any(map(line.is_level_with, self.scrolling)):
            return True
        return bool(_NEWS.search(line.text)) or any(_is_alike(line, x) for x in self.staying)


def _wording(line: Line) -> str:
    return re.sub(r"[^a-z]", "", line.text)


def _ticks(line: Line, other: Line) -> bool:
    has_number = bool(re.search(r"\d", line.text))
    return has_number and line.is_in_place_of(other) and _wording(line) == _wording(other)


def _ticking(screens: Sequence[Screen], lexicon: Lexicon) -> list[Line]:
    """One line of each clock or counter. Weights are left to the rules for a scale's readings,
    and counts in no order, as over the names of foods, do not tick."""
    series: list[list[Line]] = []
    for _, lines in screens:
        for line in lines:
            if re.search(r"\d", line.text) and not (
                has_unit(line.text) or is_of_a_recipe(line.text, lexicon)
            ):
                own = next((each for each in series if _ticks(line, each[0])), None)
                if own is None:
                    series.append([line])
                elif line.text != own[-1].text:
                    own.append(line)

    def is_ticking(lines: list[Line]) -> bool:
        values = [[int(number) for number in re.findall(r"\d+", x.text)] for x in lines]
        rising = sum(before < after for before, after in pairwise(values)) / (len(values) - 1)
        return bool(_wording(lines[0])) or max(rising, 1 - rising) >= SETTINGS.ordered_share

    return [each[0] for each in series if len(each) >= SETTINGS.least_ticks and is_ticking(each)]


def _scrolling(screens: Sequence[Screen]) -> list[Line]:
    """Text that keeps moving to the left along one row. A caption that grows word by word also
    starts further left each time, but ends further right."""
    moved = [
        line
        for (_, before), (_, after) in pairwise(sorted(screens))
        for line in after
        for earlier in before
        if line.is_level_with(earlier)
        and min(len(line.text), len(earlier.text)) >= SETTINGS.shortest_ticker
        and fuzz.partial_ratio(line.text, earlier.text) >= SETTINGS.alike_anywhere
        and line.right < earlier.right + line.height / 2
        and (line.left < earlier.left - line.height / 2 or _has_lost_its_start(line, earlier))
    ]
    return [x for x in moved if sum(map(x.is_level_with, moved)) >= SETTINGS.least_ticks]


def _has_lost_its_start(line: Line, earlier: Line) -> bool:
    return line.left < line.height and earlier.text.find(line.text[2:10]) > 3


def _is_alike(line: Line, staying: Line) -> bool:
    """In its own place a watermark is also known by a part, or by a poor reading."""
    own, other = _wording(line), _wording(staying)
    if not (own and other):
        return line.text == staying.text and line.is_in_place_of(staying)
    if line.is_in_place_of(staying):
        return fuzz.partial_ratio(own, other) >= SETTINGS.alike_in_place
    return fuzz.ratio(own, other) >= SETTINGS.alike_anywhere


def _staying(screens: Sequence[Screen], samples: Sequence[Screen], lexicon: Lexicon) -> list[Line]:
    suspects = [
        (time_s, line)
        for time_s, lines in samples
        for block in blocks_of(lines, lexicon)
        for line in block
        if not _may_stay(line, block, lexicon)
    ]
    named = [line for _, lines in screens for line in lines if foods_named(line.text, lexicon)]
    staying = []
    for _, line in suspects:
        times_s = {time_s for time_s, other in suspects if _is_alike(other, line)}
        # A name alone, or text where captions come and go, may just be a slow caption.
        may_be_a_caption = is_bare_name(line.text, lexicon) or any(
            other.is_in_place_of(line) and not _is_alike(other, line) for other in named
        )
        least = SETTINGS.lasting_share if may_be_a_caption else SETTINGS.staying_share
        is_long = max(times_s) - min(times_s) >= SETTINGS.staying_s
        if is_long and len(times_s) >= least * len(samples):
            staying.append(line)
    return staying


def _may_stay(line: Line, block: list[Line], lexicon: Lexicon) -> bool:
    """A line of a recipe, of a list or of a packet, the servings, or the name of the dish."""
    if is_of_a_recipe(line.text, lexicon) or _SERVINGS.search(line.text):
        return True
    foods = sum(bool(foods_named(other.text, lexicon)) for other in block)
    if foods >= SETTINGS.least_listed or any(has_unit(other.text) for other in block):
        return True
    # Foods alone, as in "Salmon & Rice", are as often the name of a channel.
    names_a_dish = not _dish_words(line).isdisjoint(stray_words(line.text, lexicon))
    return names_a_dish and may_be_a_title(line, lexicon)


def may_be_a_title(line: Line, lexicon: Lexicon) -> bool:
    return set(stray_words(line.text, lexicon)) <= _dish_words(line) | _PRAISE


def _dish_words(line: Line) -> set[str]:
    said = words(line.text)
    return {word for start, end, _ in find_names(said, dish_names()) for word in said[start:end]}
