"""The foods and the amounts in one sentence of talk, as items that a recipe could have written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from vnutri.foods.table import Food
from vnutri.language.items import Item, is_amount
from vnutri.language.lexicon import Lexicon
from vnutri.language.match import head_of
from vnutri.language.talk.names import find_food_names, is_vague
from vnutri.language.talk.said import Said, Spoken, Use
from vnutri.language.talk.sentences import Sentence, talk_words
from vnutri.language.tokens import Token, tag
from vnutri.language.words import says, word_set

_MOST_WORDS_BETWEEN, _MOST_STRANGE_WORDS, _MOST_WORDS_AFTER = 7, 2, 7
_MOST_COUNTED, _MOST_CUPS, _MOST_BARE = 48, 30, 2000
_CAN_BE_MADE = ("sauce", "bread")
# What may be said after a food of how it was bought. Other states there are the next step.
_TOLD_AFTER = frozenset(
    "drained,undrained,canned,in oil,in syrup,weighed-cooked,raw,dry,low-fat,fat-free,lean,"
    "sugar-free,bone-in,boneless,skin-on,skinless,as-bought".split(",")
)
_USES_AFTER = ("frying", "discarded", "uneaten", "film", "brine", "dredge", "marinade")


def find_spoken(sentence: Sentence, lexicon: Lexicon, region: str) -> Iterator[Spoken]:
    """In order: foods with their amounts, and amounts that no food follows."""
    tokens = [_in_talk(token, sentence.text) for token in tag(sentence.text, lexicon, region)]
    names, free = find_food_names(tokens), 0
    other_words = sum(t.part in ("unknown", "plain", "joint") and t.value != "," for t in tokens)
    for i, (start, end) in enumerate(names):
        first = _lead_start(tokens, free, start)
        yield from _amounts_alone(sentence, tokens[free:first])
        free = end
        said = _named(sentence, tokens[first:start], tokens[start:end])
        said.item.remarks += _told_after(
            tokens[end : min(names[i + 1 :], default=(None,))[0]], said.food.kind == "grain"
        )
        said.is_called_out, said.use = other_words <= 1, _use(said, follows_food=i > 0)
        said.is_more = says("before", "more", said.lead)
        if not (says("after", "tool", said.after) or is_vague(tokens[start:end], said)):
            yield said
    yield from _amounts_alone(sentence, tokens[free:])


def _in_talk(token: Token, text: str) -> Token:
    """Most numbers in talk are no amounts, and a unit without one is mostly another word."""
    if token.measure is None:
        return token
    after, unit, count = text[token.end :], token.measure.unit, token.measure.count
    if unit is None:
        is_none = count > _MOST_BARE or says("after", "not_an_amount", after)
    elif unit.length or (unit.name == "cup" and count > _MOST_CUPS):
        is_none = True
    elif unit.is_standard and token.measure.counted:
        is_none = says("after", "vessel", after)
    else:
        is_numbered = token.measure.counted or token.text.startswith(("a ", "an "))
        is_none = not (
            after.startswith(" of ") or unit.is_loose or (is_numbered and unit.name != "serving")
        )
    return replace(token, part="plain", measure=None) if is_none else token


def _lead_start(tokens: Sequence[Token], free: int, start: int) -> int:
    """Where the words that lead up to a name begin: at its amount, or else at its states."""
    first = next((i for i in range(start - 1, free - 1, -1) if tokens[i].measure), None)
    if first is not None and _reaches(tokens[first], tokens[first + 1 : start]):
        while True:  # "2 14 ounce cans", "a cup plus 2 tablespoons"
            gap = 1 + (tokens[first - 1].value in ("(", "times", "plus"))
            count = tokens[first - gap].measure if first - gap >= free else None
            if count is None or (count.unit and count.unit.cut):
                break
            first -= gap
    else:
        first = start
        while first > free and tokens[first - 1].part in ("state", "percent"):
            first -= 1
    # "The zest and juice of 2 lemons"
    is_of = any(token.words in (("of",), ("from",)) for token in tokens[max(first - 2, 0) : first])
    places = range(max(free, first - 5), first) if is_of else ()
    pieces = (
        i for i in places if tokens[i].other_meaning[0] == "piece" and tokens[i].part != "plain"
    )
    return next(pieces, first)


def _reaches(amount: Token, between: Sequence[Token]) -> bool:
    assert amount.measure is not None
    said = [word for token in between for word in token.words]
    has_unit = amount.measure.unit is not None or any(token.part == "unit" for token in between)
    for i, token in enumerate(between):
        is_between_states = token.value == "and" and i > 0 and between[i - 1].text.endswith("ed")
        # A recogniser puts commas anywhere, but "50 g, flour" is the end of one food and another.
        is_pause = token.value in (",", "(", ")") and has_unit and (i > 0 or "of" in said)
        is_other_unit = token.value == "or" and i > 0 and between[i - 1].part == "unit"
        if token.part in ("joint", "use") and not (is_between_states or is_pause or is_other_unit):
            return False
    is_many = amount.measure.count > _MOST_COUNTED and said[:1] != ["of"]
    if not has_unit and (is_many or "the" in said):
        return False
    return (
        len(between) <= _MOST_WORDS_BETWEEN
        and sum(token.part == "unknown" for token in between)
        <= (_MOST_STRANGE_WORDS if has_unit else amount.measure.counted)
        and talk_words("ends_an_amount").isdisjoint(said[2:] if said[:1] == ["of"] else said)
        and (has_unit or amount.measure.counted or "of" not in said)
    )


def _named(sentence: Sentence, lead: Sequence[Token], name: Sequence[Token]) -> Said:
    head, tokens = head_of(name), [*lead, *name]
    assert head is not None and head.food is not None
    # Talk is full of words that are no part of a name, and a recogniser adds more.
    item = Item([token for token in tokens if token.part not in ("unknown", "joint")])
    amounts = [token for token in lead if token.measure]
    if amounts and _is_meant_as_amount([t for t in lead if t.start >= amounts[0].start], head.food):
        # In "a 400 g tin" the article is no count of its own.
        kept = [*filter(is_amount, amounts)] or amounts
        item.add_measures([*kept, *(token for token in lead if token.part == "scope")])
        if any(token.value == "plus" for token in lead):
            item.stated[1:] = [replace(stated, link="plus") for stated in item.stated[1:]]
    else:
        item.name = [token for token in item.name if token in name or token.part != "unit"]
    return Said(
        sentence, tokens[0].start, tokens[-1].end, item, _quote(sentence, tokens), head.food
    )


def _is_meant_as_amount(lead: Sequence[Token], food: Food) -> bool:
    """An article counts an onion, but "a nice butter" and "3 parts" weigh nothing."""
    measure, text = lead[0].measure, " ".join(token.text for token in lead)
    is_exact = measure and measure.unit and measure.counted
    if says("anywhere", "ratio", text) or (says("anywhere", "some", text) and not is_exact):
        return False
    is_countable = food.kind in ("vegetable", "fruit", "bread") or food.family in ("egg", "chicken")
    is_countable |= food.kind in ("meat", "fish") and food.name != food.family
    return is_countable or any(is_amount(token) or token.part == "unit" for token in lead)


def _told_after(tokens: Sequence[Token], may_be_dry: bool = True) -> Iterator[list[Token]]:
    """What follows a food or an amount at once, and describes it."""
    for i, token in enumerate(tokens[:_MOST_WORDS_AFTER]):
        is_state = token.part == "state" and token.value in _TOLD_AFTER
        is_use = token.part == "use" and token.value in _USES_AFTER
        if (
            (is_state and (token.value != "dry" or (i < 2 and may_be_dry)))
            or is_use
            or token.part == "percent"
        ):
            yield [token]
        elif token.part == "unknown" or is_amount(token) or token.words == ("then",):
            return


def _amounts_alone(sentence: Sentence, tokens: Sequence[Token]) -> Iterator[Spoken]:
    end = 0
    for start in range(len(tokens)):
        if start < end or not is_amount(tokens[start]):
            continue
        end = next((i for i in range(start, len(tokens)) if not is_amount(tokens[i])), len(tokens))
        own, after = tokens[start:end], tokens[end:]
        item = Item([token for token in after[:1] if token.part == "unit"])
        item.add_measures([*own, *(token for token in after[:2] if token.part == "scope")])
        # "300 grams cooked" is how it was weighed.
        weighed = [replace(t, value="weighed-cooked") for t in after[:2] if t.words == ("cooked",)]
        item.remarks = [*_told_after(after), weighed]
        if after and after[0].words == ("of",):
            strange = [token for token in after[1:4] if token.part == "unknown"][:2]
            strange *= says("after", "of_something_else", sentence.text[own[-1].end :])
            item.glosses += [strange] * bool(strange)
        amount = Spoken(sentence, own[0].start, own[-1].end, item, _quote(sentence, own))
        amount.use = _use(amount, follows_food=True)
        yield amount


def _quote(sentence: Sentence, tokens: Sequence[Token]) -> str:
    quote, place = "", tokens[0].start
    for token in tokens:
        is_about_food = token.words and word_set("descriptors").issuperset(token.words)
        is_private = token.part in ("unknown", "plain") and not is_about_food
        quote += re.sub(r"\w+", "…", sentence.text[place : token.start])
        quote, place = quote + ("…" if is_private else token.text), token.end
    return re.sub(r"…(\W*…)+", "…", quote)


def _use(said: Spoken, *, follows_food: bool) -> Use:
    before, after = said.before, said.after
    if said.sentence.is_aside(said.end - 1) or says("before", "simile", before):
        return "aside"
    if says("before", "negated", before) or says("after", "negated", after):
        return "negated"
    if says("before", "discarded", before) or says("after", "thrown", after):
        return "discarded"
    is_second = follows_food or not before.endswith(" or ")
    if (says("before", "alternative", before) and is_second) or says("after", "alternative", after):
        return "alternative"
    if said.is_counted:
        return "used"
    if isinstance(said, Said) and said.food.kind in _CAN_BE_MADE and says("before", "made", before):
        return "made"
    is_of_others = says("before", "by_others", before)
    return (
        "aside"
        if is_of_others or says("before", "aside", before) or says("after", "aside", after)
        else "used"
    )
