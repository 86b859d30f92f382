"""A food that is named: whose amount it borrows, and which earlier food it stands in for."""

from vnutri.language.talk.amounts import give_up_waiting, strange_words, with_the_unit_in_use
from vnutri.language.talk.said import AT_ONCE, CLOSE, IN_REACH, NEXT_TO, Said, Thread, Use
from vnutri.language.uses import is_soaked_in
from vnutri.language.words import pattern, says


def place_food(thread: Thread, said: Said) -> None:
    same = thread.measured(said.food.family)
    if said.use == "used":
        said.use = _use_in_context(thread, said, same)
    if said.use == "used":
        is_more = said.is_more
        if not said.item.stated:
            _borrow_amount(thread, said)
        elif said.is_bare and says("anywhere", "so_much_of", said.quote):
            with_the_unit_in_use(said, said, thread.measured())  # "And 200 of flour."
        if earlier := None if is_more else _stood_in_for(thread, said, same):
            earlier.use, thread.changes = "replaced", thread.changes + 1
            if not said.item.stated:
                said.take_amount(earlier)
        elif same and said.is_counted and _is_listed_with(said, same):
            said.is_more = True
        elif same and said.is_counted and not said.is_more and said.follows(same, IN_REACH):
            said.is_second = True
        is_on_each = says("after", "on_each", said.after) or _is_in_each(thread, said)
        if said.item.stated and is_on_each:
            _count_each(thread, said)
    elif same and said.use == "negated" and _takes_back(thread, said, same):
        same.use, thread.changes = "replaced", thread.changes + 1
    elif same and said.use == "discarded":
        _throw_away(same, said)
        thread.changes += 1
    if same and not said.is_counted and (scale := thread.take(said, 1, "scale_one")):
        same.times, thread.changes = same.times * scale.times, thread.changes + 1
    thread.changes += said.use != "used" or (said.is_more and said.is_counted)
    give_up_waiting(thread)
    thread.foods.append(said)


def _use_in_context(thread: Thread, said: Said, same: Said | None) -> Use:
    last = next(thread.recent(), None)
    if same and said.is_counted and says("before", "result", said.before):
        return "aside"  # "You'll end up with 600 g of rice."
    is_listed = last and not said.is_counted and says("anywhere", "or_too", said.since(last))
    return last.use if last and is_listed and last.use in ("aside", "alternative") else "used"


def _is_listed_with(said: Said, same: Said) -> bool:
    """ "A cup of brown sugar and a cup of sugar" are two foods."""
    is_next = said.sentence is same.sentence and says("anywhere", "and", said.since(same))
    return is_next and said.food != same.food


def _borrow_amount(thread: Thread, said: Said) -> None:
    last, measured = next(thread.recent(), None), thread.measured()
    if measured and (same := thread.take(said, AT_ONCE, "same")):
        said.take_amount(thread.measured(said.food.family) or measured, same.times)
        said.is_more = True
    elif (
        thread.waiting
        and said.follows(thread.waiting, AT_ONCE)
        and not strange_words(said.since(thread.waiting))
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
        if said.follows(same, CLOSE) and says("before", "restated", said.before):
            return same
        if thread.take(said, CLOSE, "correction", "scale") or (
            is_near and thread.take(said, CLOSE, "rethink")
        ):
            return same
    last = thread.latest()
    if last and not last.item.stated and says("before", "misspoken", last.before):
        last.use, last = "negated", thread.measured(last.food.family)  # "Did I say cream?"
    if thread.take(said, CLOSE, "swap"):
        return last
    # "Sorry, I mean flour" corrects, but "sorry, and 2 eggs" goes on.
    is_at_once = last and last.item.stated and said.follows(last, CLOSE)
    is_at_once = is_at_once and not says("before", "goes_on", said.before)
    is_at_once = is_at_once and not (same and says("before", "known", said.before))
    if is_at_once and thread.take(said, NEXT_TO, "correction"):
        return last
    if supposed := thread.supposed(said):
        del thread.markers["supposed"]
        is_restated = said.is_counted and supposed.food.family == said.food.family
        is_chosen = says("before", "chosen", said.before) and not says(
            "after", "as_well", said.after
        )
        return supposed if is_chosen or is_restated else None
    return None


def _takes_back(thread: Thread, said: Said, same: Said) -> bool:
    if said.food.name not in (same.food.name, same.food.family):
        return False  # "Ricotta rather than mascarpone"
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
        earlier.tell("use", "brine" if is_soaked_in(earlier.food) else "uneaten")
