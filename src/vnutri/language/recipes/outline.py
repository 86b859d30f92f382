"""A recipe's parts, before any food is read; and how text is parted into them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from vnutri.language.dishes import dish_in_title, is_title
from vnutri.language.lexicon import Lexicon
from vnutri.language.recipes.cutting import cut, lines_of, require_few
from vnutri.language.recipes.facts import is_fact, is_yield, servings_among
from vnutri.language.recipes.features import features_of
from vnutri.language.recipes.joining import join
from vnutri.language.recipes.labels import Label, label
from vnutri.language.recipes.line import Line
from vnutri.language.recipes.wording import pattern

_CLOSE_LEAD = 4
"""A line that was so nearly taken as an ingredient gets a word."""
_MOST_NAME_WORDS = 3
"""A step as short as "Spray oil" may be a food."""
_MOST_TITLE_WORDS = 16
_WITHIN_A_LIST = ("opener", "heading", "item", "remark")
_TAKEN_AS = {"front": "a title or introduction", "heading": "a heading", "step": "a step"}


class Item(NamedTuple):
    text: str
    heading: str = ""
    group: int = 0
    """Goes up at each heading, blank line or step between the items."""
    section: int = 0
    """Goes up where a list begins anew: after steps, or under its own "Ingredients"."""
    is_in_method: bool = False
    """Whether the last heading of a section above it is the method's."""


@dataclass
class Outline:
    title: str | None = None
    servings: float | None = None
    items: list[Item] = field(default_factory=list)
    method: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    is_announced: bool = False
    other_recipes: dict[int, str] = field(default_factory=dict)
    """The title above each section that has the marks of a recipe of its own."""


class _Labelled(NamedTuple):
    line: Line
    label: Label
    features: set[str]


def outline_text(raws: Sequence[str], lexicon: Lexicon, *, has_title: bool = False) -> Outline:
    """`has_title` if the user gave one, which makes a first line less likely to be it."""
    require_few(sum(bool(raw.strip()) for raw in raws))
    lines = cut(join(lines_of(raws, lexicon)))
    labelled = _labelled(lines, has_title=has_title)
    outline = _outline(labelled)
    if title := _title(labelled):
        outline.title = pattern("beside_title").sub("", pattern("link").sub("", title.line.text))
        outline.passed_over.remove(title.line.text)
    openers = [each.line for each in labelled if each.label.name == "opener"]
    outline.is_announced, named = bool(openers), [title.line, *openers] if title else openers
    outline.servings = servings_among(x.text for x in (*filter(is_yield, lines), *named))
    return outline


def outline_groups(groups: Iterable[tuple[str, Sequence[str]]], lexicon: Lexicon) -> Outline:
    """Lines that a page or an export gives as ingredients, by heading. Sites put further headings
    and remarks among them."""
    lines: list[Line] = []
    for heading, texts in groups:
        require_few(len(lines) + len(texts))
        lines += [replace(Line.of(f"{heading.rstrip(': ')}:", lexicon), is_marked=True)]
        lines += (Line.of(text, lexicon) for text in texts)
    lines = [line for line in lines if re.search(r"\w", line.text)]
    return _outline(_labelled(cut(lines), is_given=True))


def _labelled(
    lines: Sequence[Line], *, has_title: bool = False, is_given: bool = False
) -> list[_Labelled]:
    """`is_given` if the lines came as a list of ingredients. A fact may stand anywhere, so it
    takes no part in the labelling."""
    are_facts = list(map(is_fact, lines))
    rest = [i for i, is_one in enumerate(are_facts) if not is_one]
    features = features_of([lines[i] for i in rest])
    for own in features:
        known = {
            "first_above_facts": "first" in own and are_facts[:2] == [False, True],
            "title_is_given": has_title and {"first", "one_name"} <= own,
            "given_as_item": is_given,
        }
        own |= {name for name, holds in known.items() if holds}
    labels = label(features, _WITHIN_A_LIST) if is_given else label(features)
    found = dict(zip(rest, zip(labels, features, strict=True), strict=True))
    fact: tuple[Label, set[str]] = (Label("fact", float("inf")), set())
    return [_Labelled(line, *found.get(i, fact)) for i, line in enumerate(lines)]


