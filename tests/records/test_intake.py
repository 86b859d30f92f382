"""From a manifest to each participant's day. Footage stands for its recipe, so no network runs."""

import csv
import math
import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vnutri import estimate_recipe, load_result
from vnutri.common.provenance import made_now
from vnutri.estimation.result import Range
from vnutri.foods.nutrients import NUTRIENTS
from vnutri.records import batch
from vnutri.records.corrections import Step
from vnutri.records.helpings import Helping
from vnutri.records.intake import Day, Dish, Served, add_up
from vnutri.records.pictures import Pictures, sources_in
from vnutri.records.results import Record
from vnutri.selection.footage import Footage

HEADER = "participant,date,dish,files,recipe,eaten,servings,cooked_weight"
RECIPES = {
    "stew": ["500 g beef", "400 g potatoes", "2 tbsp olive oil"],
    "porridge": ["100 g oats", "400 ml milk"],
    "kasha": ["200 g гречки", "2 луковицы", "немного масла и соли"],
}
STEW, PORRIDGE = (estimate_recipe(RECIPES[name]).total["kcal"] for name in ("stew", "porridge"))


@pytest.fixture
def estimated(monkeypatch):
    """The names of the dishes that were estimated."""
    real, names = batch.run, []

    def from_the_recipe(request, servings):
        names.append(request.case.dish)
        if not (footage := request.case.footage):
            return real(request, servings)
        found = estimate_recipe(RECIPES["stew"], servings=servings, title=request.case.dish)
        findings = replace(found.findings, files=(footage.files[0].name,))
        return replace(found, findings=findings, provenance=made_now(files=footage.files))

    monkeypatch.setattr(batch, "run", from_the_recipe)
    monkeypatch.setattr(batch, "take_pictures", lambda f, _: Pictures(sources_in(f), {}))
    monkeypatch.setattr(Footage, "scan", SimpleNamespace(duration_s=0))
    return names


@pytest.fixture
def study(run, tmp_path, save_run, estimated):
    """Runs a manifest's rows, and gives the days."""
    for i, photo in enumerate(save_run(tmp_path, [0, 86_400, None])):
        photo.rename(tmp_path / f"{'abc'[i]}.jpg")
    for name, lines in RECIPES.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(lines))

    def study(*rows, options=(), code=0):
        (tmp_path / "list.csv").write_text("\n".join([HEADER, *rows]))
        arguments = tmp_path / "list.csv", "--out", tmp_path / "out", *options
        study.printed = run("batch", *arguments, code=code)
        return {(r["participant"], r["date"][-2:]): r for r in table(tmp_path, "intake")}

    return study


def table(folder, name):
    with (folder / "out" / f"{name}.csv").open(encoding="utf-8-sig") as lines:
        return list(csv.DictReader(lines))


def kcal(day, ending=""):
    return pytest.approx(float(day[f"kcal{ending}"]), abs=0.11)


def test_a_shared_pot_is_estimated_once_and_its_helpings_add_up(study, estimated, tmp_path):
    days = study(
        "P1,2024-03-04,stew,a.jpg,,25%,4,",
        "P2,2024-03-04,stew,a.jpg,,300 g,,1200",
        "P2,2024-03-04,stew,a.jpg,,1 serving,,",
        "P1,2024-03-04,porridge,,porridge.txt,1.5 servings,2,",
    )
    assert estimated == ["stew", "porridge"]
    stew = load_result(tmp_path / "out" / "stew.json").total
    one, two = days["P1", "04"], days["P2", "04"]
    assert (kcal(two), kcal(two, "_high")) == (stew["kcal"].value / 2, stew["kcal"].high / 2)
    assert float(two["iron_mg"]) == pytest.approx(stew["iron_mg"].value / 2, abs=0.01)
    assert kcal(one) == STEW.value / 4 + 0.75 * PORRIDGE.value
    above = (stew["kcal"].high - STEW.value) / 4, 0.75 * (PORRIDGE.high - PORRIDGE.value)
    assert kcal(one, "_high") == float(one["kcal"]) + math.hypot(*above)
    assert [(day["complete"], day["dishes"]) for day in (one, two)] == [("yes", "2"), ("yes", "1")]
    assert [row["participant"] for row in table(tmp_path, "summary")] == ["P1; P2", "P1"]
    explained = {(row["format"], row["column"]) for row in table(tmp_path, "dictionary")}
    assert {("intake.csv", column) for column in (*one, *NUTRIENTS)} <= explained


def test_a_day_with_a_gap_is_never_complete(study, tmp_path):
    gaps = {
        "no portion": "stew,a.jpg,,,,",
        "no weight": "stew,a.jpg,,300 g,,",
        "no servings": "stew,a.jpg,,1 serving,,",
        "too much": "stew,a.jpg,,250%,,",
        "failed": "pie,gone.mp4,,50%,,",
        "no total": "kasha,,kasha.txt,50%,,",
        "deleted": "soup,b.jpg,,50%,,",
    }
    rows = [f"{who},2024-03-04,{gap}" for who, gap in gaps.items()]
    rows += [f"{who},2024-03-04,porridge,,porridge.txt,all,," for who in gaps]
    rows += ["alone,2024-03-04,stew,a.jpg,,,,", "fasting,2024-03-04,stew,a.jpg,,none,,"]
    study(*rows, code=1)
    (tmp_path / "out" / "soup.json").unlink()
    days = study(*rows, code=1)
    for i, who in enumerate(gaps):
        day = days[who, "04"]
        assert (day["complete"], kcal(day), day["kcal_high"]) == ("no", PORRIDGE.value, ""), who
        assert (day["missing_portion"], day["failed"]) == (("1", "0") if i < 4 else ("0", "1"))
    assert {days["alone", "04"][nutrient] for nutrient in NUTRIENTS} == {""}
    assert (days["fasting", "04"]["complete"], days["fasting", "04"]["kcal"]) == ("yes", "0.0")
    assert "300 g needs the dish's cooked weight" in study.printed.err


