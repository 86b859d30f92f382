"""Runs of stills from end to end."""

import json
import shutil

import pytest

import vnutri
from vnutri.common.progress import Quiet
from vnutri.common.provenance import FileId, FootageId
from vnutri.media.cook import Cook
from vnutri.output.exports import files_cell
from vnutri.records import batch, changes
from vnutri.records.batch import read_jobs
from vnutri.records.pictures import sources_of
from vnutri.records.results import Record
from vnutri.sources.captions import screens
from vnutri.sources.captions.lines import caption_text

LOOK_ONLY = ("--without", "scale", "--without", "caption")


def dishes(out):
    return [line.split(",")[1] for line in (out / "summary.csv").read_text().splitlines()[1:]]


def test_captions_and_a_scale_are_read_from_stills_far_apart(save_run, example, tmp_path):
    frames = Cook([example]).frames([0.5, 2.5, 4.5, 7, 8.3, 9.7, 12.5, 17])
    save_run(tmp_path, [None] * 8, [frame.picture() for frame in frames])
    dish = vnutri.estimate(tmp_path, interval_s=30, dish=" Sunday\n omelette ")
    assert {row.name: (round(row.grams.value), row.amount_source) for row in dish.ingredients} == {
        "cheddar": (60, "scale"),
        "butter": (20, "caption"),
        "egg": (200, "caption"),
        "chive": (3, "caption"),
    }
    assert (dish.title, dish.scope, dish.duration_s) == ("Sunday omelette", "whole dish", 240)
    assert {row.time_s % 30 for row in dish.ingredients} == {0} and not dish.warnings
    # Not the entries that the other interval left in the cache.
    assert vnutri.estimate(tmp_path, interval_s=5, sources=()).duration_s == 40


def test_a_caption_counts_once_and_a_time_stamp_not_at_all(lexicon):
    read = [(t, [f"2024-03-04 12:00:{t}", "300 g beef"]) for t in (15, 30, 45)]
    assert caption_text(read, lexicon, is_stills=True) == [(15, "300 g beef .")]


def test_few_stills_of_a_real_cook_are_searched_for_text(data, monkeypatch):
    read = []
    monkeypatch.setattr(screens, "read_text_lines", lambda picture: read.append(picture) or [])
    cook = Cook(sorted((data / "head-cooks" / "stills" / "P08-R01-PastaSalad").iterdir()))
    screens._captions_of_stills(cook, Quiet())
    assert len(cook.stills) == 53 and len(read) < 10


def test_a_folders_runs_and_plates_are_told_apart(save_run, tmp_path):
    save_run(tmp_path / "p1" / "cook", range(0, 90, 10))
    save_run(tmp_path / "p2", [0, 20_000])
    save_run(tmp_path / "p3", [None] * 9)

    def jobs(*interval_s):
        return {
            job.name: len(job.files) for job in read_jobs(tmp_path, tmp_path / "o", *interval_s)
        }

    diary = {"p2-IMG_1": 1, "p2-IMG_2": 1}
    assert jobs() == {"p1-cook": 9} | diary | {f"p3-IMG_{i}": 1 for i in range(1, 10)}
    assert jobs(5) == {"p1-cook": 9, "p3": 9} | diary
    assert len(jobs(0)) == 20


def test_a_rows_interval_comes_before_the_batchs(save_run, tmp_path):
    save_run(tmp_path / "a", [None] * 3)
    (rows := tmp_path / "list.csv").write_text("dish,files,Interval (s)\nx,a,30\ny,a,\nz,b.mp4,\n")
    assert [job.interval_s for job in read_jobs(rows, tmp_path, 5)] == [30, 5, None]
    rows.write_text("files,interval\na,99999\n")
    with pytest.raises(vnutri.VNutriError, match="line 2: the interval must be"):
        read_jobs(rows, tmp_path)


def test_a_run_keeps_its_corrections_and_loses_no_earlier_plate(
    run, save_run, lexicon, tmp_path, monkeypatch
):
    source, out = tmp_path / "in", tmp_path / "out"
    paths = save_run(source / "p1", range(0, 90, 10))
    for path in paths[2:]:
        path.rename(path.with_suffix(".later"))
    run("batch", source, "--out", out, *LOOK_ONLY)
    assert dishes(out) == ["p1-IMG_1", "p1-IMG_2"]
    plate = (out / "p1-IMG_1.json").read_bytes()

    for path in paths[2:]:
        path.with_suffix(".later").rename(path)
    assert "p1-IMG_1" in run("batch", source, "--out", out, *LOOK_ONLY).err
    assert dishes(out) == ["p1"] and (out / "p1-IMG_1.json").read_bytes() == plate
    record = Record(out / "p1.json")
    record.correct(changes.add_line(record.estimate(), "250 g butter", lexicon))
    paths[0].unlink()
    run("batch", source, "--out", out, *LOOK_ONLY)
    assert len(record.steps()) == 1 and record.estimate().duration_s == 80

    (source / "p1").rename(source / "moved")
    assert [s.offset_s for s in sources_of(record, search=True)] == list(range(0, 80, 10))
    monkeypatch.setattr(batch, "run", None)
    run("batch", shutil.copytree(source, tmp_path / "copy"), "--out", out, *LOOK_ONLY)
    assert json.loads((out / "moved.corrections.json").read_text())["steps"]


def test_stills_that_are_timed_otherwise_are_the_same_cook():
    files = tuple(FileId(f"{i}.jpg", 9, f"hash{i}") for i in range(10))
    run = FootageId(files, 0, 100)
    assert run.is_same_cook(FootageId(files, 0, 300, 30))
    assert run.is_same_cook(FootageId(files, 0, 0))  # As one plate, which they once were.
    assert not run.is_same_cook(FootageId(files[:1], 0, 0))
    assert not run.is_same_cook(FootageId(files, 210, 90, 30))


def test_a_days_stills_fit_in_a_spreadsheets_cell():
    assert files_cell([f"{i}.jpg" for i in range(5000)]) == "0.jpg; (4998 more); 4999.jpg"
