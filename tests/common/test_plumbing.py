import importlib
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save

from vnutri import VNutriError
from vnutri.common import provenance
from vnutri.common.cache import cached, clear_cache, content_key
from vnutri.common.clock import format_time, parse_time
from vnutri.common.files import write_atomically
from vnutri.common.numerals import parse_grams
from vnutri.common.progress import Quiet
from vnutri.networks.hub import SIGLIP
from vnutri.selection.footage import Footage


@given(st.integers(0, 200_000))
def test_a_time_reads_back(seconds):
    assert parse_time(format_time(seconds)) == seconds


@pytest.mark.parametrize("text", ["", "-1", "1:75", "nan", "1h"])
def test_what_is_not_a_time(text):
    with pytest.raises(VNutriError):
        parse_time(text)


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "a.json", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(VNutriError, match=r"a\.json: .*No space"):
        write_atomically(tmp_path / "a.json", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_cache_works_out_again_what_is_damaged_or_cleared(tmp_path, monkeypatch):
    monkeypatch.setenv("VNUTRI_CACHE", str(tmp_path))
    counter = iter(range(9))

    def read():
        return int(cached("key", lambda: {"n": np.array(next(counter))})["n"])

    assert [read(), read()] == [0, 0]
    next(tmp_path.rglob("*.npz")).write_bytes(b"PK cut short")
    assert [read(), read()] == [1, 1]
    clear_cache()
    assert read() == 2


def test_a_file_is_known_by_its_content(tmp_path):
    for name, content in (("a", "xyz"), ("b", "xyz"), ("c", "xYz")):
        (tmp_path / name).write_text(content)
    assert content_key(tmp_path / "a") == content_key(tmp_path / "b") != content_key(tmp_path / "c")


def test_clearing_the_cache_spares_all_else(tmp_path, monkeypatch):
    monkeypatch.setenv("VNUTRI_CACHE", str(tmp_path))
    cached("key", lambda: {"n": np.array(1)})
    mine = {tmp_path / "results" / name for name in ("a.corrections.json", "b.npz", ".c.tmp")}
    for path in mine:
        path.write_text("mine")
    clear_cache()
    assert set((tmp_path / "results").iterdir()) == mine


def test_a_read_only_cache_is_explained(run, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(30, "Read-only file system")

    monkeypatch.setenv("VNUTRI_CACHE", str(tmp_path))
    cached("key", lambda: {"n": np.array(1)})
    monkeypatch.setattr(os, "unlink", refuse)
    assert f"{tmp_path}: cannot be written (Read-only" in run("cache", "--clear", code=1).err


def test_changed_code_or_weights_renew_the_cache(example, tmp_path, monkeypatch):
    copy = shutil.copytree(Path(provenance.__file__).parents[1], tmp_path / "vnutri")
    monkeypatch.setattr(provenance, "__file__", str(copy / "common" / "provenance.py"))
    counter = iter(range(9))

    def read_after_changing(pattern):
        with next(copy.rglob(pattern)).open("ab") as file:
            file.write(b" ")
        provenance.code_digest.cache_clear()
        footage = Footage.open(example, Quiet())
        return int(footage.stage("count", lambda _: {"n": np.array(next(counter))})["n"])

    changed = ("index.html", "review.css", "scanning.py", "*.safetensors")
    found = [read_after_changing(pattern) for pattern in changed]
    provenance.code_digest.cache_clear()
    assert found == [0, 0, 1, 2]


def test_a_file_that_changes_while_it_is_read_is_not_cached(example, tmp_path):
    def grow(_):
        with (tmp_path / "a.mp4").open("ab") as file:
            file.write(b" ")
        return {"n": np.array(1)}

    with pytest.raises(VNutriError, match=r"a\.mp4: the file changed"):
        Footage.open(shutil.copy(example, tmp_path / "a.mp4"), Quiet()).stage("grow", grow)


def test_truncated_weights_are_named(tmp_path, monkeypatch):
    folder = tmp_path / "models--google--siglip2-base-patch16-224" / "snapshots" / SIGLIP.revision
    folder.mkdir(parents=True)
    (folder / "model.safetensors").write_bytes(save({"w": np.zeros(99)})[:-9])
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(VNutriError, match=r"model\.safetensors: damaged or cut short"):
        SIGLIP.fetch()


@pytest.mark.parametrize(
    ("package", "module"),
    [("numba", "networks.mamba.scan_cpu"), ("lmdb", "research.paper.training.clips")],
)
def test_a_missing_extra_is_an_error_of_ours(monkeypatch, package, module):
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.delitem(sys.modules, f"vnutri.{module}", raising=False)
    with pytest.raises(VNutriError, match=r"\.\[research\]"):
        importlib.import_module(f"vnutri.{module}")


@given(st.integers(0, 99_999), st.integers(0, 99), st.sampled_from(".,"))
def test_typed_grams_read_back(whole, hundredths, mark):
    assert parse_grams(f"{whole}{mark}{hundredths:02} g") == float(f"{whole}.{hundredths:02}")


@given(st.integers(1000, 99_999), st.sampled_from(".,"))
def test_grouped_grams_are_never_a_thousandth(grams, mark):
    with pytest.raises(VNutriError, match=f"write {grams}"):
        parse_grams(f"{grams:,}".replace(",", mark))


@pytest.mark.parametrize("text", ["1,250.5", "1.250,5 g", "1 250,5"])
def test_thousands_beside_decimals_are_not_in_doubt(text):
    assert parse_grams(text) == 1250.5
