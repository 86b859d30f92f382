"""Check and extend src/vnutri/foods/data/mapping.csv: the CoFID and Ciqual rows of foods.

Usage: python scripts/map_foods.py [check]
       python scripts/map_foods.py propose {cofid,ciqual}

`check` fails on a row over 25% from USDA's energy that mapping_explained.csv does not explain, and
on an explanation that is no longer needed. `propose` prints a row for each unmapped food that has a
sure one, to be read before it is added.
"""

import csv
import sys
from collections.abc import Iterator
from pathlib import Path

from vnutri.foods.national.table import NEAR, NationalTable, shipped
from vnutri.foods.national.valuing import is_far, row_of
from vnutri.foods.table import default_table
from vnutri.language.proposing import Proposer

EXPLAINED_PATH = Path(__file__).with_name("mapping_explained.csv")
TABLES = ("cofid", "ciqual")


def faults() -> Iterator[str]:
    foods = {food.name: food for food, _ in (*default_table().everyday, *default_table().further)}
    with EXPLAINED_PATH.open(encoding="utf-8", newline="") as lines:
        explained = {(row["table"], row["food"]) for row in csv.DictReader(lines) if row["reason"]}
    far = {
        (name, food)
        for name in TABLES
        for food in shipped(name).mapping
        if is_far(shipped(name), foods[food])
    }
    for name, food in sorted(far - explained):
        row = row_of(shipped(name), shipped(name).mapping[food])
        usda_kcal = 100 * foods[food].kcal_per_g
        yield f"{name}: {food} has {usda_kcal:.0f} kcal, but {row.name} {row.per_100g[0]:.0f}"
    yield from (f"{name}: {food} needs no explaining" for name, food in sorted(explained - far))


def proposals(table: NationalTable) -> Iterator[tuple[str, str]]:
    """By name and nutrients or, failing that, the row of a mapped food with the same USDA row."""
    foods = default_table()
    proposer = Proposer({code: table.row(code) for code in table.cells}, table.edition.carbohydrate)
    twins = {(food.id, food.source): table.mapping.get(name) for name, food in foods.foods.items()}
    for food, others in (*foods.everyday, *foods.further):
        if food.name not in table.mapping:
            sure = [each.code for each in proposer.candidates(food, others) if each.is_sure]
            twin = twins.get((food.id, food.source))
            if codes := sure[0] if sure else twin and NEAR + twin.lstrip(NEAR):
                yield food.name, codes


def main(command: str = "check", name: str = "") -> None:
    if command == "propose":
        for food, codes in proposals(shipped(name)):
            print(food, codes, row_of(shipped(name), codes).name, sep="\t")
    elif found := list(faults()):
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
