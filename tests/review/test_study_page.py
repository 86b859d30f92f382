"""Working through a batch. Its dishes are recipes alone, so no network runs."""

import csv
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient
from filelock import FileLock
from playwright.sync_api import expect

from vnutri import load_result
from vnutri.records.corrections import Step
from vnutri.records.results import Record
from vnutri.review.library import Library
from vnutri.review.server import make_app

MANIFEST = """participant,date,meal,dish,files,recipe,servings,eaten
P01,2024-03-04,breakfast,porridge,,porridge.txt,,50%
P01,2024-03-04,dinner,Gran's <b>stew</b>,,stew.txt,4,1 serving
P02,2024-03-04,dinner,Gran's <b>stew</b>,,stew.txt,,
P02,2024-03-05,lunch,eggs,,eggs.txt,,
P10,2024-03-05,lunch,fish pie,gone.mp4,,,25%
"""
RECIPES = {"porridge": "100 g oats", "stew": "500 g beef\n400 g potatoes", "eggs": "2 eggs"}


@pytest.fixture
def out(run, tmp_path):
    for name, text in RECIPES.items():
        (tmp_path / f"{name}.txt").write_text(text)
    (tmp_path / "list.csv").write_text(MANIFEST)
    run("batch", tmp_path / "list.csv", "--out", tmp_path / "out", code=1)
    return tmp_path / "out"


def table(out, name="intake"):
    with (out / f"{name}.csv").open(encoding="utf-8-sig") as lines:
        return list(csv.DictReader(lines))


def energy(out, dish):
    return load_result(out / f"{dish}.json").total["kcal"].value


@pytest.mark.parametrize("engine", ["chromium", "firefox"])
@pytest.mark.parametrize("width", [1280, 390])
def test_a_batch_is_worked_through(page, out, width):
    def fits():
        return page.evaluate("document.documentElement.scrollWidth") <= width

    page.set_viewport_size({"width": width, "height": 800})
    command = [sys.executable, "-m", "vnutri", "review", out, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline().strip())
            lines, bar = page.locator("#results li"), page.locator("#study-bar")
            lines.first.wait_for()
            expect(lines).to_contain_text(["P01 · Mon 4 Mar 2024", "P01, P02", "P02", "P10"])
            expect(lines.last).to_contain_text(re.compile("failed.*lunchgone.mp4: no such file"))
            assert fits() and page.locator("#kind").bounding_box()["width"] > 100
            for text, count in (("GRAN'S <b>", 1), ("p02 breakfast", 0), ("5 mar", 2), ("P02", 2)):
                page.fill("#filter", text)
                expect(page.locator("#results .tag.gap")).to_have_count(count)
            page.select_option("#kind", "left")
            page.get_by_text("Review next").click()

            expect(bar).to_contain_text("P01, P02 · Mon 4 Mar 2024 · Gran's <b>stew</b>")
            expect(page.locator("#previous")).to_be_disabled()
            field = bar.get_by_label("P02 · Mon 4 Mar 2024")
            for text, says in (("2", "is not a portion"), ("2 servings", "kcal, given here")):
                field.fill(text)
                field.press("Enter")
                expect(page.locator("body")).to_contain_text(says)
            bar.get_by_text("Days of P01, P02: 2 of 3 complete").click()
            expect(page.locator("#own-days li").last).to_contain_text("Eggs (no portion)")
            page.get_by_label("Reviewer's name").fill("Zoë Lee")
            page.get_by_text("Mark reviewed").dblclick()
            expect(page.locator("#marked")).to_contain_text("Reviewed by Zoë Lee")
            expect(page.locator("#place")).to_contain_text(re.compile("1 of 2 .* 1 left"))
            assert fits()
            page.click("#next")
            expect(page.locator("#about")).to_have_text("P02 · Tue 5 Mar 2024 · lunch · eggs")
            page.click("#previous")
            expect(page.locator("#marked")).to_contain_text("Reviewed by Zoë Lee")
            page.click("#next")
            expect(bar.get_by_label("P02 ate")).to_be_visible()

            page.reload()
            expect(page.get_by_label("Reviewer's name")).to_have_value("Zoë Lee")
            bar.get_by_label("P02 ate").fill("half")
            page.keyboard.press("Enter")
            expect(page.locator("#steps")).to_contain_text("portion eaten: 50%")
            page.get_by_text("Back to the list").click()
            expect(page.locator("#count")).to_have_text("1 reviewed, 1 left")
            page.click("#by-day")
            expect(page.locator("#count")).to_have_text("2 of 2 days complete")
            assert fits()
        finally:
            server.terminate()
    own = [row for row in table(out) if row["participant"] == "P02"]
    assert [(row["complete"], row["reviewed"]) for row in own] == [("yes", "1"), ("yes", "0")]
    halves = [energy(out, dish) / 2 for dish in ("Gran-s-b-stew-b", "eggs")]
    assert [float(row["kcal"]) for row in own] == pytest.approx(halves, abs=0.1)


