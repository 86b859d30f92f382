import pytest

from vnutri import estimate_recipe
from vnutri.estimation.findings import Edit
from vnutri.estimation.itemised.revise import revise
from vnutri.foods.amount import Amount
from vnutri.output.report import render_report


@pytest.mark.parametrize("width", [360, 1200])
def test_the_report_stands_alone_and_fits(run, page, example, tmp_path, width):
    run("estimate", example, "--report", tmp_path / "report.html")
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((tmp_path / "report.html").as_uri())

    assert str(example.parent) not in page.content()
    assert "read from the scale" in page.locator(".row", has_text="cheddar").inner_text()
    assert page.evaluate("[...document.images].filter(i => i.naturalWidth).length") >= 5
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_users_text_stays_text(run, page, tmp_path):
    markup = "<img src=x>[bold]\x1b[2J"
    (tmp_path / "list.txt").write_text(f"2 eggs\n1 {markup}\n")
    printed = run(
        "recipe", tmp_path / "list.txt", "--title", markup, "--report", tmp_path / "r.html"
    )
    page.goto((tmp_path / "r.html").as_uri())

    assert "[bold]" in printed.out and "\x1b" not in printed.out
    assert page.locator("img").count() == 0 and "<img" in page.locator("h1").text_content()


def test_a_corrected_dish_as_someone_else_reads_it_on_a_phone(page):
    estimate = estimate_recipe(["500 g pasta", "olive oil"], servings=4, cooked_weight_g=1200)
    for grams in (10, 20, 30):
        edit = Edit(amount=Amount(grams, 0.02), amount_text=f"{grams} g")
        estimate = revise(estimate, {"olive oil": edit})
    given = {"eaten": 30, "reviewed_by": "A. N.", "reviewed_at": "2026-03-04T12:00:00"}
    page.set_viewport_size({"width": 360, "height": 800})
    page.set_content(render_report(revise(estimate, {}, given), {}, "P02"))

    header, text = page.locator("header").text_content(), page.locator("main").text_content()
    assert header.index("P02") < header.index("Portion eaten (30%)") < header.index("Whole dish")
    assert "Reviewed by A. N. on 4 March 2026" in header and "by you" not in text
    assert page.locator(".notes li").all_text_contents() == [
        "set in review to 30 g (it was a typical amount)"
    ]
    cells = "[...document.querySelectorAll('td')]"
    assert page.evaluate(f"Math.max(...{cells}.map(c => c.getBoundingClientRect().right))") <= 360
