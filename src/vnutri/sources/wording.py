"""The foods that some text names, where no more of it needs to be understood."""

from vnutri.language.lexicon import Lexicon, default_lexicon
from vnutri.language.words import find_names, words


def foods_named(text: str, lexicon: Lexicon | None = None) -> set[str]:
    """Their families. What is cached must not depend on a user's foods, so it gives no lexicon."""
    known = lexicon or default_lexicon()
    return {span.value.family for span in find_names(words(text), known.by_words)}
