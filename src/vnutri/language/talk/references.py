"""Which food an amount is of, and which earlier food a later one stands in for."""

from dataclasses import replace

from vnutri.language.talk.said import AT_ONCE, CLOSE, IN_REACH, NEXT_TO, Said, Spoken, Thread
from vnutri.language.talk.sentences import talk_words
from vnutri.language.words import pattern, says, words

_MOST_COUNTED = 12


def place_amount(thread: Thread, amount: Spoken) -> None:
    """An amount that no food follows: "the butter next, that's 50 g", "sorry, 100"."""
    if not _is_of_a_food(thread, amount):
        return
    last, measured = thread.latest(), thread.measured()
    is_more = says("before", "more", amount.lead) or amount.after.startswith(" more")
    is_near = last and amount.follows(last, IN_REACH)
    is_corrected = measured and amount.follows(measured, IN_REACH) and not is_more
    if measured and is_corrected and _corrects(thread, amount):
        measured.take_amount(amount)
    elif last and is_near and is_more:
        thread.foods.append(last.again(amount, last.item.stated))
        thread.foods[-1].take_amount(amount)
    elif last and _is_linked(last, amount) and not last.is_counted:
        _with_the_unit_in_use(amount, last, measured)
        for said in _list_ending(thread, last) if amount.item.stated[0].scope == "each" else [last]:
            said.take_amount(amount)
    elif last and is_near and amount.is_exact and says("before", "used_of_it", amount.before):
        last.take_amount(amount)  # "A 500 g bag of pasta, but I only need 200 g."
    elif last and amount.is_exact and _is_linked(last, amount):
        if amount.item.units <= last.item.units and amount.item.stated[0].scope != "each":
            last.doubts.append(f"{amount.quote} was said too, and is not counted")
        else:
            last.item.stated = [*last.item.stated, *amount.item.stated]
            last.add_remarks(amount)
    else:
        if amount.is_exact:
            give_up_waiting(thread)
            thread.waiting = amount
        return
    thread.changes += 1


def _is_of_a_food(thread: Thread, amount: Spoken) -> bool:
    is_bare = len(amount.item.stated) == 1 and not amount.item.units
    if amount.use != "used" or (is_bare and not says("after", "ends_a_count", amount.after)):
        return False
    if amount.item.glosses and amount.is_exact:
        name = " ".join(token.text for token in amount.item.glosses[0])
        thread.unread.append(f"{amount.quote} of {name}")
    return not (amount.item.glosses or says("after", "of_something_else", amount.after))


def _with_the_unit_in_use(amount: Spoken, said: Said, measured: Said | None) -> None:
    """Who reads from a scale names the unit once: "oats, 90 grams. Honey, 25." """
    (stated, *rest), earlier = amount.item.stated, measured and measured.item.stated[0].measure
    is_no_count = "each" not in said.food.portions_g or stated.measure.count > _MOST_COUNTED
    if earlier and earlier.is_standard and is_no_count and not amount.item.units:
        amount.item.stated = [
            replace(stated, measure=replace(stated.measure, unit=earlier.unit)),
            *rest,
        ]


def give_up_waiting(thread: Thread) -> None:
    """A weight that was meant to go in is not dropped without a word."""
    amount, thread.waiting = thread.waiting, None
    if amount and amount.item.stated[0].measure.is_mass and says("before", "put_in", amount.before):
        thread.unread.append(amount.quote)


def _corrects(thread: Thread, amount: Spoken) -> bool:
    marker = thread.take(amount, AT_ONCE, "correction", "rethink")
    return bool(marker or _supposed(thread, amount) or says("after", "not_that", amount.after))


def _strange(between: str) -> list[str]:
    """The words that do not lead from a food to its amount."""
    return [word for word in words(between) if word.isalpha() and word not in talk_words("linking")]


