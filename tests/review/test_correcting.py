"""Correcting a dish in Chromium and Firefox, as on a desk and on a phone."""

import json
import re
import threading

import pytest
from playwright.sync_api import expect

from vnutri import estimate_recipe
from vnutri.common.errors import InputError
from vnutri.output.exports import WRITERS
from vnutri.records.results import save_result
from vnutri.review import analyses

DESK, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 740}
pytestmark = pytest.mark.parametrize("engine", ["chromium", "firefox"])
both_widths = pytest.mark.parametrize("size", [DESK, PHONE], ids=["desk", "phone"])


@pytest.fixture
def size():
    return DESK


@pytest.fixture
def dish(page, served, size):
    page.set_viewport_size(size)
    page.goto(served.new_dish())
    expect(page.locator("#rows li").first).to_be_visible()
    return page


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def amount(page, food):
    return page.get_by_label(f"Amount of {food}", exact=True)


def row(page, food):
    return page.locator("#rows li", has=amount(page, food))


def kcal(text):
    return int(re.search(r"[+−]?[\d,]+(?= kcal)", text)[0].replace(",", "").replace("−", "-"))


@both_widths
def test_amounts_are_typed_and_the_total_stays_in_view(dish, size):
    expect(dish.locator("#questions form", has_text="How much rice?")).to_contain_text("dry")
    enter(amount(dish, "rice"), "300 g cooked")
    expect(row(dish, "rice")).to_contain_text("= 107 g dry")
    expect(amount(dish, "rice")).to_have_value("300 g cooked")
    enter(amount(dish, "chicken"), "2 breasts")
    expect(amount(dish, "chicken breast")).to_have_value("380 g")
    expect(row(dish, "chicken breast").locator(".state")).to_have_text("raw")
    dish.get_by_label("Confirm: onion").click()
    expect(amount(dish, "onion")).to_have_value(re.compile(r"about \d+ g"))

    before = kcal(dish.locator("#sum").inner_text())
    enter(dish.get_by_label("Add an ingredient"), "1234 g potatoes")
    expect(amount(dish, "potato")).to_have_value("1234 g")
    expect(dish.locator("#last")).to_contain_text("Added 1234 g potatoes")
    after, effect = (kcal(dish.locator(part).inner_text()) for part in ("#sum", "#last"))
    assert effect == pytest.approx(after - before, abs=10) and effect > 800
    for part in ("#sum", "#last", "#undo", "#add input"):
        expect(dish.locator(part)).to_be_in_viewport(ratio=0.99)
    dish.get_by_text("More nutrients").click()
    expect(dish.locator("#more")).to_contain_text(re.compile("Food table: USDA.*Iron"))
    dish.get_by_label("Way of cooking").select_option("boiled")
    expect(dish.locator("#more")).to_contain_text("boiled, as stated")
    assert dish.evaluate("document.documentElement.scrollWidth") <= size["width"]


def test_a_double_click_makes_one_change(dish):
    dish.get_by_label("Add an ingredient").fill("30 g walnuts")
    dish.locator("#add button").dblclick()
    expect(amount(dish, "walnut")).to_have_count(1)
    # Slowly enough for the first click to be answered.
    dish.get_by_label("Remove: salt").click()
    expect(dish.get_by_label("Count it: salt")).to_be_visible()
    dish.mouse.down(click_count=2)
    dish.mouse.up(click_count=2)
    enter(amount(dish, "peas"), "90 g")
    expect(dish.locator("#steps li")).to_have_text(
        ["added 30 g walnuts", "salt: removed", "peas: 90 g"]
    )


def test_a_failed_save_is_marked_and_enter_tries_again(dish):
    saved = amount(dish, "peas").input_value()
    dish.route("**/changes", lambda route: route.abort(), times=3)
    enter(amount(dish, "peas"), "90 g")
    expect(amount(dish, "peas")).to_have_attribute("aria-invalid", "true")
    amount(dish, "peas").blur()
    expect(amount(dish, "peas")).to_have_value(saved)
    amount(dish, "peas").select_text()
    dish.keyboard.type("80 g")
    dish.keyboard.press("Tab")
    expect(amount(dish, "peas")).to_have_value(saved)

    enter(amount(dish, "rice"), "1.5 kg")
    expect(amount(dish, "rice")).to_have_attribute("aria-invalid", "true")
    expect(dish.locator("#message")).to_contain_text("Not saved")
    dish.keyboard.press("Enter")
    expect(dish.locator("#steps li")).to_have_text(["rice: 1.5 kg"])
    expect(amount(dish, "rice")).to_have_value("1.5 kg")
    expect(dish.locator("#message")).to_be_empty()


def test_undo_says_what_it_undid_and_redo_brings_it_back(dish):
    enter(dish.get_by_label("Add an ingredient"), "100 g sugar")
    expect(dish.locator("#steps li")).to_have_count(1)
    dish.locator("#undo").click()
    expect(dish.locator("#last")).to_have_text("−387 kcal Undid “added 100 g sugar”")
    expect(dish.locator("#redo")).to_be_focused()
    dish.keyboard.press("Control+Shift+Z")
    expect(dish.locator("#last")).to_have_text("+387 kcal Redid “added 100 g sugar”")
    dish.keyboard.press("Control+z")
    enter(amount(dish, "peas"), "90 g")
    expect(dish.locator("#steps li")).to_have_text(["peas: 90 g"])
    expect(dish.locator("#redo")).to_be_disabled()


