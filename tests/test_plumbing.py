import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vnutri import VNutriError
from vnutri.cache import cached, clear_cache, content_key
from vnutri.clock import format_time, parse_time
from vnutri.files import write_atomically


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
