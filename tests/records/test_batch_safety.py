"""A batch loses nothing, replaces only its own files, and accounts for every job."""

import csv
import json
import os
import shutil

import pytest
from PIL import Image

from vnutri import load_result
from vnutri.common.cache import digest
from vnutri.media.cook import Cook
from vnutri.media.writing import write_video
from vnutri.records import batch, changes
from vnutri.records.batch import read_jobs
from vnutri.records.results import Record

FOODS = "name,kcal,protein_g,fat_g,carbs_g\nbutter,{},0,{},0\n"


@pytest.fixture(scope="module")
def clips(example, tmp_path_factory):
    """Two seconds of the example's butter, and two of its eggs."""
    folder = tmp_path_factory.mktemp("clips")
    for name, start_s in (("butter", 8), ("eggs", 10)):
        cook = Cook([example], start_s + 0.1, start_s + 2)
        write_video(
            folder / f"{name}.mp4", (p for _, p in cook.at_rate(10, lambda f: f.picture())), 10
        )
    return folder


@pytest.fixture
def source(clips, tmp_path):
    return shutil.copytree(clips, tmp_path / "in")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def table(path, column):
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return {row["dish"]: row[column] for row in csv.DictReader(lines)}


def energy(out):
    return {
        dish: float(kcal or 0) for dish, kcal in table(out / "summary.csv", "total_kcal").items()
    }


def review(out, dish="butter"):
    record = Record(out / f"{dish}.json")
    corrected = record.correct(changes.set_amount(record.estimate(), "butter", "250 g"))
    return round(corrected.total["kcal"].value, 1)


def manifest(source, *rows):
    (source / "list.csv").write_text("\n".join(["dish,files,start", *rows]))
    return source / "list.csv"


def forbid_estimating(monkeypatch):
    monkeypatch.setattr(batch, "run", None)


def after_the_first_job(monkeypatch, act):
    store, acts = batch._Batch._store, [act]

    def store_and_act(*arguments, **options):
        store(*arguments, **options)
        while acts:
            acts.pop()()

    monkeypatch.setattr(batch._Batch, "_store", store_and_act)


def test_corrections_go_with_the_footage_and_not_the_name(run, source, out, monkeypatch):
    run("batch", manifest(source, "a,butter.mp4"), "--out", out)
    reviewed = review(out, "a")
    printed = run("batch", manifest(source, "a,eggs.mp4"), "--out", out)
    eggs = energy(out)["a"]
    assert eggs < reviewed / 2 and "set-aside" in printed.err

    forbid_estimating(monkeypatch)
    run("batch", manifest(source, "a,eggs.mp4", "b,butter.mp4"), "--out", out)
    assert energy(out) == {"a": eggs, "b": reviewed}
    run("batch", manifest(source, "b,eggs.mp4", "a,butter.mp4"), "--out", out)
    assert energy(out) == {"b": eggs, "a": reviewed}


def test_a_manifests_name_is_the_title_and_a_new_name_waits_to_be_asked(run, source, out):
    run("batch", manifest(source, "Fried eggs,eggs.mp4"), "--out", out)
    assert table(out / "summary.csv", "title") == {"Fried-eggs": "Fried eggs"}
    for options, title in (([], "Fried eggs"), (["--again", "all"], "omelette")):
        run("batch", manifest(source, "omelette,eggs.mp4"), "--out", out, *options)
        assert table(out / "summary.csv", "title") == {"omelette": title}
        assert Record(out / "omelette.json").estimate().provenance.dish == title


def test_a_trimmed_stretch_keeps_its_corrections_and_another_does_not(run, source, out):
    for start_s, corrected in (("", None), ("0.2", "1"), ("1.4", "0")):
        run("batch", manifest(source, f"a,butter.mp4,{start_s}"), "--out", out)
        if corrected:
            assert table(out / "summary.csv", "corrected_rows") == {"a": corrected}
        else:
            review(out, "a")


