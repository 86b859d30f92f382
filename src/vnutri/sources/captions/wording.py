"""One line of text on screen: mending what the OCR made of it, and what kind of line it is."""

import re
from functools import lru_cache

from vnutri.language.lexicon import Lexicon
from vnutri.language.measures import find_measures, units
from vnutri.language.numbers import tidy
from vnutri.language.tokens import tag
from vnutri.language.words import word_set, words
from vnutri.networks.ocr import written_out
from vnutri.sources.captions.settings import SETTINGS
from vnutri.sources.wording import foods_named

FRACTION_GLYPH = re.compile(r"[¼-¾⅐-⅞]")
"""The OCR leaves one only where it is not sure of it."""
_SMALL_WORDS = ("of", "and", "the", "add", "with", "some", "lots")
_JOINING_WORDS = frozenset((*_SMALL_WORDS, "a", "x", "or", "to", "for", "taste", "about"))
_INSTRUCTION = re.compile(
    r"\W*(step )?(\d+\W+)?((now|then|next|and|first|finally|gently|slowly),? )*"
    r"(add|bake|beat|blend|boil|brush|chop|coat|combine|cook|crack|dice|drain|drizzle|fold|fry|"
    r"garnish|grate|heat|knead|marinate|mash|melt|mix|peel|pour|put|saut[eé]|scatter|sear|season|"
    r"serve|sift|simmer|slice|spread|sprinkle|stir|top with|toss|whisk)\b"
)
_SPOON = r"(?i:tb?sp|cup|teaspoon|tablespoon)"
_MISREADINGS = (
    (r"(?<=\d)[Oo]{2}(?= ?(?i:g|gr|grams?|ml)\b)", "00"),
    (r"(?<=\d)[Oo](?=\d| ?(?i:g|gr|grams?|ml)\b)", "0"),
    (rf"(?<![\w'’])[lI](?=[\d/]|\.\d| ?{_SPOON})", "1"),
    (r"(?i)(?:\b|(?<=add))[il](?= \d/\d)", " 1"),
    (r"(?<=\d)( ?)[I1|(]b(?=s?\b)", r"\1lb"),
    (r"(?<=\d )0(?=[zZ]\b)", "o"),
    (r"(?<=\d)( ?)m[I1|/](?!\w)", r"\1ml"),
    # What the OCR makes of a fraction's glyph that was not found: "%", "½3", "3¾", "13 cup".
    (rf"%\d?(?= ?({_SPOON}|(?i:lb|pound)))", "½"),
    (rf"(?<={FRACTION_GLYPH.pattern})(\d\b| {FRACTION_GLYPH.pattern})|\b3(?=¾)", ""),
    *(
        (rf"(?<![\d./]){written_out(glyph).replace('/', '')}(?= ?(?i:cup|tsp|teaspoon)\b)", glyph)
        for glyph in "¼¾⅓⅔⅛"
    ),
    (r"^[•·*▪●○✓✔\-–— ]+(?=[^\d\s]| \d)|\.{3,}|…", " "),  # Bullets, and a table's dots.
)


def mended(read: str, lexicon: Lexicon) -> str:
    """Tidy text, with the digits and spaces that OCR loses: "25Og", "2bayleaves"."""
    text = read
    for misread, meant in _MISREADINGS:
        text = re.sub(misread, meant, text)
    glyphs, text = FRACTION_GLYPH.findall(text), tidy(text)
    text = re.sub(r"(?<=\d)(?=[a-z]{3})|(?<=[a-z]{3})(?=\d)", " ", text)
    text = re.sub(r"[a-z]{5,30}", lambda run: " ".join(_split(run[0], lexicon) or [run[0]]), text)
    for glyph in glyphs:
        text = text.replace(written_out(glyph), glyph, 1)
    return text


@lru_cache(maxsize=10_000)
def _split(run: str, lexicon: Lexicon) -> tuple[str, ...] | None:
    """The fewest known words that make up `run`."""

    def is_known(word: str) -> bool:
        known = (lexicon.vocabulary, word_set("descriptors"), units())
        return word in _SMALL_WORDS or (len(word) > 2 and any(words(word)[0] in k for k in known))

    if is_known(run):
        return (run,)
    heads = (run[:length] for length in range(len(run) - 2, 1, -1) if is_known(run[:length]))
    splits = [(head, *rest) for head in heads if (rest := _split(run[len(head) :], lexicon))]
    return min(splits, key=len, default=None)


def has_amount(line: str) -> bool:
    return any(measure.counted for measure in find_measures(tidy(line)))


def has_unit(line: str) -> bool:
    return any(measure.counted and measure.unit for measure in find_measures(tidy(line)))


def stray_words(line: str, lexicon: Lexicon) -> list[str]:
    """Those that are no part of an amount, of a food's name or of how it is prepared."""
    tokens = (token for token in tag(tidy(line), lexicon) if token.part in ("plain", "unknown"))
    known = word_set("descriptors") | _JOINING_WORDS
    return [word for token in tokens for word in words(token.text) if word not in known]


def is_bare_amount(line: str, lexicon: Lexicon) -> bool:
    """Such as "250 g", "1 cup / 240 ml" or "x2", but not a year or a time."""
    measures = [measure for measure in find_measures(tidy(line)) if measure.counted]
    is_a_count = len(measures) == 1 and 0 < measures[0].count <= SETTINGS.most_counted
    return (has_unit(line) or is_a_count) and not (
        foods_named(line, lexicon) or stray_words(line, lexicon)
    )


def is_bare_name(line: str, lexicon: Lexicon) -> bool:
    return bool(foods_named(line, lexicon)) and not (has_amount(line) or stray_words(line, lexicon))


def is_of_a_recipe(line: str, lexicon: Lexicon) -> bool:
    """An instruction, or a line of a list: a unit allows it a word or two that are not known."""
    if not foods_named(line, lexicon):
        return False
    most = SETTINGS.most_stray_words if has_unit(line) else 0
    is_listed = has_amount(line) and len(stray_words(line, lexicon)) <= most
    return is_listed or bool(_INSTRUCTION.match(line))
