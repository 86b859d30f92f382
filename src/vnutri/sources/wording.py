"""The foods that some text names, where no more of it needs to be understood."""

from vnutri.foods.table import Food
from vnutri.language.lexicon import Lexicon, default_lexicon
from vnutri.language.words import find_names, words


def foods_in(text: str, lexicon: Lexicon | None = None) -> set[Food]:
    """What is cached must not depend on a user's foods, so it gives no lexicon."""
    known = lexicon or default_lexicon()
    return {span.value for span in find_names(words(text), known.by_words)}


def foods_named(text: str, lexicon: Lexicon | None = None) -> set[str]:
    """Their families."""
    return {food.family for food in foods_in(text, lexicon)}
