import csv
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from vnutri.media.cook import Cook
from vnutri.media.writing import write_video
from vnutri.records.batch import read_jobs


def table_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.fixture
def manifest(tmp_path, example):
    shutil.copy(example, tmp_path)
    lines = [f"p{n};example.mp4;0:{n:02};0:13;2" for n in (9, 10, 11)]
    (tmp_path / "list.csv").write_text("\n".join(["Participant;Files;From;To;Servings", *lines]))
    return tmp_path / "list.csv"


def test_a_folder_joins_chapters_and_carries_on_past_bad_files(run, data, example, tmp_path):
    (source := tmp_path / "study" / "p1").mkdir(parents=True)
    for path in (
        example,
        *(data / "awkward-media").glob("GX*"),
        data / "awkward-media" / "nomoov.mp4",
    ):
        shutil.copy(path, source)
    printed = run("batch", source.parent, "--out", tmp_path / "out", code=1)

    assert "nomoov.mp4" in printed.err
    assert [row["dish"] for row in table_of(tmp_path / "out" / "failures.csv")] == ["p1-nomoov"]
    summary = table_of(tmp_path / "out" / "summary.csv")
    assert [(r["participant"], r["duration_s"]) for r in summary] == [("p1", "18.0"), ("p1", "4.0")]


def test_agreement_with_weighed_records(run, manifest, tmp_path):
    run("batch", manifest, "--out", out := tmp_path / "out")
    summary = table_of(out / "summary.csv")
    lines = [
        f"{r['dish']},{float(r['total_kcal']) + gap}"
        for r, gap in zip(summary, (30, -60, 0), strict=True)
    ]
    (tmp_path / "weighed.csv").write_text("\n".join(["dish,kcal", *lines, "other,500"]))

    printed = run("batch", manifest, "--out", out, "--weighed", tmp_path / "weighed.csv")

    assert "MAE 30.0, bias +10.0 over 3" in printed.out and "not compared: other" in printed.out
    (row,) = table_of(out / "agreement.csv")
    assert (float(row["lower"]), float(row["upper"])) == pytest.approx((-79.8, 99.8), abs=0.2)
    dots = (np.asarray(Image.open(out / "bland-altman.png").convert("RGB")) == (44, 110, 79)).all(
        -1
    )
    assert ndimage.label(dots)[1] == 3


def test_a_killed_batch_ends_as_an_undisturbed_one(run, manifest, tmp_path):
    out = tmp_path / "killed"
    with subprocess.Popen(
        [sys.executable, "-m", "vnutri", "batch", manifest, "--out", out, "--no-cache"]
    ) as batch:
        while not (done := list(out.glob(".done/*.json"))):
            assert batch.poll() is None
            time.sleep(0.02)
        batch.kill()
    first = out / done[0].name
    written_ns = first.stat().st_mtime_ns
    assert not (out / "summary.csv").exists()

    for folder in (out, tmp_path / "calm"):
        run("batch", manifest, "--out", folder)

    assert first.stat().st_mtime_ns == written_ns
    assert table_of(out / "summary.csv") == table_of(tmp_path / "calm" / "summary.csv")


def test_ray_gives_the_same_results(run, isolated, manifest, tmp_path):
    manifest.write_text(manifest.read_text().replace("p9;example.mp4;0:09;0:13;2\n", ""))
    run("batch", manifest, "--out", tmp_path / "one")
    command = ["batch", manifest, "--out", tmp_path / "ray", "--ray", "local", "--no-cache"]
    _, addresses = isolated("-m", "vnutri", *command)
    assert addresses - {"::1"} == {"127.0.0.1"}
    assert table_of(tmp_path / "ray" / "summary.csv") == table_of(tmp_path / "one" / "summary.csv")


def test_long_footage_is_split_into_its_cooks(run, goulash, tmp_path):
    shown = Cook([goulash]).at_rate(0.5, lambda f: f.picture(320))
    cook = [picture for _, picture in shown for _ in range(3)]
    away = [Image.new("RGB", cook[0].size, "grey")] * 1300
    write_video(tmp_path / "in" / "day.mp4", [*away[:100], *cook, *away, *cook], 1, g="4")
    run("batch", tmp_path / "in", "--out", tmp_path / "out")
    summary = table_of(tmp_path / "out" / "summary.csv")
    assert [float(row["start_s"]) for row in summary] == pytest.approx([80, 1468], abs=8)
    assert all(float(row["duration_s"]) < 140 and row["total_kcal"] for row in summary)


def test_names_stay_in_the_folder_and_never_collide(tmp_path):
    (path := tmp_path / "list.csv").write_text("dish,files\n../../up,a.mp4\n")
    assert read_jobs(path, tmp_path)[0].name == "up"
    path.write_text("dish,files\nSoup,a.mp4\nsoup,b.mp4\n")
    assert [job.name for job in read_jobs(path, tmp_path)] == ["Soup-a", "soup-b"]
    path.write_text("dish,files\nsoup,a.mp4\nsoup,a.mov\nsoup-a,b.mp4\nsoup-a-b,c.mp4\n,soup.mp4\n")
    assert len({job.name.lower() for job in read_jobs(path, tmp_path)}) == 5
