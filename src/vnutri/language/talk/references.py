"""Which food an amount is of, and which earlier food a later one stands in for."""

from vnutri.language.talk.said import AT_ONCE, CLOSE, IN_REACH, NEXT_TO, Said, Spoken, Thread
from vnutri.language.talk.sentences import pattern, says, talk_words
from vnutri.language.words import words

_MOST_LINKING_WORDS = 12


def place_amount(thread: Thread, amount: Spoken) -> None:
    """An amount that no food follows: "the butter next, that's 50 g", "sorry, 100"."""
    stated, last, measured = amount.item.stated, thread.latest(), thread.measured()
    measure = stated[0].measure
    is_bare = len(stated) == 1 and not (measure.unit or amount.item.name)
    if amount.use != "used" or (is_bare and not says("after", "ends_a_count", amount.after)):
        return
    if says("after", "of_something_else", amount.after) or amount.item.glosses:
        if amount.item.glosses and measure.is_standard:
            name = " ".join(token.text for token in amount.item.glosses[0])
            thread.unread.append(f"{amount.quote} of {name}")
        return
    is_more = says("before", "more", amount.lead) or amount.after.startswith(" more")
    if (
        measured
        and amount.follows(measured, IN_REACH)
        and not is_more
        and _corrects(thread, amount)
    ):
        measured.take_amount(amount)
    elif last and is_more and amount.follows(last, IN_REACH) and not is_bare:
        thread.foods.append(last.again(amount, stated))
    elif last and _is_linked(last, amount) and not last.is_counted:
        for said in _list_ending(thread, last) if stated[0].scope == "each" else [last]:
            said.take_amount(amount)
    elif last and amount.follows(last, IN_REACH) and _is_part_of(last, amount):
        last.take_amount(amount)
    elif last and _is_linked(last, amount) and measure.is_standard:
        last.item.stated = [*last.item.stated, *stated]
        last.add_remarks(amount)
    elif measure.is_standard:
        give_up_waiting(thread)
        thread.waiting = amount


def give_up_waiting(thread: Thread) -> None:
    """A weight that was meant to go in is not dropped without a word."""
    amount, thread.waiting = thread.waiting, None
    if amount and amount.item.stated[0].measure.is_mass and says("before", "put_in", amount.before):
        thread.unread.append(amount.quote)


def _corrects(thread: Thread, amount: Spoken) -> bool:
    return bool(thread.take(amount, AT_ONCE, "correction", "rethink") or _supposed(thread, amount))


def _is_linked(food: Said, amount: Spoken) -> bool:
    """Only words that lead from a food to its amount stand between them."""
    between = [word for word in words(amount.since(food)) if word.isalpha()]
    told = {word for token in food.item.tokens for word in token.words}
    strange = [word for word in between if word not in talk_words("linking") and word not in told]
    is_exact = amount.item.stated[0].measure.is_standard
    is_mass = amount.item.stated[0].measure.is_mass
    return (
        amount.follows(food, IN_REACH)
        and len(between) <= _MOST_LINKING_WORDS
        and len(strange) <= is_exact + 2 * is_mass
        and not says("before", "place", amount.before)
    )


def _is_part_of(food: Said, amount: Spoken) -> bool:
    """ "A 500 g bag of pasta, but I only need 200 g." """
    is_exact = amount.item.stated[0].measure.is_standard
    return is_exact and food.is_counted and says("before", "used_of_it", amount.before)


def _list_ending(thread: Thread, last: Said) -> list[Said]:
    """The foods of "butter, sugar and flour, 100 g of each"."""
    listed = [last]
    for said in thread.used(lambda said: said is not last):
        if said.is_counted or not listed[-1].follows(said, NEXT_TO):
            break
        listed.append(said)
    return listed


def _supposed(thread: Thread, later: Spoken) -> Said | None:
    """The butter of "the recipe says 200 g of butter, but I am using ..."."""
    supposed, turn = thread.markers.get("supposed"), thread.marker(later, CLOSE, "really")
    if not (supposed and turn):
        return None
    return thread.latest(lambda said: said.follows(supposed, CLOSE) and turn.follows(said, CLOSE))


