"""A written recipe: ingredient lines, a text file or schema.org JSON-LD."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from vnutri.language.numbers import tidy
from vnutri.common.errors import InputError
from vnutri.common.files import read_text
from vnutri.common.provenance import FileId
from vnutri.foods.amount import require_possible
from vnutri.language.dishes import is_title
from vnutri.language.lexicon import Lexicon
from vnutri.language.measures import find_measures
from vnutri.language.phrases import MAX_LINE_CHARS, Phrase, is_not_food, parse_line

MAX_LINES = 1000
_MAX_BYTES = 2_000_000
_SERVINGS = re.compile(
    r"\W*(?:(?:serves|servings?|portions?|yields?|makes|for)\W+(?:about )?(?P<after>\d[\d. to-]*)"
    r"(?: ?(?:servings?|portions?|people|persons?))?"
    r"|(?P<before>\d[\d. to-]*)(?:servings?|portions?|people))\W*"
)
_INGREDIENTS_HEADING = re.compile(r"\W*ingredients?( list)?\W*")
_METHOD_HEADING = re.compile(r"\W*(method|instructions?|directions?|preparation|steps)\W*")
_HEADING = re.compile(r"#.*|\D*:\W*|\W*for the [^:,\d]*|\W*|\W*(prep|cook|total)\w* time.*")


@dataclass
class WrittenRecipe:
    title: str | None = None
    servings: float | None = None
    phrases: list[tuple[str, Phrase]] = field(default_factory=list)
    """Each with its line."""
    not_understood: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    """Headings, equipment and the method."""
    files: tuple[FileId, ...] = ()


def read_recipe_file(path: Path, lexicon: Lexicon, title: str | None = None) -> WrittenRecipe:
    text = read_text(path, _MAX_BYTES).strip()
    try:
        is_json = re.match(r'\{|\[\s*[{"]', text)
        recipe = _read_json_ld(text, lexicon) if is_json else _read_page(text.splitlines(), lexicon)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return replace(recipe, title=title or recipe.title, files=(FileId.of(path),))


def read_lines(lines: Iterable[str], lexicon: Lexicon, title: str | None = None) -> WrittenRecipe:
    recipe = WrittenRecipe(title)
    in_method = False
    for number, raw in enumerate(lines, start=1):
        line = " ".join(raw.split())
        if number > MAX_LINES:
            raise InputError(f"more than the limit of {MAX_LINES} lines")
        if len(line) > MAX_LINE_CHARS and not in_method:
            raise InputError(f"line {number} is past the limit of {MAX_LINE_CHARS} characters")
        if not re.search(r"\w", line):
            continue
        plain = tidy(line[:MAX_LINE_CHARS])
        in_method = in_method or bool(_METHOD_HEADING.fullmatch(plain))
        if servings := servings_in(plain):
            recipe.servings = servings
        elif in_method or _is_heading(plain) or is_not_food(plain):
            recipe.passed_over.append(line)
        elif phrases := parse_line(line, lexicon):
            for phrase in phrases:
                require_possible(phrase.amount, line)
                recipe.phrases.append((line, phrase))
        else:
            recipe.not_understood.append(line)
    if not recipe.phrases and not recipe.not_understood:
        raise InputError("there are no ingredient lines")
    return recipe


def servings_in(plain: str) -> float | None:
    """The number in a tidy line such as "serves 4" or "4-6 servings"."""
    found = _SERVINGS.fullmatch(plain)
    measures = find_measures(found["after"] or found["before"]) if found else []
    return measures[0].count if measures and measures[0].count > 0 else None


def _is_heading(plain: str) -> bool:
    return bool(_HEADING.fullmatch(plain) or _INGREDIENTS_HEADING.fullmatch(plain))


def _read_page(lines: list[str], lexicon: Lexicon) -> WrittenRecipe:
    """A text file, which may have a title and an introduction above the list."""
    plain = [tidy(line[:MAX_LINE_CHARS]) for line in lines[: MAX_LINES + 1]]
    above = next((i for i, line in enumerate(plain) if _INGREDIENTS_HEADING.fullmatch(line)), None)
    if above is None:
        counted = [any(m.counted for m in find_measures(line)) for line in plain]
        stands_apart = len(plain) > 2 and not plain[1] and all(plain[2:4]) and any(counted)
        is_named = plain and (lines[0].startswith("#") or is_title(lines[0]) or stands_apart)
        above = int(bool(is_named) and not counted[0] and not plain[0].endswith(":"))
    recipe = read_lines(lines[above:], lexicon)
    for line, tidied in zip(lines[:above], plain, strict=False):
        if servings := servings_in(tidied):
            recipe.servings = servings
        elif tidied and recipe.title is None:
            recipe.title = line.strip("#*= \t")[:200]
        elif tidied:
            recipe.passed_over.append(line.strip())
    return recipe


def _read_json_ld(text: str, lexicon: Lexicon) -> WrittenRecipe:
    try:
        found = [node for node in _nodes(json.loads(text)) if "recipeIngredient" in node]
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON ({error})") from error
    if len(found) != 1:
        raise InputError(
            f"expected one schema.org Recipe with recipeIngredient, found {len(found)}"
        )
    lines = _as_list(found[0]["recipeIngredient"])
    if not all(isinstance(line, str) for line in lines):
        raise InputError("recipeIngredient must be a list of text lines")
    recipe = read_lines(map(html.unescape, lines), lexicon)
    if isinstance(name := found[0].get("name"), str):
        recipe.title = html.unescape(name)[:200]
    for said in map(str, _as_list(found[0].get("recipeYield", []))):
        plain = tidy(said[:MAX_LINE_CHARS])
        recipe.servings = recipe.servings or servings_in(plain) or servings_in(f"serves {plain}")
    return recipe


def _nodes(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for child in value if isinstance(value, list) else ():
        yield from _nodes(child)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
