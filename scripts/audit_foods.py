"""Compare the two lists of foods with the rows of SR28 and FNDDS that bear the same names.

Usage: python scripts/audit_foods.py

Every name and alias is looked up. A figure differs when it is far from that of every such row.
Differences that have been read and accepted are in audit_accepted.csv, each with its reason. Any
other, and any acceptance that is no longer needed, is printed and makes the exit status 1.
"""

import csv
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from vnutri.foods.composition import SR28, Composition, Entry
from vnutri.foods.portions import read_portions
from vnutri.foods.table import Food, FoodTable, default_table
from vnutri.language.words import words

ACCEPTED_PATH = Path(__file__).with_name("audit_accepted.csv")
# How many times larger one figure may be than the other. Items vary far more than densities do.
MOST_RATIO = {"kcal": 1.18, "cup": 1.25, "each": 1.7, "slice": 1.7}
SLACK_KCAL = 15
# Clauses that do not make a row another food, and first clauses that only say what kind it is.
PLAIN_CLAUSE = re.compile(
    r"raw|nfs|plain|regular|uncooked|unprepared|enriched|commercial(ly prepared)?|all \w+( \w+)?"
    r"|mature seeds|mixed species|ready-to-\w+|salad or cooking|domesticated|prepared.from.recipe"
    r"|variety meats and by-products|drained solids|meat and skin|home.prepared|hot|leaf"
)
GROUPS = {"fish", "spices", "nuts", "seeds", "crustaceans", "mollusks", "game meat", "cheese"}
# SR28's wild and restaurant foods go by the names of ordinary ones.
LOCAL_FOOD = re.compile(r"\((Alaska Native|Southwest|Navajo|Burger King)\)")
# FNDDS gives these as cooked, unless it says that they are raw.
COOKED_KINDS = ("meat", "fish", "grain", "vegetable")


class Difference(NamedTuple):
    name: str
    figure: str
    ours: float
    theirs: float
    description: str


def names_of(description: str) -> set[frozenset[str]]:
    """The sets of words that name a row: "Cheese, brie" is "brie cheese" and "brie"."""
    clauses = [part.strip() for part in re.sub(r"\([^)]*\)", "", description.lower()).split(",")]
    head, *rest = clauses
    said = frozenset(words(" ".join(c for c in rest if not PLAIN_CLAUSE.fullmatch(c))))
    return {said | set(words(head)), *([said] if said and head in GROUPS else [])}


def rows_by_name(composition: Composition) -> dict[frozenset[str], list[Entry]]:
    rows = defaultdict(list)
    for entry in composition.entries.values():
        if not LOCAL_FOOD.search(entry.description):
            for name in names_of(entry.description):
                rows[name].append(entry)
    return rows


def figures_of(entry: Entry, food: Food) -> Mapping[str, float]:
    is_as_bought = entry.table == SR28 or "raw" in entry.description
    if not is_as_bought and food.kind in COOKED_KINDS and food.description != entry.description:
        return {}
    portions = read_portions(entry.portions_g)
    if portions.get("each") == portions.get("piece"):
        portions.pop("each", None)  # It is a piece of the food, for want of a whole one.
    return {"kcal": entry.per_100g[0] or 0.0, **portions}


def compare(name: str, food: Food, rows: Iterable[Entry]) -> Iterator[Difference]:
    stated = [(figures_of(entry, food), entry.description) for entry in rows]
    own = {"kcal": 100 * food.kcal_per_g, **food.portions_g}
    for figure, most_ratio in MOST_RATIO.items():
        others = [(figures[figure], text) for figures, text in stated if figure in figures]
        if figure not in own or not others:
            continue
        ours, slack = own[figure], SLACK_KCAL if figure == "kcal" else 0
        if all(
            max(ours, theirs) > most_ratio * min(ours, theirs) and abs(ours - theirs) > slack
            for theirs, _ in others
        ):
            yield Difference(name, figure, ours, *min(others, key=lambda o: abs(o[0] - ours)))


def differences(table: FoodTable) -> list[Difference]:
    rows = rows_by_name(table.composition)
    return [
        difference
        for food, others in (*table.everyday, *table.further)
        for name in (food.name, *others)
        for difference in compare(name, food, rows.get(frozenset(words(name)), ()))
    ]


def accepted() -> set[tuple[str, str]]:
    """Pairs of a name and a figure."""
    with ACCEPTED_PATH.open(encoding="utf-8", newline="") as lines:
        rows = [row for row in csv.DictReader(lines) if row["reason"]]
    return {(name, row["figure"]) for row in rows for name in row["names"].split(";")}


def findings(table: FoodTable) -> list[str]:
    found, known = differences(table), accepted()
    return [
        *(
            f"{d.name}: {d.figure} is {d.ours:g}, but {d.theirs:g} in {d.description!r}"
            for d in found
            if d[:2] not in known
        ),
        *(
            f"{name}: {figure} is accepted, but no longer differs"
            for name, figure in sorted(known - {d[:2] for d in found})
        ),
    ]


if __name__ == "__main__":
    report = findings(default_table())
    print("\n".join(report) or "No new differences.")
    sys.exit(bool(report))
