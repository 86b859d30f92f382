import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
HEAVY = {"torch", "transformers", "av", "cv2", "onnxruntime", "vnutri.research", "vnutri.example"}
# Prints the modules that were loaded. Any use of a socket ends it.
WATCHED = """
import atexit, os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from vnutri.cli import main
main()
"""


def modules_of(*arguments):
    command = [sys.executable, "-c", WATCHED, *arguments]
    return set(subprocess.run(command, check=True, capture_output=True, text=True).stderr.split())


def test_json_has_the_promised_keys_and_exports(run, example, tmp_path):
    printed = run("estimate", example, "--json", "--servings", 4)
    result = json.loads(printed.out)
    assert (result["format"], result["duration_s"], result["servings"]) == (1, 18, 4)
    assert set(result["total"]["fat_g"]) == {"value", "low", "high"}
    assert result["per_serving"]["kcal"]["value"] == pytest.approx(
        result["total"]["kcal"]["value"] / 4, abs=0.01
    )
    assert {"name", "grams", "amount_source", "evidence", "time_s", "confidence"} <= set(
        result["ingredients"][0]
    )
    (tmp_path / "a.json").write_text(printed.out)
    exported = json.loads(run("export", tmp_path / "a.json", "--format", "schema-org").out)
    assert exported["recipeYield"] == "4 servings"


def test_the_terminal_labels_portions_and_asks(run, tmp_path):
    (tmp_path / "list.txt").write_text("200 g pasta\nolive oil\n3 zorblax\n")
    printed = run("recipe", tmp_path / "list.txt", "--servings", 2).out
    for words in ("Whole dish", "Per serving (1 of 2)", "kJ", "How much olive oil?", "3 zorblax"):
        assert words in printed


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no such file"), (b"", "empty"), (b"just some text", "not a video")],
)
def test_bad_input_gets_one_line(run, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.mp4").write_bytes(content)
    printed = run("estimate", tmp_path / "a.mp4", code=1)
    (line,) = printed.err.splitlines()
    assert "a.mp4" in line and cause in line and not printed.out


def test_nothing_of_the_users_is_written_over(run, example, tmp_path):
    (mine := tmp_path / "mine.mp4").write_text("precious")
    run("estimate", "--report", mine, example, code=1)
    run("example", mine, code=1)
    assert mine.read_text() == "precious"
    run("example", example)
    (page := tmp_path / "recipe.html").write_text("precious")
    run("estimate", "--report", page, example, code=1)
    assert page.read_text() == "precious"
    page.unlink()
    for _ in range(2):
        run("estimate", "--report", page, example, "--to", 1)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("redirect", [">&-", ">/dev/full"])
@pytest.mark.parametrize("command", ["recipe list.txt", "export --format dictionary", "cache"])
def test_output_that_cannot_be_written_gets_one_line(tmp_path, command, redirect):
    (tmp_path / "list.txt").write_text("2 eggs\n")
    line = ["sh", "-c", f'"$0" -m vnutri {command} {redirect}', sys.executable]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    (message,) = done.stderr.splitlines()
    assert done.returncode == 1 and "standard output: cannot be written" in message


def test_the_cache_is_shown_and_cleared(run, example, tmp_path, monkeypatch):
    monkeypatch.setenv("VNUTRI_CACHE", str(tmp_path))
    run("estimate", example, "--to", "2")
    assert not run("cache").out.startswith("0 entries")
    run("cache", "--clear")
    assert run("cache").out.startswith("0 entries")


def test_quick_commands_load_nothing_heavy(run, example, tmp_path):
    (tmp_path / "list.txt").write_text("2 eggs\n")
    run("estimate", example)
    for arguments in (["--help"], ["recipe", tmp_path / "list.txt"], ["estimate", example]):
        assert not HEAVY & modules_of(*arguments)


def test_a_run_opens_no_connection_once_the_models_are_there(run, goulash):
    run("estimate", goulash, "--to", "3")
    loaded = modules_of("estimate", goulash, "--no-cache", "--to", "3")
    assert "ctranslate2" in loaded and "vnutri.research" not in loaded


def test_the_wheel_holds_every_file_and_runs_outside_the_checkout(example, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    wanted = [p for p in (ROOT / "src").rglob("*") if p.is_file() and "__pycache__" not in p.parts]
    assert [p for p in wanted if not (site / p.relative_to(ROOT / "src")).is_file()] == []
    code = f"import vnutri; print(vnutri.__file__, vnutri.estimate({str(example)!r}).title)"
    environment = os.environ | {"PYTHONPATH": str(site)}
    printed = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True
    )
    assert printed.startswith(str(site)) and "omelette" in printed
