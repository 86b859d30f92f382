"""Rebuild CoFID, Ciqual and the retention factors in src/vnutri/foods/data.

Usage: python scripts/build_national_tables.py DIR

DIR holds uk-cofid/proximates.csv.gz, fr-ciqual/ciqual_2025_fr.csv.gz with the English names in
fr-ciqual/alim_2025_11_03.xml.gz, and usda-retention-6/retention.csv.gz. The two tables are read as
a user's own would be.
"""

import csv
import gzip
import io
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from vnutri.common.files import write_atomically
from vnutri.foods.composition import DATA_DIR
from vnutri.foods.national.published import read_published
from vnutri.foods.nutrients import NUTRIENTS
from vnutri.foods.retention import RETENTION_PATH

RETENTION_COLUMNS = {
    **{
        f"{name}_mg": name
        for name in "calcium iron magnesium phosphorus potassium sodium zinc copper choline".split()
    },
    "vitamin_c_mg": "vitc",
    "thiamin_mg": "vitb1",
    "riboflavin_mg": "vitb2",
    "niacin_mg": "vitb3",
    "vitamin_b6_mg": "vitb6",
    "folate_ug": "folate_total",
    "vitamin_b12_ug": "vitb12",
    "vitamin_a_ug": "vita_re",
    "alcohol_g": "alcohol",
}


def as_csv(rows: Iterable[Sequence[str]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(rows)
    return out.getvalue()


def build(name: str, packed: Path, names: dict[str, str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / f"{name}.csv").write_bytes(gzip.decompress(packed.read_bytes()))
        table = read_published(path)
    print(name, len(table.rows), table.carbohydrate, list(table.has_unit), *table.notes, sep="\n")
    rows = (
        [code, *replace(row, name=names.get(code) or row.name).to_cells()]
        for code, row in table.rows.items()
    )
    content = as_csv([["code", "name", *NUTRIENTS], *rows]).encode()
    write_atomically(DATA_DIR / f"{name}.csv.gz", gzip.compress(content, mtime=0))


def english_names(packed: Path) -> dict[str, str]:
    foods = ElementTree.fromstring(gzip.decompress(packed.read_bytes()))
    return {
        food.findtext("alim_code", "").strip(): " ".join(food.findtext("alim_nom_eng", "").split())
        for food in foods
    }


def build_retention(packed: Path) -> None:
    with gzip.open(packed, "rt", encoding="utf-8", newline="") as lines:
        rows = [
            [
                row["retention_factor"],
                row["Retention Description"],
                *(row[f"usda_rf_{column}"] for column in RETENTION_COLUMNS.values()),
            ]
            for row in csv.DictReader(lines)
        ]
    write_atomically(RETENTION_PATH, as_csv([["code", "name", *RETENTION_COLUMNS], *rows]))


def main(folder: Path) -> None:
    build("cofid", folder / "uk-cofid" / "proximates.csv.gz", {})
    names = english_names(folder / "fr-ciqual" / "alim_2025_11_03.xml.gz")
    build("ciqual", folder / "fr-ciqual" / "ciqual_2025_fr.csv.gz", names)
    build_retention(folder / "usda-retention-6" / "retention.csv.gz")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