def test_the_end_of_the_video_can_be_the_final_dish(dish):
    dish.wait_for_function("() => document.querySelector('video').readyState")
    dish.evaluate("""() => new Promise((done) => {
      const video = document.querySelector("video");
      [video.onseeked, video.currentTime] = [done, video.duration];
    })""")
    dish.locator("#use-final").click()
    expect(dish.locator("#steps li")).to_have_text([re.compile("final frame: 0:1[12]")])
    dish.locator("#strip .final").scroll_into_view_if_needed()
    expect(dish.locator("#strip .final img")).to_have_js_property("naturalWidth", 160)


@both_widths
def test_choosing_an_ingredient_shows_its_moment(dish):
    (name := dish.get_by_role("button", name="butter", exact=True)).click()
    expect(dish.locator("#video")).to_be_in_viewport(ratio=0.99)
    expect(dish.locator("#video")).to_have_js_property("currentTime", 9)
    expect(name).to_be_in_viewport()


@both_widths
def test_the_export_menu_fits_closes_and_names_its_files(dish, size, engine, downloads):
    menu, opener = dish.locator("#exports .menu"), dish.get_by_text("Export", exact=True)
    for close in (lambda: dish.keyboard.press("Escape"), lambda: dish.mouse.click(2, 400)):
        opener.click()
        expect(menu).to_be_in_viewport(ratio=0.99)
        assert menu.bounding_box()["width"] > 200
        close()
        expect(menu).to_be_hidden()
    offered = menu.locator("button").evaluate_all("all => all.map((b) => b.dataset.export)")
    assert set(offered) == {*WRITERS, "report", "result"}

    enter(dish.locator("#title"), f'Żurek / "苦瓜" {size["width"]}')
    name, label = (
        f"Żurek-苦瓜-{size['width']}-label-uk.html",
        dish.get_by_text("Nutrition label, UK"),
    )
    opener.click()
    if engine == "firefox":  # Playwright is not told of its downloads.
        label.click()
        any(dish.wait_for_timeout(100) or (downloads / name).exists() for _ in range(100))
        assert (downloads / name).exists()
    else:
        with dish.expect_download() as download:
            label.click()
        assert download.value.suggested_filename == name


def test_the_keyboard_reaches_the_questions_soon_and_is_never_lost(dish):
    tabs = 0
    while tabs < 50 and not dish.evaluate("!!document.activeElement.closest('#questions')"):
        dish.keyboard.press("Tab")
        tabs += 1
    assert tabs <= 10
    dish.keyboard.type("100 g\n")
    expect(dish.locator("#steps li")).to_have_count(1)
    expect(dish.locator("#questions input:focus")).to_have_count(1)
    dish.get_by_label("Discard: onion").press("Enter")
    expect(dish.get_by_label("Count it: onion")).to_be_focused()
    dish.get_by_label("Swap: peas").press("Enter")
    dish.keyboard.type("carrot\n")
    expect(dish.get_by_label("Swap: carrot")).to_be_focused()


def test_no_progress_card_outlives_its_estimate(page, served, clip, monkeypatch):
    stop = threading.Event()

    def estimate(*_):
        stop.wait(30)
        raise InputError("stopped")

    monkeypatch.setattr(analyses.Analyses, "_estimate", estimate)
    page.goto(served.address)
    page.set_input_files("#files", clip)
    expect(card := page.locator("#analyses li")).to_contain_text("Opening")
    page.route("**/api/analyses", lambda route: route.abort(), times=1)
    expect(card).to_contain_text("not answering")
    # As another tab does that cancels it.
    api = served.address.replace("?token=secret", "api/analyses")
    (running,) = page.request.get(api).json()
    page.request.delete(f"{api}/{running['id']}")
    stop.set()
    expect(card).to_have_count(0)


def test_a_bad_file_costs_no_other_of_its_drop(page, served, tmp_path):
    save_result(estimate_recipe(["2 eggs"], title="the good one"), tmp_path / "good.json")
    (tmp_path / "Thumbs.db").write_text("x")
    (tmp_path / "other.json").write_text(json.dumps({"a": 1}))
    (tmp_path / "alone.srt").write_text("x")
    page.goto(served.address)
    page.set_input_files("#files", sorted(tmp_path.iterdir()))
    expect(page.locator("#title")).to_have_value("The good one")
    for name in ("Thumbs.db", "other.json", "alone.srt"):
        expect(page.locator("#notes")).to_contain_text(name)


def test_a_result_that_is_gone_leads_to_the_list(page, served):
    page.goto(f"{served.address}#0123456789abcdef")
    expect(page.locator("#message")).to_have_text("There is no such result.")
    expect(page.locator("#drop")).to_be_visible()
