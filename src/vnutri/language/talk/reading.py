"""What running talk says goes into the dish."""

from collections import Counter
from dataclasses import dataclass, replace

from vnutri.foods.amount import MAX_INGREDIENT_G
from vnutri.foods.table import Food
from vnutri.language.dishes import dish_names
from vnutri.language.lexicon import Lexicon
from vnutri.language.measures import find_measures
from vnutri.language.phrases import Cue, Phrase, read_item, says_fried
from vnutri.language.regions import region_of
from vnutri.language.talk.amounts import give_up_waiting, place_amount
from vnutri.language.talk.markers import apply_marker, end_sentence, find_markers
from vnutri.language.talk.mentions import find_spoken
from vnutri.language.talk.references import place_food
from vnutri.language.talk.said import Marker, Place, Said, Spoken, Thread, Use
from vnutri.language.talk.sentences import Sentence, TimedText, sentences_of, talk_words
from vnutri.language.words import Words, find_names, pattern, says, words

IMPOSSIBLE_AMOUNT = "no dish holds so much, so a typical amount is used"
_OPENING_WORDS, _OPENING_CHARS = 40, 200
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
    is_second: bool
    """The food was measured just before, and no word such as "another" explains it."""
    is_exact: bool
    """With a mass or a volume."""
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

    @property
    def passed_over(self) -> list[str]:
        """Weighed foods that were taken to be no part of this dish, and are not in it otherwise."""
        used = {m.phrase.food.family for m in self.mentions if m.use == "used" and m.phrase.amount}
        return [
            each.text
            for each in self.mentions
            if each.use in ("aside", "alternative") and each.is_exact
            if each.phrase.food.family not in used and each.phrase.food.kcal_per_g
        ]


def read_talk(pieces: TimedText, lexicon: Lexicon) -> Talk:
    """`pieces` are words or lines, each with the time at which it starts."""
    sentences, thread = list(sentences_of(pieces)), Thread()
    text = " ".join(sentence.text for sentence in sentences)
    region = region_of(text)
    for sentence in sentences:
        _follow(thread, sentence, lexicon, region)
    give_up_waiting(thread)
    is_deep = says("anywhere", "deep_frying", text)
    frying: Cue = "frying" if is_deep else "fried_dish" if says_fried(text) else "ingredient"
    mentions = [each for said in thread.foods for each in _mentions(said, frying, lexicon)]
    said = words(text)
    return Talk(
        mentions, thread.servings, _dish(said, lexicon), thread.unread, _is_cooking(said, thread)
    )


def _follow(thread: Thread, sentence: Sentence, lexicon: Lexicon, region: str) -> None:
    for found in pattern("anywhere", "servings").finditer(sentence.text):
        thread.servings = find_measures(next(filter(None, found.groups())))[0].count or None
    places: list[Place] = [*find_markers(sentence), *find_spoken(sentence, lexicon, region)]
    for place in sorted(places, key=lambda place: place.start):
        if isinstance(place, Marker):
            apply_marker(thread, place)
        elif isinstance(place, Said):
            place_food(thread, place)
        elif isinstance(place, Spoken):
            place_amount(thread, place)
    end_sentence(thread, sentence)


def _mentions(said: Said, frying: Cue, lexicon: Lexicon) -> list[Mention]:
    mentions, is_opening = [], said.sentence.offset + said.start < _OPENING_CHARS
    is_put_in = said.is_counted or says("before", "put_in", said.before)
    if is_opening and not is_put_in and _is_a_dish(said.food):
        said.use = "made"
    for phrase in read_item(said.item, lexicon):
        amount = phrase.amount and phrase.amount.times(said.times)
        doubts = [phrase.doubt, *dict.fromkeys(said.doubts)] if said.is_counted else []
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
                is_second=said.is_second,
                is_exact=said.is_exact,
                is_more=said.is_more,
                is_part=says("before", "part", said.lead) and bool(said.item.stated),
            )
        )
    return mentions


def _is_a_dish(food: Food) -> bool:
    """Falafel and pesto are made or bought, but pasta and steak are always ingredients."""
    is_bought = food.kind in ("meat", "fish", "grain") or food.name in ("egg", "potato")
    return not is_bought and words(food.name) in dish_names()


def _is_cooking(said: Words, thread: Thread) -> bool:
    """Oil also goes into an engine, and apples into a sum. It takes a word of the kitchen, a
    measure or a bare list of foods, and a word of another trade weighs as much as two of those."""
    used = [each for each in thread.foods if each.use == "used"]
    foods = {each.food.family for each in used if each.item.units or each.is_called_out}
    kitchen, elsewhere = (len(talk_words(name) & set(said)) for name in ("kitchen", "elsewhere"))
    return max(2 * elsewhere, 1) <= kitchen + len(foods)


def _dish(said: Words, lexicon: Lexicon) -> str | None:
    votes = Counter[str]()
    foods = find_names(said, lexicon.without_dishes, lexicon.longest_name)
    in_food = {i for food in foods for i in range(food.start, food.end)}
    for span in find_names(said, dish_names()):
        length = span.end - span.start
        is_verb = length == 1 and said[span.start] in talk_words("dish_verbs")
        if not (is_verb or in_food.issuperset(range(span.start, span.end))):
            votes[span.value.name] += length * (3 if span.start < _OPENING_WORDS else 1)
    return next((name for name, count in votes.most_common(1) if count >= 3), None)
