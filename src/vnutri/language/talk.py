"""Running talk, from speech, subtitles or captions: what it says goes into the dish."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from vnutri.foods.amount import MAX_INGREDIENT_G
from vnutri.language.discourse import Discourse
from vnutri.language.dishes import dish_names
from vnutri.language.lexicon import Lexicon
from vnutri.language.measures import find_measures
from vnutri.language.mentions import Said, Use
from vnutri.language.phrases import Cue, Phrase, read_item, says_fried
from vnutri.language.regions import region_of
from vnutri.language.sentences import TimedText, pattern, says, sentences_of, talk_words
from vnutri.language.words import Words, find_names, words

IMPOSSIBLE_AMOUNT = "no dish holds so much, so a typical amount is used"
_OPENING_WORDS = 40
_FINISHING_OILS = ("olive oil", "sesame oil")


@dataclass(frozen=True)
class Mention:
    phrase: Phrase
    use: Use
    time_s: float
    text: str
    """The words about the food, and no others."""
    is_known: bool
    """Named as something already at hand: "the beef"."""
    is_acted_on: bool
    """Named after a word such as "add" or "chop", or all by itself."""
    is_more: bool
    is_part: bool
    """An amount taken from one that was given before: "the remaining cup of milk"."""


@dataclass(frozen=True)
class Talk:
    mentions: list[Mention]
    servings: float | None
    dish: str | None
    """The dish that is named most, and early."""
    unread: list[str]
    """Amounts of something that the table does not have."""
    is_cooking: bool


def read_talk(pieces: TimedText, lexicon: Lexicon) -> Talk:
    """`pieces` are words or lines, each with the time at which it starts."""
    sentences, servings = list(sentences_of(pieces)), None
    text = " ".join(sentence.text for sentence in sentences)
    discourse = Discourse(lexicon, region_of(text))
    for sentence in sentences:
        if found := pattern("anywhere", "servings").search(sentence.text):
            servings = find_measures(next(filter(None, found.groups())))[0].count or None
        discourse.follow(sentence)
    is_deep = says("anywhere", "deep_frying", text)
    frying: Cue = "frying" if is_deep else "fried_dish" if says_fried(text) else "ingredient"
    mentions = [each for said in discourse.foods for each in _mentions(said, frying, lexicon)]
    said = words(text)
    return Talk(
        mentions, servings, _dish(said, lexicon), discourse.unread, _is_cooking(said, mentions)
    )


def _mentions(said: Said, frying: Cue, lexicon: Lexicon) -> list[Mention]:
    mentions = []
    for phrase in read_item(said.item, lexicon):
        amount = phrase.amount and phrase.amount.times(said.times)
        doubts = [phrase.doubt, *dict.fromkeys(said.doubts)] if amount else []
        if amount and amount.grams > MAX_INGREDIENT_G:
            amount, doubts = None, [IMPOSSIBLE_AMOUNT]
        phrase = replace(phrase, amount=amount, doubt="; ".join(filter(None, doubts)))
        is_bath = phrase.food.is_fat and phrase.cue == "ingredient"
        # Talk seldom says in one breath which fat is fried in.
        if is_bath and not says("anywhere", "mixed_in", said.before + said.after[:30]):
            is_unsure = amount or phrase.food.name in _FINISHING_OILS
            phrase = replace(
                phrase, cue="fried_dish" if frying == "frying" and is_unsure else frying
            )
        is_acted_on = says("before", "acted_on", said.before) or says(
            "after", "goes_in", said.after
        )
        mentions.append(
            Mention(
                phrase,
                said.use,
                said.sentence.time_at(said.start),
                said.quote,
                is_known=says("before", "known", said.before) and not said.is_counted,
                is_acted_on=said.is_called_out or is_acted_on,
                is_more=said.is_more,
                is_part=says("before", "part", said.lead) and bool(said.item.stated),
            )
        )
    return mentions


def _is_cooking(said: Words, mentions: Sequence[Mention]) -> bool:
    """Oil also goes into an engine, and sugar into a scrub. A word of another trade weighs as much
    as two of the kitchen, or two foods."""
    foods = {mention.phrase.food.family for mention in mentions if mention.use == "used"}
    kitchen, elsewhere = (
        len(talk_words(name).intersection(said)) for name in ("kitchen", "elsewhere")
    )
    return 2 * elsewhere <= kitchen + len(foods)


def _dish(said: Words, lexicon: Lexicon) -> str | None:
    votes = Counter[str]()
    foods = find_names(said, lexicon.by_words, lexicon.longest_name)
    in_food = {i for food in foods for i in range(food.start, food.end)}
    for span in find_names(said, dish_names()):
        length = span.end - span.start
        is_verb = length == 1 and said[span.start] in talk_words("dish_verbs")
        if not (is_verb or in_food.issuperset(range(span.start, span.end))):
            votes[span.value.name] += length * (3 if span.start < _OPENING_WORDS else 1)
    return next((name for name, count in votes.most_common(1) if count >= 3), None)