def _is_linked(food: Said, amount: Spoken) -> bool:
    told = {word for token in food.item.tokens for word in token.words}
    strange = [word for word in _strange(amount.since(food)) if word not in told]
    is_sure = amount.item.stated[0].measure.is_mass or amount.after.startswith(" of ")
    is_open = not food.item.stated or amount.item.stated[0].scope == "each"
    allowed = amount.is_exact * (1 + 2 * is_sure * is_open)
    return (
        amount.follows(food, CLOSE)
        and len(strange) <= allowed
        and not says("before", "place", amount.before)
    )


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
        is_more = said.is_more
        if not said.item.stated:
            _borrow_amount(thread, said)
        if earlier := None if is_more else _stood_in_for(thread, said, same):
            earlier.use, thread.changes = "replaced", thread.changes + 1
            if not said.item.stated:
                said.take_amount(earlier)
        is_on_each = says("after", "on_each", said.after) or _is_in_each(thread, said)
        if said.item.stated and is_on_each:
            _count_each(thread, said)
    elif same and said.use == "negated" and _takes_back(thread, said):
        same.use, thread.changes = "replaced", thread.changes + 1
    elif same and said.use == "discarded":
        _throw_away(same, said)
        thread.changes += 1
    if same and not said.is_counted and (scale := thread.take(said, 1, "scale_one")):
        same.times, thread.changes = same.times * scale.times, thread.changes + 1
    thread.changes += said.use != "used" or (said.is_more and said.is_counted)
    give_up_waiting(thread)
    thread.foods.append(said)


def _borrow_amount(thread: Thread, said: Said) -> None:
    last, measured = next(thread.recent(), None), thread.measured()
    if measured and (same := thread.take(said, AT_ONCE, "same")):
        said.take_amount(thread.measured(said.food.family) or measured, same.times)
        said.is_more = True
    elif (
        thread.waiting
        and said.follows(thread.waiting, AT_ONCE)
        and not _strange(said.since(thread.waiting))
    ):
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
    if thread.take(said, CLOSE, "swap"):
        return last
    # "Sorry, I mean flour" corrects, but "sorry, and 2 eggs" goes on.
    is_at_once = last and last.item.stated and said.follows(last, CLOSE)
    is_at_once = is_at_once and not says("before", "goes_on", said.before)
    if is_at_once and thread.take(said, NEXT_TO, "correction"):
        return last
    if supposed := _supposed(thread, said):
        del thread.markers["supposed"]
        is_restated = said.is_counted and supposed.food.family == said.food.family
        is_chosen = says("before", "chosen", said.before) and not says(
            "after", "as_well", said.after
        )
        return supposed if is_chosen or is_restated else None
    return None


def _takes_back(thread: Thread, said: Said) -> bool:
    is_changed = thread.marker(said, CLOSE, "correction", "rethink")
    is_dropped = says("before", "swapped", said.before) or says("before", "dropped", said.before)
    return bool(is_changed or is_dropped) and not (
        says("anywhere", "unsure", said.before) or said.is_more
    )


def _is_in_each(thread: Thread, said: Said) -> bool:
    """ "Each one gets 20 g of cheese and a spoon of salsa." """
    marker = thread.marker(said, IN_REACH, "each_gets")
    return marker is not None and marker.sentence is said.sentence


def _count_each(thread: Thread, said: Said) -> None:
    """ "A teaspoon of honey on each one" is as many as there are."""
    found = pattern("after", "on_each").search(said.after)
    counted, vessels = thread.latest(lambda other: other.things), thread.markers.get("vessels")
    counts = (
        found and found["count"] and float(found["count"]),
        found and found["person"] and thread.servings,
        vessels and not (counted and counted.follows(vessels, IN_REACH)) and vessels.times,
        counted and counted.things,
        thread.servings,
    )
    said.is_on_each, thread.changes = True, thread.changes + 1
    if count := next(filter(None, counts), None):
        said.times *= float(count)
    else:
        said.doubts.append("this is for each of several, and how many was not said")


def _throw_away(earlier: Said, said: Said) -> None:
    if said.is_counted:
        earlier.doubts.append(f"{said.quote} is thrown away, but all of it is counted")
        said.use = "aside"
    elif len(said.item.name) == 1 and not says(
        "anywhere", "trimming", said.lead + said.after[:NEXT_TO]
    ):
        earlier.tell("use", "brine" if earlier.food.kind in ("liquid", "oil") else "uneaten")