def _outline(labelled: Sequence[_Labelled]) -> Outline:
    outline, heading, group, section = Outline(), "", 0, 0
    between: list[_Labelled] = []
    is_in_method = False
    for each in labelled:
        line, name = each.line, each.label.name
        is_in_method = "method" in each.features or (is_in_method and name != "opener")
        if name != "item":
            between.append(each)
            _pass_over(each, outline)
            continue
        if outline.items and any(map(_ends_a_list, between)):
            section, heading = section + 1, ""
            _note_another_recipe(between, section, outline)
        headings = [o.line.text for o in between if o.label.name == "heading"]
        heading = headings[-1].strip(" :") if headings else heading
        group += bool(between or line.gap)
        text = pattern("link").sub("", line.text).strip(" :-") if line.has("link") else line.text
        outline.items.append(Item(text, heading, group, section, is_in_method))
        between = []
    return outline


def _is_step(each: _Labelled) -> bool:
    return each.label.name == "step" or (each.label.name == "remark" and "verb" in each.features)


def _ends_a_list(each: _Labelled) -> bool:
    return _is_step(each) or each.label.name == "opener" or is_yield(each.line)


def _pass_over(each: _Labelled, outline: Outline) -> None:
    text, name, own = each.line.text, each.label.name, each.features
    (outline.method if _is_step(each) and "method" not in own else outline.passed_over).append(text)
    if _may_be_an_ingredient(each):
        outline.warnings.append(
            f"Taken as {_TAKEN_AS.get(name, 'a note')}, so not counted: {text!r}. If it is an "
            "ingredient, put it in the list with its amount."
        )


def _may_be_an_ingredient(each: _Labelled) -> bool:
    name, own = each.label.name, each.features
    if name == "panel" or own & {"equipment", "utensil"}:
        return False
    if "food" in own and (own & {"measure", "late_amount"} or ("count" in own and name != "front")):
        return True
    if {"measure", "value"} <= own and name == "remark":
        return True
    is_terse = len(each.line.said) <= _MOST_NAME_WORDS and "stop" not in own
    if "prose" in own or ("verb" in own and not is_terse):
        return False
    if name == "front" and ("one_name" not in own or dish_in_title(each.line.core)):
        return "food" in own and each.label.lead < _CLOSE_LEAD / 2 and "dish" not in own
    return "food" in own and each.label.lead < _CLOSE_LEAD


def _note_another_recipe(between: Sequence[_Labelled], section: int, outline: Outline) -> None:
    """A part of a dish has a list and steps of its own too, but is named as a part."""
    opener = next((i for i, each in enumerate(between) if each.label.name == "opener"), None)
    names = [each for each in between[:opener] if _may_be_title(each) and not each.line.is_section]
    names = [e for e in names if not e.features & {"verb", "sentence", "value", "long", "chatter"}]
    names = [each for each in names if each.label.name != "panel"]
    if not names or (name := names[-1]).features & {"part", "for_the", "system"}:
        return
    after = between[between.index(name) :]
    if opener is not None or any(is_yield(each.line) for each in after):
        outline.other_recipes[section] = name.line.text
    elif name.label.name == "heading":
        outline.warnings.append(
            f"{name.line.text!r} has a list of its own, which is counted as part of the dish. If "
            "it is another recipe, give it a file of its own."
        )


def _may_be_title(each: _Labelled) -> bool:
    return each.label.name != "fact" and 0 < len(each.line.name_words) <= _MOST_TITLE_WORDS


def _title(labelled: Sequence[_Labelled]) -> _Labelled | None:
    """Menus and greetings may come before it. Of equals, the first is taken."""
    front = [
        (each, below)
        for each, below in pairwise(labelled)
        if each.label.name == "front" and _may_be_title(each)
    ]
    return max(front, key=lambda pair: _title_marks(*pair))[0] if front else None


def _title_marks(each: _Labelled, below: _Labelled) -> tuple[bool, ...]:
    is_name = each.features.isdisjoint(("sentence", "talk", "chatter"))
    is_food = bool(each.line.foods) or is_title(each.line.core)
    return (
        "named_title" in each.features,
        is_name and each.line.is_marked,
        is_name and is_food and below.label.name == "fact",
        is_food and (is_name or "first" in each.features),
        is_name,
    )
