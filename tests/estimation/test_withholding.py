import json
from dataclasses import replace

import pytest

from vnutri import estimate_recipe, load_result
from vnutri.estimation.itemised.itemise import itemise
from vnutri.output.report import render_report
from vnutri.records.changes import add_line, set_status
from vnutri.records.results import Record, save_result

MOSTLY_UNREAD = ["1 onion", "2 tbsp oil", "800 g zorblax", "600 g quuxle"]


@pytest.fixture
def record(tmp_path):
    return Record(tmp_path / "a.json")


@pytest.mark.parametrize(
    "lines",
    [["1 cucumber", "a pinch of zorblax"], ["milk", "zorblax"], ["500 g rice", "100 g zorblax"]],
)
def test_a_little_that_is_unread_does_not_cost_the_total(lines):
    estimate = estimate_recipe(lines)
    assert estimate.total and "zorblax" in estimate.warnings[0]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (MOSTLY_UNREAD, "could hold much of the energy"),
        (["500 g Spaghetti", "100 g Butter", "etwas Salz und Pfeffer"], "not in English"),
    ],
)
def test_no_total_is_given_and_the_rows_still_show(run, tmp_path, lines, cause):
    estimate = estimate_recipe(lines, servings=2, cooked_weight_g=900)
    assert (estimate.total, estimate.per_serving) == (None, None)
    assert len(estimate.ingredients) == 2 and cause in estimate.warnings[-1]
    assert "No food found" not in render_report(estimate, {})
    (tmp_path / "list").write_text("\n".join(lines))
    assert estimate.ingredients[0].name in run("recipe", tmp_path / "list").out


def test_adding_the_missing_foods_gives_a_total(record, lexicon):
    save_result(estimate_recipe(MOSTLY_UNREAD), record.path)
    assert record.correct(add_line(record.estimate(), "1 tsp salt", lexicon)).total is None
    assert record.correct(add_line(record.estimate(), "600 g rice", lexicon)).total
    assert load_result(record.path).total["kcal"].value > 2000


def test_a_result_of_an_earlier_release_keeps_its_total(record):
    earlier = itemise(replace(estimate_recipe(MOSTLY_UNREAD).findings, list_language=None))
    save_result(earlier, record.path)
    assert "list_language" not in json.loads(record.path.read_text())["findings"]
    kcal, onion = earlier.total["kcal"].value, earlier.ingredients[0]
    assert record.estimate().total["kcal"].value == kcal
    corrected = record.correct(set_status(record.estimate(), onion.id, "removed"))
    assert corrected.total["kcal"].value == pytest.approx(kcal - onion.kcal, abs=0.1)
