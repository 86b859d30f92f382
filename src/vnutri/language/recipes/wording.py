"""The word lists and patterns of layout.toml."""

import re
from functools import cache
from typing import Any

from vnutri.language.words import wording, words


def layout() -> dict[str, Any]:
    return wording("layout")


@cache
def listed_words(name: str, table: str = "words") -> frozenset[str]:
    return frozenset(words(entry)[0] for entry in layout()[table][name].split())


@cache
def pattern(name: str, table: str = "patterns") -> re.Pattern[str]:
    return re.compile(layout()[table][name])
