"""Vitamins and minerals, and what cooking leaves of them."""

import pytest

from vnutri import VNutriError, estimate_recipe, load_result
from vnutri.estimation.findings import Edit
from vnutri.estimation.itemised.revise import revise
from vnutri.foods import forms, retention
from vnutri.foods.amount import Amount
from vnutri.foods.nutrients import FAT_CLASSES, NUTRIENTS, PLACE
from vnutri.language.methods import cooking_told
from vnutri.records.results import save_result

STEW = "Ingredients\n200 g beef\n100 g red wine\n100 g carrot\n10 g spinach, to garnish\nMethod\n"


def rows(estimate):
    return {row.name: row for row in estimate.ingredients}


@pytest.mark.parametrize(
    ("cooking", "code", "kept"),
    [("boiled", "3775", 0.75), ("Stir-fried", "3785", 0.85), ("raw", None, 1)],
)
def test_usda_s_factor_is_applied_and_named(cooking, code, kept):
    estimate = estimate_recipe(["100 g broccoli"], cooking=cooking)
    (row,) = estimate.ingredients
    assert (row.retention and row.retention.split()[0], row.kcal) == (code, 34)
    assert estimate.total["vitamin_c_mg"].value == pytest.approx(89.2 * kept, abs=0.001)
    assert estimate.to_dict()["cooking"]["learnt_from"] == "user"


def test_an_unknown_way_of_cooking_is_refused():
    with pytest.raises(VNutriError, match="choose from raw, baked"):
        estimate_recipe(["100 g broccoli"], cooking="zapped")


@pytest.mark.parametrize(
    ("steps", "method", "minutes"),
    [
        ("Fry the onion. Add stock and simmer for 1 1/2 hours.", "simmered", 90),
        ("Boil for 8-10 minutes, then drain and mash.", "boiled", 10),
        ("Simmer the sauce. Bake for 40 min, then cool for 2 hours.", "baked", 40),
        ("Heat the oil in a Dutch oven and fry the fish.", "fried", None),
        ("Toss everything together. No need to bake.", "raw", None),
    ],
)
def test_the_steps_say_how(steps, method, minutes):
    cooking = cooking_told([steps], "steps")
    assert (cooking.method, cooking.minutes) == (method, minutes)


def test_salads_garnishes_and_cooked_foods_lose_nothing():
    lines = ["100 g tomato", "100 g chicken breast", "100 g cooked rice"]
    salad = rows(estimate_recipe(lines, title="Chicken salad"))
    assert [name for name, row in salad.items() if row.retention] == ["chicken breast"]
    stew = rows(estimate_recipe(STEW + "Simmer it all for 2 hours."))
    assert stew["spinach"].retention is None and stew["carrot"].retention.startswith("3456")
    assert estimate_recipe(["100 g spinach"]).cooking is None


def test_alcohol_takes_its_energy_with_it_unless_the_cooking_is_a_guess():
    stew = estimate_recipe(STEW + "Simmer it all for 2 hours.")
    wine = rows(stew)["red wine"]
    assert (wine.nutrients["alcohol_g"], wine.kcal) == pytest.approx((1.06, 85 - 6.93 * 9.54))
    for name, total in stew.total.items():
        added = sum(row.nutrients[name] or 0 for row in stew.ingredients)
        assert total.value == pytest.approx(added, abs=0.006)
    guessed = estimate_recipe(STEW.splitlines()[1:-1])
    assert (guessed.cooking.learnt_from, rows(guessed)["red wine"].kcal) == ("dish", 85)


def test_a_correction_keeps_the_factors_and_a_stated_method_replaces_them(tmp_path):
    save_result(estimate_recipe(STEW + "Simmer it all for 2 hours."), tmp_path / "a.json")
    seen = load_result(tmp_path / "a.json")
    more = rows(revise(seen, {"red wine": Edit(amount=Amount(200, 0.02))}))["red wine"]
    assert more.kcal == pytest.approx(2 * (85 - 6.93 * 9.54))
    raw = revise(seen, {}, {"cooking": "raw"})
    assert (rows(raw)["red wine"].kcal, rows(raw)["carrot"].nutrients["vitamin_c_mg"]) == (85, 5.9)


def test_every_group_s_codes_are_usda_s():
    published = {line.split(",")[0] for line in retention.RETENTION_PATH.read_text().splitlines()}
    assert {str(code) for codes in retention.CODES.values() for code in codes if code} <= published


def test_unknown_stays_unknown(tmp_path):
    (own := tmp_path / "own.csv").write_text(
        "name,kcal,protein_g,fat_g,carbs_g,Selenium (µg)\nx bar,40,0,0,10,120"
    )
    alone = estimate_recipe(["100 g x bar"], foods=own).total
    assert (alone["iron_mg"], alone["selenium_ug"].value) == (None, 120)
    iron = estimate_recipe(["100 g x bar", "100 g spinach"], foods=own).total["iron_mg"]
    assert (iron.value, iron.at_least) == (2.71, True)


def test_a_result_of_0_1_0_has_the_new_nutrients_unknown(data):
    for path in (data / "hard-cases" / "stored-0.1.0").glob("*.json"):
        if "corrections" not in path.name:
            old = load_result(path)
            assert tuple(old.total) == NUTRIENTS and old.cooking is None
            assert old.total["iron_mg"] is None or old.total["iron_mg"].at_least


def test_fat_classes_and_cholesterol_follow_the_fat_level(lexicon):
    mince, milk = lexicon["minced meat"], lexicon["milk"]
    lean, skimmed = forms.at_fat_level(mince, 5, "lean"), forms.at_fat_level(milk, 0.1, "skimmed")
    for place in map(PLACE.get, FAT_CLASSES):
        assert lean.per_100g[place] == pytest.approx(mince.per_100g[place] / 4, abs=0.001)
    # SR28 has 62 mg for mince with 5% fat, and 2 mg for skimmed milk.
    assert lean.per_100g[PLACE["cholesterol_mg"]] == pytest.approx(62, abs=4)
    assert skimmed.per_100g[PLACE["cholesterol_mg"]] < 2
