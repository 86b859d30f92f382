"""The expected roundings are those of 21 CFR 101.9(c) and of the Commission's guidance of 2012."""

import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vnutri import VNutriError, estimate_recipe
from vnutri.estimation.portions import with_portions
from vnutri.foods.editions import COFID
from vnutri.output.exports import export
from vnutri.output.labels import uk, us
from vnutri.records.formats import estimate_from


def cells(panel):
    return {line.name or "kcal": line.cells for line in panel.lines}


@pytest.mark.parametrize(
    ("rule", "printed"),
    [
        (us.calories, {4.9: "0", 47.5: "50", 52: "50", 105: "110", 125: "130"}),
        (us.fat, {0.49: "0g", 0.74: "0.5g", 2.25: "2.5g", 4.9: "5g", 6.5: "7g"}),
        (us.cholesterol, {1.9: "0mg", 4: "<5mg", 12.5: "15mg"}),
        (us.sodium, {4: "0mg", 137: "135mg", 145: "150mg"}),
        (us.whole_grams, {0.4: "0g", 0.7: "<1g", 2.5: "3g"}),
        (us.vitamin_percent, {0.019: "0%", 0.07: "8%", 0.23: "25%", 0.54: "50%"}),
        (uk.grams, {0.5: "<0.5 g", 0.65: "0.7 g", 9.96: "10 g", 12.5: "13 g"}),
        (uk.saturates, {0.1: "<0.1 g", 0.3: "0.3 g"}),
        (uk.salt, {0.012: "<0.01 g", 0.125: "0.13 g", 0.999: "1.0 g", 2.25: "2.3 g"}),
    ],
)
def test_rounding(rule, printed):
    assert {value: rule(value) for value in printed} == printed


@given(
    st.sampled_from([us.calories, us.fat, us.sodium, us.whole_grams, uk.grams, uk.salt]),
    st.floats(0, 5000),
    st.floats(0, 50),
)
def test_more_is_never_printed_as_less(rule, value, more):
    less, greater = (float(re.search(r"[\d.]+", rule(v))[0]) for v in (value, value + more))
    assert less <= greater and abs(less - value) <= 5


def test_the_british_carbohydrate_leaves_out_fibre_and_its_energy_is_worked_out():
    # In 100 g, oats have 66.3 g of carbohydrate with 10.6 of fibre, 16.9 of protein, 6.9 of fat.
    oats = estimate_recipe(["200 g oats", "2 g salt"], servings=2, cooked_weight_g=400)
    american, british = cells(us.us_panel("a", oats)), cells(uk.uk_panel("a", oats))
    assert american["Total Carbohydrate"] == ("66g", "24%") and american["Calories"] == ("390",)
    assert british["Carbohydrate"] == ("28 g", "56 g", "21%")
    assert (british["Energy"][1], british["kcal"][1]) == ("1574 kJ", "374 kcal")
    assert (american["Sodium"][0], british["Salt"][1]) == ("390mg", "0.97 g")


def test_monosaccharide_equivalents_become_grams():
    sugar = estimate_recipe(["100 g sugar"], servings=1, cooked_weight_g=100)
    as_cofid = {key: sugar.total[key].times(1.05) for key in ("carbs_g", "sugar_g")}
    sugar = replace(
        sugar, total=sugar.total | as_cofid, findings=replace(sugar.findings, table=COFID)
    )
    assert cells(uk.uk_panel("a", sugar))["Carbohydrate"][0] == "100 g"
    assert cells(us.us_panel("a", sugar))["Total Sugars"][0] == "100g"


def test_added_sugars_are_a_lower_bound_beside_a_sweetened_food():
    def added(*lines):
        return cells(us.us_panel("a", estimate_recipe(lines, servings=1)))["Added Sugars"][0]

    assert added("200 g apple", "200 g milk", "10 g sugar") == "10g"
    assert added("200 g apple", "30 g ketchup", "10 g sugar") == "10g†"


def test_what_a_stored_result_lacks_is_not_zero(data):
    folder = data / "hard-cases" / "stored-0.1.0"
    stored = min(path for path in folder.glob("*.json") if "corrections" not in path.name)
    result = estimate_from(json.loads(stored.read_text()))
    result = replace(result, corrections=replace(result.corrections, servings=4))
    assert cells(us.us_panel("a", result))["Iron"] == ("not known", "")


def test_servings_are_never_invented():
    unportioned = {"a": estimate_recipe(["200 g oats"])}
    with pytest.raises(VNutriError, match=r"a: .*servings"):
        export(unportioned, "label-us")
    assert "Per serving" not in export(unportioned, "label-uk")


@pytest.mark.parametrize("name", ["label-us", "label-uk"])
def test_a_label_is_marked_fits_a_phone_and_keeps_a_title_as_text(page, name):
    estimate = with_portions(estimate_recipe(["2 kg oats"], title="<img src=x>"), servings=3)
    page.set_viewport_size({"width": 360, "height": 800})
    page.set_content(export({"a": estimate}, name))
    assert "ESTIMATE" in page.locator(".mark").inner_text() and not page.locator("img").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