def test_a_namesake_or_a_move_loses_nothing(run, source, out, monkeypatch):
    run("batch", source, "--out", out)
    reviewed = review(out)
    Image.new("RGB", (64, 64)).save(source / "butter.png")
    run("batch", source, "--out", out)
    assert energy(out)["butter-mp4"] == reviewed and not (out / "butter.json").exists()

    forbid_estimating(monkeypatch)
    moved = shutil.copytree(source, out.parent / "disk" / "p1", copy_function=shutil.copyfile)
    (moved / "butter.mp4").rename(moved / "monday.mp4")
    shutil.rmtree(source)
    run("batch", moved.parent, "--out", out)
    assert energy(out)["p1-monday"] == reviewed
    assert table(out / "summary.csv", "files")["p1-monday"] == "monday.mp4"
    assert str(moved) in (out / "p1-monday.files" / "sources.json").read_text()


@pytest.mark.parametrize("name", ["summary.csv", "failures.csv", "intake.csv", "butter.json"])
@pytest.mark.parametrize("ran_before", [False, True])
def test_a_file_of_the_users_is_never_replaced(run, source, out, name, ran_before):
    if ran_before:
        run("batch", source, "--out", out)
    out.mkdir(exist_ok=True)
    mine = {name: '{"my": "notes"}', ".draft.tmp": "mine too"}
    for file, text in mine.items():
        (out / file).write_text(text)
    assert name in run("batch", source, "--out", out, "--again", "all", code=1).err
    assert {file: (out / file).read_text() for file in mine} == mine


@pytest.mark.parametrize(("again", "ran_before"), [("a", False), ("all", False), ("a", True)])
def test_again_replaces_no_result_of_other_footage(run, source, out, again, ran_before):
    rows = manifest(source, "a,butter.mp4")
    if ran_before:
        run("batch", rows, "--out", out)
    out.mkdir(exist_ok=True)
    (out / "a.json").write_text(mine := run("estimate", source / "eggs.mp4", "--json").out)
    assert (
        "not this dish's result" in run("batch", rows, "--out", out, "--again", again, code=1).err
    )
    assert (out / "a.json").read_text() == mine


def test_foods_that_change_during_a_batch_apply_the_next_time(run, source, out, monkeypatch):
    shutil.copy(source / "butter.mp4", source / "later.mp4")
    (foods := out.parent / "foods.csv").write_text(FOODS.format(900, 100))
    after_the_first_job(monkeypatch, lambda: foods.write_text(FOODS.format(450, 50)))
    for kcal in (180, 90):
        run("batch", source, "--out", out, "--foods", foods)
        for dish in ("butter", "later"):
            rows = load_result(out / f"{dish}.json").ingredients
            assert [row.kcal for row in rows if row.name == "butter"] == [pytest.approx(kcal)]


def test_videos_that_move_during_a_batch_end_in_one_table(run, source, out, monkeypatch):
    after_the_first_job(monkeypatch, lambda: source.rename(out.parent / "elsewhere"))
    run("batch", source, "--out", out, code=1)
    assert (list(energy(out)), list(table(out / "failures.csv", "error"))) == (["butter"], ["eggs"])


def test_a_finished_dish_outlives_its_video(run, source, out):
    run("batch", rows := manifest(source, "a,butter.mp4"), "--out", out)
    before = energy(out)
    (source / "butter.mp4").unlink()
    assert "no longer there" in run("batch", rows, "--out", out).err and energy(out) == before


@pytest.mark.parametrize("kept_bytes", [0, 9, 900])
def test_a_truncated_result_is_remade_with_its_corrections(run, source, out, kept_bytes):
    run("batch", source, "--out", out)
    reviewed = review(out)
    os.truncate(out / "butter.json", kept_bytes)
    run("batch", source, "--out", out)
    assert energy(out)["butter"] == reviewed


def test_a_deleted_dish_stays_deleted_until_it_is_asked_for(run, source, out):
    run("batch", source, "--out", out)
    (out / "butter.json").unlink()
    for options in ([], ["--without", "scale"], ["--again", "all"]):
        run("batch", source, "--out", out, *options)
        assert list(energy(out)) == ["eggs"] and not (out / "butter.json").exists()
        assert "deleted" in table(out / "failures.csv", "error")["butter"]
    run("batch", source, "--out", out, "--again", "butter")
    assert list(energy(out)) == ["butter", "eggs"]
    assert "no dish" in run("batch", source, "--out", out, "--again", "toast", code=1).err


