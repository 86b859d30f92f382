"""Reading one ingredient line as people write it. Talk and the page's fields end here too."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from vnutri.foods.amount import Amount
from vnutri.foods.table import Food
from vnutri.language.grammar import read_items
from vnutri.language.items import Item, is_amount
from vnutri.language.lexicon import Lexicon, default_lexicon
from vnutri.language.match import Match, match_item
from vnutri.language.numbers import tidy
from vnutri.language.regions import region_of
from vnutri.language.states import Form, forms_of
from vnutri.language.tokens import Token, tag
from vnutri.language.weights import Scales
from vnutri.language.words import find_names, word_set, words

Cue = Literal[
    "uneaten", "discarded", "frying", "pan_frying", "fried_dish", "brine", "marinade", "dredge",
    "strained", "film", "side", "garnish", "ingredient",
]  # fmt: skip
"""What the words say of a food's use, the most telling first. `uneaten` is surely not eaten, and
`discarded` perhaps in part. `fried_dish` says only that the dish is fried. A `film` greases or
dusts, and a `side` is served with the dish."""

MAX_LINE_CHARS = 1000
_BULLET = re.compile(r"^(?:[-*•·▪▢□☐◦‣>✓✔~]+ ?|\( ?x? ?\) |\d{1,2}[.)] (?=\D|\d))+")
_IMPOSSIBLE_NUMBER = re.compile(r"^-\d|\d ?/ ?0(?![\d.])|\d{8}|\de[-+]?\d")
_FRIED = re.compile(
    r"\b(?<!stir.)(?<!air.)fr(y|ied|ying|yer|itters?)\b|\b(dough|do)nuts?\b|\btempura\b"
)
_LOST_SLASH = re.compile(r"(1[2348]|23|34) (cup|teaspoon|pound)")
_LONGEST_NAME_TOKENS = 16
_DOUBT_SPREAD, _SHARED_SPREAD = 0.3, 0.3
# So little of anything cannot matter: a teaspoon of oil.
_TOO_LITTLE_G, _MOST_GARNISH_G = 5.1, 60


@dataclass(frozen=True)
class Phrase:
    food: Food
    amount: Amount | None
    cue: Cue = "ingredient"
    doubt: str = ""
    """Why the reading deserves a look, if it does."""
    is_guess: bool = False
    """The food is only the closest in the table."""


def parse_line(line: str, lexicon: Lexicon, region: str | None = None) -> list[Phrase]:
    """The foods of one line, with their amounts. Empty if it names no food that the table has.
    `region` is that of the whole recipe, if there is one."""
    text = tidy(line)
    if is_not_food(text) or _IMPOSSIBLE_NUMBER.search(text):
        return []
    items = read_items(tag(_BULLET.sub("", text), lexicon, region or region_of(text)))
    if len(items[0].name) > _LONGEST_NAME_TOKENS:
        return []
    phrases, unread = list[Phrase](), list[Item]()
    for group in _sharing_an_amount(items):
        for item, share in group:
            found = read_item(item, lexicon)
            unread += [item] * (not found)
            for phrase in found:
                amount = phrase.amount and phrase.amount.times(share, _SHARED_SPREAD * (share < 1))
                phrases.append(replace(phrase, amount=amount))
    if phrases and (missed := [token for item in unread for token in item.name]):
        doubt = f"{_quoted(missed)} was not understood, so it is not counted"
        phrases[0] = replace(phrases[0], doubt="; ".join(filter(None, (phrases[0].doubt, doubt))))
    return phrases


def _sharing_an_amount(items: Sequence[Item]) -> Iterator[list[tuple[Item, float]]]:
    """Each item with its share: "1 cup peas and carrots" is half of each, "1 cup each" all."""
    groups: list[list[Item]] = []
    for item in items:
        # "Walnuts and pecans, 50 g each" puts the amount last.
        groups += [[]] * (not item.follows or not groups)
        groups[-1] = [*groups[-1], item]
    for group in groups:
        first, last = group[0], group[-1]
        is_each = any(
            stated.scope == "each" or (stated.measure.unit and stated.measure.unit.name == "each")
            for stated in (first.stated or last.stated)[:1]
        ) or ("each" in last.values("scope") and len(first.stated) == 1)
        is_joined = any(item.beside and not item.is_alternative for item in group)
        shared = first.stated or (last.stated if is_each else [])
        sharing = [item for item in group if not item.stated or item.stated is shared]
        uses = [token for token in (*first.name, *last.tokens) if token.part == "use"]
        share = 1.0 if is_each or not is_joined else 1 / len(sharing or group)
        yield [
            (
                replace(
                    item,
                    stated=item.stated or (shared if is_each or is_joined else []),
                    remarks=[*item.remarks, uses],
                ),
                share if item in sharing else 1.0,
            )
            for item in group
        ]


def read_item(item: Item, lexicon: Lexicon) -> list[Phrase]:
    match = match_item(item, lexicon)
    return [_phrase(item, match, form) for form in forms_of(match, item, lexicon)] if match else []


def _phrase(item: Item, match: Match, form: Form) -> Phrase:
    scales, food = Scales(item, form), form.food
    amount = scales.edible()
    doubts = [f"read as {food.name}, the closest food in the table"] * match.is_guess
    if lost := next(filter(None, (_LOST_SLASH.fullmatch(t.text) for t in item.name)), None):
        doubts.append(f"{lost[0]!r} may be a fraction that has lost its slash")
    doubts += [f"{_quoted(item.unread)} is not counted"] * bool(item.unread)
    is_slight = amount.grams < _TOO_LITTLE_G if amount else food.kind in ("spice", "herb")
    if not is_slight:
        doubts += [f"{_quoted(match.left)} was not understood"] * bool(match.left)
        doubts += filter(None, form.doubts)
    if amount and doubts:
        amount = amount.times(1, _DOUBT_SPREAD)
    uses = [*item.values("use"), *["uneaten"] * form.is_refuse, "ingredient"]
    if amount and amount.grams > _MOST_GARNISH_G:  # "2 cups rice, or more to taste"
        uses = [use for use in uses if use not in ("side", "garnish", "film")]
    elif "garnish" in uses and not amount:
        uses = [use for use in uses if use != "pan_frying"]
    cue: Cue = next(cue for cue in get_args(Cue) if cue in uses)
    return Phrase(food, amount, cue, "; ".join(doubts + scales.doubts), match.is_guess)


def _quoted(tokens: Sequence[Token]) -> str:
    return '"' + " ".join(token.text for token in sorted(tokens, key=lambda t: t.start)) + '"'


def weigh_text(text: str, food: Food, lexicon: Lexicon | None = None) -> Amount | None:
    """Of a given food: "2 tbsp", "3 large", "2 cups cooked". None unless every word is understood.
    Another form of the food is given as the weight of this one that holds as much energy."""
    plain, lexicon = tidy(text), lexicon or default_lexicon()
    tokens = tag(plain, lexicon)
    own = {*words(food.name), *words(food.family)}
    rest = [token for token in tokens if token.measure or not own.issuperset(token.words or ["?"])]
    if _IMPOSSIBLE_NUMBER.search(plain) or not any(map(is_amount, rest)):
        return None
    is_said = (
        t.part in ("unknown", "piece", "use") or (t.food and not t.is_weak_name) for t in rest
    )
    head = Token("food", words(food.name), len(plain), len(plain) + 1, food.name, food=food)
    item = read_items([*rest, head])[0]
    if any(is_said) or not item.stated:
        return None
    form = next(forms_of(Match(food, head), item, lexicon))
    amount = Scales(item, form).edible()
    if amount and form.food.name != food.name and food.kcal_per_g:
        return amount.times(form.food.kcal_per_g / food.kcal_per_g)
    return amount


def weigh_unknown(line: str, item: Amount) -> Amount:
    """A line whose food is not known. `item` is what one of anything may weigh."""
    (first, *_) = read_items(tag(_BULLET.sub("", tidy(line)), default_lexicon()))
    anything = Food("", "other", "", "", "", (None,), {"each": item.grams})
    amount = Scales(first, Form(anything, ())).edible()
    has_unit = any(s.measure.unit and (s.measure.unit.g or s.measure.unit.ml) for s in first.stated)
    return amount.times(1, 0 if has_unit else item.spread) if amount else item


def is_not_food(line: str) -> bool:
    """Equipment, or a footnote on where to shop."""
    if re.search(r"^\D*\b(available|sold|found) (at|in)\b", line.lower()):
        return True
    line = re.sub(r"\([^()]*\)", " ", line)
    first_clause = re.split(r",|\(|\b(?:for|to|in|into|on|with)\b", line.lower())[0]
    said = words(first_clause)
    names = find_names(said, default_lexicon().by_words)
    # "String beans" and "chicken skewers" are food, and "cake pan" is not.
    eaten = max((end + (food.kind in ("meat", "fish")) for _, end, food in names), default=0)
    is_tool = not word_set("equipment").isdisjoint(said[max(eaten, len(said) - 2) :])
    return is_tool or "equipment" in said


def says_fried(text: str) -> bool:
    """Whether a title, a method or talk has anything fried in it."""
    return bool(_FRIED.search(text.lower()))