def place_food(thread: Thread, said: Said) -> None:
    same = thread.measured(said.food.family)
    if said.use == "used":
        if not said.item.stated:
            _borrow_amount(thread, said)
        if earlier := None if said.is_more else _stood_in_for(thread, said, same):
            earlier.use = "replaced"
            if not said.item.stated:
                said.take_amount(earlier)
        if said.item.stated and says("after", "on_each", said.after):
            _count_each(thread, said)
    elif same and said.use == "negated" and _takes_back(thread, said):
        same.use = "replaced"
    elif same and said.use == "discarded":
        _throw_away(same, said)
    if same and not said.is_counted and (scale := thread.take(said, 1, "scale_one")):
        same.times *= scale.times
    give_up_waiting(thread)
    thread.foods.append(said)


def _borrow_amount(thread: Thread, said: Said) -> None:
    last, measured = next(thread.recent(), None), thread.measured()
    if measured and (same := thread.take(said, AT_ONCE, "same")):
        said.take_amount(measured, same.times)
        said.is_more = True
    elif thread.waiting and said.follows(thread.waiting, AT_ONCE):
        said.take_amount(thread.waiting)
        thread.waiting = None
    elif last and _is_each_of(last) and said.follows(last, NEXT_TO + 4):
        said.take_amount(last)
    elif (
        last
        and last.use == "negated"
        and said.follows(last, CLOSE)
        and says("before", "swapped", last.before)
    ):
        # "Instead of the butter I'll use oil."
        kin = (o for o in thread.recent() if o.food.family == last.food.family and o.item.stated)
        if (source := next(kin, None)) and source.use != "used":
            said.take_amount(source)


def _is_each_of(said: Said) -> bool:
    """ "A tablespoon each of soy sauce, ..." """
    return any(s.scope == "each" and s.measure.is_standard for s in said.item.stated[:1])


def _stood_in_for(thread: Thread, said: Said, same: Said | None) -> Said | None:
    if same and said.is_counted:
        is_near = said.follows(same, 2 * IN_REACH)
        if thread.take(said, CLOSE, "correction", "scale") or (
            is_near and thread.take(said, CLOSE, "rethink")
        ):
            return same
    last = thread.latest()
    # "Sorry, I mean flour" corrects, but "sorry, and 2 eggs" goes on.
    if (
        last
        and last.item.stated
        and said.follows(last, CLOSE)
        and not says("before", "goes_on", said.before)
    ):
        if thread.take(said, NEXT_TO, "correction"):
            return last
    if supposed := _supposed(thread, said):
        del thread.markers["supposed"]
        is_chosen = says("before", "chosen", said.before) and not says(
            "after", "as_well", said.after
        )
        return supposed if is_chosen or supposed.food.family == said.food.family else None
    return None


def _takes_back(thread: Thread, said: Said) -> bool:
    is_changed = thread.marker(said, CLOSE, "correction", "rethink")
    is_dropped = says("before", "swapped", said.before) or says("before", "dropped", said.before)
    return bool(is_changed or is_dropped) and not (
        says("anywhere", "unsure", said.before) or said.is_more
    )


def _count_each(thread: Thread, said: Said) -> None:
    """ "A teaspoon of honey on each one" is as many as there are."""
    found = pattern("after", "on_each").search(said.after)
    assert found is not None
    counted = thread.latest(lambda other: other.things)
    count = float(found["count"] or 0) or (thread.servings if found["person"] else None)
    if count := count or (counted and counted.things) or thread.servings:
        said.times *= count
    else:
        said.doubts.append("this is for each of several, and how many was not said")


def _throw_away(earlier: Said, said: Said) -> None:
    if said.is_counted:
        earlier.doubts.append(f"{said.quote} is thrown away, but all of it is counted")
        said.use = "aside"
    elif len(said.item.name) == 1 and not says(
        "anywhere", "trimming", said.lead + said.after[:NEXT_TO]
    ):
        earlier.tell("use", "uneaten")
