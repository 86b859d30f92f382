"""Every token of a text gets a part. What has none is `unknown`, and whoever reads on must account
for it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import accumulate
from typing import Literal

from vnutri.foods.table import Food
from vnutri.language.lexicon import Lexicon
from vnutri.language.measures import AMERICAN, Measure, find_measures, units
from vnutri.language.numbers import FRACTION, NUMBER, value_of
from vnutri.language.words import (
    Span,
    Words,
    find_names,
    is_word_of_name,
    language,
    phrase_set,
    word_set,
    wording,
    words,
)

Part = Literal[
    "measure", "food", "percent", "size", "state", "piece", "unit", "scope", "use", "joint",
    "plain", "unknown",
]  # fmt: skip
Meaning = tuple[Part, str]
_LISTED: tuple[Part, ...] = ("size", "piece", "scope", "state", "use", "joint")
_MARKS = {"/": "or", "+": "plus", "(": "(", ")": ")", ":": ":", "=": "gloss"}
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*%?|[,;:()/+=]|(?<= )[-&](?= )|(?<=[a-z)]{3})[.!?](?= )")
_PERCENT = re.compile(
    r"(?<![\d./])(?P<number>1/2|\d{1,3}(?:\.\d+)?)(?: ?- ?\d+)? ?(?:%|per ?cent\b)"
    r"(?:[ -](?P<of>fat[- ]free|less fat|lean|(?:milk ?|butter ?)?fat|m\.?f\b\.?|cocoa|cacao))?"
    r"|\b(?P<lean>[789]\d) ?[/:-] ?(?P<fat>[123]?\d)\b(?! ?(?:g|ml|oz|count|ct)\b)"
)
# Temperatures, times, prices, references, sizes of tin, and the grades of flour, prawns and racks.
_LENGTH = r'(?:inch(?:es)?|in\b|cm|mm|")'
_NO_AMOUNT = re.compile(
    rf"(?<![\w.])(?:(?:{NUMBER})(?: ?(?:-|to|or) ?(?:{NUMBER}))?[ -]?"
    r"(?:° ?[cf]?|deg(?:ree)?s?\b(?: [cf]\b)?|f\b|(?:more )?(?:min(?:ute)?|sec(?:ond)?|h(?:ou)?r"
    r"|day|week|month|year|time|kcal|calorie|proof|(?:count|ct)(?= ?\)))s?\b(?![- ]old))"
    r"|\d\d?-(?:bone|rib|grain|layer|seed|day|year)\b(?!-in)"
    r"|tips? #?\d+(?= ?[,.):;]|$| (?:below|above))"
    r"|(?:notes?|steps?|page|type|tipo|size|grade|no\.|number) #?\d+\b(?! ?(?:g|ml|oz)\b)"
    r"|(?<!\d )0{2,3}\b(?! ?g)|(?:[4-9]\d|\d{3}) ?c\b|u-?\d\d\b|[1-7]\d/[1-9]\d\b(?: count| ct)?"
    rf"|(?:(?:{FRACTION}|[\d.]+)(?:-? ?(?:to|or|-)-? ?[\d./]+)?[- ]?{_LENGTH}[- ]thick\b)"
    rf"|(?!^\d+ x \d/)(?:(?:{FRACTION}|[\d.]+)[-\" ]{{0,2}}(?:x|by)[- ]?)+"
    rf"(?:{NUMBER})[- ]?{_LENGTH})"
    r"|[$£€] ?\d+(?:\.\d+)?"
)
_LONGEST_PHRASE, _TAKEN = 6, "\0"


@dataclass(frozen=True)
class Token:
    part: Part
    words: Words
    start: int
    end: int
    text: str
    value: str = ""
    """Which state, use, joint and so on it is. Of a percentage, what it is of, if that is said."""
    food: Food | None = None
    measure: Measure | None = None
    percent: float = 0.0
    is_in_brackets: bool = False

    @property
    def is_weak_name(self) -> bool:
        """A word that names a food, but is as often said of another: "seeds", "juice", "ribs"."""
        word = self.words[0] if self.food and len(self.words) == 1 else ""
        return word in language()["general"] or (word,) in meanings()

    @property
    def takes_flavour(self) -> bool:
        names = (self.food.name, self.food.family) if self.food else ()
        return not phrase_set("takes_flavour").isdisjoint(map(words, names))

    @property
    def role(self) -> Meaning:
        """Its part, if it does not name the food."""
        return self.other_meaning if self.food else (self.part, self.value)

    @property
    def other_meaning(self) -> Meaning:
        """What a weak name is where it is not the food."""
        return meanings().get(self.words, ("plain", ""))


@cache
def meanings() -> dict[Words, Meaning]:
    """All that is known apart from foods. Later lists win."""
    lists = dict(wording("plain"))
    phrases = map(words, lists.pop("phrases").split(","))
    single = words(" ".join([language()["descriptors"], *lists.values()]))
    table: dict[Words, Meaning] = dict.fromkeys([*zip(single), *phrases], ("plain", ""))
    for name, unit in units().items():
        if not unit.is_standard and name.isalpha() and name not in ("each", "no", "nos"):
            table[words(name)] = ("unit", unit.name)
    for part in _LISTED:
        for value, phrases in language()[part].items():
            table |= {words(phrase): (part, value) for phrase in phrases.split(",")}
    return table


@cache
def _state_phrases() -> dict[Words, Meaning]:
    """These come before foods: "chicken bone-in" is no chicken bone."""
    return {key: value for key, value in meanings().items() if value[0] == "state" and key[1:]}


@dataclass(frozen=True)
class _Word:
    base: str
    start: int
    end: int


def tag(text: str, lexicon: Lexicon, region: str = AMERICAN) -> list[Token]:
    """`text` is tidy."""
    said = [
        _Word(base, *found.span())
        for found in _WORD.finditer(text)
        for base in _base_forms(found[0])
    ]
    tokens: list[Token] = []
    free = list(text)

    def take(found: Iterable[Token]) -> None:
        for token in found:
            if _TAKEN not in free[token.start : token.end]:
                free[token.start : token.end] = _TAKEN * (token.end - token.start)
                tokens.append(token)

    # An own food's name may hold anything, and a number that is no amount may look like one.
    take(_catalogued(text, said, lexicon))
    take(_percentages(text))
    take(Token("plain", (), *found.span(), found[0]) for found in _NO_AMOUNT.finditer(text))
    take(_measures("".join(free), said, lexicon, region))
    # "2tbsp" and "200gflour" are one word, of which the measure may have taken only a part.
    rest = [_rest_of(word, free) for word in said]
    tokens = sorted([*tokens, *_phrases(text, rest, lexicon)], key=lambda token: token.start)
    depths = accumulate((token.value == "(") - (token.value == ")") for token in tokens)
    return [
        replace(t, is_in_brackets=True) if d > 0 else t for t, d in zip(tokens, depths, strict=True)
    ]


@lru_cache(maxsize=50_000)
def _base_forms(word: str) -> Words:
    return ("and",) if word == "&" else words(word) or (word,)


def _rest_of(word: _Word, free: list[str]) -> _Word:
    """The part of a word that no token has. Its base is empty if there is none."""
    letters = "".join(free[word.start : word.end])
    if _TAKEN not in letters:
        return word
    rest = max(letters.split(_TAKEN), key=len)
    start = word.start + letters.find(rest)
    return _Word("".join(words(rest)), start, start + len(rest))


def _spanning(part: Part, text: str, said: Sequence[_Word]) -> Token:
    start, end = said[0].start, said[-1].end
    return Token(part, tuple(word.base for word in said), start, end, text[start:end])


def _catalogued(text: str, said: list[_Word], lexicon: Lexicon) -> Iterator[Token]:
    """Own foods such as "Milk, oat (Oatly)", whose punctuation in a line means other things."""
    if not lexicon.catalogued:
        return
    said = [word for word in said if is_word_of_name(word.base)]
    bases = tuple(word.base for word in said)
    for start, end, food in find_names(bases, lexicon.by_words, lexicon.longest_name):
        # Of two names that overlap the earlier stands: "peanut butter (light)" is no butter.
        earlier = (bases[i:j] for i in range(start) for j in range(start + 1, end))
        if bases[start:end] in lexicon.catalogued and lexicon.by_words.keys().isdisjoint(earlier):
            yield replace(_spanning("food", text, said[start:end]), food=food)


def _percentages(text: str) -> Iterator[Token]:
    for found in _PERCENT.finditer(text):
        token, of = Token("percent", (), *found.span(), found[0]), found["of"] or ""
        if found["lean"]:
            if int(found["lean"]) + int(found["fat"]) == 100:
                yield replace(token, value="fat", percent=float(found["fat"]))
        elif of == "less fat":
            yield replace(token, part="state", value="low-fat")
        elif of in ("cocoa", "cacao") or value_of(found["number"]) >= 100:
            yield replace(token, part="plain")
        else:
            is_the_rest = of == "lean" or of.endswith("free")
            percent = abs(100 * is_the_rest - value_of(found["number"]))
            yield replace(token, value="fat" * bool(of), percent=percent)


def _measures(text: str, said: list[_Word], lexicon: Lexicon, region: str) -> Iterator[Token]:
    """Without the words that begin a food's name: "4 cube steaks", "2 baby leeks", "7 up"."""
    names = find_names([word.base for word in said], lexicon.by_words, lexicon.longest_name)
    spans = [(said[a].start, said[b - 1].end) for a, b, _ in names if b - a > 1]
    for measure in find_measures(text, region):
        start = next((a for a, b in spans if measure.start <= a < measure.end < b), None)
        if start is not None and not measure.is_standard:
            shorter = find_measures(text[measure.start : start], region)
            if not shorter:
                continue
            measure = replace(shorter[0], start=measure.start, end=measure.start + shorter[0].end)
        written = text[measure.start : measure.end]
        yield Token("measure", words(written), measure.start, measure.end, written, measure=measure)


