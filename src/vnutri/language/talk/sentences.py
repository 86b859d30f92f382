"""From timed words or lines to tidy sentences."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate

from vnutri.language.measures import find_measures
from vnutri.language.numbers import tidy
from vnutri.language.words import pattern, says, wording, words

TimedText = Sequence[tuple[float, str]]
_MOST_PIECES, _MOST_CHARS = 80, 1500  # Speech without full stops is cut into sentences so long.
_REACH_CHARS, _LINES_PER_STOP = 140, 5


@cache
def talk_words(name: str) -> frozenset[str]:
    return frozenset(words(wording("prose")[name]))


@dataclass(frozen=True)
class Sentence:
    text: str
    offset: int
    """The length of all that was said before it."""
    times_s: list[float]
    """When each of its pieces starts, ..."""
    ends: list[float]
    """... and about where in the text it ends."""

    def time_at(self, place: int) -> float:
        return self.times_s[min(bisect_right(self.ends, place), len(self.ends) - 1)]

    def is_aside(self, place: int) -> bool:
        """Not about this dish: a sponsor, a child, the radio, last week."""
        return any(place in aside for aside in self._asides)

    @cached_property
    def _asides(self) -> list[range]:
        """A transcript without full stops runs on for minutes, so each has a limited reach."""
        turns = [m.start() for m in pattern("elsewhere_in", "back_to_the_dish").finditer(self.text)]
        asides = []
        for kind in ("sentence", "onward", "backward"):
            for found in pattern("elsewhere_in", kind).finditer(self.text):
                start, end = found.span()
                if kind != "onward":
                    own = [self.text.rfind(" and ", 0, start)] * (kind == "backward")
                    start = max(start - _REACH_CHARS, 0, *own, *(t for t in turns if t < start))
                if kind != "backward":
                    end = min([end + _REACH_CHARS, *(turn for turn in turns if turn >= end)])
                asides.append(range(start, end))
        return asides


def sentences_of(pieces: TimedText) -> Iterator[Sentence]:
    held: list[tuple[float, str]] = []
    parts = [
        (time_s, part)
        for time_s, text in _with_full_stops(pieces)
        for part in re.split(r"(?<=[.!?])(?<!\b\d\.)\s+|(?<=\d\.)\s+(?=[A-Z])", text.strip())
    ]
    offset = 0
    for i, (time_s, part) in enumerate(parts, start=1):
        held.append((time_s, part))
        is_short_form = re.search(r"\b(tbsp|tsp|oz|lbs?|approx)\.$|\.\.\.$", part.lower())
        is_end = re.search(r"[.!?♪♫]\W*$", part) and not is_short_form and len(part) + len(held) > 2
        raw = " ".join(text for _, text in held)
        is_end = is_end and not says("anywhere", "lacking", raw.lower())
        if is_end or len(held) == _MOST_PIECES or len(raw) > _MOST_CHARS or i == len(parts):
            text = _as_written(raw)
            ends = accumulate((len(piece) + 1) * len(text) / max(len(raw), 1) for _, piece in held)
            yield Sentence(text, offset, [time_s for time_s, _ in held], list(ends))
            held, offset = [], offset + len(text) + 1


def _with_full_stops(pieces: TimedText) -> TimedText:
    """Automatic subtitles have none, but where a line ends is often where a sentence does."""
    texts = [text.strip() for _, text in pieces]
    stops = sum(text.endswith((".", "!", "?")) for text in texts)
    if _LINES_PER_STOP * stops >= len(texts) or 2 * sum(" " in t for t in texts) < len(texts):
        return pieces
    return [
        (time_s, text + "." * _ends_a_sentence(tidy(text), tidy(following)))
        for (time_s, _), text, following in zip(pieces, texts, [*texts[1:], ""], strict=True)
    ]


def _ends_a_sentence(line: str, following: str) -> bool:
    last, first = words(line)[-1:], words(following)[:1]
    if not (last and first and last[0].isalpha()) or last[0] in talk_words("unfinished"):
        return False
    if _ends_in_an_amount(line):  # "rice two cups", "ghee three spoons"
        return _ends_in_an_amount(following) and not following[0].isdigit()
    return first[0].isdigit() or any(first[0] in talk_words(n) for n in ("openers", "kitchen"))


def _ends_in_an_amount(line: str) -> bool:
    return any(each.is_standard and each.end >= len(line) for each in find_measures(line))


def _as_written(text: str) -> str:
    text = re.sub(r"[(\[][\d:., -]+:[\d:., -]+[)\]]|\[\w+\]", " ", text)  # Time codes, "[Music]".
    text = re.sub(r" (n't|'[a-z]{1,2})\b", r"\1", text.replace("’", "'"))
    text = re.sub(r"(?<=\d) ([.,]\d|-\w)", r"\1", text)  # Recognisers split "1.5" into two words.
    text = tidy(text.replace("...", ", "))
    for heard, meant in wording("prose")["rewrites"].items():
        text = re.sub(rf"(?<!\w)(?:{heard})(?:(?<!\w)|(?!\w))", meant, text)
    return " ".join(text.split())
