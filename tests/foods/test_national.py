"""CoFID, Ciqual and a user's own table."""

import gzip
import json
import runpy
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from vnutri import VNutriError, estimate_recipe
from vnutri.estimation.findings import Findings
from vnutri.estimation.itemised.itemise import itemise
from vnutri.foods.carbohydrate import converted
from vnutri.foods.editions import CIQUAL
from vnutri.foods.national import table as national
from vnutri.foods.national.cells import read_value
from vnutri.foods.national.headings import column_of
from vnutri.foods.national.published import read_published
from vnutri.foods.nutrients import NUTRIENTS
from vnutri.records import changes
from vnutri.records.results import Record, save_result
from vnutri.sources.evidence import Observation

ROOT = Path(__file__).parents[2]
OWN = """\
A table of our own;;;;;;;;
Food code;Food name;Energy;Protein;Total fat;Carbohydrate;Iron;Mg;Phytate
;;ENERC;PROTCNT;FATCE;CHOAVLDF;FE;MG;PHYTCPP
;;kJ;g;g;g;µg;mg;mg
A;CEREALS;;;;;;;
001;Rice, raw, milled (Oryza sativa);1 464;7,9±0,6;[0,5];78,2;650;19;200
002;Rice, white, boiled;569;2,7;Tr;30;N;5;40
003;Ladies finger (Abelmoschus esculentus);115;2,1;0,2;3,6;800;66;3
004;Onion, big (Allium cepa);201;1,5;0,2;9,6;< 400;18;1
005;Kenkiliba leaves, raw;418,4;5;1;17;4000;see note;
"""


@pytest.fixture
def own(tmp_path):
    (tmp_path / "own.csv").write_text(OWN, encoding="utf-8")
    return tmp_path / "own.csv"


def only(line, table):
    (row,) = estimate_recipe([line], table=table).ingredients
    return row


@pytest.mark.parametrize(
    ("table", "source", "kcal", "carbs_g", "carbohydrate"),
    [
        ("usda", "USDA SR28 11282", 40, 9.34, "total"),
        ("CoFID", "CoFID 13-499", 35, 8.0, "monosaccharide"),
        ("ciqual", "Ciqual 2025 20034", 39, 6.25, "available"),
    ],
)
def test_a_row_has_the_values_of_its_table(table, source, kcal, carbs_g, carbohydrate):
    estimate = estimate_recipe(["100 g onion"], table=table)
    (row,) = estimate.ingredients
    assert (row.food_source, estimate.carbohydrate) == (source, carbohydrate)
    assert (row.kcal, row.nutrients["carbs_g"]) == pytest.approx((kcal, carbs_g), abs=0.1)
    assert estimate.to_dict()["table"] == table.lower() and estimate.table_credits


def test_what_a_table_lacks_is_borrowed_and_marked():
    onion, miso, usda = (
        only("100 g onion", "cofid"),
        only("100 g miso", "cofid"),
        only("100 g miso", "usda"),
    )
    assert "iron_mg" in onion.borrowed and "kcal" not in onion.borrowed
    assert (miso.borrowed, miso.food_source, miso.kcal) == (("all",), usda.food_source, usda.kcal)
    total_g, fibre_g, sugar_g = (usda.nutrients[n] for n in ("carbs_g", "fibre_g", "sugar_g"))
    split_g = 1.1 * (total_g - fibre_g - sugar_g) + 1.05 * sugar_g
    assert miso.nutrients["carbs_g"] == pytest.approx(split_g)


def test_a_form_is_worked_out_from_the_table_s_own_row():
    row = only("100 g 7% fat pork mince", "cofid")
    assert (row.food_source, row.nutrients["fat_g"]) == ("CoFID 18-267", pytest.approx(7))
    assert row.nutrients["protein_g"] == pytest.approx(19.2 * 93 / 90.3, abs=0.05)


def test_inferred_and_unidentified_rows_are_in_the_table(lexicon):
    seen = [Observation(lexicon[n], "sight", p) for n, p in (("pasta", 0.9), ("bacon", 0.4))]
    usda, ciqual = (
        itemise(Findings("home", tuple(seen), {"carbonara": 0.9}, final_time_s=1.0, table=table))
        for table in (None, CIQUAL)
    )
    *named, unnamed = ciqual.ingredients
    assert any(not row.evidence for row in named) and unnamed.id == "unidentified"
    assert all(row.food_source.startswith("Ciqual") for row in named)
    assert unnamed.kcal != pytest.approx(usda.ingredients[-1].kcal, rel=0.01)
    assert [r.grams for r in named] == [r.grams for r in usda.ingredients[:-1]]
    assert sum(r.kcal for r in ciqual.ingredients) == pytest.approx(
        ciqual.total["kcal"].value, abs=0.01
    )


