"""The whole study on the generated miniature. It proves the plumbing, and nothing about food."""

import csv
import json
import subprocess
import sys
import tomllib

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file

from vnutri.common.progress import Quiet
from vnutri.research.paper.benchmark import build_benchmark
from vnutri.research.paper.config import CONFIGS_DIR, Config, _merged, load_config
from vnutri.research.paper.figures import draw_figure
from vnutri.research.paper.miniature import make_miniature
from vnutri.research.paper.study import Study
from vnutri.research.paper.tables import published
from vnutri.research.paper.training import head
from vnutri.research.paper.training.backbone import train_backbone
from vnutri.research.paper.training.loop import learning_rate
from vnutri.research.paper.training.selector import train_fold_selector
from vnutri.selection.footage import Footage


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    make_miniature(folder / "data", 64)
    settings = (CONFIGS_DIR / "miniature.toml").read_text().replace("[8, 20]", "[8]")
    (folder / "small.toml").write_text(f"folds = 3\n{settings}seeds = 1\n")
    return folder


@pytest.fixture(scope="module")
def study(toy):
    study = Study(toy / "work", load_config(str(toy / "small.toml")), Quiet())
    study.save_benchmark(build_benchmark(toy / "data" / "hd-epic"))
    train_backbone(study, "toy", toy / "data" / "nutrition5k")
    for fold in (*study.folds, "all"):
        for task in ("addition", "final"):
            train_fold_selector(study, task, fold)
    return study


@pytest.fixture
def options(toy, study):
    return "--work", study.folder, "--config", toy / "small.toml"


def nutrients(study):
    return np.array([dish.nutrients for dish in study.benchmark.dishes])


def facts(folder):
    return json.loads((folder / "model.json").read_text())


def test_process_frames_beat_the_dish_and_predicted_ones_beat_random(run, study, options):
    assert "64 dishes" in run("benchmark", "embed", *options).out
    run("benchmark", "table", 4, "--no-itemised", *options)
    errors = {}
    for row in csv.DictReader(
        (study.folder / "tables" / "table4-predictions.csv").read_text().splitlines()
    ):
        errors.setdefault(row["method"], []).append(
            abs(float(row["kcal"]) - float(row["true_kcal"]))
        )
    mae = {method: np.mean(values) for method, values in errors.items()}
    assert max(mae["gt"], mae["pred-8"]) < 0.85 * min(mae["dish-only"], mae["rand-8"]), mae


@pytest.mark.parametrize(
    ("number", "row"),
    [(1, "| 64 | 52 |"), (2, "| toy |"), (3, "mean pooling"), (5, "concat, pred-8")],
)
def test_the_other_tables(run, options, number, row):
    assert row in run("benchmark", "table", number, "--no-itemised", *options).out


def test_figure_3_shows_every_dish(run, study, options):
    for axes, values in zip(draw_figure(study, 3, "").axes, nutrients(study).T, strict=True):
        assert axes.collections[-1].get_offsets()[:, 1].tolist() == values.tolist()
    path = run("benchmark", "figure", 3, *options).out.strip()
    assert np.asarray(Image.open(path).convert("L")).std() > 10


def test_figure_4_shows_the_predictions_beside_the_papers_error(study, monkeypatch):
    monkeypatch.setitem(published()["table4"], "toy", {"pred-8": [659, 22.8, 35.7, 91.4]})
    axes = draw_figure(study, 4, "toy").axes[0]
    true, found = np.asarray(axes.collections[0].get_offsets()).T
    assert true.tolist() == nutrients(study)[:, 0].tolist() and np.corrcoef(true, found)[0, 1] > 0.7
    assert f"MAE {np.abs(true - found).mean():.1f} (paper: 659)" in axes.texts[0].get_text()


def test_a_training_dish_is_scored_by_selectors_that_never_saw_it(study, monkeypatch):
    seen, select = [], head.select

    def noting(footage, selectors):
        videos = facts(selectors["addition"])["trained_with"]["videos"]
        seen.append(any(path.stem in videos for path in footage.paths))
        return select(footage, selectors)

    monkeypatch.setattr(head, "select", noting)
    head.Experiment(study, "toy").inputs(head.Method("pred-8"), "0", 0)
    assert len(seen) == 64 and not any(seen)
    exact = study.config.model_copy(update={"head": load_config("exact").head})
    head.Experiment(Study(study.folder, exact, Quiet()), "toy").inputs(
        head.Method("pred-8"), "0", 0
    )
    assert sum(seen) > 30  # Nearly all that are not in that fold.