def test_an_old_agreement_goes(run, source, out):
    (weighed := out.parent / "weighed.csv").write_text("dish,kcal\nbutter,100\n")
    run("batch", source, "--out", out, "--weighed", weighed)
    assert (out / "agreement.csv").exists() and (out / "bland-altman.png").exists()
    run("batch", source, "--out", out)
    assert not (out / "agreement.csv").exists() and not (out / "bland-altman.png").exists()


def test_a_source_can_be_left_out(run, source, out):
    def quotes():
        return [q for row in Record(out / "butter.json").estimate().ingredients for q in row.quotes]

    run("batch", source, "--out", out)
    assert quotes() == ["20 g butter"]
    run("batch", source, "--out", out, "--without", "caption")
    assert quotes() == []


@pytest.mark.parametrize("was_copied", [False, True])
def test_a_folder_of_0_1_0_is_taken_over_as_it_is(run, source, out, monkeypatch, was_copied):
    run("batch", source, "--out", out)
    for name in (".done/.tables", ".done/.roster", "intake.csv", "helpings.csv"):
        (out / name).unlink()
    header = "participant,dish,title,scope,estimator,total_kcal,corrected_rows,warnings\n"
    (out / "summary.csv").write_text(header)
    for job in read_jobs(source, out):
        stat, result = job.files[0].stat(), out / f"{job.name}.json"
        fields = {"name": job.name, "participant": "", "files": None, "start_s": None}
        fields |= {"end_s": None, "servings": None, "is_one_dish": False}
        stamp = digest([fields | {"files": [(job.files[0].name, stat.st_size, stat.st_mtime_ns)]}])
        (out / ".done" / result.name).write_text(json.dumps([stamp, [job.name]]))
        result.write_text(json.dumps(json.loads(result.read_text()) | {"provenance": None}))
        if was_copied:
            job.files[0].touch()
    reviewed = review(out)
    forbid_estimating(monkeypatch)
    run("batch", source, "--out", out)
    assert energy(out)["butter"] == reviewed


def test_names_in_any_script_or_encoding_reach_excel(run, clips, tmp_path, out):
    for name in ("दाल", "दिल", "Zoë", os.fsdecode(b"Zo\xeb"), "a b", "a-b"):
        (tmp_path / "in" / name).mkdir(parents=True)
        shutil.copy(clips / "eggs.mp4", tmp_path / "in" / name / f"{name}.mp4")
    run("batch", tmp_path / "in", "--out", out)
    participants = table(out / "summary.csv", "participant")
    assert set(participants.values()) == {"दाल", "दिल", "Zoë", r"Zo\xeb", "a b", "a-b"}
    assert "दाल-दाल" in participants and (out / "summary.csv").read_text().startswith("\ufeff")


def test_footage_that_cannot_be_read_is_a_failure_and_other_files_are_named(
    run, source, out, caplog
):
    for name in ("a.insv", "b.360", "c.vrs", "eggs.insv", "notes.txt", "eggs.THM"):
        (source / name).write_text("x")
    (source / "link.mp4").symlink_to("nowhere")
    run("batch", source, "--out", out, code=1)
    assert list(table(out / "failures.csv", "error")) == ["a", "b", "c", "eggs-insv", "link"]
    assert list(energy(out)) == ["butter", "eggs"]
    assert "notes.txt" in caplog.text and "THM" not in caplog.text


def test_manifest_columns_are_read_or_named(tmp_path, caplog):
    path = tmp_path / "list.csv"
    path.write_text("Video,start_time,End (mm:ss),Portions,mood,empty\na.mp4,0:10,1:00,3,fine,\n")
    (job,) = read_jobs(path, tmp_path)
    assert (job.start_s, job.end_s, job.servings) == (10, 60, 3)
    assert caplog.text.endswith("not read: 'mood'.\n")
    path.write_text("files,start_time,start\na.mp4,18:30,5\n")
    assert read_jobs(path, tmp_path)[0].start_s == 5 and "'start_time'" in caplog.text