def test_every_row_far_from_usda_is_explained():
    assert list(runpy.run_path(str(ROOT / "scripts" / "map_foods.py"))["faults"]()) == []


def test_the_shipped_tables_are_the_published_ones(data, tmp_path):
    packed = data / "food-tables" / "uk-cofid" / "proximates.csv.gz"
    (tmp_path / "t.csv").write_bytes(gzip.decompress(packed.read_bytes()))
    table = read_published(tmp_path / "t.csv")
    assert table.carbohydrate == "monosaccharide"
    assert {code: row.to_cells() for code, row in table.rows.items()} == national.shipped(
        "cofid"
    ).cells


def test_a_table_is_read_as_published(own):
    table = read_published(own)
    rice, boiled, _, onion, leaves = (
        dict(zip(NUTRIENTS, row.per_100g, strict=True)) for row in table.rows.values()
    )
    read = [rice[n] for n in ("kcal", "protein_g", "fat_g", "iron_mg", "magnesium_mg")]
    assert read == pytest.approx([349.9, 7.9, 0.5, 0.65, 19], abs=0.01)
    assert (boiled["fat_g"], boiled["iron_mg"], onion["iron_mg"]) == (0, None, 0.2)
    assert leaves["magnesium_mg"] is None and "'see note' in row 10" in table.notes[0]
    assert (table.carbohydrate, table.unused) == ("available", ["Phytate PHYTCPP mg"])


def test_the_sheets_of_a_workbook_are_joined(tmp_path):
    book = Workbook()
    book.active.append(["Read me"])
    for rows in (
        [["Code", "Name", "kcal", "Protein", "Fat", "CHOCDF"], [7, "Okra, raw", 30, 2, 0.2, 7]],
        [["Code", "Name", "Iron (mg)", "Zinc (mg)", "Salt (g)"], [7, "Okra, raw", 1.5, "Tr", 0.1]],
    ):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    row = only("100 g okra", tmp_path / "t.xlsx")
    assert [row.nutrients[n] for n in ("kcal", "iron_mg", "zinc_mg", "sodium_mg")] == [
        30,
        1.5,
        0,
        40,
    ]


def test_a_mapping_is_proposed_and_her_edits_stand(own):
    lines = [
        "100 g rice",
        "100 g cooked rice",
        "100 g bhindi",
        "100 g kenkiliba leaves",
        "100 g beef",
    ]
    rows = estimate_recipe(lines, table=own).ingredients
    assert [row.food_source for row in rows[:4]] == [f"own.csv 00{i}" for i in (1, 2, 3, 5)]
    assert (rows[3].kcal, rows[3].nutrients["carbs_g"], rows[4].borrowed) == (100, 17, ("all",))

    edited = "food;code\nbhindi;4\nrice;001:0,5 002:0,5\ncooked rice;\n"
    (mapping := own.with_name("own.mapping.csv")).write_text(edited)
    rows = estimate_recipe(lines, table=own).ingredients
    assert [row.food_source[:12] for row in rows[:3]] == [
        "own.csv 001 ",
        "USDA SR28 20",
        "own.csv 004",
    ]
    assert mapping.read_text() == edited


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rice,009", "no row with the code '009'"),
        ("zzz,001", "'zzz' is not a food"),
        ("rice,001:.5 002:.9", "add up to 1"),
        ("bhindi,001", "further up"),
    ],
)
def test_a_fault_in_the_mapping_is_named_with_its_line(own, line, cause):
    own.with_name("own.mapping.csv").write_text(f"food,code\nokra,003\n{line}\n")
    with pytest.raises(VNutriError, match=f"line 3: .*{cause}"):
        estimate_recipe(["100 g rice"], table=own)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "no foods under a header"),
        ("name,kcal,protein,fat\nrice,1,1,1\n", "recognised as carbs_g"),
        (
            "code,name,kcal,protein,fat,carbs\n1,a,1,1,1,1\n1,b,2,1,1,1\n",
            "row 3: 1 is listed twice",
        ),
    ],
)
def test_what_is_no_table_is_refused(tmp_path, text, cause):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(VNutriError, match=cause):
        estimate_recipe(["100 g rice"], table=tmp_path / "t.csv")


