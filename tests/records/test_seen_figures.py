"""What a person has seen stays, whatever becomes of the estimator."""

import hashlib
import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import vnutri
from vnutri import VNutriError, estimate_recipe, load_result
from vnutri.estimation.itemised import amounts, itemise
from vnutri.estimation.itemised.revise import revise
from vnutri.foods.typical import typical
from vnutri.records import changes
from vnutri.records.corrections import Step
from vnutri.records.results import Record, save_result

LINES = ["200 g pasta", "olive oil", "onion", "bacon", "parmesan, to serve", "salt"]


def kcal(estimate):
    return estimate.total["kcal"].value


def grams(estimate):
    return {row.name: row.grams.value for row in estimate.ingredients}


def change_the_estimator(patch):
    """Three times the amounts, and foods that it no longer finds."""
    other = replace(typical(), log_grams=typical().log_grams + 1.1)
    patch.setattr(amounts, "typical", lambda: other)
    patch.setattr(itemise, "drop_unlikely", lambda rows: rows[:-2])


@pytest.fixture
def record(tmp_path):
    save_result(estimate_recipe(LINES), tmp_path / "a.json")
    record = Record(tmp_path / "a.json")
    record.correct(changes.set_amount(record.estimate(), "bacon", "120 g"))
    record.correct(Step("servings", settings={"servings": 3}))
    return record


@pytest.fixture
def stored(data, tmp_path):
    folder = data / "hard-cases" / "stored-0.1.0"
    for path in folder.iterdir():
        shutil.copyfile(path, tmp_path / path.name)
    lines = (folder / "expected.jsonl").read_text().splitlines()
    return [(Record(tmp_path / f"{e['name']}.json"), e) for e in map(json.loads, lines)]


def test_a_later_estimator_changes_nothing_and_undo_comes_back(record, monkeypatch):
    seen, found_kcal = record.estimate().to_dict(), kcal(estimate_recipe(LINES))
    change_the_estimator(monkeypatch)
    assert kcal(estimate_recipe(LINES)) != pytest.approx(found_kcal, rel=0.05)

    assert load_result(record.path).to_dict() == seen
    renamed = record.correct(Step("name", settings={"title": "Monday"})).to_dict()
    assert (renamed["total"], renamed["ingredients"]) == (seen["total"], seen["ingredients"])
    more = record.correct(changes.set_amount(record.estimate(), "bacon", "121 g"))
    assert 0 < kcal(more) - seen["total"]["kcal"]["value"] < 10
    for _ in range(2):
        undone = record.undo(record.steps()[-1].at)
    assert undone.to_dict() == seen
    for _ in range(2):
        undone = record.undo(record.steps()[-1].at)
    assert kcal(undone) == found_kcal


@given(st.lists(st.tuples(st.sampled_from(["pasta", "onion", "bacon"]), st.integers(0, 900))))
def test_each_undo_gives_the_figures_from_before_its_change(tmp_path_factory, edits):
    record = Record(tmp_path_factory.mktemp("undo") / "a.json")
    save_result(estimate_recipe(LINES), record.path)
    before = []
    for name, amount in edits[:3]:
        before.append(record.estimate())
        record.correct(changes.set_amount(before[-1], name, f"{amount} g"))
    for estimate in reversed(before):
        assert record.undo(record.steps()[-1].at) == estimate


@pytest.mark.parametrize("later", ["nothing", "the estimator", "the families"])
def test_what_0_1_0_stored_opens_as_its_user_saw_it(stored, lexicon, monkeypatch, later):
    if later == "the estimator":
        change_the_estimator(monkeypatch)
    for record, expected in stored:
        for path in (record.path, record.corrections_path) if later == "the families" else ():
            if path.exists():
                path.write_text(path.read_text().replace('"family": "', '"family": "old '))
        seen = load_result(record.path)
        assert (kcal(seen), seen.servings) == (expected["kcal"], expected["servings"])
        assert grams(seen) == pytest.approx(expected["grams"], rel=0.1)
        assert sum(row.kcal for row in seen.ingredients) == pytest.approx(kcal(seen), abs=0.5)
        assert record.summary()["kcal"] == expected["kcal"]

        more = record.correct(changes.add_line(seen, "10 g butter", lexicon))
        assert grams(more).keys() - grams(seen).keys() == {"butter"}
        assert record.undo(record.steps()[-1].at) == seen


