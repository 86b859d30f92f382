"""An amount that no food follows: "the butter next, that's 50 g", "sorry, 100". Each is given to a
food, or leaves a doubt on the one that it may be about."""

from dataclasses import replace

from vnutri.language.talk.said import AT_ONCE, CLOSE, IN_REACH, NEXT_TO, Said, Spoken, Thread
from vnutri.language.talk.sentences import talk_words
from vnutri.language.words import says, words

_MOST_COUNTED, _MOST_WORDS_OF_DOUBT = 12, 3


def place_amount(thread: Thread, amount: Spoken) -> None:
    last, measured = thread.latest(), thread.measured()
    if amount.use != "used":
        return
    if amount.item.glosses and amount.is_exact:
        name = " ".join(token.text for token in amount.item.glosses[0])
        thread.unread.append(f"{amount.quote} of {name}")
        return
    is_of_its_part = amount.is_mass and says("after", "of_its_part", amount.after)
    if not is_of_its_part and (
        amount.item.glosses or says("after", "of_something_else", amount.after)
    ):
        return
    is_more = says("before", "more", amount.lead) or amount.after.startswith(" more")
    is_near = last is not None and amount.follows(last, IN_REACH)
    is_named = last and not last.item.stated and _is_linked(last, amount)
    # "Sorry, the rice should be 250 g."
    meant = thread.measured(last.food.family) if last and is_named else measured
    if amount.is_bare and not says("after", "ends_a_count", amount.after):
        if last and _is_taken_out(last, amount):
            _take_out(thread, last, amount)
    elif meant and amount.follows(meant, IN_REACH) and not is_more and _corrects(thread, amount):
        meant.take_amount(amount)
        thread.changes += 1
    elif last and is_near and is_more:
        thread.foods.append(last.again(amount, last.item.stated))
        thread.foods[-1].take_amount(amount)
        thread.changes += 1
    elif last and not last.is_counted and _is_linked(last, amount):
        with_the_unit_in_use(amount, last, measured)
        for said in _list_ending(thread, last) if amount.item.stated[0].scope == "each" else [last]:
            said.take_amount(amount)
    elif not (last and last.is_counted and is_near and _add_to_amount(thread, last, amount)):
        give_up_waiting(thread)
        is_result = says("anywhere", "result", amount.before[-CLOSE:] + amount.after[:AT_ONCE])
        thread.waiting = amount if amount.is_exact and not is_result else None


def _add_to_amount(thread: Thread, last: Said, amount: Spoken) -> bool:
    """A second amount for a food that has one. False if it seems to be about something else."""
    is_same_kind = amount.is_bare or (
        amount.is_mass == last.is_mass and amount.is_exact == last.is_exact
    )
    is_each = amount.item.stated[0].scope == "each"
    is_count = amount.is_bare and not says("before", "counts_other", amount.before)
    is_count = is_count and len(strange_words(amount.since(last))) <= _MOST_WORDS_OF_DOUBT
    if _is_taken_out(last, amount):
        _take_out(thread, last, amount)
    elif says("before", "used_of_it", amount.before):  # "A 500 g bag, but I only need 200 g."
        last.take_amount(amount)
    elif not amount.follows(last, CLOSE) or says(
        "anywhere", "result", amount.since(last) + amount.after[:AT_ONCE]
    ):
        return False
    elif amount.is_exact and (is_each or not is_same_kind) and _is_linked(last, amount):
        last.item.stated = [*last.item.stated, *amount.item.stated]
        last.add_remarks(amount)
    elif says("before", "place", amount.before) or not (amount.is_exact or is_count):
        return False
    elif is_same_kind and says("after", "ends_a_count", amount.after):
        # Who names a second amount and no second food has mostly changed their mind.
        last.take_amount(amount)
        last.doubts.append("two amounts were said, and the later one is taken")
    else:
        last.doubts.append(f"{amount.quote} was said too, and is not counted")
        return False
    thread.changes += 1
    return True


def _is_taken_out(last: Said, amount: Spoken) -> bool:
    return (
        last.is_exact
        and amount.follows(last, IN_REACH)
        and says("after", "taken_out", amount.after)
    )


def _take_out(thread: Thread, last: Said, amount: Spoken) -> None:
    """ "That's a bit over, so I'll take 20 back out." """
    with_the_unit_in_use(amount, last, last)
    last.item.stated = [last.item.stated[0], replace(amount.item.stated[0], link="minus")]
    last.doubts.append(f"{amount.quote} is taken to be left out of this")
    thread.changes += 1


def with_the_unit_in_use(amount: Spoken, said: Said, measured: Said | None) -> None:
    """Who reads from a scale names the unit once: "oats, 90 grams. Honey, 25." """
    (stated, *rest), earlier = amount.item.stated, measured and measured.item.stated[0].measure
    is_no_count = "each" not in said.food.portions_g or stated.measure.count > _MOST_COUNTED
    if earlier and earlier.is_standard and is_no_count and not amount.item.units:
        amount.item.stated = [
            replace(stated, measure=replace(stated.measure, unit=earlier.unit)),
            *rest,
        ]


def give_up_waiting(thread: Thread) -> None:
    """A weight is not dropped without a word."""
    amount, thread.waiting = thread.waiting, None
    if amount and amount.is_mass:
        thread.unread.append(amount.quote)


def _corrects(thread: Thread, amount: Spoken) -> bool:
    marker = thread.take(amount, AT_ONCE, "correction", "rethink")
    return bool(marker or thread.supposed(amount) or says("after", "not_that", amount.after))


def strange_words(between: str) -> list[str]:
    """The words that do not lead from a food to its amount."""
    return [word for word in words(between) if word.isalpha() and word not in talk_words("linking")]


def _is_linked(food: Said, amount: Spoken) -> bool:
    told = {word for token in food.item.tokens for word in token.words}
    strange = [word for word in strange_words(amount.since(food)) if word not in told]
    is_sure = amount.item.stated[0].measure.is_mass or amount.after.startswith(" of ")
    is_each = amount.item.stated[0].scope == "each"
    is_open = not food.item.stated or is_each
    allowed = amount.is_exact * (1 + 2 * is_sure * is_open)
    return (
        amount.follows(food, CLOSE)
        and len(strange) <= allowed
        and (is_each or not says("before", "place", amount.before))
    )


def _list_ending(thread: Thread, last: Said) -> list[Said]:
    """The foods of "butter, sugar and flour, 100 g of each"."""
    listed = [last]
    for said in thread.used(lambda said: said is not last):
        if said.is_counted or not listed[-1].follows(said, NEXT_TO):
            break
        listed.append(said)
    return listed