@pytest.fixture
def serving(lexicon):
    """The tables are written, at the latest, when the block ends."""

    @contextmanager
    def serving(library):
        with TestClient(make_app(library, lexicon, "secret"), "http://127.0.0.1:8123") as client:
            client.get("/?token=secret")
            listed = client.get("/api/results").json()
            yield client, {entry["name"]: f"/api/results/{entry['id']}" for entry in listed}

    return serving


def double_the_oats(client, urls):
    (oats,) = client.get(urls["porridge"]).json()["rows"]
    change = {"row": oats["id"], "amount": "200 g"}
    assert client.post(urls["porridge"] + "/changes", json=change).status_code == 200


def test_the_tables_follow_as_a_batch_would_write_them(serving, run, out):
    before = energy(out, "porridge")
    with FileLock(out / ".batch.lock"), serving(Library(out)) as (client, urls):
        double_the_oats(client, urls)
        client.post(urls["porridge"] + "/reviewed", json={"by": "=Ann"})
        client.delete(urls["eggs"])
    porridge, _ = table(out, "summary")
    assert float(porridge["eaten_kcal"]) == pytest.approx(before, abs=0.1)
    assert porridge["reviewed_by"] == "'=Ann" and "Deleted: eggs" in table(out)[2]["notes"]
    followed = {path.name: path.read_bytes() for path in out.glob("*.csv")}
    run("batch", out.parent / "list.csv", "--out", out, code=1)
    assert {path.name: path.read_bytes() for path in out.glob("*.csv")} == followed


def test_an_edited_table_is_left_and_the_page_says_so(serving, out):
    (out / "summary.csv").write_text("mine")
    before, library = table(out)[0]["kcal"], Library(out)
    with serving(library) as (client, urls):
        double_the_oats(client, urls)
        library.close()
        assert "summary.csv has been edited" in client.get("/api/study").json()["problem"]
    assert (out / "summary.csv").read_text() == "mine" and table(out)[0]["kcal"] != before


def test_a_change_that_no_server_wrote_is_made_up_for_even_in_a_copy(serving, out):
    Record(out / "eggs.json").correct(Step("", settings={"eaten": 100.0}))
    with (out / ".done" / ".cards").open("a") as cards:
        cards.write('\n{"stamp": "cut sh')
    for folder in (shutil.copytree(out, out.parent / "copy"), out):
        with serving(Library(folder)):
            pass
        assert float(table(folder)[2]["kcal"]) == pytest.approx(energy(out, "eggs"), abs=0.1)


def test_a_portion_from_the_page_stays_with_its_person(serving, run, out):
    given = {"place": 1, "participant": "P02", "date": "2024-03-04", "eaten": "10%"}
    with serving(Library(out.parent / "other", [out / "Gran-s-b-stew-b.json"])) as (client, urls):
        (url,) = urls.values()
        assert client.post(f"{url}/eaten", json=given | {"place": 0}).status_code == 409
        assert client.post(f"{url}/eaten", json=given).status_code == 200
    assert table(out)[1]["complete"] == "yes"
    header, *rows = MANIFEST.replace("P02,2024-03-04", "P02,2024-03-09").splitlines()
    (out.parent / "list.csv").write_text("\n".join([header, *reversed(rows)]))
    run("batch", out.parent / "list.csv", "--out", out, code=1)
    stews = [(r["date"], r["eaten"]) for r in table(out, "helpings") if "stew" in r["dish"]]
    assert stews == [("2024-03-04", "1 serving"), ("2024-03-09", "10%")]


def test_a_download_says_whose_dish_it_is(out, serving):
    with serving(Library(out)) as (client, dishes):
        report = client.get(f"{dishes['eggs']}/export/report")
    assert 'filename="P02-2024-03-05-eggs.html"' in report.headers["Content-Disposition"]
    assert "P02, 2024-03-05" in report.text
