"""What is known of each line: from its own words and form, and from the lines around it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from vnutri.language.dishes import dish_in_title, is_title
from vnutri.language.phrases import is_not_food
from vnutri.language.recipes.facts import nutrients_in
from vnutri.language.recipes.line import Line
from vnutri.language.recipes.wording import listed_words

_MOST_NAME_WORDS, _MOST_ITEM_WORDS, _FEWEST_SENTENCE_WORDS = 8, 13, 4
_ECHO_WITHIN_LINES, _NEAR_LINES = 6, 5
_MOST = 0.7
"""The share of a list's lines that makes a habit."""
_STAPLE_KINDS = ("spice", "herb", "oil")
_AMOUNTS = {"measure", "count", "late_amount"}
_RAW_KINDS = ("meat", "fish", "grain", "vegetable", "fruit", "dairy", "oil")


@dataclass(frozen=True)
class _Habits:
    """How this writer sets out the lines that begin with an amount. A heading differs from them."""

    has_amounts: bool
    bullets: frozenset[str]
    is_bulleted: bool
    is_numbered: bool
    is_in_capitals: bool
    is_title_cased: bool
    gap: int

    @classmethod
    def of(cls, lines: Sequence[Line]) -> _Habits:
        measured = [line for line in lines if line.measures and _is_like_an_item(line)]
        items = measured or [line for line in lines if line.foods and _is_like_an_item(line)]
        chosen = set(map(id, items))
        gaps = [b.gap for a, b in pairwise(lines) if id(a) in chosen and id(b) in chosen]

        bullets = Counter(line.bullet for line in items if line.bullet)

        def mostly(have: list[bool]) -> bool:
            return bool(have) and sum(have) >= _MOST * len(have)

        return cls(
            bool(measured),
            frozenset(bullet for bullet, count in bullets.items() if 2 * count >= len(items)),
            mostly([bool(line.bullet) for line in items]),
            mostly([line.is_numbered for line in items]),
            mostly([line.text.isupper() for line in items]),
            mostly([_ends_capitalised(line) for line in items]),
            median_low(gaps) if gaps else 0,
        )


def _is_like_an_item(line: Line) -> bool:
    is_short = len(line.said) <= _MOST_NAME_WORDS and not line.is_instruction
    is_named = line.amount or (is_short and line.foods and not line.has("cooking"))
    return bool(is_named and not line.is_only_amount and not nutrients_in(line))


def _ends_capitalised(line: Line) -> bool:
    last = re.findall(r"[^\W\d]{3,}", re.split("[,(]", line.text)[0])[-1:]
    return bool(last) and last[0][0].isupper()


