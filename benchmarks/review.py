"""How soon the review page shows a correction, and a long list of results, in Chromium.

Usage: python benchmarks/review.py
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from vnutri import estimate_recipe
from vnutri.foods.table import default_table
from vnutri.records.results import save_result

# From the change of a field until the page has been painted with the new total.
CORRECT = """async (grams) => {
  const field = document.querySelector("#rows input"), started = performance.now();
  const totals = document.querySelector("#portions");
  const shown = new Promise((done) => new MutationObserver(done).observe(totals, {childList: 1}));
  field.value = `${grams} g`;
  field.dispatchEvent(new Event("change"));
  await shown;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - started;
}"""


def measure(page: Page, address: str, count: int) -> None:
    page.goto(address.replace("?", "static/icon.svg?"))
    started = time.perf_counter()
    page.goto(address)
    page.wait_for_function(
        "(n) => document.querySelector('#count')?.textContent.includes(n)", arg=f"{count:,} left"
    )
    print(f"{count} results open in {time.perf_counter() - started:.2f} s")
    page.fill("#filter", "forty")
    page.get_by_text("forty").first.click()
    page.wait_for_selector("#rows input")
    times_ms = [page.evaluate(CORRECT, grams) for grams in range(100, 130)]
    usual_ms, worst_ms = statistics.median(times_ms), max(times_ms)
    print(f"a correction, 40 ingredients: median {usual_ms:.0f} ms, worst {worst_ms:.0f} ms")


def main(folder: Path) -> None:
    names = list(default_table().foods)[::15][:40]
    save_result(estimate_recipe(names, title="forty"), folder / "forty.json")
    save_result(estimate_recipe(names[:14]), folder / "1.json")
    command = [sys.executable, "-m", "vnutri", "review", folder, "--no-browser"]
    for count in (1000, 10_000):
        for number in range(2, count):
            shutil.copy(folder / "1.json", folder / f"{number}.json")
        with (
            sync_playwright() as playwright,
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        ):
            try:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                measure(browser.new_page(), server.stdout.readline().strip(), count)
            finally:
                server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
