"""What a cook would expect of the estimator, whatever the dish."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vnutri import estimate_recipe
from vnutri.estimation.findings import Edit
from vnutri.estimation.itemised.finding import findings_from
from vnutri.estimation.itemised.itemise import itemise
from vnutri.estimation.itemised.revise import revise
from vnutri.foods.amount import Amount
from vnutri.language.lexicon import default_lexicon
from vnutri.records import changes
from vnutri.sources.speech import SPEECH
from vnutri.sources.talk import evidence_in

NAMES = "chicken,pasta,rice,onion,olive oil,butter,cream,flour,sugar,egg,potato,cheddar".split(",")
LISTS = st.lists(st.sampled_from(NAMES), min_size=2, max_size=7, unique=True)
TITLES = st.sampled_from([None, "chicken pasta", "soup", "cake", "salad"])
GRAMS = st.sampled_from([0, 1, 4, 15, 60, 200, 700, 3000])
SEASONINGS = "a pinch of salt,1 basil leaf,2 kg water,3 g pepper,50 g parsley".split(",")


def kcal(estimate):
    return estimate.total["kcal"].value if estimate.total else 0


def grams(estimate):
    return {row.name: row.grams.value for row in estimate.ingredients}


def heard(*sentences, **more):
    evidence = evidence_in(list(enumerate(sentences)), SPEECH, default_lexicon())
    return itemise(replace(findings_from(evidence), setting="edited", final_time_s=9.0, **more))


def with_amount(estimate, name, amount_g):
    return revise(estimate, {name: Edit(amount=Amount(amount_g, 0.02))})


@given(LISTS, TITLES, st.sampled_from([*SEASONINGS, "1 tsp sesame seeds, to garnish"]))
def test_seasonings_and_garnishes_do_not_size_the_batch(names, title, line):
    plain = estimate_recipe(names, title=title)
    added = revise(plain, changes.add_line(plain, line, default_lexicon()).rows)
    for seasoned in (estimate_recipe([*names, line], title=title), added):
        assert {name: grams(seasoned)[name] for name in names} == pytest.approx(grams(plain))


@given(LISTS, TITLES, st.lists(GRAMS, min_size=2, max_size=2).map(sorted), st.none() | st.just(3))
def test_less_of_a_food_never_gives_more_energy(names, title, amounts, servings):
    found = estimate_recipe(names, title=title, servings=servings)
    less, more = (kcal(with_amount(found, names[0], g)) for g in amounts)
    assert less <= more
    lists = ([f"{g} g {names[0]}", *names[1:]] for g in amounts)
    less, more = (kcal(estimate_recipe(lines, title=title)) for lines in lists)
    assert less <= more


@given(st.lists(GRAMS, min_size=2, max_size=2).map(sorted), st.sampled_from(["", "deep "]))
def test_nor_does_less_frying_fat(amounts, deep):
    lists = (["500 g potatoes", f"{g} g oil, for {deep}frying"] for g in amounts)
    less, more = map(kcal, map(estimate_recipe, lists))
    assert less <= more


@given(st.data(), LISTS, TITLES, st.sampled_from(["removed", "discarded"]))
def test_removing_a_row_does_not_enlarge_another(data, names, title, status):
    lines = [f"{data.draw(st.sampled_from(['', '', '10 g', '2 kg']))} {name}" for name in names]
    found = before = estimate_recipe(lines, title=title)
    for count in (1, 2):
        after = revise(found, {name: Edit(status=status) for name in names[:count]})
        assert all(g <= grams(before)[name] + 1e-6 for name, g in grams(after).items())
        before = after


@given(LISTS, TITLES, GRAMS)
def test_an_amount_that_resizes_the_other_rows_says_so(names, title, amount_g):
    found = estimate_recipe(names, title=title)
    after = with_amount(found, names[0], amount_g)
    has_moved = grams(after)[names[1]] != pytest.approx(grams(found)[names[1]], rel=0.03)
    assert not has_moved or f"sized by the amount of {names[0]}" in after.warnings[-1]


@given(st.integers(1, 24))
def test_servings_only_divide_a_cake_but_size_a_meal(servings):
    cake = ["flour", "sugar", "butter", "egg", "apple"]
    whole, cut = (estimate_recipe(cake, title="apple cake", servings=n) for n in (None, servings))
    assert (kcal(cut), cut.warnings) == (kcal(whole), ())
    one, meal = (estimate_recipe(["chicken", "pasta"], servings=n) for n in (1, servings))
    assert kcal(meal) == pytest.approx(servings * kcal(one), rel=1e-3)
    assert f"sized by {servings} serving" in meal.warnings[0]


@given(LISTS, TITLES, st.integers(300, 2000))
def test_twice_the_cooked_weight_is_about_twice_the_food(names, title, weight_g):
    one, two = (estimate_recipe(names, title=title, cooked_weight_g=n * weight_g) for n in (1, 2))
    assert 1.8 < kcal(two) / kcal(one) < 2.1 and "cooked weight" in one.warnings[-1]


def test_the_cooked_weight_allows_for_water_and_leaves_stated_amounts(run, tmp_path):
    rice, beef = (grams(estimate_recipe([n], cooked_weight_g=600))[n] for n in ("rice", "beef"))
    assert 200 < rice < 300 and 700 < beef < 900
    (tmp_path / "list.txt").write_text("200 g chicken\npasta\ncream\n")
    asked, weighed = (
        json.loads(run("recipe", tmp_path / "list.txt", "--json", *more).out)
        for more in ([], ["--cooked-weight", "1,2 kg"])
    )
    assert asked["questions"][-1]["id"] == "cooked_weight_g" not in str(weighed["questions"])
    assert weighed["ingredients"][0]["grams"]["value"] == 200 and weighed["per_100g"]
    assert "would weigh about" in estimate_recipe(["200 g beef"], cooked_weight_g=900).warnings[0]


def test_oil_is_a_bath_only_where_something_is_fried(lexicon):
    assert grams(estimate_recipe(["700 ml oil", "2 egg yolks"], title="mayonnaise"))["oil"] > 600
    assert grams(heard("Whisk 2 egg yolks.", "Pour in 700 ml of oil."))["oil"] > 600

    asked = estimate_recipe(["1 kg potatoes", "oil for deep frying"])
    potatoes = estimate_recipe(["1 kg potatoes"])
    ways = [
        estimate_recipe(["1 kg potatoes", "1 litre oil for frying"]),
        estimate_recipe(["1 kg potatoes", "1 litre oil"], title="Fried potatoes"),
        heard("Cut 1 kg of potatoes.", "Heat 1 litre of oil and fry them."),
        revise(asked, changes.set_amount(asked, "oil for frying", "1 litre").rows),
        revise(potatoes, changes.add_line(potatoes, "1 litre oil for deep frying", lexicon).rows),
    ]
    assert [round(grams(estimate)["oil"]) for estimate in ways] == [70] * 5
    assert grams(with_amount(asked, "oil for frying", 90))["oil"] == 90


def test_flour_does_not_delete_the_pastry():
    assert "puff pastry" in grams(
        heard("Dust with flour.", "Add the puff pastry.", "Cut the puff pastry.")
    )
    assert grams(heard("Take 200 g of flour.", "Add 320 g of puff pastry."))["puff pastry"] == 320


def test_no_fat_is_inferred_for_a_cook_who_states_everything():
    dish = {"dish_chances": {"pancakes": 0.95}}
    assert set(grams(heard("Mix 250 g flour, 2 eggs and 500 ml milk.", **dish))) == {
        "flour",
        "egg",
        "milk",
    }
    assert {"butter", "oil"} & set(grams(heard("Mix the flour.", "Add milk.", **dish)))


def test_an_unread_line_widens_the_range_by_what_it_could_hold():
    pinch, jar, none = (
        estimate_recipe(["1 kg rice", *lines]).total["kcal"]
        for lines in (["a pinch of zorblax"], ["500 g zorblax"], [])
    )
    assert pinch.high - none.high < 5 and 500 < jar.high - none.high < 4500
    assert (jar.low, jar.value) == (none.low, none.value)
