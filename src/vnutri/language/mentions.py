"""The foods and the amounts in one sentence of talk, as items that a recipe could have written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from vnutri.foods.table import Food
from vnutri.language.dishes import dish_names
from vnutri.language.items import Item, is_amount
from vnutri.language.lexicon import Lexicon
from vnutri.language.match import head_of
from vnutri.language.measures import AMERICAN
from vnutri.language.sentences import Sentence, says, talk_words
from vnutri.language.tokens import Token, tag
from vnutri.language.words import find_names, word_set, words

Use = Literal["used", "negated", "alternative", "aside", "discarded", "replaced"]
_MOST_WORDS_BETWEEN, _MOST_STRANGE_WORDS, _MOST_WORDS_AFTER = 7, 2, 7
_CONTEXT_CHARS, _NEAR_CHARS = 110, 25
_MOST_COUNTED, _MOST_CUPS = 48, 30
_DISH_NOUNS = frozenset(words("salad soup cake cookie pudding"))
_MADE_OF = ("oil", "vinegar", "flour", "stock", "orange juice", "jam", "yogurt", "bread", "milk")
# What may be said after a food of how it was bought. Other states there are the next step.
_TOLD_AFTER = frozenset(
    "drained,undrained,canned,in oil,in syrup,weighed-cooked,raw,dry,low-fat,fat-free,lean,"
    "sugar-free,bone-in,boneless,skin-on,skinless,as-bought".split(",")
)
_USES_AFTER = ("frying", "discarded", "uneaten", "film", "brine", "dredge", "marinade")


@dataclass
class Said:
    """A food, an amount, or both, where it stands in its sentence."""

    sentence: Sentence
    start: int
    end: int
    item: Item
    food: Food | None = None
    """None for an amount that stands alone."""
    use: Use = "used"
    is_called_out: bool = False
    """"Pork. Cinnamon. Bay leaf." is how a quick video lists what goes in."""
    quote: str = ""
    """The amount, the food and the words that describe it. A quote is stored and handed on, and
    anything else that was said may be private."""
    times: float = 1.0
    is_more: bool = False
    doubts: list[str] = field(default_factory=list)

    @property
    def before(self) -> str:
        return self.sentence.text[max(0, self.start - _CONTEXT_CHARS) : self.start]

    @property
    def after(self) -> str:
        return self.sentence.text[self.end : self.end + _CONTEXT_CHARS]

    @property
    def lead(self) -> str:
        """Its own words, and the few before them."""
        return self.sentence.text[max(0, self.start - _NEAR_CHARS) : self.end]

    @property
    def is_counted(self) -> bool:
        return any(stated.measure.counted or stated.measure.unit for stated in self.item.stated)

    def tell(self, *tokens: Token) -> None:
        self.item.remarks = [*self.item.remarks, *([token] for token in tokens)]


def find_said(sentence: Sentence, lexicon: Lexicon, region: str = AMERICAN) -> Iterator[Said]:
    """In order."""
    tokens = [_in_talk(token, sentence.text) for token in tag(sentence.text, lexicon, region)]
    names, asides = _names(tokens), list(sentence.asides())
    other_words = sum(t.part in ("unknown", "plain", "joint") and t.value != "," for t in tokens)
    free = 0
    for i, (start, end) in enumerate([*names, (len(tokens), len(tokens))]):
        first = _lead_start(tokens, free, start) if start < end else start
        for said in _amounts_alone(sentence, tokens, free, first):
            yield _with_use(said, asides, follows_food=i > 0)
        if start == end:
            break
        free = end
        said = _named(sentence, tokens[first:end], tokens[start:end])
        said.is_called_out = other_words <= 1
        said.tell(*_told_after(tokens[end : names[i + 1][0] if i + 1 < len(names) else None]))
        is_vague = end - start == 1 and set(tokens[start].words) <= talk_words("vague")
        is_vague &= len(tokens[start].words) == 1
        if not says("after", "tool", said.after) and (said.is_counted or not is_vague):
            yield _with_use(said, asides, follows_food=i > 0)
        elif says("before", "discarded", said.before):
            yield replace(said, use="aside")


def _in_talk(token: Token, text: str) -> Token:
    """Most numbers in talk are no amounts, and a unit without one is mostly another word."""
    measure = token.measure
    if measure is None:
        return token
    after = text[token.end : token.end + _CONTEXT_CHARS]
    is_bare_unit = not measure.counted and not token.text.startswith(("a ", "an "))
    is_loose = bool(measure.unit and measure.unit.is_loose)
    is_none = (
        (measure.unit and measure.unit.length)
        or (not measure.unit and says("after", "not_an_amount", after))
        or (measure.unit and measure.unit.name == "serving" and not after.startswith(" of"))
        or (measure.unit and measure.unit.name == "cup" and measure.count > _MOST_CUPS)
        or (measure.is_standard and says("after", "vessel", after))
        or (is_bare_unit and not (is_loose or after.startswith(" of ")))
    )
    return replace(token, part="plain", measure=None) if is_none else token


def _names(tokens: Sequence[Token]) -> list[tuple[int, int]]:
    """Foods that are named as such, and not as part of a dish: not the chicken of "chicken curry".
    Names that run together into one food ("cheddar cheese", "lemon juice") are joined."""
    places = [i for i, token in enumerate(tokens) for _ in token.words]
    in_dish: set[int] = set()
    for dish in find_names([word for token in tokens for word in token.words], dish_names()):
        first, last = places[dish.start], places[dish.end - 1]
        if not tokens[last].food or tokens[last].words[-1] in _DISH_NOUNS:
            while first and tokens[first - 1].food and last - first < 3:
                first -= 1
            is_measured = any(
                t.measure and t.measure.is_standard for t in tokens[max(first - 2, 0) : first]
            )
            if (first < last or not tokens[last].food) and not (is_measured and tokens[last].food):
                in_dish.update(range(first, last + 1))
    names: list[tuple[int, int]] = []
    for i, token in enumerate(tokens):
        if names and names[-1][1] == i and _goes_on(tokens[names[-1][0] : i], token):
            names[-1] = (names[-1][0], i + 1)
        elif token.food and i not in in_dish and not _is_of_the_next(tokens, i):
            names.append((i, i + 1))
    return names


def _is_of_the_next(tokens: Sequence[Token], i: int) -> bool:
    """ "The juice of a lemon", "2 cloves of garlic"."""
    is_part = tokens[i].is_weak_name and tokens[i].other_meaning[0] in ("piece", "unit")
    following = tokens[i + 1 : i + 6]
    is_of = any(token.words in (("of",), ("from",)) for token in following[:3])
    return is_part and is_of and any(token.food and not token.is_weak_name for token in following)


def _goes_on(name: Sequence[Token], token: Token) -> bool:
    head = head_of(name)
    assert head is not None and head.food is not None
    if token.food is None:
        is_piece = token.part == "piece" and token.words[0] not in ("mix", "filling", "base")
        return (
            is_piece
            or token.value == "powdered"
            or (token.part == "unit" and token.text.endswith("s"))
        )
    is_pepper = token.words == ("pepper",) and head.food.kind == "spice"
    is_raw = head.food.kind not in ("spice", "powder", "oil", "liquid", "dairy", "sauce")
    return (
        head.food.family == token.food.family
        or (token.is_weak_name and not is_pepper and head_of([head, token]) is head)
        or (token.food.name in _MADE_OF and is_raw and token.food.name != "milk")
    )


def _lead_start(tokens: Sequence[Token], free: int, start: int) -> int:
    """Where the words that lead up to a name begin: at its amount, or else at its states."""
    first = next((i for i in range(start - 1, free - 1, -1) if tokens[i].measure), None)
    if first is not None and _reaches(tokens[first], tokens[first + 1 : start]):
        # "2 14 ounce cans", "a cup plus 2 tablespoons", "2 tins, 400 g each, of"
        while True:
            gap = 1 + (first - 2 >= free and tokens[first - 1].value in ("(", "times", "plus"))
            if first - gap < free or not tokens[first - gap].measure:
                break
            first -= gap
    else:
        first = start
        while first > free and tokens[first - 1].part in ("state", "percent"):
            first -= 1
    pieces = [
        i
        for i in range(max(free, first - 5), first)
        if tokens[i].other_meaning[1] in ("juice", "zest", "yolk", "white")
        and tokens[i].part != "plain"
    ]
    is_of = any(token.words in (("of",), ("from",)) for token in tokens[max(first - 2, 0) : first])
    return pieces[0] if pieces and is_of else first


def _reaches(amount: Token, between: Sequence[Token]) -> bool:
    assert amount.measure is not None
    said = [word for token in between for word in token.words]
    has_unit = amount.measure.unit is not None or any(t.part == "unit" for t in between)
    for i, token in enumerate(between):
        # "2 cups of peeled and chopped apples"
        is_between_states = token.value == "and" and i and between[i - 1].text.endswith("ed")
        is_comma = token.value in (",", "(", ")") and (has_unit or token.value != ",")
        is_comma &= (
            i > 0 or token.value != "," or said[1:2] == ["of"] or len(between) == 1 and False
        )
        if token.part in ("joint", "use") and not (is_between_states or is_comma):
            return False
    strange = sum(token.part == "unknown" for token in between)
    return (
        len(between) <= _MOST_WORDS_BETWEEN
        and strange <= (_MOST_STRANGE_WORDS if has_unit else 1)
        and talk_words("ends_an_amount").isdisjoint(
            said[1:]
            if said[:2] == ["of", "that"] and False
            else [w for w in said if w != "that" or "of" not in said]
        )
        and (has_unit or ("the" not in said and amount.measure.count <= _MOST_COUNTED))
        and (has_unit or "of" not in said or amount.measure.counted)
    )


def _named(sentence: Sentence, tokens: Sequence[Token], name: Sequence[Token]) -> Said:
    head = head_of(name)
    assert head is not None and head.food is not None
    # Talk is full of words that are no part of a name, and a recogniser adds more.
    item = Item([token for token in tokens if token.part not in ("unknown", "joint")])
    link = "plus" if any(token.value == "plus" for token in tokens) else "again"
    amounts = [i for i, token in enumerate(tokens) if token.measure]
    if amounts and _is_meant_as_amount(tokens[amounts[0] :], head.food):
        # In "a 400 g tin" the article is no count of its own.
        kept = [
            t
            for t in tokens
            if t.value not in ("(", "times")
            and (is_amount(t) or len(amounts) == 1 or not t.measure)
        ]
        item.add_measures(kept, link)
        item.stated[1:] = [
            replace(s, link="plus") if link == "plus" else s for s in item.stated[1:]
        ]
    return Said(
        sentence, tokens[0].start, tokens[-1].end, item, head.food, quote=_quote(sentence, tokens)
    )


def _is_meant_as_amount(tokens: Sequence[Token], food: Food) -> bool:
    """An article counts an onion, but "a nice butter" and "3 parts" weigh nothing."""
    measure = tokens[0].measure
    assert measure is not None
    text = " ".join(token.text for token in tokens)
    if re.search(r"\bparts?\b", text) or (
        re.search(r"\b(little|bit|lot|whole bunch)\b", text)
        and not (measure.unit and measure.counted)
    ):
        return False
    is_countable = food.kind in ("vegetable", "fruit", "bread") or food.family in ("egg", "chicken")
    is_countable |= food.kind in ("meat", "fish") and food.name != food.family
    return is_countable or any(is_amount(token) or token.part == "unit" for token in tokens)


def _told_after(tokens: Sequence[Token]) -> Iterator[Token]:
    """What follows a food or an amount at once, and describes it."""
    for i, token in enumerate(tokens[:_MOST_WORDS_AFTER]):
        is_state = token.part == "state" and token.value in _TOLD_AFTER
        is_state &= token.value != "dry" or i < 2
        if (
            is_state
            or token.part == "percent"
            or (token.part == "use" and token.value in _USES_AFTER)
        ):
            yield token
        elif token.part == "unknown" or is_amount(token) or token.words == ("then",):
            return


def _amounts_alone(
    sentence: Sentence, tokens: Sequence[Token], start: int, end: int
) -> Iterator[Said]:
    i = start
    while i < end:
        last = i
        while tokens[i].measure and last + 1 < end and tokens[last + 1].measure:
            last += 1
        if any(map(is_amount, tokens[i : last + 1])):
            after = tokens[last + 1 : end]
            scopes = [token for token in after[:2] if token.part == "scope"]
            item = Item([token for token in after[:1] if token.part == "unit"])
            item.add_measures([*filter(is_amount, tokens[i : last + 1]), *scopes])
            said = Said(sentence, tokens[i].start, tokens[last].end, item)
            # "300 grams cooked" is how it was weighed.
            weighed = [
                replace(t, value="weighed-cooked") for t in after[:2] if t.words == ("cooked",)
            ]
            said.tell(*_told_after(after), *weighed)
            is_of = [token.words for token in after[:1]] == [("of",)]
            strange = [t for t in after[1:4] if t.part == "unknown"] if is_of else []
            item.glosses += [strange[:2]] * bool(strange)
            said.quote = _quote(sentence, tokens[i : last + 1])
            yield said
        i = last + 1


def _quote(sentence: Sentence, tokens: Sequence[Token]) -> str:
    quote, place = "", tokens[0].start
    for token in tokens:
        is_private = token.part == "unknown" or (
            token.part == "plain"
            and not (token.words and word_set("descriptors").issuperset(token.words))
        )
        quote += re.sub(r"\w+", "…", sentence.text[place : token.start]) + (
            "…" if is_private else token.text
        )
        place = token.end
    return re.sub(r"…(\W*…)+", "…", quote)


def _with_use(said: Said, asides: Sequence[range], *, follows_food: bool) -> Said:
    before, after = said.before, said.after
    if any(said.end - 1 in aside for aside in asides) or says("before", "simile", before):
        said.use = "aside"
    elif says("before", "negated", before) or says("after", "negated", after):
        said.use = "negated"
    elif says("before", "discarded", before):
        said.use = "discarded"
    elif says("before", "alternative", before) and (follows_food or not before.endswith(" or ")):
        said.use = "alternative"
    elif says("after", "aside", after) or (says("before", "aside", before) and not said.is_counted):
        said.use = "aside" if not said.is_counted or " work" in after[:12] else "used"
    said.is_more = says("before", "more", said.lead)
    return said