def test_the_energy_that_0_1_0_noted_is_not_put_on_a_result_made_afterwards(stored):
    record, expected = stored[2]
    log = json.loads(record.corrections_path.read_text())
    log["summary"]["kcal"] = 5000
    record.corrections_path.write_text(json.dumps(log))
    os.utime(record.corrections_path, (1e9, 1e9))
    assert kcal(record.estimate()) == pytest.approx(expected["kcal"], rel=0.1)


def test_opening_a_result_writes_nothing(stored, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for record, _ in stored:
        load_result(record.path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_corrections_wait_for_their_own_footage(example, data, tmp_path, lexicon):
    record = Record(tmp_path / "a.json")
    own, other = (vnutri.estimate(p) for p in (example, data / "awkward-media" / "base.mp4"))
    save_result(own, record.path)
    seen = record.correct(changes.set_amount(own, "butter", "200 g"))

    save_result(other, record.path)
    assert record.estimate().total == other.total and record.summary()["changes"] == 0
    assert "other footage" in record.estimate().warnings[-1]
    record.correct(changes.add_line(other, "1 apple", lexicon))

    save_result(vnutri.estimate(shutil.copy(example, tmp_path / "renamed.mp4")), record.path)
    assert record.estimate().ingredients == seen.ingredients


def test_a_result_says_what_it_was_made_from(run, example, tmp_path):
    (foods := tmp_path / "own.csv").write_text("name,kcal,protein_g,fat_g,carbs_g\nx bar,40,0,0,10")
    made = json.loads(run("estimate", example, "--json", "--foods", foods).out)["provenance"]
    hashes = [file["sha256"] for file in (*made["files"], *made["other_files"])]
    assert hashes == [hashlib.sha256(Path(p).read_bytes()).hexdigest() for p in (example, foods)]
    assert made["version"] == run("--version").out.split()[1] and made["date"].startswith("20")
    assert {len(revision) for revision in made["models"].values()} == {40}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"eaten": 4000}, "more than the whole dish, 100%"),
        ({"eaten": 3500, "eaten_unit": "g", "cooked_weight_g": 1500}, "whole dish, 1500 g"),
        ({"eaten": 4, "eaten_unit": "servings"}, "whole dish, 3 servings"),
        ({"cooked_weight_g": 1.5}, "cannot hold"),
    ],
)
def test_an_impossible_portion_is_refused(record, settings, cause):
    with pytest.raises(VNutriError, match=cause):
        record.correct(Step("portion", settings=settings))
    assert len(record.steps()) == 2


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [("--eaten", 4000, "more than the whole"), ("--cooked-weight", "1.500", "write 1500")],
)
def test_export_refuses_it_too(run, record, option, value, cause):
    assert cause in run("export", record.path, "--format", "csv", option, value, code=1).err


def test_what_0_1_0_counted_by_other_rules_keeps_its_rows(lexicon):
    """It counted a typed litre of frying fat in full, and a cooked weight only divided."""
    found = estimate_recipe(["500 g potatoes", "onion", "oil for deep frying"])
    litre = changes.set_amount(found, "oil for frying", "900 g").rows
    others_kcal = sum(row.kcal for row in found.ingredients if row.name != "oil")
    seen = revise(found, litre, kcal=others_kcal + 900 * lexicon["oil"].kcal_per_g)
    assert grams(seen) == pytest.approx(grams(found) | {"oil": 900})
    assert grams(revise(seen, changes.add_line(seen, "salt", lexicon).rows))["oil"] == 900
    assert revise(found, {}, {"cooked_weight_g": 3000}, kcal(found)).total == found.total
