"""A written recipe with its foods read. Each line is used, passed over, or shown as unread."""

from dataclasses import dataclass, field
from typing import NamedTuple

from vnutri.common.errors import InputError
from vnutri.common.provenance import FileId
from vnutri.foods.amount import require_possible
from vnutri.foods.own import OWN_SOURCE
from vnutri.language.english import is_english
from vnutri.language.lexicon import Lexicon
from vnutri.language.numbers import tidy
from vnutri.language.phrases import MAX_LINE_CHARS, Phrase, is_not_food, parse_line
from vnutri.language.recipes.outline import Outline
from vnutri.language.recipes.repeats import Read, repeated
from vnutri.language.regions import region_of

_LONGEST_TITLE = 200


class NoListError(InputError):
    """The text was read, but none of it is a list of ingredients."""


class Listed(NamedTuple):
    line: str
    phrase: Phrase
    heading: str
    """The one that it stands under, or "" if none."""


@dataclass
class WrittenRecipe:
    title: str | None = None
    servings: float | None = None
    phrases: list[Listed] = field(default_factory=list)
    not_understood: list[str] = field(default_factory=list)
    method: list[str] = field(default_factory=list)
    """The steps."""
    passed_over: list[str] = field(default_factory=list)
    """All else that is no ingredient: headings, times, equipment, notes and links."""
    warnings: list[str] = field(default_factory=list)
    is_english: bool = True
    is_announced: bool = False
    """Whether the list stands under a heading such as "Ingredients"."""
    files: tuple[FileId, ...] = ()


def read_outline(outline: Outline, lexicon: Lexicon) -> WrittenRecipe:
    title = outline.title[:_LONGEST_TITLE] if outline.title else None
    recipe = WrittenRecipe(title, outline.servings, method=outline.method)
    recipe.passed_over, recipe.warnings = [*outline.passed_over], [*outline.warnings]
    recipe.is_announced = outline.is_announced
    lines, said = [], [*(item.text for item in outline.items), *outline.passed_over]
    region = region_of(" ".join(tidy(line[:MAX_LINE_CHARS]) for line in said))
    for item in outline.items:
        _require_short(item.text)
        if is_not_food(tidy(item.text)):
            recipe.passed_over.append(item.text)
        else:
            lines.append(Read(item, parse_line(item.text, lexicon, region)))
    if not lines:
        others = [*filter(None, [outline.title]), *outline.method, *outline.passed_over]
        _require_short(max(others, key=len, default=""))
        raise _no_list(others)

    twice = repeated(lines)
    kept = [line for i, line in enumerate(lines) if i not in twice]
    _require_one_recipe(outline, {line.item.section for line in kept})
    recipe.passed_over += (lines[i].item.text for i in sorted(twice))
    if twice:
        recipe.warnings.append(
            f"Lines that repeat others are counted once: {len(twice)}, from "
            f"{lines[min(twice)].item.text!r} on."
        )
    for item, phrases in kept:
        recipe.not_understood += [] if phrases else [item.text]
        for phrase in phrases:
            require_possible(phrase.amount, item.text)
            recipe.phrases.append(Listed(item.text, phrase, item.heading))
    # The user's own foods may have names in any language.
    foreign = (x.item.text for x in kept if not any(p.food.source == OWN_SOURCE for p in x.phrases))
    recipe.is_english = is_english("\n".join(foreign))
    return recipe


def _require_short(text: str) -> None:
    if len(text) > MAX_LINE_CHARS:
        raise InputError(
            f"the line {text[:30]!r}… is past the limit of {MAX_LINE_CHARS} characters"
        )


def _no_list(others: list[str]) -> InputError:
    hint = "; list the ingredients apart from the steps, one to a line" * bool(others)
    hint = hint if is_english("\n".join(others)) else "; only English is read"
    return NoListError(f"there are no ingredient lines{hint}")


def _require_one_recipe(outline: Outline, sections: set[int]) -> None:
    for section in sorted(sections)[1:]:
        if name := outline.other_recipes.get(section):
            raise InputError(
                f"a second recipe begins at {name!r}; give each a file of its own or, if it is "
                f'a part of the dish, write "For the" before its name'
            )
