import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from vnutri import VNutriError, estimate_recipe, load_result
from vnutri.records import changes
from vnutri.records.amounts import read_amount
from vnutri.records.corrections import Step
from vnutri.records.results import Record, StaleError, save_result


@pytest.fixture
def record(tmp_path):
    save_result(estimate_recipe(["200 g pasta", "olive oil", "2 eggs"]), tmp_path / "a.json")
    return Record(tmp_path / "a.json")


def grams(record):
    return {row.name: round(row.grams.value) for row in load_result(record.path).ingredients}


def test_a_result_opens_as_it_was_saved(record):
    assert load_result(record.path).to_dict() == json.loads(record.path.read_text())


def test_corrections_are_kept_apart_and_survive_a_new_run(record, lexicon):
    found = record.path.read_bytes()
    record.correct(changes.set_amount(record.estimate(), "olive oil", "2 tbsp"))
    record.correct(changes.set_status(record.estimate(), "egg", "removed"))
    record.correct(changes.add_line(record.estimate(), "50 g parmesan", lexicon))
    assert record.path.read_bytes() == found
    assert grams(record) == {"pasta": 200, "olive oil": 27, "parmesan": 50}

    save_result(estimate_recipe(["300 g pasta", "2 eggs"]), record.path)
    assert grams(record) == {"pasta": 300, "olive oil": 27, "parmesan": 50}


def test_the_mark_of_review_goes_when_a_new_estimate_has_other_figures(record):
    record.correct(changes.set_amount(record.estimate(), "olive oil", "2 tbsp"))
    record.correct(Step("reviewed", settings={"reviewed_by": "AB", "reviewed_at": "2026-03-04"}))
    record.remake(estimate_recipe(["200 g pasta", "olive oil", "2 eggs"]))
    assert record.estimate().corrections.reviewed_by == "AB"
    record.remake(estimate_recipe(["300 g pasta", "olive oil", "2 eggs"]))
    assert record.estimate().corrections.reviewed_at is None
    assert [step.says for step in record.steps()] == ["olive oil: 2 tbsp"]


def test_writers_at_the_same_time_lose_nothing(record, lexicon):
    steps = [
        changes.add_line(record.estimate(), f"5 g {n}", lexicon)
        for n in "salt rice milk kale".split()
    ]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(record.correct, steps))
    assert len(grams(record)) == 7


def test_undo_does_not_take_back_what_another_tab_did(record, lexicon):
    for amount in ("100 g", "150 g"):
        record.correct(changes.set_amount(record.estimate(), "pasta", amount))
    with pytest.raises(StaleError):
        record.undo(record.steps()[0].at)
    record.undo(record.steps()[1].at)
    assert grams(record)["pasta"] == 100


@pytest.mark.parametrize(
    ("text", "expected"), [("3 large", 150), ("120", 120), ("0", 0), ("0,1 kg", 100)]
)
def test_amounts_in_everyday_units(lexicon, text, expected):
    assert read_amount(text, lexicon["egg"], 50, lexicon).amount.grams == pytest.approx(
        expected, abs=1
    )


@pytest.mark.parametrize("text", ["3", "-5 g", "lots", "2 furlongs", "9999999 kg"])
def test_an_unclear_amount_is_refused(lexicon, text):
    with pytest.raises(VNutriError):
        read_amount(text, lexicon["egg"], 50, lexicon)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not a file of corrections"),
        ('{"format": 7}', "format 7"),
        ('{"format": 1}', "damaged"),
    ],
)
def test_unreadable_corrections_are_never_written_over(record, lexicon, text, cause):
    step = changes.add_line(record.estimate(), "salt", lexicon)
    record.corrections_path.write_text(text)
    with pytest.raises(VNutriError, match=cause):
        record.correct(step)
    assert record.corrections_path.read_text() == text


def within(found, stored):
    """Without the keys that later versions have added."""
    if isinstance(stored, dict):
        return {key: within(found[key], value) for key, value in stored.items()}
    if isinstance(stored, list) and stored and not isinstance(stored[0], dict):
        return found[: len(stored)]  # Values per 100 g.
    if isinstance(stored, list):
        return [within(*pair) for pair in zip(found, stored, strict=True)]
    return found


def test_what_was_stored_in_format_1_opens_whole(tmp_path):
    """The files were written by the first release, and are never written again."""
    record = Record(Path(__file__).parent / "format1" / "omelette.json")
    stored, opened = record.stored(), load_result(shutil.copy(record.path, tmp_path)).to_dict()
    assert within(opened, stored) == stored
    assert opened["total"]["iron_mg"] is None
    assert grams(record) == {"butter": 28, "egg": 200, "feta": 60, "ham": 50}
    assert record.estimate().servings == 3
