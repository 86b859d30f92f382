"""Text as comparable words: lower case, no accents, one spelling, singular."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

DATA_DIR = Path(__file__).parent / "data"
Words = tuple[str, ...]


@cache
def wording(name: str) -> dict[str, Any]:
    """One of the files in data/."""
    return tomllib.loads((DATA_DIR / f"{name}.toml").read_text(encoding="utf-8"))


def language() -> dict[str, Any]:
    return wording("words")


@cache
def word_set(name: str) -> frozenset[str]:
    """One of the word lists in words.toml."""
    return frozenset(words(language()[name]))


@cache
def phrase_set(name: str) -> frozenset[Words]:
    """One of the lists in words.toml whose entries are parted by commas."""
    return frozenset(map(words, language()[name].split(",")))


@cache
def pattern(table: str, name: str) -> re.Pattern[str]:
    """One of those in prose.toml."""
    return re.compile(wording("prose")[table][name].replace("\n", ""))


def says(table: str, name: str, text: str) -> bool:
    return bool(pattern(table, name).search(text))


def words(text: str) -> Words:
    """Words, with the punctuation that separates clauses kept as words of its own."""
    plain = unicodedata.normalize("NFKD", re.sub(r"['’®™]", "", text).lower())
    plain = re.sub(r"[\u0300-\u036f]", "", plain).replace(" & ", " and ")
    return tuple(map(_base_form, re.findall(r"[^\W_]+%?|[,;:()/]", plain)))


def is_word_of_name(word: str) -> bool:
    """False for the punctuation that `words` keeps."""
    return word[0].isalnum()


@lru_cache(maxsize=50_000)
def _base_form(word: str) -> str:
    spellings: dict[str, str] = language()["spellings"]
    if word not in spellings and len(word) > 3:
        word = re.sub(r"ies?$", "y", word)
        word = re.sub(r"(?<=[^su])s$", "", re.sub(r"(o|ch|sh|x|ss)es$", r"\1", word))
    return spellings.get(word, word)


class Span[T](NamedTuple):
    start: int
    end: int
    value: T


def find_names[T](
    text: Sequence[str], names: Mapping[Words, T], longest: int = 5, *others: Mapping[Words, T]
) -> list[Span[T]]:
    """Names in `text` that do not overlap, in order. Longer ones win, then those that are not
    from `others`, then later ones."""
    text, spans, taken = tuple(text), [], set[int]()
    for length in range(min(longest, len(text)), 0, -1):
        for table in (names, *others):
            for start in range(len(text) - length, -1, -1):
                key = text[start : start + length]
                if key in table and taken.isdisjoint(range(start, start + length)):
                    taken.update(range(start, start + length))
                    spans.append(Span(start, start + length, table[key]))
    return sorted(spans, key=lambda span: span.start)