def features_of(lines: Sequence[Line]) -> list[set[str]]:
    """Each name is a row of the scores in layout.toml."""
    habits = _Habits.of(lines)
    found = [_own(line, habits) for line in lines]
    uses = Counter(line.name_words for line in lines)
    measured = [bool(own & _AMOUNTS) for own in found]
    firm = [is_so and "food" in own for is_so, own in zip(measured, found, strict=True)]
    opener = next((i for i, own in enumerate(found) if "opener" in own), 0)
    is_list_above = sum("measure" in own for own in found[:opener]) > 1
    is_led_by_amounts = 2 * sum(bool(line.amount) for line in lines) > sum(measured)
    for i, (line, own) in enumerate(zip(lines, found, strict=True)):
        below = lines[i + 1 : i + 1 + _ECHO_WITHIN_LINES]
        is_name = not measured[i] and len(line.name_words) <= _MOST_ITEM_WORDS
        is_name = is_name and own.isdisjoint(("staple", "use", "sentence"))
        gap_above = i == 0 or line.gap > habits.gap
        gap_below = bool(below) and below[0].gap > habits.gap
        foods = {span.value.family for span in line.foods}
        echoes = {s.value.family for other in below if other.amount for s in other.foods}
        is_in_title = i > 0 and f" {line.core} " in f" {lines[0].core} " and not lines[0].amount
        is_late = {"late_amount", "food"} <= own
        is_sized = i == 0 and is_late and is_led_by_amounts and _is_a_sized_dish(line)
        is_weighed = is_late and not is_sized and _has_a_sure_amount(line)
        is_like_a_title = i == 0 and not is_weighed and _is_like_a_title(line, own, habits)
        own -= {"dish"} if is_weighed else set()
        if is_like_a_title and not is_sized and not line.text[0].isnumeric():
            own -= _AMOUNTS
        around = {
            "first_a_sized_dish": is_sized,
            "first_like_a_title": is_like_a_title,
            "first": i == 0 and not is_weighed and own.isdisjoint(("measure", "for_the")),
            "above_the_list": i < opener and not is_list_above,
            "among_names": not habits.has_amounts,
            "begins_group": is_name and i > 0 and gap_above and not gap_below,
            "follows_amounts": is_name and gap_above and not gap_below and any(measured[:i]),
            "far_from_amounts": not any(firm[max(0, i - _NEAR_LINES) : i + _NEAR_LINES]),
            "stands_alone": (is_name or (i == 0 and "count" in own)) and gap_above and gap_below,
            "heads_amounts": is_name and any(measured[i + 1 : i + 2]),
            "echoed": is_name and bool(foods & echoes),
            "echoed_by_name": is_name and any(_echoes(other, line) for other in below),
            "made_dish": is_name and any(measured[i + 1 : i + 2]) and _is_made(line, own),
            "repeated": is_name and uses[line.name_words] > 1 and not is_in_title,
            "in_title": is_name and is_in_title,
        }
        own |= {name for name, holds in around.items() if holds} | {"always"}
    _mark_panels(lines, found, habits)
    _mark_fellow_headings(found)
    _mark_other_lists(lines, found, habits)
    return found


def _is_a_sized_dish(line: Line) -> bool:
    """ "Banana bread, 2 lb tin" and "Chicken curry for 4", but not "Pesto, 50 g" or "Pasta 200 g
    dried". It keeps its amount, so that taking it as the title gets a word."""
    first = line.measures[0]
    name, rest = line.saying(line.plain[: first.start]), line.plain[first.end :]
    is_raw = len(name.foods) == 1 and name.foods[0].value.kind in _RAW_KINDS
    is_raw = is_raw and not name.other_words
    is_raw = is_raw and name.foods[0].value.name not in line.lexicon.table.ready_made
    is_more = bool(re.match(r"\s*\w", rest)) or name.said[-1:] == ("for",)
    is_baked_in = bool(re.match(r"\s*(?:loaf|cake|baking) (?:tin|pan|dish)", rest))
    return is_baked_in or (is_more and not is_raw and dish_in_title(name.core) is not None)


def _has_a_sure_amount(line: Line) -> bool:
    """ "Chickpeas, 400 g tin" and "Tortillas - 4" are no titles, though they may stand first."""
    is_set_off = bool(re.search(r"[-–—:x×] ?\d{1,2}$", line.plain))
    is_plain = not any(word.isalpha() and word != "x" for word in line.other_words)
    return line.measures[-1].is_standard or (is_set_off and len(line.foods) == 1 and is_plain)


def _mark_fellow_headings(found: Sequence[set[str]]) -> None:
    """A writer who heads one part of the list heads the others too."""
    heads = [own for own in found if "heads_amounts" in own and "first" not in own]
    sure = [own for own in heads if own & {"part", "for_the", "colon", "begins_group"}]
    for own in heads:
        if own & {"title_case", "capitals"} and any(other is not own for other in sure[:2]):
            own.add("among_headings")


