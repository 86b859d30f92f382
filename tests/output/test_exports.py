import csv
import io
import json

import pytest
from recipe_scrapers import scrape_html

from vnutri import VNutriError, estimate_recipe
from vnutri.output.exports import export

LINES = ["1 kg flour", "500 g butter", "4 eggs"]


def rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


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


def test_the_tracker_entry_says_which_portion_it_is():
    estimate = estimate_recipe(["100 g sugar"], servings=2, title="Syrup")
    assert json.loads(export({"a": estimate}, "opennutritracker")) == [
        {"name": "Syrup (1 serving)", "kcal": 193.5, "protein": 0, "fat": 0, "carbs": 50}
    ]
