"""The everyday and further foods, and the tables that they are chosen from."""

import gzip
import runpy
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from vnutri.foods.composition import FNDDS, TABLE_PATHS, usda
from vnutri.foods.portions import SHARES, UNITS, overlay, read_portions
from vnutri.foods.table import food_from, read_list
from vnutri.language.lexicon import load_lexicon
from vnutri.language.search import search_composition
from vnutri.language.words import words

SCRIPTS = Path(__file__).parents[2] / "scripts"


@pytest.fixture(scope="module")
def listed(table):
    return [food for food, _ in (*table.everyday, *table.further)]


@pytest.fixture(scope="module")
def findings():
    return runpy.run_path(SCRIPTS / "audit_foods.py")["findings"]


@pytest.fixture(scope="module")
def builder():
    return runpy.run_path(SCRIPTS / "build_food_table.py")


def test_the_audit_finds_nothing_new(table, findings):
    assert findings(table) == []


def test_the_audit_finds_an_alias_that_hides_a_food(table, findings):
    hiding = (table.foods["ice cream"], ("sorbet",))
    found = findings(replace(table, further=(*table.further, hiding)))
    assert found[0].startswith("sorbet: kcal is 207, but 110")


def test_no_name_has_two_meanings(table):
    named = (*table.everyday, *table.further)
    counts = Counter(words(name) for food, others in named for name in (food.name, *others))
    assert [name for name, count in counts.items() if count > 1] == []


def test_the_shares_of_every_blend_make_a_whole():
    for row in (*read_list("everyday"), *read_list("further")):
        shares = [float(code.partition(":")[2] or 1) for code in row["codes"].split()]
        assert sum(shares) == pytest.approx(1), row["name"]


def test_portions_are_possible(listed):
    for food in listed:
        portions = food.portions_g
        assert set(portions) <= {*UNITS, *SHARES}, food.name
        assert all(0 < portions.get(share, 1) <= 1 for share in SHARES), food.name
        assert portions.get("cup", 0) < 350, food.name
        sizes = [portions[size] for size in ("mini", "small", "each", "large") if size in portions]
        assert sizes == sorted(sizes), food.name
        for size in {"small", "large"} & set(portions):
            assert 1 / 3 < portions[size] / portions["each"] < 3, food.name


def test_what_is_poured_or_spooned_has_a_density(listed):
    loose = ("liquid", "oil", "sauce", "powder", "spice", "grain", "dried", "herb")
    assert [f.name for f in listed if f.kind in loose and "cup" not in f.portions_g] == []


def test_a_further_food_has_its_own_values_and_the_statistics_of_its_like(table, lexicon):
    sorbet, ice_cream = lexicon["sorbet"], lexicon["ice cream"]
    assert table.nearest(sorbet) is ice_cream
    assert (sorbet.kind, sorbet.family, sorbet.visible) == (ice_cream.kind, "ice cream", False)
    assert (sorbet.per_100g[2], sorbet.source) == (pytest.approx(0, abs=0.5), f"{FNDDS} 63430150")
    assert sorbet.portions_g["tub"] == ice_cream.portions_g["tub"]


def test_ready_made_foods_can_be_left_out_of_the_names(lexicon):
    names = [words(name) for name in ("banana loaf", "pancakes", "palm oil", "banana")]
    assert all(name in lexicon.by_words for name in names)
    assert [name in lexicon.without_dishes for name in names] == [False, False, True, True]


@pytest.mark.parametrize(
    ("name", "looks_like", "nutrient", "least_ratio", "most_ratio"),
    [
        ("msg", "salt", 7, 0.25, 0.4),
        ("palm oil", "rapeseed oil", 6, 5, 8),
        ("maggi cube", "maggi noodles", 7, 8, 20),
        ("lemon curd", "jam", 2, 50, 500),
        ("cauliflower rice", "cooked rice", 0, 0.1, 0.3),
        ("fresh breadcrumbs", "breadcrumbs", 0, 0.6, 0.75),
    ],
)
def test_a_name_is_not_the_food_it_looks_like(
    lexicon, name, looks_like, nutrient, least_ratio, most_ratio
):
    ratio = lexicon[name].per_100g[nutrient] / lexicon[looks_like].per_100g[nutrient]
    assert least_ratio < ratio < most_ratio


def test_an_own_food_wins_over_a_further_one(tmp_path):
    (tmp_path / "own.csv").write_text("name,kcal,protein_g,fat_g,carbs_g\nsorbet,90,0,0,22\n")
    assert load_lexicon(tmp_path / "own.csv")["lemon sorbet"].kcal_per_g == 0.9


def test_sizes_go_with_the_item_they_came_with(lexicon):
    tomato = {"each": 123, "small": 91, "cup": 180, "slice": 20}
    assert overlay(tomato, {"each": 15, "slice": 0}) == {"each": 15, "cup": 180}
    assert overlay(tomato, {"cup": 150})["small"] == 91
    assert "small" not in lexicon["cherry tomato"].portions_g


def test_an_edible_share_may_be_the_refuse_figure_of_its_row(lexicon):
    assert lexicon["walnut"].portions_g["whole"] == 0.45
    with pytest.raises(ValueError, match="refuse figure"):
        read_portions("whole=refuse", usda().entries["63430150"].edible_share)


def test_a_blend_credits_both_tables():
    blend = food_from(usda(), "51167000:.5 18027:.5", "brioche")
    assert blend.source == f"{FNDDS} 51167000 + USDA SR28 18027"
    assert blend.kcal_per_g == pytest.approx((4.27 + 2.87) / 2)


def test_the_search_offers_prepared_foods_but_not_cooked_staples():
    assert search_composition(words("spanakopita"), usda())[0].source.startswith(FNDDS)
    assert "raw" in search_composition(words("moose"), usda())[0].description


@pytest.mark.parametrize(
    ("measures", "portions"),
    [
        ([("serving 1/2 cup", 66)], {"cup": 132}),
        ([("oz (approx 2/3 cup)", 28)], {"cup": 42}),
        ([("cup, whipped", 120), ("cup, fluid (yields 2 cups whipped)", 238)], {"cup": 238}),
        ([("portion, amount to make 1/2 cup", 25), ("cup, in shell, yields", 28)], {}),
        ([("small slice", 15), ("medium slice", 25), ("medium", 90)], {"slice": 25, "each": 90}),
        ([("medium", 100), ("small", 70), ("large", 900)], {"each": 100, "small": 70}),
    ],
)
def test_measures_are_reduced_to_known_units(builder, measures, portions):
    assert read_portions(builder["choose_portions"]("Food", measures)) == portions


def test_the_shipped_fndds_is_what_its_script_builds(builder, data):
    rows = builder["fndds_rows"](data / "food-tables" / "usda-fndds-2021-2023")
    assert builder["as_csv"](rows) == gzip.decompress(TABLE_PATHS[FNDDS].read_bytes()).decode()
