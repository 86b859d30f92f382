"""Whether a list or talk is in English, by a vote of its words."""

import re
import unicodedata
from collections import Counter
from functools import cache
from typing import Literal

from vnutri.language.lexicon import default_lexicon
from vnutri.language.measures import units
from vnutri.language.words import find_names, word_set, wording, words

Vote = Literal["english", "other", "unknown"]

_MOST_CHARS = 20_000
"""The start of a long text settles it."""
_FEWEST_OTHER_WORDS = 2
_OTHER_PER_ENGLISH = 0.6
"""English lists borrow foods' names, but other languages borrow far less than this of English."""
_FEWEST_WORDS_TO_KNOW, _LEAST_ENGLISH_SHARE = 8, 0.25
"""For a language that has no list: so many words, and so few of them English."""
_LETTERS_PER_WORD = 3
"""In other scripts, some of which put no spaces between words."""
_SYMBOLS = frozenset("g gr gram kg mg ml cl dl l cm mm c t x liter kilo".split())
"""Written the same in most languages."""


def is_english(text: str) -> bool:
    """True also where there is too little to tell, as in "200 g paneer"."""
    votes = _votes(text[:_MOST_CHARS])
    english, other, total = votes["english"], votes["other"], votes.total()
    is_outvoted = other > _OTHER_PER_ENGLISH * english
    if is_outvoted and (other >= _FEWEST_OTHER_WORDS or not english):
        return False
    return total < _FEWEST_WORDS_TO_KNOW or english >= _LEAST_ENGLISH_SHARE * total


def _votes(text: str) -> Counter[Vote]:
    english, others = _telling_words()
    text = re.sub(r"https?://\S+|\d", " ", text)
    said = [word for word in words(text) if word.isalpha() and word not in _SYMBOLS]
    # A whole name outweighs its words: "dulce de leche" and "garam masala" are English.
    names = find_names(said, default_lexicon().by_words)
    in_names = {i for start, end, _ in names if end - start > 1 for i in range(start, end)}
    votes = Counter[Vote]()
    votes["english"] = sum(span.end - span.start > 1 for span in names)
    for word in (word for i, word in enumerate(said) if i not in in_names):
        if not unicodedata.name(word[0], "").startswith("LATIN"):
            votes["other"] += max(1, len(word) // _LETTERS_PER_WORD) if _is_unspaced(word) else 1
        elif (word in english) != (word in others):
            votes["english" if word in english else "other"] += 1
        elif word not in english:
            votes["unknown"] += 1
    return votes


def _is_unspaced(word: str) -> bool:
    return unicodedata.name(word[0], "").startswith(("CJK", "HIRAGANA", "KATAKANA", "THAI"))


@cache
def _telling_words() -> tuple[frozenset[str], frozenset[str]]:
    lists = wording("languages")
    others = frozenset(words(" ".join(lists["others"].values())))
    lexicon = default_lexicon()
    # A word that English has only inside a borrowed name, as "leche", stays the other language's.
    foods = lexicon.vocabulary - {word for word in others if (word,) not in lexicon.by_words}
    english = frozenset(words(" ".join([lists["english"], *units()])))
    return english | foods | word_set("descriptors"), others
