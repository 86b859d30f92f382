"""Which words of running talk name a food that might go in."""

from collections.abc import Sequence

from vnutri.foods.own import OWN_SOURCE
from vnutri.foods.table import default_table
from vnutri.language.dishes import dish_names
from vnutri.language.match import head_of
from vnutri.language.talk.said import Said
from vnutri.language.talk.sentences import talk_words
from vnutri.language.tokens import Token, meanings
from vnutri.language.words import find_names, says, words

_DISH_NOUNS = frozenset(words("salad soup cake cookie pudding"))
_MADE_OF = ("oil", "vinegar", "flour", "stock", "orange juice", "jam", "yogurt", "bread")
_NOT_RAW = ("spice", "powder", "oil", "liquid", "dairy", "sauce")
_BEING_MADE = (("dough",), ("batter",))
_LONGEST_DISH = 3


def find_food_names(tokens: Sequence[Token]) -> list[tuple[int, int]]:
    """Where each starts and ends. Names that run together into one food ("cheddar cheese", "lemon
    juice") are joined."""
    in_dish, names = _in_dishes(tokens), list[tuple[int, int]]()
    for i, token in enumerate(tokens):
        if names and names[-1][1] == i and _goes_on(tokens[names[-1][0] : i], token):
            names[-1] = (names[-1][0], i + 1)
        elif token.food and i not in in_dish and not _is_part_of_the_next(tokens, i):
            names.append((i, i + 1))
    return names


def is_vague(name: Sequence[Token], said: Said) -> bool:
    """Whether the name more likely means something else here. An amount settles it."""
    first, food = name[0], said.food
    if first.words in _BEING_MADE and not said.is_exact and says("before", "part", said.lead):
        return True  # "the 5 pieces of dough"
    if said.is_counted or food.source == OWN_SOURCE or says("after", "then_amount", said.after):
        return False
    if food.name in default_table().ready_made:
        return True
    is_plain = meanings().get(first.words, ("",))[0] == "plain"
    if len(name) == len(first.words) == 1 and (first.words[0] in talk_words("vague") or is_plain):
        return True
    # The rarer foods are many, and a recogniser's slip or the dish's own name is often one.
    is_rare = food.name not in default_table().foods
    return is_rare and not (said.is_called_out or says("before", "put_in", said.before))


def _in_dishes(tokens: Sequence[Token]) -> set[int]:
    """The chicken of "chicken curry" is no ingredient, unless it is "200 g of chicken curry"."""
    places = [i for i, token in enumerate(tokens) for _ in token.words]
    found: set[int] = set()
    for dish in find_names([word for token in tokens for word in token.words], dish_names()):
        first, last = places[dish.start], places[dish.end - 1]
        food = tokens[last].food
        is_bought = food and food.name in default_table().foods
        if tokens[last].part in ("use", "state") or (
            is_bought and tokens[last].words[-1] not in _DISH_NOUNS
        ):
            continue
        while first and tokens[first - 1].food and last - first < _LONGEST_DISH:
            first -= 1
        amounts = (token.measure for token in tokens[max(first - 3, 0) : first] if token.measure)
        is_measured = any(measure.is_standard or measure.is_container for measure in amounts)
        if not (food and is_measured) and not (is_bought and first == last):
            found.update(range(first, last + 1))
    return found


def _is_part_of_the_next(tokens: Sequence[Token], i: int) -> bool:
    """ "The juice of a lemon", "2 cloves of garlic"."""
    is_part = tokens[i].is_weak_name and tokens[i].other_meaning[0] in ("piece", "unit")
    following = tokens[i + 1 : i + 6]
    is_of = any(token.words in (("of",), ("from",)) for token in following[:3])
    return is_part and is_of and any(token.food and not token.is_weak_name for token in following)


def _goes_on(name: Sequence[Token], token: Token) -> bool:
    head = head_of(name)
    assert head is not None and head.food is not None
    if token.food is None:
        is_piece = token.part == "piece" and token.words[0] not in talk_words("also_verbs")
        is_unit = token.part == "unit" and token.text.endswith("s")
        return is_piece or is_unit or token.value == "powdered"
    is_pepper = token.words == ("pepper",) and head.food.kind == "spice"
    return (
        head.food.family == token.food.family
        or (token.is_weak_name and not is_pepper and head_of([head, token]) is head)
        or (token.food.name in _MADE_OF and head.food.kind not in _NOT_RAW)
    )
