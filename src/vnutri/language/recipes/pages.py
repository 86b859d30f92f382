"""A web page that was saved. It is only parsed: nothing that it points to is fetched."""

import contextlib
import email
import email.policy
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from bs4 import BeautifulSoup
from bs4.element import NavigableString
from recipe_scrapers import scrape_html

from vnutri.common.errors import InputError
from vnutri.common.files import decode_text
from vnutri.language.lexicon import Lexicon
from vnutri.language.recipes.exports import (
    outline_json,
    outline_parts,
    parse_json,
    recipes_in,
    yields_of,
)
from vnutri.language.recipes.outline import Outline, outline_text

_NO_SITE = "https://saved.invalid/"
_NOT_CONTENT = "script style noscript template nav footer aside svg button select head".split()
_BLOCKS = "p div li tr br h1 h2 h3 h4 h5 h6 section dt dd ul ol table".split()


def outline_page(markup: str, lexicon: Lexicon) -> Outline:
    """By the site's own scraper, or else by the page's JSON-LD, or else by its visible text."""
    soup = BeautifulSoup(markup, "html.parser")
    stored = list(_json_ld(soup))
    is_whole_page = bool(soup.find(["body", "div", "p"]))
    if is_whole_page and (outline := _scraped(markup, _address(soup, markup), lexicon)):
        if len({str(recipe.get("name")) for recipe in stored}) > 1:
            outline.warnings.append(f"The page has several recipes. This is {outline.title!r}.")
        return outline
    if stored:
        is_one = len({str(recipe.get("name")) for recipe in stored}) == 1
        return outline_json(stored[0] if is_one else stored, lexicon)
    if not is_whole_page and soup.script:
        return outline_json(parse_json(soup.script.get_text()), lexicon)
    outline = outline_text(_visible_lines(soup), lexicon)
    if not any(re.search(r"\d", item.text) for item in outline.items):
        raise InputError("no recipe was found in the page; copy its ingredients into a text file")
    outline.warnings.insert(0, "The page marks no recipe, so its text was read. Check the rows.")
    return outline


def page_in_archive(text: str) -> str:
    """A browser's "single file", which is MHTML."""
    parts = email.message_from_string(text, policy=email.policy.default).walk()
    page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    if page is None or not isinstance(content := page.get_payload(decode=True), bytes):
        raise InputError("the archive holds no web page")
    return decode_text(content)


def _json_ld(soup: BeautifulSoup) -> Iterator[dict[str, Any]]:
    for script in soup.find_all("script", type=re.compile("ld.json")):
        with contextlib.suppress(InputError):  # A page's other scripts may be broken.
            yield from recipes_in(parse_json(script.get_text()))


def _address(soup: BeautifulSoup, markup: str) -> str:
    """It chooses the site's scraper."""
    tags = soup.select('link[rel="canonical"], meta[property="og:url"]')
    given = [str(tag.get("href") or tag.get("content")) for tag in tags]
    given += re.findall(r"saved from url=\(\d+\)(\S+)", markup[:2000])
    return next((address for address in given if address.startswith("http")), _NO_SITE)


def _scraped(markup: str, address: str, lexicon: Lexicon) -> Outline | None:
    """A site's scraper may be out of date, so the one for any site is tried after it."""
    for url in dict.fromkeys((address, _NO_SITE)):
        page = _or_none(partial(scrape_html, markup, url, supported_only=False))
        if page is None or not (lines := _or_none(page.ingredients)):
            continue
        groups = [(g.purpose or "", g.ingredients) for g in _or_none(page.ingredient_groups) or ()]
        if sum(len(texts) for _, texts in groups) != len(lines):
            groups = [("", lines)]
        # The scraper's own yield calls one loaf one serving.
        stated = yields_of(page.schema.data) or [_or_none(page.yields)]
        steps = _or_none(page.instructions) or page.schema.data.get("recipeInstructions")
        return outline_parts(_or_none(page.title), stated, groups, steps, lexicon)
    return None


def _or_none[T](read: Callable[[], T]) -> T | None:
    # A scraper fails in any way at all on a page that is not as it expects.
    with contextlib.suppress(Exception):
        return read()
    return None


def _visible_lines(soup: BeautifulSoup) -> list[str]:
    content = soup.find("main") or soup
    for tag in content.find_all(_NOT_CONTENT):
        tag.extract()
    for text in content.find_all(string=True):
        if not text.find_parent("pre"):
            text.replace_with(re.sub(r"\s+", " ", text) if type(text) is NavigableString else "")
    for tag in content.find_all(["td", "th"]):
        tag.insert_after("\t")
    for tag in content.find_all(_BLOCKS):
        mark = "# " if re.fullmatch(r"h\d", tag.name) else "- " * (tag.name == "li")
        tag.insert_before(f"\n{mark}")
        tag.insert_after("\n")
    return [line.strip(" ") for line in content.get_text().splitlines() if line.strip()]