def _phrases(text: str, said: list[_Word], lexicon: Lexicon) -> Iterator[Token]:
    longest = max(lexicon.longest_name, _LONGEST_PHRASE)
    spans: list[Span[Food | Meaning]] = find_names(
        [word.base for word in said], _state_phrases(), longest, lexicon.by_words, meanings()
    )
    for start, end, value in spans:
        token = _spanning("food", text, said[start:end])
        # "Greens" and "rounds" are nouns, but not "green" and "round".
        is_adjective = token.words[-1] in word_set("plural_nouns") and not token.text.endswith("s")
        is_adjective &= end - start == 1 or token.words[-1] == "green"
        # "whole-milk ricotta", "coffee-flavoured liqueur"
        is_adjective |= "-" in token.text and meanings().get(token.words) == ("plain", "")
        is_adjective |= end < len(said) - 1 and said[end].base in ("flavored", "infused")
        if is_adjective and token.other_meaning[0] != "use":
            yield replace(token, part="plain")
        elif isinstance(value, Food) and not is_adjective:
            yield replace(token, food=value)
        else:
            yield replace(token, part=token.other_meaning[0], value=token.other_meaning[1])
    inside = {i for span in spans for i in range(span.start, span.end)}
    for i, word in enumerate(said):
        if word.base and i not in inside:
            token = _spanning("unknown", text, [word])
            is_mark = not is_word_of_name(word.base)
            yield (
                replace(token, part="joint", value=_MARKS.get(word.base, ",")) if is_mark else token
            )