def test_who_ate_what_when_is_changed_without_estimating(study, estimated, tmp_path):
    study(
        "P1,2024-03-04,stew,a.jpg,,25%,,", "P2,,,b.jpg,,10%,,", "P3,2024-03-04,,,porridge.txt,5%,,"
    )
    for name in ("stew", "P2-b"):
        Record(tmp_path / "out" / f"{name}.json").correct(
            Step("", settings={"reviewed_by": "Ann", "reviewed_at": "2024-03-09T10:00"})
        )
    (tmp_path / "b.jpg").unlink()
    days = study(
        "P4,2024-03-06,stew,a.jpg,,50%,,",
        "P4,2024-03-06,stew,c.jpg,,50%,,",
        "P5,,,b.jpg,,20%,,",
        "P6,2024-03-07,,,porridge.txt,5%,,",
    )
    assert len(estimated) == 4
    assert {key: (kcal(day), day["reviewed"]) for key, day in days.items()} == {
        ("P4", "06"): (STEW.value, "1"),
        ("P5", "05"): (STEW.value / 5, "1"),
        ("P6", "07"): (PORRIDGE.value / 20, "0"),
    }


def test_an_edited_recipe_is_estimated_again(study, tmp_path):
    study(row := "P1,2024-03-04,porridge,,porridge.txt,all,,")
    shutil.copy(tmp_path / "stew.txt", tmp_path / "porridge.txt")
    assert kcal(study(row)["P1", "04"]) == STEW.value


def test_the_later_cooked_weight_stands_and_the_pages_portion_does(study, estimated, tmp_path):
    def share(weight):
        study(f"P1,2024-03-04,stew,a.jpg,,300 g,,{weight}")
        return table(tmp_path, "summary")[0]["eaten_share"]

    record = Record(tmp_path / "out" / "stew.json")
    assert [share(weight) for weight in (1200, 1500, "", 1000)] == ["0.25", "0.2", "", "0.3"]
    record.correct(Step("", settings={"cooked_weight_g": 600.0}))
    assert share(1000) == "0.5" and "changed on the page" in study.printed.err
    record.correct(Step("", settings={"eaten": 10.0}))
    assert share(1200) == "0.1" and "The manifest has 300 g" in study.printed.err
    assert len(estimated) == 1


def test_a_folders_dates_come_from_the_footage(run, estimated, save_run, tmp_path):
    save_run(tmp_path / "in" / "P1", [0, 86_400])
    save_run(tmp_path / "in" / "P2", [7, None])
    run("batch", tmp_path / "in", "--out", tmp_path / "out")
    for path in (tmp_path / "out").glob("P*.json"):
        Record(path).correct(Step("", settings={"eaten": 50.0}))
    run("batch", tmp_path / "in", "--out", tmp_path / "out")
    assert [(r["participant"], r["date"], r["complete"]) for r in table(tmp_path, "intake")] == [
        ("P1", "2024-03-04", "yes"),
        ("P1", "2024-03-05", "yes"),
        ("P2", "", "no"),
        ("P2", "2024-03-04", "no"),
    ]


def test_weighed_records_by_ingredient(study, tmp_path):
    (weighed := tmp_path / "weighed.csv").write_text(
        "Dish;Participant;Food;Weight (g)\n"
        "stew;P2;beef;400\nstew;P2;potatoes;400,0\nstew;P2;beef;100\nstew;;beef;1\n"
    )
    rows, options = ("P1,,stew,a.jpg,,,,", "P2,,stew,b.jpg,,,,"), ("--weighed", weighed)
    study(*rows, options=options)
    oil = estimate_recipe(["2 tbsp olive oil"]).total["kcal"].value
    by_nutrient = {row["nutrient"]: row for row in table(tmp_path, "agreement")}
    assert float(by_nutrient["kcal"]["bias"]) == pytest.approx(oil, abs=0.1)
    assert by_nutrient["iron_mg"]["n"] == "1" and "it fits 2 dishes" in study.printed.out
    weighed.write_text("dish,ingredient,grams\nstew,beef,400\nstew,xqzzy,5\n")
    study(*rows, options=options, code=1)
    assert "line 3: no food in the table matches 'xqzzy'" in study.printed.err


def test_a_nutrient_that_one_dish_lacks_is_not_taken_as_zero():
    served = Served(Helping(), "counted", share=1.0)
    totals = {"a": {"iron_mg": Range(2, 1, 3)}, "b": {"iron_mg": None}}
    day = Day("", "2024-03-04", [(Dish(n, (served,), total=t), served) for n, t in totals.items()])
    assert day.amounts(["iron_mg", "zinc_mg"]) == {
        "iron_mg": Range(2, 1, math.inf, at_least=True),
        "zinc_mg": None,
    }


@given(st.lists(st.tuples(st.floats(100, 1000), st.floats(0.15, 0.7)), min_size=1, max_size=4))
def test_a_days_range_holds_about_four_in_five_simulated_days(dishes):
    medians, spreads = np.array(dishes).T
    drawn = np.exp(spreads * np.random.default_rng(0).normal(size=(4000, len(dishes)))) @ medians
    reaches = np.exp(1.2816 * spreads)
    day = add_up([(Range(m, m / r, m * r), 1) for m, r in zip(medians, reaches, strict=True)])
    assert 0.73 < ((day.low < drawn) & (drawn < day.high)).mean() < 0.83
