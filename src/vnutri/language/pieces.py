"""Where only a piece of a food is meant: its juice, its zest, its yolk, its bones."""

from dataclasses import replace
from typing import NamedTuple

from vnutri.foods.table import Food
from vnutri.language.items import Item
from vnutri.language.lexicon import Lexicon
from vnutri.language.match import Match
from vnutri.language.tokens import Token
from vnutri.language.words import word_set, words

_OFTEN_DIVIDED = ("lemon", "lime", "orange", "egg")
_WITH_REFUSE = ("meat", "fish", "vegetable", "fruit")
_JUICE_SHARE, _JUICE_CUP_G = 0.5, 248
# The kinds of food of which such a piece is much like the whole.
_AS_THE_WHOLE = {
    **dict.fromkeys(("puree", "pureed", "paste"), ("fruit", "vegetable", "dried")),
    **dict.fromkeys(("meal", "chip"), ("dried", "sweet")),
    "mix": ("dried", "sweet", "vegetable", "fruit", "grain"),
    "cereal": ("grain",),
}


class Piece(NamedTuple):
    food: Food
    doubt: str = ""
    is_refuse: bool = False


def pieces_of(match: Match, item: Item, lexicon: Lexicon) -> list[Piece]:
    """Usually the whole food. The zest and the juice of a lemon are two."""
    named = {token.other_meaning[1]: token for token in _piece_words(match, item)}
    is_counted = not any(stated.measure.is_standard for stated in item.stated[:1])
    pieces = [_piece(match, token, lexicon) for token in named.values()]
    return pieces[: None if is_counted else 1] or [Piece(match.food)]


def _piece_words(match: Match, item: Item) -> list[Token]:
    head = match.head

    def is_piece(token: Token) -> bool:
        return token.role[0] == "piece" and not head.start <= token.start < head.end

    # Before the name it takes an "of" or a number: "bone broth" is no bone.
    leads = (t.start for t in item.name if t.start < head.start and (t.measure or t.text == "of"))
    first = max(leads, default=0)
    found = [t for t in item.name if is_piece(t) and not first <= t.start < head.start]
    only = [remark for remark in item.remarks if any(token.text == "only" for token in remark)]
    for remark in only or item.remarks:
        said = {word for token in remark for word in token.words}
        is_divided = match.food.name in _OFTEN_DIVIDED or "only" in said
        if is_divided and said.isdisjoint(word_set("setting_aside")):
            found += filter(is_piece, remark)
    return found


def _piece(match: Match, token: Token, lexicon: Lexicon) -> Piece:
    food, piece, word = match.food, token.other_meaning[1], token.words[0]
    names = (match.head.words, words(food.name), words(food.family))
    rows = (lexicon.by_words.get(name + part) for name in names for part in (token.words, (piece,)))
    if piece == "zest" and food.kind in ("dairy", "meat"):
        return Piece(food, is_refuse=True)
    if piece == "refuse":
        return Piece(food, is_refuse=food.kind in _WITH_REFUSE or food.name == "egg")
    if word in words(food.name):
        return Piece(food)
    if row := next(filter(None, rows), None):
        return Piece(row)
    if word in ("liquid", "brine") or (piece == "juice" and food.kind != "fruit"):
        return Piece(lexicon["stock" if food.kind in ("meat", "fish") else "water"])
    if piece == "juice":
        each = {key: g * _JUICE_SHARE for key, g in food.portions_g.items() if key == "each"}
        return Piece(replace(lexicon["juice"], portions_g={"cup": _JUICE_CUP_G} | each))
    if word == "fat":
        return Piece(lexicon["lard"])
    if food.kind in ("spice", "herb", "sauce", "powder", *_AS_THE_WHOLE.get(word, ())):
        return Piece(food)
    return Piece(food, f"the table has no {food.name} {token.text}, so this is {food.name}")