def _mark_other_lists(lines: Sequence[Line], found: Sequence[set[str]], habits: _Habits) -> None:
    """Equipment and substitutes are listed with amounts too, up to a blank line or a heading."""
    is_open = False
    for i, (line, own) in enumerate(zip(lines, found, strict=True)):
        is_first = i > 0 and "aside" in found[i - 1]
        is_open &= bool(own & _AMOUNTS) and (is_first or line.gap <= habits.gap)
        own |= {"in_other_list"} if is_open else set()
        is_open |= "aside" in own and line.has("other_list")


def _echoes(item: Line, name: Line) -> bool:
    """ "Salmon", and below it "4 salmon fillets"."""
    named = {name.said[span.end - 1] for span in name.foods}
    return bool(named and item.amount) and named <= set(item.said)


def _is_made(line: Line, own: set[str]) -> bool:
    """It names a dish, as "Meatballs" does, and not a raw food that a dish is called after."""
    is_raw = "one_name" in own and line.foods[0].value.kind in _RAW_KINDS
    is_ready = any(span.value.name in line.lexicon.table.ready_made for span in line.foods)
    return (line.is_title_cased and dish_in_title(line.core) is not None and not is_raw) or is_ready


def _is_like_a_title(line: Line, own: set[str], habits: _Habits) -> bool:
    """Also one that is a food, or begins like an amount: "Guacamole", "One Pot Tuna Bake"."""
    is_made = _is_made(line, own)
    if line.text[0].isnumeric() and {"count", "one_name"} <= own:
        return False  # "12 Digestive Biscuits"
    is_measured = line.text[0].isnumeric() and line.amount and not {"count", "dish"} <= own
    is_named = len(line.other_words) > 1 or is_made
    is_named = is_named or (len(line.name_words) > 1 and own.isdisjoint(("staple", "count")))
    is_capitalised = line.is_title_cased or (line.text[0].isupper() and not line.measures)
    is_unlike = habits.has_amounts and is_capitalised and not habits.is_title_cased
    is_other = (is_measured and not is_made) or own & {"colon", "for_the", "use", "clauses"}
    return bool(is_unlike and is_named and not is_other)


def _mark_panels(lines: Sequence[Line], found: Sequence[set[str]], habits: _Habits) -> None:
    """ "Sugar 12 g" is a nutrient only after a sure one, and where no list runs on from it."""
    is_open = False
    for i, (line, own) in enumerate(zip(lines, found, strict=True)):
        is_open = is_open and line.gap <= habits.gap + ("panel" in found[i - 1])
        is_open = bool(
            own & {"panel", "nutrient"} or (is_open and own & {"value", "maybe_nutrient"})
        )
        below = found[i + 1] if i + 1 < len(lines) and lines[i + 1].gap <= habits.gap else set()
        is_listed = {"measure", "food"} <= below and "maybe_nutrient" not in below
        is_fat = line.name_words[:1] == ("fat",) and "nutrient" in below
        if "maybe_nutrient" in own and ((is_open and not is_listed) or is_fat):
            own.add("among_nutrients")


def _own(line: Line, habits: _Habits) -> set[str]:
    if line.sections:
        return set(line.sections)
    if nutrients := nutrients_in(line):
        return {nutrients} | (_words(line) if nutrients == "maybe_nutrient" else set())
    return _words(line) | _form(line, habits)