def test_the_exact_protocol_chooses_by_the_test_split(toy, study, tmp_path):
    exact = tomllib.loads((CONFIGS_DIR / "exact.toml").read_text())
    for network in ("backbone", "selector"):
        exact[network]["training"]["epochs"] = 2
    config = Config.model_validate(_merged(study.config.model_dump(), exact))
    own = Study(tmp_path, config, Quiet())
    own.save_benchmark(study.benchmark)
    train_backbone(own, "toy", toy / "data" / "nutrition5k")
    backbone = facts(own.backbone_dir("toy"))
    assert backbone["held_out_loss"] == pytest.approx(backbone["test_loss"])
    selector = facts(train_fold_selector(own, "addition", "0"))
    assert selector["held_out_f1"] == selector["test_f1"]
    assert learning_rate(29, load_config("exact").selector.training) == 1e-4
    assert learning_rate(29, load_config().selector.training) < 1e-5


def test_no_selector_trains_on_a_video_of_its_fold(study):
    for fold in study.folds:
        trained = facts(study.selector_dir("addition", fold))
        assert study.test_videos(fold).isdisjoint(trained["trained_with"]["videos"])
        assert trained["test_f1"] > 0.9


def test_a_trained_model_estimates_a_video_or_stills(
    run, study, options, tmp_path, monkeypatch, save_run
):
    monkeypatch.setattr(Footage, "scan", None)  # No other estimator's work is done.
    run("train", "model", tmp_path / "model", "--backbone", "toy", *options)
    dish = study.benchmark.dishes[2]
    printed = run(
        "estimate", study.video_path(dish.videos[0]), "--model", tmp_path / "model", "--json"
    )
    result = json.loads(printed.out)
    assert result["estimator"] == "learned"
    assert result["total"]["kcal"]["value"] == pytest.approx(dish.nutrients[0], rel=0.35)
    assert (len(result["keyframes"]), result["scope"]) == (8, "whole dish")
    adding_s = [study.time_in(dish, moment) for moment in dish.keyframes]
    best_s = max(result["keyframes"], key=lambda keyframe: keyframe["score"])["time_s"]
    assert min(abs(best_s - time_s) for time_s in adding_s) < 2
    assert {path.suffix for path in (tmp_path / "model").rglob("*.*")} == {".json", ".safetensors"}

    monkeypatch.undo()
    frames = study.footage(dish).cook.every(study.footage(dish).cook.duration_s / 9)
    save_run(tmp_path / "stills", range(0, 270, 30), [frame.picture() for frame in frames])
    printed = run("estimate", tmp_path / "stills", "--model", tmp_path / "model", "--json")
    used_s = [keyframe["time_s"] for keyframe in json.loads(printed.out)["keyframes"]]
    assert len(set(used_s)) == 8 and set(used_s) < set(range(0, 270, 30))


def test_a_stopped_run_resumes_to_the_same_weights(toy, study, tmp_path):
    class Stopping(Quiet):
        def say(self, message):
            if "epoch 3:" in message:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_backbone(
            Study(tmp_path, study.config, Stopping()), "toy", toy / "data" / "nutrition5k"
        )
    # It would stop again if it did not go on from the fourth epoch.
    train_backbone(Study(tmp_path, study.config, Stopping()), "toy", toy / "data" / "nutrition5k")
    weights = [
        load_file(f / "backbones" / "toy" / "weights.safetensors") for f in (tmp_path, study.folder)
    ]
    torch.testing.assert_close(*weights)


def test_two_processes_train_one_selector(toy, study, tmp_path):
    Study(tmp_path, study.config, Quiet()).save_benchmark(study.benchmark)
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    command = ["-m", "vnutri", "train", "selector", "--task", "addition", "--fold", "0"]
    options = ["--work", tmp_path, "--config", toy / "small.toml"]
    printed = subprocess.check_output([*torchrun, *loopback, *command, *options], text=True)
    assert printed.count("test F1") == 1
    assert facts(tmp_path / "selectors" / "addition-recipe-0")["test_f1"] > 0.9
