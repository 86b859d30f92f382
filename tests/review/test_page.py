import json
import queue
import re
import shutil

import pytest
from playwright.sync_api import expect

from vnutri import estimate, estimate_recipe
from vnutri.estimation.findings import Findings
from vnutri.estimation.itemised.itemise import itemise
from vnutri.media.cook import Cook
from vnutri.records.results import save_result
from vnutri.review.browser import opening_browser
from vnutri.sources.evidence import Observation


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


@pytest.fixture(scope="module")
def address(folder, serve):
    with serve(folder) as address:
        yield address


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def test_upload_correct_reload_and_export(page, address, goulash):
    estimate(goulash)  # Into the cache, so that no step depends on the computer's speed.
    page.goto(address)
    page.set_input_files("#files", goulash)
    energy = page.locator("#portions .figure b").first
    before = energy.inner_text()

    page.get_by_role("button", name="beef", exact=True).click()
    expect(page.locator("#where")).to_have_text("0:09")
    expect(page.locator("#video")).to_be_visible()
    enter(page.get_by_label("How much olive oil?"), "1 cup")
    expect(page.get_by_label("Amount of olive oil")).to_have_value("216 g")
    expect(energy).not_to_have_text(before)
    page.get_by_label("Swap: beef", exact=True).click()
    enter(page.locator("#query"), "lamb")
    expect(page.get_by_label("Amount of lamb")).to_have_value("907 g")
    page.get_by_label("Discard: carrot").click()
    enter(page.get_by_label("Add an ingredient"), "100 g sour cream")
    page.locator("#strip button").first.click()
    page.locator("#use-final").click()
    expect(page.locator("#strip button").first).to_have_class("final")
    page.get_by_label("Remove: potato").click()
    expect(page.locator("#steps li")).to_have_count(6)
    page.keyboard.press("Control+z")
    expect(page.locator("#steps li")).to_have_count(5)
    enter(page.locator("[name=servings]"), "6")
    expect(page.locator("#portions")).to_contain_text("Per serving (1 of 6)")

    after = energy.inner_text()
    page.reload()
    expect(energy).to_have_text(after)
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_text("Mealie or Tandoor").click()
    recipe = json.loads(download.value.path().read_text())
    assert recipe["recipeYield"] == "6 servings"
    assert {"216 g olive oil", "907 g lamb", "100 g sour cream"} <= set(recipe["recipeIngredient"])
    assert not [line for line in recipe["recipeIngredient"] if "carrot" in line]


def test_a_run_of_stills_is_stepped_through(page, address, save_run, example, tmp_path):
    pictures = [frame.picture() for frame in Cook([example]).frames([9, 17])]
    page.goto(address)
    times_s = [0, 0.4, 30, 65, 66, 130, 200, 201]
    page.set_input_files(
        "#files", save_run(tmp_path, times_s, [pictures[0]] * 6 + pictures[1:] * 2)
    )
    page.get_by_role("button", name="chive", exact=True).click()
    expect(page.locator("#where")).to_have_text("3:20, still 7 of 8")
    page.get_by_label("Still", exact=True).fill("2")
    page.get_by_label("Later still").click()
    expect(page.locator("#where")).to_have_text("1:05, still 4 of 8")
    expect(page.locator("#still")).to_have_attribute("src", re.compile(r"/run\?time_s=65$"))
    expect(page.locator("#still")).to_have_js_property("naturalWidth", 640)
    page.locator("#use-final").click()
    expect(page.locator("#strip .final")).to_have_text("1:05")


