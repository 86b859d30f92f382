"""A recipe's parts, before any food is read; and how text is parted into them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from vnutri.common.errors import InputError
from vnutri.language.dishes import is_title
from vnutri.language.lexicon import Lexicon
from vnutri.language.recipes.cutting import cut, lines_of
from vnutri.language.recipes.facts import is_fact, is_yield, servings_among
from vnutri.language.recipes.features import features_of
from vnutri.language.recipes.joining import join
from vnutri.language.recipes.labels import Label, label
from vnutri.language.recipes.line import Line
from vnutri.language.recipes.wording import pattern

MAX_LINES = 1000
_CLOSE_LEAD = 4
"""A line that was so nearly taken as an ingredient gets a word."""
_MOST_NAME_WORDS = 3
"""A step as short as "Spray oil" may be a food."""
_MOST_TITLE_WORDS = 16
_TAKEN_AS = {"front": "a title or introduction", "heading": "a heading", "step": "a step"}


class Item(NamedTuple):
    text: str
    heading: str = ""
    group: int = 0
    """Goes up at each heading, blank line or step between the items."""
    section: int = 0
    """Goes up where a list begins anew: after steps, or under its own "Ingredients"."""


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
    _require_few(raws)
    lines = cut(join(lines_of(raws, lexicon)))
    labelled = _labelled(lines, {"title_is_given"} if has_title else set())
    outline = _outline(labelled)
    front = [each for each in labelled if each.label.name == "front"]
    if title := max(filter(_may_be_title, front), key=_title_marks, default=None):
        outline.title = pattern("link").sub("", title.line.text).strip(" :")
        outline.passed_over.remove(title.line.text)
    openers = [each.line for each in labelled if each.label.name == "opener"]
    outline.is_announced, named = bool(openers), [title.line, *openers] if title else openers
    outline.servings = servings_among(x.text for x in (*filter(is_yield, lines), *named))
    return outline


def outline_groups(groups: Iterable[tuple[str, Sequence[str]]], lexicon: Lexicon) -> Outline:
    """Lines that a page or an export gives as ingredients, by heading. Sites put further headings
    and remarks among them."""
    lines = []
    for heading, texts in groups:
        lines += [replace(Line.of(f"{heading.rstrip(': ')}:", lexicon), is_marked=True)]
        lines += (Line.of(text, lexicon) for text in texts)
    _require_few([line.text for line in lines])
    lines = [line for line in lines if re.search(r"\w", line.text)]
    return _outline(
        _labelled(cut(lines), {"given_as_item"}, ("opener", "heading", "item", "remark"))
    )


def _require_few(texts: Sequence[str]) -> None:
    if sum(bool(text.strip()) for text in texts) > MAX_LINES:
        raise InputError(f"more than the limit of {MAX_LINES} lines")


def _labelled(lines: Sequence[Line], common: set[str], *only: Sequence[str]) -> list[_Labelled]:
    """A fact may stand anywhere, so it takes no part but to set the lines around it apart."""
    are_facts = list(map(is_fact, lines))
    rest = [i for i, is_one in enumerate(are_facts) if not is_one]
    features = features_of([lines[i] for i in rest])
    if rest and rest[0] == 0 and any(are_facts[1:2]) and "first" in features[0]:
        features[0].add("first_above_facts")
    labels = label([own | common for own in features], *only)
    found = dict(zip(rest, zip(labels, features, strict=True), strict=True))
    fact: tuple[Label, set[str]] = (Label("fact", float("inf")), set())
    return [_Labelled(line, *found.get(i, fact)) for i, line in enumerate(lines)]


def _outline(labelled: Sequence[_Labelled]) -> Outline:
    outline, heading, group, section = Outline(), "", 0, 0
    between: list[_Labelled] = []
    for each in labelled:
        line, name = each.line, each.label.name
        if name != "item":
            between.append(each)
            _pass_over(each, outline)
            continue
        names = {other.label.name for other in between}
        if outline.items and (names & {"opener", "step"} or any(is_yield(o.line) for o in between)):
            section, heading = section + 1, ""
            _note_another_recipe(between, section, outline)
        heading = "" if "opener" in names else heading
        headings = [o.line.text for o in between if o.label.name == "heading"]
        heading = headings[-1].strip(" :") if headings else heading
        group += bool(between or line.gap)
        text = pattern("link").sub("", line.text).strip(" :-") if line.has("link") else line.text
        outline.items.append(Item(text, heading, group, section))
        between = []
    return outline


def _pass_over(each: _Labelled, outline: Outline) -> None:
    text, name, own = each.line.text, each.label.name, each.features
    is_step = name == "step" or (name == "remark" and "verb" in own)
    (outline.method if is_step and "method" not in own else outline.passed_over).append(text)
    if _may_be_an_ingredient(each):
        outline.warnings.append(
            f"Taken as {_TAKEN_AS.get(name, 'a note')}, so not counted: {text!r}. If it is an "
            "ingredient, put it in the list with its amount."
        )


def _may_be_an_ingredient(each: _Labelled) -> bool:
    name, own = each.label.name, each.features
    if name == "panel" or own & {"equipment", "utensil"}:
        return False
    if {"measure", "food"} <= own or ({"count", "food"} <= own and name != "front"):
        return True
    if {"measure", "value"} <= own and name == "remark":
        return True
    if "prose" in own or ("verb" in own and len(each.line.said) > _MOST_NAME_WORDS):
        return False
    if name == "front" and "one_name" not in own:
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


def _title_marks(each: _Labelled) -> tuple[bool, bool]:
    """Menus and greetings may come before it. Of equals, the first is taken."""
    is_name = each.features.isdisjoint(("sentence", "talk", "chatter"))
    is_food = bool(each.line.foods) or is_title(each.line.core)
    return is_name and each.line.is_marked, is_food and (is_name or "first" in each.features)
