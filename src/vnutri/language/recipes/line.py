"""One line of a recipe without its markup, and what can be told from it alone."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from vnutri.foods.table import Food
from vnutri.language.lexicon import Lexicon
from vnutri.language.measures import Measure, find_measures, units
from vnutri.language.numbers import tidy
from vnutri.language.phrases import MAX_LINE_CHARS
from vnutri.language.recipes.wording import listed_words, pattern
from vnutri.language.words import Span, Words, find_names, is_word_of_name, word_set, words

_FEWEST_WORDS_OF_A_NUMBERED_STEP = 8
"""Shorter, "2 Chop suey rolls" is more likely a count."""
_FEWEST_WORDS_OF_PROSE = 7
_LONGEST_LINE = 20_000
"""No ingredient is near it, and of a step or a note no more is kept."""
_MOST_WORDS_OF_A_CUT = 3
_BRACKETS = re.compile(r"\([^()]*\)?")
_EMPHASIS = re.compile(r"(\*{1,3}|_{1,3}|={2,}|-{2,}|~+) ?([^*_=~]+?) ?\1:?|\[([^\[\]]+)\]:?")
_LINK = re.compile(r"!\[[^\]]{0,300}\]\([^()]*\)|\[([^\[\]]{1,300})\]\((?:https?:|/|#)[^()]*\)")


@dataclass(frozen=True)
class Line:
    text: str
    lexicon: Lexicon = field(repr=False)
    gap: int = 0
    """The blank lines above it."""
    indent: int = 0
    bullet: str = ""
    is_numbered: bool = False
    is_marked: bool = False
    """As a heading: by Markdown, emphasis or underlining."""
    width: int = 0
    """Of the last line in the file that it was made from."""

    @classmethod
    def of(cls, raw: str, lexicon: Lexicon, gap: int = 0) -> Line:
        text = " ".join(
            _LINK.sub(lambda link: link[1] or "", " ".join(raw.split())[:_LONGEST_LINE]).split()
        )
        text = pattern("sender").sub("", text, count=1)
        hashes = re.match(r"#+ |##+", text)
        text = text[hashes.end() :].strip("# ") if hashes else text
        bullet = ""
        while not _EMPHASIS.fullmatch(text) and (found := pattern("bullet").match(text)):
            bullet, text = bullet or found[0].strip(), text[found.end() :]
        emphasis = _EMPHASIS.fullmatch(text[:MAX_LINE_CHARS])
        text = (emphasis[2] or emphasis[3]) if emphasis else re.sub(r"\*\*|__", "", text)
        number = pattern("number").match(text)
        text = text[number.end() :] if number and text[number.end() :] else text
        indent, is_marked = len(raw) - len(raw.lstrip()), bool(hashes or emphasis)
        return cls(text, lexicon, gap, indent, bullet, bool(number), is_marked, len(raw.rstrip()))

    def saying(self, text: str) -> Line:
        return replace(self, text=text.strip())

    @cached_property
    def plain(self) -> str:
        return tidy(self.text[:MAX_LINE_CHARS].replace("’", "'"))

    @cached_property
    def core(self) -> str:
        """Without brackets, and without the signs at either end."""
        return re.sub(r"^\W+|(?<=\w)\W+$", "", " ".join(_BRACKETS.sub(" ", self.plain).split()))

    @cached_property
    def said(self) -> Words:
        return words(self.core)

    @cached_property
    def name_words(self) -> Words:
        return tuple(word for word in self.said if word.isalpha())

    @cached_property
    def foods(self) -> list[Span[Food]]:
        return find_names(self.said, self.lexicon.by_words, self.lexicon.longest_name)

    @cached_property
    def measures(self) -> list[Measure]:
        return [
            m for m in find_measures(self.plain) if m.counted or (m.unit and m.unit.name != "each")
        ]

    @cached_property
    def amount(self) -> Measure | None:
        """The one that it begins with."""
        lead = pattern("before_amount").match(self.plain)
        first = next(iter(self.measures), None)
        if not first or not lead or first.start > lead.end() or self.is_a("chapter"):
            return None
        after = words(self.plain[first.end :])[:1]
        if not first.counted:  # "Spoon over the sauce" and "Pinch of salt".
            return None if self.is_instruction or self.is_prose else first
        if re.match(r"\d{1,2} [A-Z][a-z]", self.text) and self.is_prose and not first.unit:
            return None  # A step's number.
        is_in_name = not first.unit and not listed_words("in_names").isdisjoint(after)
        return None if is_in_name or (not first.unit and self.is_instruction) else first

    @cached_property
    def is_prose(self) -> bool:
        """Whole sentences, with few of their words naming foods."""
        return self.text.endswith((".", "!")) and len(self.other_words) >= _FEWEST_WORDS_OF_PROSE

    @cached_property
    def is_only_amount(self) -> bool:
        rest = self.plain
        for measure in reversed(self.measures):
            rest = rest[: measure.start] + rest[measure.end :]
        is_counted = any(measure.counted for measure in self.measures)
        is_counted = is_counted and not self.is_a("furniture")
        return is_counted and not re.search(r"[^\W\d]", re.sub(r"\b(x|about|or|plus)\b", "", rest))

    @cached_property
    def is_instruction(self) -> bool:
        """Whether it begins as a step does. Copying may leave the step's number without a stop."""
        is_numbered = bool(re.match(r"\d{1,2} ?[-:]? [A-Z][a-z]+,? [a-z\d]", self.text))
        start = int(is_numbered)
        if len(self.said) < start + 2:
            return False
        first, second = self.said[start : start + 2]
        if any(span.start == start and span.end > start + 1 for span in self.foods):
            return False
        is_sentence = self.text.endswith(".") and "," not in self.said
        if is_numbered and is_sentence and not {"the", "a"}.isdisjoint(self.said[2:]):
            return first not in units()
        if is_numbered and len(self.said) < _FEWEST_WORDS_OF_A_NUMBERED_STEP:
            return second in listed_words("objects")
        if first in listed_words("leads"):
            is_adverb = first.endswith("ly") and second != ","
            after = self.said[start + 1 : start + 2 if is_adverb else None]
            return not listed_words("verbs").isdisjoint(after)
        if first not in listed_words("verbs"):
            is_joint = first in listed_words("unfinished") or not first.isalpha()
            return second in listed_words("objects") and not is_joint and second != "all"
        # "Rolls" and "Store-bought" are no verbs.
        is_noun = re.match(r"[\d\W]*\w+([^s\W]s\b|-(?!fry|heat|cook|bake)\w)", self.core)
        if second == ",":  # "Whisk, pour and bake", but not "Cream, to serve".
            return not listed_words("verbs").isdisjoint(self.said[start + 2 : start + 3])
        return not is_noun and second not in listed_words("not_objects")

    @cached_property
    def other_words(self) -> Words:
        """Those that neither name a food nor describe one."""
        named = {i for span in self.foods for i in range(span.start, span.end)}
        known = word_set("descriptors")
        rest = (word for i, word in enumerate(self.said) if i not in named)
        return tuple(word for word in rest if is_word_of_name(word) and word not in known)

    @property
    def is_title_cased(self) -> bool:
        found = re.findall(r"[^\W\d][\w']{3,}", re.split("[,(]", self.text)[0])
        return bool(found) and all(word[0].isupper() or word == "with" for word in found)

    @property
    def is_part(self) -> bool:
        """Whether it ends in what a part of a dish is called: "Lemon glaze"."""
        return not listed_words("parts").isdisjoint(self.name_words[-1:])

    @cached_property
    def sections(self) -> set[str]:
        """Those that it is the heading of. "Asparagus tips" is a food."""
        is_food = self.foods and len(self.said) <= _MOST_WORDS_OF_A_CUT
        kinds = ("opener", "method", "panel", *(() if is_food else ("aside",)))
        return set() if self.amount else set(filter(self.is_a, kinds))

    @property
    def is_section(self) -> bool:
        return bool(self.sections)

    def is_a(self, kind: str) -> bool:
        """`kind` names a pattern that the whole of it must fit."""
        return bool(pattern(kind).fullmatch(self.core))

    def has(self, kind: str) -> bool:
        return bool(pattern(kind).search(self.plain))
