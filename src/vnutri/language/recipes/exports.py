"""Recipes as JSON: schema.org's, and the exports of Mealie and Tandoor."""

import html
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from vnutri.common.errors import InputError
from vnutri.language.lexicon import Lexicon
from vnutri.language.recipes.facts import servings_among
from vnutri.language.recipes.outline import Outline, outline_groups

Node = dict[str, Any]
Groups = list[tuple[str, list[str]]]
_BREAKS = re.compile(r"(?i)\n|<br ?/?>|</(?:li|p)>")


def parse_json(text: str) -> Any:
    try:
        # Sites leave line breaks inside their strings.
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON ({error})") from error


def recipes_in(value: Any) -> list[Node]:
    """A recipe that another holds, as a part of it, is not one more."""
    found, waiting = [], [value]
    while waiting:
        if isinstance(node := waiting.pop(), list):
            waiting += reversed(node)
        elif isinstance(node, dict) and (_field(node, "recipeIngredient") or _is_tandoors(node)):
            found.append(node)
        elif isinstance(node, dict):
            waiting += reversed(node.values())
    return found


def outline_json(value: Any, lexicon: Lexicon) -> Outline:
    if len(found := recipes_in(value)) != 1:
        raise InputError(
            "expected one schema.org Recipe with recipeIngredient, or one recipe of Mealie or "
            f"Tandoor, found {len(found)}"
        )
    node = found[0]
    if _is_tandoors(node):
        groups, steps = _tandoor_groups(node), [step.get("instruction") for step in node["steps"]]
        # It stores 1 where nothing was entered.
        yields = [f"{node.get('servings')} {node.get('servings_text') or ''}"]
        yields = [] if yields == ["1 "] else yields
    else:
        groups, steps = (
            _groups(_field(node, "recipeIngredient")),
            _field(node, "recipeInstructions"),
        )
        yields = yields_of(node)
    return outline_parts(node.get("name"), yields, groups, steps, lexicon)


def outline_parts(
    name: Any, yields: Iterable[Any], groups: Groups, steps: Any, lexicon: Lexicon
) -> Outline:
    outline = outline_groups(groups, lexicon)
    outline.title = " ".join(_texts(name)) or None
    stated = (f"{label}{text}" for text in map(str, yields) for label in ("", "makes "))
    outline.servings = servings_among(stated)
    outline.method += _texts(steps)
    return outline


def _field(node: Node, name: str) -> Any:
    """Mealie's files spell its keys one way and its server the other."""
    return node.get(name) or node.get(re.sub("([A-Z])", r"_\1", name).lower())


def _texts(value: Any) -> Iterator[str]:
    """The lines of text in a value, which for steps may be in sections of steps."""
    waiting = [value]
    while waiting:
        if isinstance(part := waiting.pop(), str):
            lines = (
                re.sub(r"</?[a-zA-Z][^<>]*>", "", x) for x in _BREAKS.split(html.unescape(part))
            )
            yield from filter(None, (html.unescape(line).strip() for line in lines))
        elif isinstance(part, list):
            waiting += reversed(part)
        elif isinstance(part, dict):
            waiting.append(part.get("itemListElement") or part.get("text") or part.get("name"))


def yields_of(node: Node) -> list[Any]:
    given = _field(node, "recipeYield") or []
    if count := _field(node, "recipeYieldQuantity"):
        given = f"{count} {given or ''}"
    yields = given if isinstance(given, list) else [given]
    # ["1", "1 loaf"] is one yield twice, and only its words say that it is no serving.
    yields = [y for y in yields if not any(str(other).startswith(f"{y} ") for other in yields)]
    servings = _field(node, "recipeServings")
    return [f"{servings} servings", *yields] if servings else yields


def _groups(given: Any) -> Groups:
    groups: Groups = [("", [])]
    for entry in given if isinstance(given, list) else [given]:
        if isinstance(entry, dict):
            groups += [(title, []) for title in _texts(entry.get("title"))]
            entry = _entry_line(entry)
        if not isinstance(entry, str):
            raise InputError("recipeIngredient must be a list of text lines")
        groups[-1][1].extend(_texts(entry))
    return groups


def _entry_line(entry: Node) -> str | None:
    """Mealie's, or a PropertyValue of schema.org's."""
    if "value" in entry:
        unit = entry.get("unitText") or entry.get("unitCode")
        return _line(entry["value"], unit, entry.get("name"))
    if entry.keys().isdisjoint(("note", "food", "display", "title")):
        return entry.get("text") or entry.get("name")
    food, unit = entry.get("food") or _field(entry, "referencedRecipe"), entry.get("unit")
    note = entry.get("note")
    if food or unit:
        return _line(entry.get("quantity"), unit, food, note)
    # A line that Mealie has not parsed is all in the note, beside a quantity of 1 that means none.
    quantity = None if entry.get("quantity") == 1 else entry.get("quantity")
    whole = note and _line(quantity, None, note)
    return whole or entry.get("display") or _field(entry, "originalText") or ""


def _is_tandoors(node: Node) -> bool:
    steps = node.get("steps")
    is_steps = isinstance(steps, list) and all(isinstance(step, dict) for step in steps)
    return is_steps and any("ingredients" in step for step in node["steps"])


def _tandoor_groups(node: Node) -> Groups:
    groups: Groups = []
    for step in node["steps"]:
        entries = step.get("ingredients") or []
        if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
            raise InputError("the ingredients of a step are not as Tandoor writes them")
        groups += [(" ".join(_texts(step.get("name"))), [])] * bool(entries)
        for entry in entries:
            food, note = entry.get("food"), entry.get("note")
            if entry.get("is_header"):
                groups.append((" ".join(_texts(note or food)), []))
            else:
                amount = None if entry.get("no_amount") else entry.get("amount")
                groups[-1][1].append(_line(amount, entry.get("unit"), food, note))
    return groups


def _line(amount: Any, unit: Any, food: Any, note: Any = None) -> str:
    number = re.sub(r"(\.\d{3})\d+$", r"\1", str(amount or ""))
    number = re.sub(r"\.?0+$", "", number) if re.fullmatch(r"\d+\.\d+", number) else number
    measure: Sequence[str] = [number, *_texts(unit)] if number.strip("0") else []
    name = ", ".join([*_texts(food), *_texts(note)])
    return " ".join([*measure, name])
