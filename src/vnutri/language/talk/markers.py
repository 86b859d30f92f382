"""Words that change what was said before: doubling, "the same again", what is thrown away.

What seems to do so but cannot be applied leaves a doubt on the food that was measured last.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from vnutri.foods import forms
from vnutri.language.lexicon import default_lexicon
from vnutri.language.measures import find_measures
from vnutri.language.numbers import value_of
from vnutri.language.talk.said import AT_ONCE, CLOSE, IN_REACH, Marker, Said, Thread
from vnutri.language.talk.sentences import Sentence
from vnutri.language.tokens import Part, Token, tag
from vnutri.language.uses import is_soaked_in
from vnutri.language.words import pattern, says, wording, words

_TIMES = {"doub": 2, "twic": 2, "trip": 3, "treb": 3, "quad": 4, "half": 0.5, "halv": 0.5}
_SCALED_ALREADY = "the recipe is scaled, and this amount is taken to be scaled already"


def find_markers(sentence: Sentence) -> Iterator[Marker]:
    for kind in wording("prose")["marker"]:
        for found in pattern("marker", kind).finditer(sentence.text):
            groups = {name: text for name, text in found.groupdict().items() if text}
            word = next(filter(None, map(groups.get, ("times", "again", "batches", "rest"))), "1")
            factor = _TIMES.get(word[:4]) or value_of(word)
            if not sentence.is_aside(found.start()):
                times = 1 - factor if "rest" in groups else factor
                yield Marker(sentence, *found.span(), kind, groups, times)


def apply_marker(thread: Thread, marker: Marker) -> None:
    """Those that have no effect of their own wait for a food or an amount."""
    is_meant = not (
        says("anywhere", "unsure", marker.before[-CLOSE:])
        or says("before", "denied", marker.before)
    )
    if is_meant or marker.kind not in (*_EFFECTS, "swap"):
        thread.markers[marker.kind] = marker
    if is_meant and marker.kind in _EFFECTS:
        _EFFECTS[marker.kind](thread, marker)
    thread.changes += marker.kind in _EFFECTS or (marker.kind == "unsettled" and not is_meant)


def _instead(thread: Thread, marker: Marker) -> None:
    new = thread.latest()
    if new is None or not marker.follows(new, AT_ONCE):
        return
    earlier = [said for said in thread.foods[-3:] if new.follows(said, IN_REACH)]
    old = thread.latest(lambda said: said in earlier)
    if old and all(said.use not in ("negated", "replaced") for said in earlier):
        if not new.item.stated:
            new.take_amount(old)
        old.use = "replaced"


def _scale(thread: Thread, marker: Marker) -> None:
    earlier, thread.markers["scaled"] = thread.markers.get("scaled"), marker
    if earlier and earlier.times == marker.times and not thread.latest(_is_after(earlier)):
        return  # The same thing is said twice.
    for said in thread.used(lambda said: said.item.stated):
        if says("before", "done", marker.before):
            said.doubts.append(_SCALED_ALREADY)
        else:
            said.times *= marker.times


def _is_after(marker: Marker) -> Callable[[Said], bool]:
    return lambda said: said.is_counted and said.follows(marker, 10 * IN_REACH)


def _share(thread: Thread, marker: Marker) -> None:
    near = marker.lead + marker.after[:AT_ONCE]
    named = thread.latest(lambda s: s.item.stated and set(words(s.food.family)) <= set(words(near)))
    if not named and says("anywhere", "mixture", near):
        for said in thread.used(lambda said: said.item.stated):
            said.doubts.append("only a part of this may be used, but all of it is counted")
    elif halved := named or thread.measured():
        halved.times *= marker.times
        halved.doubts += [] if named else ["a part is left over, which is taken to be of this"]


def _tell_family(thread: Thread, like: Said, part: Part, value: str) -> None:
    for said in thread.used(lambda said: said.food.family == like.food.family):
        said.tell(part, value)


def _drain_fat(thread: Thread, _: Marker) -> None:
    if meat := thread.latest(lambda said: forms.is_fatty(said.food)):
        _tell_family(thread, meat, "state", "defatted")
    else:
        thread.doubt("some fat is poured off, but all of it is counted")


def _drain_liquid(thread: Thread, _: Marker) -> None:
    """From the first word of soaking on, or else from the start."""
    wet = list(thread.used(lambda said: is_soaked_in(said.food)))
    soaking = [i for i, s in enumerate(wet) if says("anywhere", "soaking", s.before + s.after)]
    for said in wet[: max(soaking, default=len(wet)) + 1]:
        said.tell("use", "brine")


def _strain(thread: Thread, _: Marker) -> None:
    for said in thread.used():
        said.tell("use", "strained")


def _drop(thread: Thread, marker: Marker) -> None:
    last = thread.latest()
    if last and marker.follows(last, CLOSE):
        if not says("anywhere", "trimming", last.lead + marker.since(last)):
            _tell_family(thread, last, "use", "uneaten")
    else:
        thread.doubt("something is thrown away, but all of this is counted")


def _leave_out(thread: Thread, marker: Marker) -> None:
    last = next(thread.recent(), None)
    if last and last.use == "used" and marker.follows(last, CLOSE):
        last.use = "replaced"


def _unit(thread: Thread, marker: Marker) -> None:
    """ "Oops, teaspoons, not tablespoons." """
    last, meant = thread.measured(), find_measures(f"1 {marker.groups['unit']}")[0]
    if last and last.is_exact and marker.follows(last, CLOSE):
        first, *rest = last.item.stated
        last.item.stated = [replace(first, measure=replace(first.measure, unit=meant.unit)), *rest]


def _state(thread: Thread, marker: Marker) -> None:
    """ "I boiled it this morning", "the dried ones"."""
    if (last := thread.latest()) and marker.follows(last, CLOSE):
        for token in tag(marker.groups.get("states", "leftover"), default_lexicon()):
            part, state = token.role
            if part == "state":
                last.tell("state", "weighed-cooked" if state == "cooked" else state)
            elif part == "percent":
                last.item.remarks = [*last.item.remarks, [token]]


def _only(thread: Thread, marker: Marker) -> None:
    piece = marker.groups.get("piece") or (
        "yolk" if "white" in marker.groups["other"] else "whites"
    )
    wholes = ("egg",) if piece[0] in "wy" else ("lemon", "lime", "orange")
    if said := thread.latest(lambda said: said.item.stated and said.food.name in wholes):
        said.item.remarks = [*said.item.remarks, [Token("piece", words(piece), -1, -1, piece)]]


_EFFECTS: dict[str, Callable[[Thread, Marker], None]] = {
    "instead": _instead,
    "scale": _scale,
    "scale_down": _scale,
    "share": _share,
    "drain_fat": _drain_fat,
    "drain_liquid": _drain_liquid,
    "strain": _strain,
    "drop": _drop,
    "only": _only,
    "leave_out": _leave_out,
    "state": _state,
    "unit": _unit,
}


def end_sentence(thread: Thread, sentence: Sentence) -> None:
    """Settle the markers for which no food or amount came, and what the whole sentence tells."""
    last, measured = thread.latest(), thread.measured()
    same, correction = thread.markers.pop("same", None), thread.markers.get("correction")
    if last and measured and same and same.follows(measured, 2 * IN_REACH):
        if not last.item.stated and same.follows(last, CLOSE):
            last.take_amount(measured, same.times)  # "And sugar, the same amount."
            thread.changes += 1
        elif says("anywhere", "again", same.lead):
            thread.changes += 1
            thread.foods.append(
                measured.again(same, measured.item.stated, measured.times * same.times)
            )
    is_correction = correction and says("after", "has_amount", correction.after)
    for marker in (correction if is_correction else None, thread.markers.get("unsettled")):
        is_open = marker and marker.sentence is sentence and not thread.changes
        if measured and marker and is_open and _is_about(marker, measured):
            said_text = sentence.text[marker.start : marker.end].split()[0]
            measured.doubts.append(f'the cook says "{said_text}", which may change this amount')
    thread.changes = 0
    for said in thread.used(lambda said: said.sentence is sentence):
        _in_context(thread, said)


def _is_about(marker: Marker, said: Said) -> bool:
    return marker.follows(said, CLOSE) or said.follows(marker, AT_ONCE)


def _in_context(thread: Thread, said: Said) -> None:
    near, scaled = said.before + said.after, thread.markers.get("scaled")
    if says("before", "by_others", said.before) and said.item.stated:
        said.doubts.append("this may be only what others do, or what could be done")
    if said.food.kind == "grain" and says("anywhere", "weights", near):
        said.tell("use", "uneaten")
    if said.food.kind == "powder" and says("anywhere", "dredging", near):
        said.tell("use", "dredge")
    if scaled and said.item.stated and said.follows(scaled, 10 * IN_REACH):
        if says("marker", "supposed", said.before):
            said.times *= scaled.times
        elif not says("after", "so", scaled.after):
            said.doubts.append(_SCALED_ALREADY)
