"""From a model's free text to foods of the table."""

import re
from dataclasses import replace

from vnutri.language.dishes import read_dish_name
from vnutri.language.lexicon import Lexicon
from vnutri.language.phrases import Phrase, parse_line

_MOST_LINES, _LONGEST_LINE = 40, 300
_MARKUP = re.compile(r"""[*_`#"{}\[\]|]""")
_NOTHING = re.compile(r"(?i)\b(none|nothing|no (food|ingredient)|cannot|can't|unable)")
_LONGEST_ITEM_WORDS = 8


def read_answer(text: str, lexicon: Lexicon) -> tuple[list[tuple[str, Phrase]], list[str]]:
    """Each family once, with its line; and the items of the list that name no food of the table.
    Asked for a list, models also answer in prose, Markdown or JSON."""
    found: dict[str, tuple[str, Phrase]] = {}
    unread = []
    for raw in re.split(r"\n|(?<=[a-z])\. |\",", text)[:_MOST_LINES]:
        line = " ".join(_MARKUP.sub(" ", raw[:_LONGEST_LINE]).split()).strip(" -,.")
        named = read_dish_name(line, lexicon)
        foods = [*named.foods, *named.foods_of_dish]
        is_item = len(line.split()) <= _LONGEST_ITEM_WORDS and not line.endswith(":")
        # The reader of lines knows states and amounts. In a sentence, only the names are sure.
        phrases = parse_line(line, lexicon) if is_item and len(foods) == 1 else []
        for phrase in phrases or [Phrase(food, None) for food in foods]:
            found.setdefault(phrase.food.family, (line, replace(phrase, doubt="")))
        if is_item and not (foods or named.ruled_out) and re.search("[a-z]{3}", line):
            unread += [line] * (not _NOTHING.search(line))
    return list(found.values()), unread
