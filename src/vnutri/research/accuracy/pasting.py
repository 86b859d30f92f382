"""Published recipes laid out as people paste them. A record is one of recipes/whole.jsonl."""

import re
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

Record = dict[str, Any]
Style = Callable[[str], str]
_AMOUNT = re.compile(
    r"(?i)([\d¼-¾⅐-⅞][\d¼-¾⅐-⅞/. -]*?(?: ?(?:cups?|tsp|tbsp|\w+spoons?|g|ml|oz|lbs?))?)"
    r" (?=[a-z])(?!to |or |and |x |plus )"
)
_PAGE_WIDTH = 60


def bare_list(record: Record) -> list[str]:
    return [line for group in record["groups"] for line in group["ingredients"]]


def _list(record: Record, heading: Style = str, item: Style = str, gap: bool = True) -> list[str]:
    lines = []
    for i, group in enumerate(record["groups"]):
        lines += [""] * (gap and i > 0)
        lines += [heading(group["purpose"])] if group["purpose"] else []
        lines += map(item, group["ingredients"])
    return lines


def _yield(record: Record, label: str) -> list[str]:
    return [f"{label}{record['yields']}"] if record["yields"] else []


def _numbered(record: Record) -> list[str]:
    return [f"{i}. {step}" for i, step in enumerate(record["steps"], start=1)]


def _with_colon(heading: str) -> str:
    return f"{heading.rstrip(':')}:"


def _parted(form: str) -> Style:
    """Puts a line's amount and name into `form`."""

    def parted(line: str) -> str:
        found = _AMOUNT.match(line)
        return form.format(amount=found[1], name=line[found.end() :]) if found else line

    return parted


def _plain(record: Record) -> Iterator[str]:
    yield from (record["title"], *_yield(record, "Yield: "), "", "Ingredients", *_list(record))
    yield from ("", "Instructions", *record["steps"])


def _unheaded(record: Record) -> Iterator[str]:
    yield from (record["title"], "", *_list(record), "", *record["steps"])


def _cramped(record: Record) -> Iterator[str]:
    yield from (record["title"], *_list(record, gap=False), *_numbered(record))


def _markdown(record: Record) -> Iterator[str]:
    yield from (
        f"# {record['title']}",
        "",
        *_yield(record, "**Makes:** "),
        "",
        "## Ingredients",
        "",
    )
    yield from _list(record, "### {}\n".format, "- {}".format)
    yield from ("", "## Method", "", *_numbered(record), "", "[Source](https://example.org/a)")


def _recipe_card(record: Record) -> Iterator[str]:
    yield from ("Jump to Recipe", record["title"], "4.8 from 31 votes", "Print Recipe")
    yield from ("Prep Time", "15 minutes mins", "Cook Time", "1 hour hr", "Course: Main Course")
    yield from (*_yield(record, "Servings: "), "Calories: 412kcal", "Equipment", "1 large bowl")
    yield from ("Wooden spoon", "Ingredients", "1x 2x 3x")
    yield from _list(record, item="▢ {}".format, gap=False)
    yield from ("Cook Mode Prevent your screen from going dark", "Instructions", *record["steps"])
    yield from ("Notes", "Good with 1 cup of rice.", "Nutrition")
    yield "Calories: 412kcal | Carbohydrates: 31g | Protein: 22g | Fat: 18g | Sugar: 6g"


def _description(record: Record) -> Iterator[str]:
    yield f"Today we make {record['title']}! It's a family favourite with lots of butter."
    yield from ("", "Full recipe: https://example.org/a", "", "INGREDIENTS:")
    yield from _list(record, str.upper, "• {}".format)
    yield from ("", "0:00 Intro", "1:15 Chicken stock", "4:40 Tasting", "", "MY KIT")
    yield from ("Olive oil I use: https://example.org/b", "", "Subscribe for more!", "#cake #rice")


def _two_lines(record: Record) -> Iterator[str]:
    yield from (record["title"], "", "Ingredients")
    yield from _list(record, _with_colon, _parted("{amount}\n{name}"))
    yield from ("", "Method", *(f"{i}\n{step}" for i, step in enumerate(record["steps"], start=1)))
    yield from ("", "Nutrition", "Calories", "412", "Fat", "18 g", "Sugar", "6 g", "Salt", "1 g")


def _table(record: Record) -> Iterator[str]:
    yield from (record["title"], "", "Ingredient\tAmount")
    yield from (*_list(record, item=_parted("{name}\t{amount}")), "", *_numbered(record))


def _email(record: Record) -> Iterator[str]:
    body = ["Hi Sam,", "", "Here is the one that you asked me for on Sunday.", "", record["title"]]
    body += ["", *_list(record, _with_colon), "", *_numbered(record), "", "Love,", "Olive"]
    for line in body:
        yield textwrap.fill(line, _PAGE_WIDTH, break_long_words=False, break_on_hyphens=False)


def _double_spaced(record: Record) -> Iterator[str]:
    steps = (line for i, step in enumerate(record["steps"], 1) for line in (f"Step {i}", step))
    lines = (record["title"], "Ingredients", *_list(record, gap=False), "Directions", *steps)
    yield from map("{}\n".format, lines)


LAYOUTS = {
    "with headings": _plain,
    "without headings": _unheaded,
    "without blank lines": _cramped,
    "Markdown": _markdown,
    "a copied recipe card": _recipe_card,
    "a video's description": _description,
    "amounts on their own lines": _two_lines,
    "a table": _table,
    "a wrapped email": _email,
    "double spaced": _double_spaced,
}