def test_a_result_stays_readable_when_its_video_is_gone(
    run, page, address, folder, example, tmp_path
):
    shutil.copy(example, tmp_path / "moved.mp4")
    run("batch", tmp_path, "--out", folder)
    (tmp_path / "moved.mp4").unlink()
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(address)
    page.locator("#results a", has_text="moved").click()

    expect(page.locator("#where")).to_contain_text("the video has moved")
    expect(page.locator("#still")).not_to_have_js_property("naturalWidth", 0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_two_tabs_and_names_that_look_like_markup(page, address, folder):
    save_result(estimate_recipe(["2 eggs", "50 g butter"], title="<img src=x>"), folder / "x.json")
    page.goto(address)
    page.get_by_text("<img src=x>").click()
    other = page.context.new_page()
    other.goto(page.url)
    enter(page.get_by_label("Amount of egg"), "3 large")
    expect(page.locator("#steps li")).to_have_count(1)
    enter(other.get_by_label("Amount of butter"), "10 g")

    expect(other.get_by_label("Amount of egg")).to_have_value("150 g")
    assert other.locator("img[src=x]").count() == 0


def test_a_bad_file_says_why_and_a_cancelled_one_leaves_nothing(
    page, address, folder, data, tmp_path
):
    (tmp_path / "notes.mp4").write_text("not a video")
    page.goto(address)
    page.set_input_files("#files", data / "recipe-videos" / "shakshuka.webm")
    page.locator("#analyses li", has_text="Looking").get_by_text("Cancel").click()
    page.set_input_files("#files", tmp_path / "notes.mp4")

    expect(page.locator("#analyses")).to_contain_text("notes.mp4: not a video", timeout=60_000)
    assert not list(folder.rglob("shakshuka*"))


def test_undo_asks_before_it_takes_back_another_tabs_change(page, address, folder):
    save_result(estimate_recipe(["2 eggs", "50 g butter"], title="two tabs"), folder / "y.json")
    page.goto(address)
    page.get_by_text("two tabs").click()
    enter(page.get_by_label("Amount of egg"), "3 large")
    expect(page.locator("#steps li")).to_have_count(1)
    other = page.context.new_page()
    other.goto(page.url)
    other.locator("#undo").click()
    expect(other.locator("#steps li")).to_have_count(0)
    enter(other.get_by_label("Amount of butter"), "10 g")
    expect(other.locator("#steps li")).to_have_count(1)

    for _ in range(2):  # Before this tab has seen the other's change, and after.
        page.locator("#undo").click()
        expect(page.locator("#message")).to_contain_text("another tab")
        expect(page.locator("#steps li")).to_have_text(["butter: 10 g"])
        page.locator("#message").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.locator("#undo").click()
    expect(page.locator("#steps li")).to_have_count(0)


def test_dropped_results_all_arrive_with_their_corrections(page, address, data):
    stored = data / "hard-cases" / "stored-0.1.0"
    page.goto(address)
    page.set_input_files("#files", stored / "egg_fried_rice.corrections.json")
    expect(page.locator("#message")).to_contain_text("together with their result")
    page.set_input_files("#files", sorted(stored.glob("*.json")))
    expect(page.locator("#notes")).to_contain_text("3 results were added")
    for kcal in ("1,591 kcal", "1,989 kcal", "552 kcal"):
        expect(page.locator("#results")).to_contain_text(kcal)


def test_a_video_dropped_again_keeps_its_result(page, address, folder, data, tmp_path):
    def drop(*files):
        page.goto(address)
        page.set_input_files("#files", files)
        expect(page.locator("#dish")).to_be_visible(timeout=60_000)

    video = data / "awkward-media" / "base.mp4"
    drop(video)
    enter(page.get_by_label("Add an ingredient"), "30 g walnuts")
    expect(page.locator("#steps li")).to_have_count(1)
    first, (result,) = page.url, folder.glob("base-????????????.json")
    written_ns = result.stat().st_mtime_ns

    drop(shutil.copy(video, tmp_path / "renamed.mp4"))
    expect(page.locator("#notes")).to_contain_text("already had a result")
    assert page.url == first

    (words := tmp_path / "words.srt").write_text(
        "1\n00:00:01,000 --> 00:00:02,000\nAdd 70 g honey."
    )
    drop(video, words)
    expect(page.locator("#notes")).to_contain_text("words.srt is taken as the subtitles")
    expect(page.get_by_label("Amount of honey")).to_have_value("70 g")
    expect(page.get_by_label("Amount of walnut")).to_have_value("30 g")
    assert page.url != first and result.stat().st_mtime_ns == written_ns

    page.goto(first)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_text("Estimate again").click()
    expect(page.locator("#notes")).to_contain_text("Estimated again", timeout=60_000)
    expect(page.get_by_label("Amount of walnut")).to_have_value("30 g")
    assert result.stat().st_mtime_ns > written_ns


def test_the_browser_is_not_given_the_token_on_its_command_line(page, address, monkeypatch):
    opened = queue.Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    with opening_browser(address):
        uri = opened.get(timeout=30)
        assert address.partition("token=")[2] not in uri
        page.goto(uri)
        expect(page.locator("#drop")).to_be_visible()


def test_the_cooked_weight_is_asked_for_and_sizes_the_dish(page, address, folder):
    save_result(estimate_recipe(["chicken", "pasta"], title="to weigh"), folder / "z.json")
    page.goto(address)
    page.get_by_text("to weigh").click()
    enter(page.get_by_label("What does the whole cooked dish weigh?"), "3 kg")
    expect(page.locator("[name=cooked_weight_g]")).to_have_value("3000")
    expect(page.locator("#warnings")).to_contain_text("sized by the cooked weight of 3,000 g")


def test_a_doubtful_food_is_answered_with_one_tap(page, address, folder, lexicon):
    chances = {"pasta": 0.9, "cheddar": 0.45, "cream": 0.4}
    seen = tuple(Observation(lexicon[name], "sight", p) for name, p in chances.items())
    save_result(itemise(Findings("home", seen, title="in doubt")), folder / "doubt.json")
    page.goto(address)
    page.get_by_text("in doubt").click()
    expect(page.get_by_label("Amount of unidentified")).to_be_visible()
    page.get_by_label("Yes: cheddar").click()
    expect(page.get_by_label("How much cheddar?")).to_be_visible()
    expect(page.get_by_label("Yes: cream")).to_be_focused()
    page.get_by_label("No: cream").click()
    expect(page.get_by_label("Amount of unidentified")).to_have_count(0)
    expect(page.locator("#rows li:not(.out) .name")).to_have_text(["pasta", "cheddar"])
