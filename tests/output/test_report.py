import pytest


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