def _words(line: Line) -> set[str]:
    amount, count = line.amount, len(line.name_words)
    clause = line.saying(re.split(r"[,;(]|(?<=\w{3})\. | [-–—] ", line.text)[0]) if amount else line
    is_short = count <= _MOST_NAME_WORDS and not line.is_instruction
    is_late = not amount and is_short and bool(line.measures) and not line.has("cooking")
    is_late = is_late and (any(m.unit for m in line.measures) or _ends_in_a_count(line))
    is_bare = not amount and not is_late
    parts = listed_words("parts") | {"and", "the"}
    holds = {
        "measure": amount and amount.unit,
        "count": amount and not amount.unit,
        "late_amount": is_late and not line.is_a("for_the") and not line.text.endswith(":"),
        "no_amount": is_bare,
        "value": (line.is_only_amount and not line.foods) or not line.name_words,
        "food": line.foods,
        "one_name": len(line.foods) == 1 and not line.other_words,
        "staple": is_bare and _is_staple(line),
        "use": line.has("use") and not line.is_instruction and not line.is_a("for_the"),
        "clauses": is_bare and not {",", "or"}.isdisjoint(line.said),
        "number_within": is_bare
        and line.foods
        and not line.is_prose
        and re.search(r"\d", line.core),
        "prose": line.is_prose and not (amount and clause.foods),
        "verb": line.is_instruction,
        "long": len(clause.name_words) > _MOST_ITEM_WORDS,
        "talk": not listed_words("talk").isdisjoint(_unnamed(clause)),
        "cooking": not amount and line.has("cooking"),
        "chatter": not amount and line.saying(line.core).has("chatter"),
        "named_title": line.is_a("named_title"),
        "note": line.is_a("note"),
        "equipment": is_not_food(line.plain),
        "utensil": line.is_a("utensil")
        and not (line.foods and amount and amount.unit and amount.unit.is_standard),
        "for_the": line.is_a("for_the")
        and count <= _MOST_ITEM_WORDS
        and not re.search(r"\D: ", line.core),
        "system": line.is_a("system"),
        "part": is_bare and line.is_part,
        "only_part": is_bare and count and set(line.name_words) <= parts,
        "dish": not (amount and amount.unit) and is_short and is_title(line.core),
    }
    return {name for name, is_so in holds.items() if is_so}


def _ends_in_a_count(line: Line) -> bool:
    return bool(re.search(r"\d(?:,[^,]*)?$", line.core))


def _unnamed(line: Line) -> list[str]:
    """A can of beans is no talk."""
    is_tin = line.measures or line.said[:1] == ("can",)
    return [word for word in line.other_words if not (word == "can" and is_tin)]


def _is_staple(line: Line) -> bool:
    """Foods that lists give without an amount, and that no part of a dish is named after."""
    kinds = [span.value.kind in _STAPLE_KINDS or not span.value.kcal_per_g for span in line.foods]
    is_plain = len(line.other_words) < (1 if line.is_title_cased else 3)
    is_oil = any(span.value.family == "oil" for span in line.foods[-1:])
    return bool(kinds) and (all(kinds) or is_oil) and not line.is_part and is_plain


def _form(line: Line, habits: _Habits) -> set[str]:
    text, is_name = line.text, not line.amount
    is_heading = is_name or (line.amount is not None and not line.amount.unit)
    is_stop = bool(re.search(r"[.!?]\W*$", text)) and len(line.said) >= _FEWEST_SENTENCE_WORDS
    is_cased = len(line.name_words) <= _MOST_ITEM_WORDS and _ends_capitalised(line)
    is_like = line.bullet in habits.bullets if habits.is_bulleted else line.is_numbered
    is_marked_list = habits.is_bulleted or habits.is_numbered
    holds = {
        "sentence": is_name and (is_stop or bool(re.search(r"[!?]\W*$", text))),
        "stop": is_name and text.endswith("."),
        "numbered": line.is_numbered and not habits.is_numbered,
        "colon": is_name and text.endswith(":"),
        "marked": is_heading and line.is_marked and not line.bullet,
        "capitals": is_heading and text.isupper() and not habits.is_in_capitals,
        "title_case": is_heading and is_cased and not habits.is_title_cased,
        "capital_first": is_name and text[:1].isupper(),
        "lower_first": is_name and text[:1].islower(),
        "bulleted_like_items": is_marked_list and is_like and not line.is_instruction,
        "unbulleted": is_marked_list
        and not (line.amount and line.foods)
        and not (line.amount and line.amount.unit)
        and not (line.bullet or line.is_numbered),
    }
    return {name for name, is_so in holds.items() if is_so}