@pytest.mark.parametrize("kept", ["in the cache", "nowhere"])
def test_a_later_correction_keeps_to_her_table(own, tmp_path, lexicon, monkeypatch, kept):
    record = Record(tmp_path / "a.json")
    save_result(estimate_recipe(["100 g rice", "100 g okra"], table=own), record.path)
    monkeypatch.setattr(national, "_AT_HAND", {})
    if kept == "nowhere":
        monkeypatch.setenv("VNUTRI_CACHE", str(tmp_path / "empty"))
    record.correct(changes.set_amount(record.estimate(), "rice", "200 g"))
    after = record.correct(changes.add_line(record.estimate(), "100 g onion", lexicon))
    rice, _, onion = after.ingredients
    assert (rice.food_source, rice.kcal) == ("own.csv 001", pytest.approx(699.8, abs=0.1))
    assert (onion.food_source == "own.csv 004") == (kept == "in the cache")
    assert any("not at hand" in warning for warning in after.warnings) == (kept == "nowhere")


def test_a_swapped_food_is_in_the_result_s_table(tmp_path, lexicon):
    record = Record(tmp_path / "a.json")
    save_result(estimate_recipe(["100 g onion"], table="cofid"), record.path)
    record.correct(changes.swap_food(record.estimate(), "onion", lexicon["leek"], lexicon))
    (row,) = record.estimate().ingredients
    assert (row.food_source, round(row.kcal)) == ("CoFID 13-466", 22)


def test_the_commands(run, own, tmp_path):
    (recipe := tmp_path / "r.txt").write_text("100 g onion\n100 g miso")
    brief = run("recipe", recipe, "--table", "cofid").out
    assert "as monosaccharides" in brief and "USDA's: miso" in brief and "Iron" not in brief
    full = run("recipe", recipe, "--table", "cofid", "--nutrients", "all").out
    assert "Iron" in full and "CoFID 13-499" in full
    assert json.loads(run("recipe", recipe, "--table", own, "--json").out)["table"] == "own.csv"
    assert "cofid, ciqual" in run("recipe", recipe, "--table", "ifct", code=1).err
    assert "Phytate" in run("tables", own).out


def test_every_shipped_data_file_is_credited(run):
    credits, package = run("tables").out, ROOT / "src" / "vnutri"
    shipped = [path.name for path in package.glob("*/data/*") if path.suffix != ".toml"]
    assert len(shipped) > 10 and [name for name in shipped if name not in credits] == []


@pytest.mark.parametrize(
    ("heading", "nutrient", "factor"),
    [
        ("Energy (kJ/100 g)", "kcal", 1 / 4.184),
        ("Vitamin B-12 (mcg)", "vitamin_b12_ug", 1),
        ("Fatty acids, total saturated (mg)", "saturated_fat_g", 0.001),
        ("Sélénium (µg/100 g)", "selenium_ug", 1),
        ("vitamin_b6_mg", "vitamin_b6_mg", 1),
        ("vitamin_a_ug", "vitamin_a_ug", 1),
        ("Satd FA /100g FA (g)", None, None),
        ("Vitamin D (IU)", None, None),
        ("Energy from fat (kcal)", None, None),
        ("Niacin equivalent (mg)", None, None),
    ],
)
def test_headings(heading, nutrient, factor):
    column = column_of(0, [heading])
    assert (column[2:4] if column else (None, None)) == (nutrient, factor)


@given(st.decimals(0, 5000, places=2), st.sampled_from(["{}", "[{}]", "{}±0.1", "{}*", " {} "]))
def test_a_value_reads_the_same_however_it_is_marked(number, form):
    for has_commas in (False, True):
        cell = form.format(f"{number}".replace(".", "," if has_commas else "."))
        assert read_value(cell, has_decimal_commas=has_commas) == (float(number), False)


@given(st.floats(0, 50), st.floats(0, 25), st.floats(0.01, 25))
def test_carbohydrate_converts_there_and_back(starch_g, fibre_g, sugar_g):
    values = (0, 0, 0, starch_g + fibre_g + sugar_g, fibre_g, sugar_g)
    for other in ("available", "monosaccharide"):
        assert converted(converted(values, "total", other), other, "total") == pytest.approx(values)
