"""How long a study's tables, its list on the review page and Next take, from saved results.

Usage: python benchmarks/study.py [PARTICIPANTS ...]   (default: 50 500)

A participant has 7 days of 3 dishes, each with a small video of its own. The results are those of
lists of 14 foods, so no network runs.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from unittest import mock

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from vnutri import estimate_recipe
from vnutri.common.progress import Quiet
from vnutri.common.provenance import made_now
from vnutri.estimation.contract import Request
from vnutri.estimation.result import Estimate
from vnutri.foods.table import default_table
from vnutri.language.lexicon import default_lexicon
from vnutri.media.writing import write_video
from vnutri.records import batch
from vnutri.records.pictures import Pictures, sources_in
from vnutri.records.planning import Settings

DISHES = {"breakfast": "porridge", "lunch": "soup", "dinner": "stew"}
# From the click until the next dish has been painted, with its place in the list.
NEXT = """async () => {
  const place = document.querySelector("#place"), was = parseInt(place.textContent);
  const started = performance.now();
  document.querySelector("#next").click();
  while (parseInt(place.textContent) === was) await new Promise(requestAnimationFrame);
  await new Promise((done) => setTimeout(done));
  return performance.now() - started;
}"""


@cache
def _dish(name: str) -> Estimate:
    return estimate_recipe(list(default_table().foods)[len(name) :: 15][:14], title=name)


def _listed(request: Request, _servings: float | None) -> Estimate:
    footage, dish = request.case.footage, _dish(request.case.dish)
    findings = replace(dish.findings, files=(footage.files[0].name,), duration_s=1.0)
    return replace(dish, findings=findings, provenance=made_now(files=footage.files))


def make_study(folder: Path, participants: int) -> None:
    write_video(folder / "clip.mp4", [Image.new("RGB", (64, 48), "grey")] * 5, 5)
    clip, rows = (folder / "clip.mp4").read_bytes(), ["participant,date,meal,dish,files,eaten"]
    for who, day, meal in product(range(1, participants + 1), range(1, 8), DISHES):
        video = folder / f"P{who:02}" / f"day{day}-{meal}.mp4"
        video.parent.mkdir(exist_ok=True)
        size = 8 + len(rows)  # A box that players skip, so that no two files are alike.
        video.write_bytes(clip + size.to_bytes(4) + b"free" + bytes(size - 8))
        name = video.relative_to(folder)
        rows.append(f"P{who:02},2024-03-0{day},{meal},{DISHES[meal]},{name},25%")
    (folder / "manifest.csv").write_text("\n".join(rows))
    with (
        mock.patch.object(batch, "run", _listed),
        mock.patch.object(batch, "take_pictures", lambda f, _: Pictures(sources_in(f), {})),
        batch.run_batch(
            folder / "manifest.csv", folder / "out", Settings(default_lexicon()), Quiet()
        ),
    ):
        pass


def time_tables(folder: Path) -> None:
    command = ["batch", folder / "manifest.csv", "--out", folder / "out"]
    started, before = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([sys.executable, "-m", "vnutri", *command], check=True)
    cpu_s = sum(os.times()[2:4]) - before
    print(f"intake.csv: {time.perf_counter() - started:.1f} s, {cpu_s:.1f} s of CPU")


def _cpu_s(pid: int) -> float:
    """Linux only."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def time_page(page: Page, address: str, pid: int) -> None:
    page.goto(address.replace("?", "static/icon.svg?"))
    for when in ("as the server starts", "later"):
        started, before = time.perf_counter(), _cpu_s(pid)
        page.goto(address)
        page.wait_for_function("() => document.querySelector('#results a')?.checkVisibility()")
        spent_s, cpu_s = time.perf_counter() - started, _cpu_s(pid) - before
        print(f"the list, {when}: {spent_s:.2f} s, {cpu_s:.2f} s of the server's CPU")
        page.wait_for_timeout(8000)
    page.get_by_text("Review next").click()
    page.get_by_label("Reviewer's name").fill("A. Reviewer")
    times_ms, before = [], _cpu_s(pid)
    for turn in range(30):
        page.get_by_text("Mark reviewed").click()
        page.get_by_text("Reviewed by A. Reviewer,").wait_for()
        page.wait_for_timeout(30 * turn)  # Some meet the writing of the tables.
        times_ms.append(page.evaluate(NEXT))
    usual_ms, worst_ms = statistics.median(times_ms), max(times_ms)
    print(f"Next: median {usual_ms:.0f} ms, worst {worst_ms:.0f} ms")
    print(
        f"a mark, Next and the tables: {(_cpu_s(pid) - before) / 0.03:.0f} ms of the server's CPU"
    )


def main(folder: Path, participants: int) -> None:
    print(f"{participants} participants, {21 * participants:,} dishes", flush=True)
    make_study(folder, participants)
    time_tables(folder)
    command = [sys.executable, "-m", "vnutri", "review", folder / "out", "--no-browser"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                time_page(page, server.stdout.readline().strip(), server.pid)
            finally:
                server.terminate()


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or (50, 500)):
        with tempfile.TemporaryDirectory() as name:
            main(Path(name), count)
