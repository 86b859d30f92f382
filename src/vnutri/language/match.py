"""From the words of an item to a food of the table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from vnutri.foods.own import OWN_SOURCE
from vnutri.foods.table import Food
from vnutri.language.items import Item
from vnutri.language.lexicon import Lexicon
from vnutri.language.numbers import tidy
from vnutri.language.search import search_composition
from vnutri.language.tokens import Token, meanings, tag
from vnutri.language.words import Words, language, word_set, words

_GROWN = ("fruit", "vegetable", "dried", "meat", "fish", "grain", "herb", "spice")
_SEASONINGS = ("herb", "spice")
_BULK_ML, _MOST_UNKNOWN_WORDS, _ALIKE = 55, 4, 1.35


@dataclass(frozen=True)
class Match:
    food: Food
    head: Token
    """The words that name it."""
    left: tuple[Token, ...] = ()
    """Words that might make it another food."""
    is_guess: bool = False
    """No name of the table is in the line, and this is the closest."""


def known_food(text: str, lexicon: Lexicon) -> Food | None:
    """The food that a text names in so many words."""
    head = head_of(tag(tidy(text), lexicon))
    return head and head.food


def head_of(tokens: Sequence[Token]) -> Token | None:
    """English names the food last ("peanut oil"), unless the last word only says what kind of
    thing came before it ("cheddar cheese", "salmon steak", "lemon juice")."""
    named = [(token, token.food) for token in tokens if token.food]
    if not named:
        return None
    head, food = named[-1]
    for earlier, other in reversed(named[:-1]):
        kinds = language()["general"].get(head.words[0], "") if head.is_weak_name else ""
        is_part = head.is_weak_name and not kinds and not earlier.is_weak_name
        is_variety = other.family == food.family == food.name
        is_vaguer = earlier.is_weak_name and earlier.words[0] not in language()["general"]
        # "Veal stew meat" and "lamb sirloin" are of the animal that is named.
        is_animal = other.kind == food.kind == "meat" and other.name == other.family != food.family
        is_variety |= (
            is_animal and food.family in ("beef", "pork", "chicken") and food.name != food.family
        )
        is_named_by_it = is_part or is_variety or other.kind in kinds.split()
        if (is_named_by_it and not is_vaguer) or other.source == OWN_SOURCE:
            head, food = earlier, other
    return head


def match_item(item: Item, lexicon: Lexicon) -> Match | None:
    unknown = [token for token in item.name if token.part == "unknown"]
    if len(unknown) > _MOST_UNKNOWN_WORDS:
        return None
    head = _with_shared_noun(item, lexicon) or head_of(item.name)
    if head is None:
        return _from_gloss(item, unknown) or _guess(item, unknown, lexicon)
    head, used = _made_specific(head, item, lexicon)
    head = _as_meant(head, item, lexicon)
    assert head.food is not None
    left = [t for t in item.name if t not in used and _might_matter(t, head)]
    is_head_unknown = any(t.start > head.start or t.food or head.is_weak_name for t in left)
    if is_head_unknown and (found := _search(item.name, lexicon)):
        return Match(found, head, is_guess=True)
    match = Match(head.food, head, tuple(left))
    for gloss in item.glosses:
        match = _with_gloss(match, gloss)
    remarks = (token for remark in item.remarks for token in remark if token not in used)
    return replace(match, left=(*match.left, *(t for t in remarks if _might_matter(t, head))))


def _might_matter(token: Token, head: Token) -> bool:
    assert head.food is not None
    if token.food is None or head.start <= token.start < head.end:
        return token.part == "unknown" and len(token.text) > 1
    is_no_food = token.words in meanings() or token.words[0] in word_set("parts")
    if token.is_weak_name and (token.start > head.start or is_no_food):
        return False
    return not (
        token.food.family == head.food.family
        or token.food.kind in _SEASONINGS
        or token.food.family in ("water", "chilli", "garlic")
        or head.food.kind in _SEASONINGS
        or (head.takes_flavour and token.start < head.start)
        or token.food.kind == head.food.kind == "meat"
    )


def _renamed(head: Token, names: Iterable[Words], lexicon: Lexicon) -> Token | None:
    name = next((name for name in names if name in lexicon.by_words), None)
    return replace(head, words=name, food=lexicon.by_words[name]) if name else None


def _with_shared_noun(item: Item, lexicon: Lexicon) -> Token | None:
    """In "chicken or vegetable stock", the first choice borrows the noun of the last."""
    last, own = head_of(item.beside), head_of(item.name)
    if last is None or last.food is None:
        return None
    foods = [token for token in item.beside if token.food]
    said = tuple(
        word for token in item.beside if token.start <= foods[-1].start for word in token.words
    )
    first = own or next((t for t in reversed(item.name) if not t.measure), None)
    if first is None or len(said) < 2 or first.words[-1] in word_set("stand_alone"):
        return None
    nouns = [said[-2:], said[-1:]] if len(said) > 2 else [said[-1:]]
    if shared := _renamed(first, (first.words + noun for noun in nouns), lexicon):
        return shared
    # "Raspberry or strawberry jam": the two are alike, and the jam takes either's flavour.
    kind = lexicon.by_words.get(said[-2:-1])
    is_alike = own and own.food and kind and {own.food.kind, kind.kind} <= set(_GROWN)
    noun = _renamed(first, [said[-1:]], lexicon)
    if is_alike and noun and noun.food and noun.food.kind in ("liquid", "sauce", "oil", "powder"):
        return noun
    return None


def _made_specific(head: Token, item: Item, lexicon: Lexicon) -> tuple[Token, list[Token]]:
    """A name may be scattered: "brown long-grain rice", "flour, almond". With the words used."""
    before = [token for token in item.name if token.start < head.start]
    apart = [clause[0] for clause in (*item.remarks, *item.glosses) if len(clause) == 1]
    used = []
    for token in (*reversed(before), *apart):
        is_word = token.part in ("plain", "food", "unknown", "size") and token.words
        if is_word and (specific := _renamed(head, [token.words + head.words], lexicon)):
            head = specific
            used.append(token)
    assert head.food is not None
    for token in item.name:  # "lamb loin chops"
        if token.start > head.start and token.other_meaning[0] == "unit":
            names = (name + token.words for name in (head.words, words(head.food.family)))
            head = _renamed(head, names, lexicon) or head
            assert head.food is not None
    return head, used


def _as_meant(head: Token, item: Item, lexicon: Lexicon) -> Token:
    """Settle names whose meaning depends on the measure or on another word."""
    by_sign = _meant().get(head.words)
    if not by_sign or (head.food and head.food.source == OWN_SOURCE):
        return head
    signs = {word for token in item.tokens for word in token.text.split()}
    for measure in (stated.measure for stated in item.stated[:1]):
        size = measure.count * (measure.unit.ml or measure.unit.g or 0) if measure.unit else 0
        if measure.unit is None:
            signs |= {"count"} if signs.isdisjoint(("ground", "cracked", "crushed")) else set()
        elif measure.unit.name in ("tsp", "pinch", "dash"):
            signs.add("teaspoon")
        elif size > _BULK_ML:
            signs.add("bulk")
    names = (words(name) for sign, name in by_sign.items() if sign in signs)
    return _renamed(head, names, lexicon) or head


@cache
def _meant() -> dict[Words, dict[str, str]]:
    return {words(name): by_sign for name, by_sign in language()["meant"].items()}


def _with_gloss(match: Match, gloss: Sequence[Token]) -> Match:
    """A gloss may narrow a general name, agree with the name, or put it in doubt."""
    other = head_of(gloss)
    if other is None or other.food is None or other.words[0] in word_set("parts"):
        return match
    food, head = match.food, match.head
    is_vague = head.is_weak_name or food.name == food.family
    glossed = Match(other.food, replace(head, words=other.words, food=other.food))
    if other.food.family == food.family or (head.is_weak_name and other.food.kind == food.kind):
        return glossed if is_vague else replace(match, left=())
    energies = sorted(each.kcal_per_g + 0.2 for each in (food, other.food))
    if energies[1] < _ALIKE * energies[0] or not _might_matter(other, head):
        return match
    # A short name of one food may be another's too: "drumsticks (moringa)".
    if len(gloss) == 1 and (match.left or head.words != words(food.name)):
        return replace(glossed, left=(head,))
    return replace(match, left=(*match.left, other))


def _from_gloss(item: Item, unknown: Sequence[Token]) -> Match | None:
    """ "3 tatashe (red bell peppers)", "Cortland or Empire apples"."""
    for gloss in item.glosses:
        if (head := head_of(gloss)) and head.food:
            left = [*unknown, *(token for token in gloss if _might_matter(token, head))]
            return Match(head.food, head, tuple(left) if gloss is item.beside else ())
    return None


def _search(name: Sequence[Token], lexicon: Lexicon) -> Food | None:
    kept = (t for t in name if t.part in ("food", "unknown", "piece", "state"))
    query = tuple(word for token in kept for word in token.words if word.isalpha())
    return next(iter(search_composition(query, lexicon.table.composition)), None)


def _guess(item: Item, unknown: Sequence[Token], lexicon: Lexicon) -> Match | None:
    """No everyday name is there: try the unit ("4 cloves"), the whole table, and then a slip of
    the keyboard."""
    if not unknown:
        measures = (token for token in item.name if token.measure and token.measure.unit)
        for token in measures:
            if (unit := _renamed(token, [token.words[-1:]], lexicon)) and unit.food:
                return Match(unit.food, unit)
        return None
    if found := _search(item.name, lexicon):
        return Match(found, unknown[-1], is_guess=True)
    mended = " ".join(
        _mend(token.words[0], lexicon) if token in unknown else token.text
        for token in item.name
        if not token.measure
    )
    tokens = tag(mended, lexicon)
    head = head_of(tokens)
    if head and head.food and not any(t.part == "unknown" and t.start > head.start for t in tokens):
        place = unknown[-1]
        return Match(head.food, replace(place, words=head.words, food=head.food), is_guess=True)
    return None


@lru_cache(maxsize=10_000)
def _mend(word: str, lexicon: Lexicon) -> str:
    # One edit turns most short words into another word, so only long ones are mended.
    if len(word) < 6 or word in lexicon.vocabulary:
        return word
    near = sorted(known for known in lexicon.vocabulary if known[0] == word[0])
    edits = 1 if len(word) < 9 else 2
    best = process.extractOne(word, near, scorer=OSA.distance, score_cutoff=edits)
    return best[0] if best else word
