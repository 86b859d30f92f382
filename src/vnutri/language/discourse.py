"""What later words do to earlier ones: an amount after its food, a correction, a substitute, "the
same again", doubling, and what is thrown away. What seems to do so but cannot be applied leaves a
doubt on the food that was named last."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from vnutri.foods import forms
from vnutri.language.items import Item, Stated
from vnutri.language.lexicon import Lexicon
from vnutri.language.mentions import Said, find_said
from vnutri.language.numbers import value_of
from vnutri.language.sentences import Sentence, pattern, says
from vnutri.language.tokens import Part, Token
from vnutri.language.words import wording, words

_TIMES = {"doub": 2, "twic": 2, "trip": 3, "treb": 3, "quad": 4, "half": 0.5, "halv": 0.5}
# How many characters may stand between two things for one to be about the other.
_AT_ONCE, _CLOSE, _IN_REACH = 22, 70, 160
_FLESH = ("meat", "fish")
_MOST_REMEMBERED = 200


@dataclass(frozen=True)
class Marker:
    kind: str
    sentence: Sentence
    start: int
    end: int
    groups: dict[str, str]

    @property
    def times(self) -> float:
        word = self.groups.get("times") or self.groups.get("rest") or "1"
        factor = _TIMES.get(word[:4]) or value_of(word)
        return 1 - factor if "rest" in self.groups else factor


def _token(part: Part, value: str, text: str = "") -> Token:
    return Token(part, words(text or value), -1, -1, text or value, value)


@dataclass
class Discourse:
    lexicon: Lexicon
    region: str
    foods: list[Said] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """Amounts of something that the table does not have."""
    _offsets: list[int] = field(default_factory=lambda: [0])
    _markers: dict[str, Marker] = field(default_factory=dict)
    """The latest of each kind that waits for a food or an amount."""
    _waiting: Said | None = None
    """An amount whose food may still come."""
    _last: Said | None = None

    def follow(self, sentence: Sentence) -> None:
        self._offsets.append(self._offsets[-1] + len(sentence.text) + 1)
        events = [*_markers(sentence), *find_said(sentence, self.lexicon, self.region)]
        for event in sorted(events, key=lambda e: (e.start, isinstance(e, Said))):
            if isinstance(event, Marker):
                self._markers[event.kind] = event
                getattr(self, f"_on_{event.kind}", lambda _: None)(event)
            else:
                (self._food if event.food else self._amount)(event)
                self._last = event if event.use != "aside" else self._last
        self._end_of(sentence)

    # Looking back

    def _apart(self, earlier: Said | Marker, later: Said | Marker) -> int:
        start, end = (self._offsets[each.sentence.number] for each in (later, earlier))
        return start + later.start - end - earlier.end

    def _latest(self, test: Callable[[Said], object] = lambda _: True) -> Said | None:
        recent = reversed(self.foods[-_MOST_REMEMBERED:])
        return next((said for said in recent if said.use == "used" and test(said)), None)

    def _measured(self) -> Said | None:
        return self._latest(lambda said: said.item.stated)

    def _marked(self, kind: str, said: Said, reach: int) -> Marker | None:
        marker = self._markers.get(kind)
        return marker if marker and self._apart(marker, said) <= reach else None

    def _take(self, said: Said, reach: int, *kinds: str) -> Marker | None:
        marker = next(filter(None, (self._marked(kind, said, reach) for kind in kinds)), None)
        return marker and self._markers.pop(marker.kind)

    def _supposed(self, said: Said) -> Said | None:
        """The butter of "the recipe says 200 g of butter, but I am using ..."."""
        supposed, really = self._markers.get("supposed"), self._marked("really", said, _CLOSE)
        if not (supposed and really) or says("before", "more", said.lead):
            return None
        between = self._latest(lambda other: self._apart(other, really) >= 0)
        is_it = between and 0 <= self._apart(supposed, between) <= _CLOSE
        return between if between and is_it and self._apart(between, really) <= _CLOSE else None

    # Amounts and foods

    def _amount(self, said: Said) -> None:
        if said.use in ("aside", "alternative", "negated", "discarded"):
            return
        stated, last, measured = said.item.stated, self._latest(), self._measured()
        measure = stated[0].measure
        is_bare = not measure.unit and len(stated) == 1 and not said.item.name
        is_count = says("before", "counts", said.before) and re.match(
            r" ?([,.!]|$|of th|instead)", said.after
        )
        if is_bare and not (
            is_count or said.after.startswith(" of them") or self._is_right_after(last, said)
        ):
            return
        if said.item.glosses:
            if measure.is_standard:
                self.unread.append(
                    f"{said.quote} of {' '.join(t.text for t in said.item.glosses[0])}"
                )
            return
        is_near = last is not None and self._apart(last, said) <= _IN_REACH
        if (
            measured
            and self._apart(measured, said) <= _IN_REACH
            and not said.is_more
            and (self._take(said, _AT_ONCE, "correction", "rethink") or self._supposed(said))
        ):
            self._restate(measured, said)
        elif last and is_near and said.is_more and not is_bare:
            self._again(last, stated, said)
        elif last and is_near and not last.is_counted and self._is_about(last, said):
            for each in self._list_ending(last) if stated[0].scope == "each" else [last]:
                self._restate(each, said)
        elif last and is_near and says("before", "used_of_it", said.before) and not is_bare:
            self._restate(last, said)
        elif (
            last
            and self._apart(last, said) <= _CLOSE
            and measure.is_standard
            and self._is_about(last, said)
        ):
            last.item.stated = [*last.item.stated, replace(stated[0], link="again"), *stated[1:]]
            last.item.remarks = [*last.item.remarks, *said.item.remarks]
        elif measure.is_standard:
            self._waiting = said

    def _is_right_after(self, last: Said | None, said: Said) -> bool:
        """ "Eggs, 3." """
        return bool(last and self._apart(last, said) <= 2 and re.match(r" ?([,.!]|$)", said.after))

    def _is_about(self, last: Said, said: Said) -> bool:
        """Not "a spoonful at a time", nor "a pinch" that is said of something else."""
        is_loose = not said.item.stated[0].measure.is_standard
        is_of_another = re.match(
            r" (of (?!th(at|is|em|ose|ese)\W*( |$)(?!mix|batter|dough)|it\b|each)|at a time|per |into |for each)",
            said.after,
        )
        return not is_of_another and (not is_loose or self._apart(last, said) <= _AT_ONCE * 2)

    def _list_ending(self, last: Said) -> list[Said]:
        """The foods of "butter, sugar and flour, 100 g of each"."""
        listed = [last]
        for said in reversed(self.foods[-_MOST_REMEMBERED:-1]):
            if said.is_counted or self._apart(said, listed[-1]) > _AT_ONCE // 2:
                break
            listed.append(said)
        return listed

    def _restate(self, target: Said, said: Said) -> None:
        stated, old = said.item.stated, target.item.stated
        if old and not stated[0].measure.unit and not said.item.name and len(stated) == 1:
            stated = [
                replace(old[0], measure=replace(old[0].measure, count=stated[0].measure.count)),
                *old[1:],
            ]
        names = [
            t
            for t in target.item.name
            if not t.measure and (t.part != "unit" or not stated[0].measure.unit)
        ]
        target.item = replace(
            target.item,
            name=[*said.item.name, *names],
            stated=[replace(s, scope="") if s is stated[0] else s for s in stated],
        )
        target.item.remarks = [*target.item.remarks, *said.item.remarks]
        target.quote = f"{target.quote} … {said.quote}"

    def _again(
        self, like: Said, stated: list[Stated], where: Said | Marker, times: float = 1
    ) -> None:
        item = replace(like.item, stated=stated)
        place = {"sentence": where.sentence, "start": where.start, "end": where.end}
        self.foods.append(replace(like, item=item, is_more=True, times=times, doubts=[], **place))  # type: ignore[arg-type]

    def _food(self, said: Said) -> None:
        assert said.food is not None
        family = said.food.family
        same = self._latest(
            lambda other: other.food and other.food.family == family and other.item.stated
        )
        if said.use == "used":
            self._borrow_amount(said)
            self._replace_earlier(said, same)
            self._count_each(said)
        elif said.use == "negated" and same and self._is_taken_back(said):
            same.use = "replaced"
        elif said.use == "discarded" and same:
            self._throw_away(same, said)
        if (scale := self._take(said, 1, "scale_one")) and same and not said.is_counted:
            same.times *= scale.times
        self.foods.append(said)

    def _is_taken_back(self, said: Said) -> bool:
        is_changed = self._marked("correction", said, _CLOSE) or self._marked(
            "rethink", said, _CLOSE
        )
        is_swapped = re.search(
            r"\b(swap|replac|forget|skip|out of|instead|leav)", said.before[-_AT_ONCE:]
        )
        return (
            bool(is_changed or is_swapped)
            and not says("anywhere", "unsure", said.before)
            and not said.is_more
        )

    def _borrow_amount(self, said: Said) -> None:
        last, measured, waiting = self._last, self._measured(), self._waiting
        self._waiting = None
        if said.item.stated:
            return
        gap = self._apart(last, said) if last else _IN_REACH
        if measured and (same := self._take(said, _AT_ONCE, "same")):
            self._copy_amount(measured, said, same.times)
            said.is_more = True
        elif waiting and self._apart(waiting, said) <= _AT_ONCE:
            self._restate(said, waiting)
        elif (
            last
            and last.food
            and gap <= _AT_ONCE // 2
            and last.item.stated[:1]
            and _is_each_of(last)
        ):
            self._copy_amount(last, said)
        elif (
            last
            and last.food
            and last.use == "negated"
            and gap <= _CLOSE
            and re.search(r"instead|swap|replac|place of", last.before[-_AT_ONCE:])
        ):
            earlier = (
                o
                for o in reversed(self.foods[-_MOST_REMEMBERED:])
                if o.food and o.food.family == last.food.family and o.item.stated
            )
            if (source := next(earlier, None)) and source.use != "used":
                self._copy_amount(source, said)

    def _copy_amount(self, source: Said, target: Said, times: float = 1) -> None:
        target.item.stated, target.times = source.item.stated, source.times * times
        target.item.name = [*(t for t in source.item.name if t.part == "unit"), *target.item.name]

    def _replace_earlier(self, said: Said, same: Said | None) -> None:
        last, earlier = self._latest(), None
        if said.is_more:
            return
        if same and said.is_counted and self._take(said, _CLOSE, "correction", "rethink", "scale"):
            earlier = same
        elif last and self._apart(last, said) <= _AT_ONCE * 2 and last.item.stated:
            # "Sorry, I mean flour" corrects, but "sorry, and 2 eggs" goes on.
            is_meant = self._marked("correction", said, _AT_ONCE // 2) and not re.search(
                r"\b(and|also|forgot|then)\b", said.before[-_AT_ONCE:]
            )
            earlier = last if is_meant and self._take(said, _AT_ONCE, "correction") else None
        if earlier is None and (supposed := self._supposed(said)):
            is_kin = supposed.food and said.food and supposed.food.family == said.food.family
            is_used = re.search(
                r"\b(us(e|ing)|going (with|for)|got|have|prefer|swap\w*|do(ing)?)\b",
                said.before[-_CLOSE // 2 :],
            )
            earlier = (
                supposed
                if is_kin
                or (
                    is_used
                    and not re.search(r"\b(also|too|as well)\b", said.lead + said.after[:12])
                )
                else None
            )
            self._markers.pop("supposed")
        if earlier and earlier.item.stated and not said.item.stated:
            self._copy_amount(earlier, said)
        if earlier:
            earlier.use = "replaced"

    def _count_each(self, said: Said) -> None:
        """ "A teaspoon of honey on each one" is as many as there are."""
        if not (said.item.stated and says("after", "on_each", said.after)):
            return
        if re.match(r"\W*\w+ (each|every) side", said.after):
            return
        number = re.match(r"[^,.\d]{0,25}\beach of (?:the |my |our )?(\d+)", said.after)
        counted = self._latest(_count_of)
        if number or counted:
            said.times *= float(number[1]) if number else _count_of(counted) if counted else 1
        else:
            said.doubts.append("this is for each of several, and how many was not said")

    def _throw_away(self, earlier: Said, said: Said) -> None:
        assert earlier.food is not None
        if said.is_counted:
            earlier.doubts.append(f"{said.quote} is thrown away, but all of it is counted")
            said.use = "aside"
        elif (
            not re.search(r"\b(excess|extra|any|rest|remaining)\b", said.lead)
            and not re.match(
                r" (skin|stem|stalk|end|bone|water|liquid|core|seed|peel|top|trimming)", said.after
            )
            and len(said.item.name) == 1
        ):
            earlier.tell(_token("use", "uneaten"))

    # Markers that act at once. Their names are those of talk.toml.

    def _on_instead(self, marker: Marker) -> None:
        new = self._latest()
        if (
            new is None
            or self._apart(new, marker) > _AT_ONCE
            or says("anywhere", "unsure", new.before)
        ):
            return
        recent = [s for s in self.foods[-3:-1] if self._apart(s, new) <= _IN_REACH]
        old = self._latest(lambda said: said in recent)
        if old and not any(said.use in ("negated", "replaced") for said in recent):
            if not new.item.stated:
                self._copy_amount(old, new)
            old.use = "replaced"

    def _on_scale(self, marker: Marker) -> None:
        if says(
            "anywhere", "unsure", marker.sentence.text[max(marker.start - _CLOSE, 0) : marker.end]
        ):
            del self._markers["scale"]
            return
        is_done = re.search(
            r"\b(already|i've|i have) (\w+ )?$", marker.sentence.text[: marker.start]
        )
        for said in self.foods:
            if said.item.stated and is_done:
                said.doubts.append("the recipe is scaled, and this is taken to be scaled already")
            elif said.item.stated:
                said.times *= marker.times
        self._markers["scaled"] = marker

    def _on_share(self, marker: Marker) -> None:
        named = marker.sentence.text[marker.start : marker.end + _AT_ONCE]
        said = self._latest(
            lambda s: s.item.stated and s.food and set(words(s.food.family)) <= set(words(named))
        )
        if re.search(r"\b(dough|batter|mix\w*|sauce|pastry|filling)\b", named) and not said:
            self._doubt("only a part of this may be used, but all of it is counted")
        elif said := said or self._measured():
            said.times *= marker.times
            self._markers["shared"] = marker

    def _on_drain_fat(self, marker: Marker) -> None:
        if says("before", "negated", marker.sentence.text[: marker.start] + "use ") or re.search(
            r"(n't|not|never|no need to) $", marker.sentence.text[: marker.start]
        ):
            return
        if meat := self._latest(
            lambda s: s.food and s.food.kind == "meat" and forms.is_fatty(s.food)
        ):
            for said in self.foods:
                if said.food and meat.food and said.food.family == meat.food.family:
                    said.tell(_token("state", "defatted"))
        else:
            self._doubt("some fat is poured off, but all of it is counted")

    def _on_drain_liquid(self, marker: Marker) -> None:
        others = [s for s in self.foods if s.food and s.food.kind not in _FLESH and s.use == "used"]
        soaking = [s for s in others if says("anywhere", "soaking", s.sentence.near(s.start))]
        wet = [s for s in others if s.food and s.food.kind in ("liquid", "oil", "sauce", "dairy")]
        for said in soaking or wet:
            said.tell(_token("use", "brine"))

    def _on_strain(self, marker: Marker) -> None:
        for said in self.foods:
            if said.food and said.food.kind in (*_FLESH, "vegetable", "herb"):
                said.tell(_token("use", "strained"))

    def _on_drop(self, marker: Marker) -> None:
        last = self._latest()
        is_of_it = last and self._apart(last, marker) <= _CLOSE
        between = last.after[: self._apart(last, marker)] if last else ""
        if (
            last
            and is_of_it
            and not re.search(
                r"\b(skins?|stems?|stalks?|ends?|bones?|water|liquid|cores?|seeds?|peels?|shells?|tops?|fat|stones?|pits?|rind)\b",
                between,
            )
        ):
            family = last.food and last.food.family
            for said in self.foods:
                if said.food and said.food.family == family:
                    said.tell(_token("use", "uneaten"))

    def _on_only(self, marker: Marker) -> None:
        piece = marker.groups.get("piece") or (
            "yolks" if "white" in marker.groups["other"] else "whites"
        )
        families = ("egg",) if piece[0] in "wy" else ("lemon", "lime", "orange")
        if said := self._latest(lambda s: s.item.stated and s.food and s.food.name in families):
            said.item.remarks = [
                *said.item.remarks,
                [_token("piece", "", piece), _token("plain", "only")],
            ]

    def _doubt(self, doubt: str) -> None:
        if last := self._measured():
            last.doubts.append(doubt)

    def _end_of(self, sentence: Sentence) -> None:
        """Settle the markers for which no food or amount came."""
        same, measured = self._markers.get("same"), self._measured()
        if (
            same
            and measured
            and same.sentence is sentence
            and self._apart(measured, same) <= _IN_REACH
        ):
            last = self._latest()
            if last and not last.item.stated and last.sentence is sentence:
                self._copy_amount(measured, last, same.times)  # "And sugar, the same amount."
            elif re.search(r"again|another|more", sentence.text[same.start : same.end]):
                self._again(measured, measured.item.stated, same, measured.times * same.times)
            del self._markers["same"]
        correction = self._markers.get("correction")
        if correction and measured and correction.sentence is sentence:
            rest = sentence.text[correction.end : correction.end + _AT_ONCE * 2]
            if (
                0 <= self._apart(measured, correction) <= _AT_ONCE
                and re.search(r"\d|spoon|gram|cup", rest)
                and self._last is measured
            ):
                measured.doubts.append("the cook seems to correct this, which was not understood")
        for said in self.foods[-_MOST_REMEMBERED:]:
            if said.sentence is sentence:
                self._in_context(said)

    def _in_context(self, said: Said) -> None:
        assert said.food is not None
        near, scaled = said.sentence.near(said.start), self._markers.get("scaled")
        if said.food.kind == "grain" and says("anywhere", "weights", near):
            said.tell(_token("use", "uneaten"))
        if said.food.kind == "powder" and says("anywhere", "dredging", near):
            said.tell(_token("use", "dredge"))
        if scaled and said.item.stated and self._apart(scaled, said) >= 0:
            if says("marker", "supposed", said.before):
                said.times *= scaled.times
            elif not re.search(r"\bso\b", scaled.sentence.text[scaled.end :]):
                said.doubts.append("the recipe is scaled, and this is taken to be scaled already")


def _is_each_of(said: Said) -> bool:
    return said.item.stated[0].scope == "each"


def _count_of(said: Said) -> float:
    """How many things there are, where they were counted."""
    measure = said.item.stated[0].measure if said.item.stated else None
    is_things = measure and not measure.is_standard and not (measure.unit and measure.unit.ml)
    is_base = said.food and said.food.kind not in ("spice", "herb") and said.food.family != "garlic"
    return (
        measure.count * said.times
        if measure
        and is_things
        and is_base
        and measure.count > 1
        and not says("after", "on_each", said.after)
        else 0.0
    )


def _markers(sentence: Sentence) -> Iterator[Marker]:
    asides: Iterable[range] = list(sentence.asides())
    for kind in wording("talk")["marker"]:
        for found in pattern("marker", kind).finditer(sentence.text):
            if not any(found.start() in aside for aside in asides):
                groups = {name: text for name, text in found.groupdict().items() if text}
                yield Marker(kind, sentence, *found.span(), groups)
