"""The word lists and patterns of layout.toml."""

import re
import tomllib
from functools import cache
from typing import Any

from vnutri.language.words import DATA_DIR, words


@cache
def layout() -> dict[str, Any]:
    return tomllib.loads((DATA_DIR / "layout.toml").read_text(encoding="utf-8"))


@cache
def listed_words(name: str, table: str = "words") -> frozenset[str]:
    return frozenset(words(entry)[0] for entry in layout()[table][name].split())


@cache
def pattern(name: str, table: str = "patterns") -> re.Pattern[str]:
    return re.compile(layout()[table][name])
