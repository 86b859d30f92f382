import csv
import io
import json
from dataclasses import replace

import pytest
from recipe_scrapers import scrape_html

from vnutri import VNutriError, estimate_recipe
from vnutri.estimation.itemised.itemise import itemise
from vnutri.estimation.portions import with_portions
from vnutri.output.exports import WRITERS, export
from vnutri.records.results import save_result

LINES = ["1 kg flour", "500 g butter", "4 eggs"]


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_recipe_managers_read_back_values_per_serving():
    estimate = estimate_recipe(LINES, servings=4, title="Short</script>bread")
    text = export({"a": estimate}, "schema-org")
    html = f'<script type="application/ld+json">{text}</script>'
    read = scrape_html(html, "https://example.org/", supported_only=False)

    assert text.startswith("{") and json.loads(text)["name"] == estimate.title
    assert (read.yields(), read.nutrients()["servingSize"]) == ("4 servings", "1 serving")
    assert read.nutrients()["calories"] == f"{estimate.total['kcal'].value / 4:.0f} kcal"
    assert read.ingredients()[0] == "1000 g flour"


def test_servings_are_never_invented():
    with pytest.raises(VNutriError, match="servings"):
        export({"a": estimate_recipe(LINES)}, "schema-org")
    (row,) = rows(export({"a": estimate_recipe(LINES)}, "csv"))
    assert row["servings"] == row["per_serving_kcal"] == "" != row["total_kcal"]


@pytest.mark.parametrize("title", ["=1+1", "@SUM(A1)", "+1", "-1", " =1"])
def test_a_title_is_not_a_formula(title):
    (row,) = rows(export({"a": estimate_recipe(LINES, title=title)}, "csv"))
    assert row["title"] == f"'{title}"


@pytest.mark.parametrize("name", ["csv", "csv-ingredients"])
def test_the_dictionary_explains_every_column(name):
    explained = [row["column"] for row in rows(export({}, "dictionary")) if row["format"] == name]
    assert explained == list(rows(export({"a": estimate_recipe(LINES)}, name))[0])


def test_the_tracker_entry_says_which_portion_it_is_and_weighs_it():
    def entry(**given):
        estimate = estimate_recipe(["300 g sugar"], servings=2, title="Syrup", **given)
        return json.loads(export({"a": estimate}, "opennutritracker"))[0]

    values = {"kcal": 580.5, "protein": 0, "fat": 0, "carbs": 150, "unit": "g"}
    assert entry(cooked_weight_g=500) == {"name": "Syrup (1 serving)", "amount": 250, **values}
    assert entry()["name"] == "Syrup (1 serving; weight estimated)"
    assert 130 < entry()["amount"] < 400


def test_an_ingredients_row_says_what_it_is_of():
    estimate = with_portions(estimate_recipe(LINES, servings=4), eaten=10)
    row = rows(export({"a": estimate}, "csv-ingredients"))[0]
    grams = [float(row[f"grams{basis}"]) for basis in ("", "_per_serving", "_eaten")]
    assert (row["scope"], grams) == ("whole dish", [1000, 250, 100])


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "dictionary"])
def test_every_export_of_a_video_that_is_cut_short_says_so(run, tmp_path, name):
    findings = estimate_recipe(LINES, servings=2).findings
    cut_short = replace(findings, warnings=("a.mp4: the file is cut short.",))
    save_result(itemise(cut_short), tmp_path / "a.json")
    printed = run("export", tmp_path / "a.json", "--format", name)
    assert "cut short" in printed.out and "cut short" in printed.err
