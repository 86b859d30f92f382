"""From timed words or lines to tidy sentences, and the patterns of talk.toml."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from vnutri.language.numbers import tidy
from vnutri.language.words import wording, words

TimedText = Sequence[tuple[float, str]]
_MOST_PIECES, _MOST_CHARS = 80, 1500  # Speech without full stops is cut into sentences so long.
_REACH_CHARS = 140


@cache
def pattern(table: str, name: str) -> re.Pattern[str]:
    return re.compile(wording("talk")[table][name].replace("\n", ""))


def says(table: str, name: str, text: str) -> bool:
    return bool(pattern(table, name).search(text))


@cache
def talk_words(name: str) -> frozenset[str]:
    return frozenset(words(wording("talk")[name]))


@dataclass(frozen=True)
class Sentence:
    text: str
    number: int
    times_s: list[float]
    """When each of its pieces starts, ..."""
    ends: list[float]
    """... and about where in the text it ends."""

    def time_at(self, place: int) -> float:
        return self.times_s[min(bisect_right(self.ends, place), len(self.ends) - 1)]

    def near(self, place: int) -> str:
        """A transcript without full stops has sentences that run on for minutes."""
        return self.text[max(place - _REACH_CHARS, 0) : place + _REACH_CHARS]

    def asides(self) -> Iterator[range]:
        """The stretches that are not about this dish: a sponsor, a child, the radio, last week."""
        turns = [m.start() for m in pattern("elsewhere_in", "back_to_the_dish").finditer(self.text)]
        for kind in ("sentence", "onward", "backward"):
            for found in pattern("elsewhere_in", kind).finditer(self.text):
                start = max(
                    [found.start() - _REACH_CHARS, *(t for t in turns if t < found.start())]
                )
                end = min([found.end() + _REACH_CHARS, *(t for t in turns if t >= found.end())])
                if kind == "backward":
                    start = max(start, self.text.rfind(" and ", 0, found.start()))
                yield range(
                    found.start() if kind == "onward" else start,
                    found.end() if kind == "backward" else end,
                )


def sentences_of(pieces: TimedText) -> Iterator[Sentence]:
    held: list[tuple[float, str]] = []
    parts = [
        (time_s, part)
        for time_s, text in pieces
        for part in re.split(r"(?<=[.!?])(?<!\b\d\.)\s+|(?<=\d\.)\s+(?=[A-Z])", text.strip())
    ]
    number = 0
    for i, (time_s, part) in enumerate(parts, start=1):
        held.append((time_s, part))
        is_short_form = re.search(r"\b(tbsp|tsp|oz|lbs?|approx)\.$|\.\.\.$", part.lower())
        is_end = re.search(r"[.!?♪♫]\W*$", part) and not is_short_form and len(part) + len(held) > 2
        raw = " ".join(text for _, text in held)
        if is_end or len(held) == _MOST_PIECES or len(raw) > _MOST_CHARS or i == len(parts):
            text = _as_written(raw)
            ends = accumulate((len(piece) + 1) * len(text) / max(len(raw), 1) for _, piece in held)
            yield Sentence(text, number, [time_s for time_s, _ in held], list(ends))
            held, number = [], number + 1


def _as_written(text: str) -> str:
    text = re.sub(r"[(\[][\d:., -]+:[\d:., -]+[)\]]|\[\w+\]", " ", text)  # Time codes, "[Music]".
    text = re.sub(r" (n't|'[a-z]{1,2})\b", r"\1", text.replace("’", "'"))
    text = re.sub(r"(?<=\d) ([.,]\d|-\w)", r"\1", text)  # Recognisers split "1.5" into two words.
    text = tidy(text.replace("...", ", "))
    for heard, meant in wording("talk")["rewrites"].items():
        text = re.sub(rf"(?<!\w)(?:{heard})(?:(?<!\w)|(?!\w))", meant, text)
    return " ".join(text.split())
