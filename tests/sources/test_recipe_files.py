import io
import json
import shutil
import sys
import zipfile

import pytest

from vnutri import VNutriError, estimate_recipe
from vnutri.common.progress import Quiet
from vnutri.estimation.contract import Request
from vnutri.language.recipes import files, read_recipe_file
from vnutri.pipeline import case_of, other_files
from vnutri.records.jobs import Job
from vnutri.records.planning import Settings, Task
from vnutri.review.dropped import take_in
from vnutri.review.library import Library
from vnutri.selection.footage import Footage
from vnutri.sources.evidence import Evidence
from vnutri.sources.recipe import RECIPE

LINES = ["200 g flour", "100 g butter", "50 g sugar"]
STEP = "Rub in 100 g butter."
SCHEMA = {
    "@context": "https://schema.org",
    "@type": "Recipe",
    "name": "Biscuits",
    "recipeYield": ["8", "8 biscuits"],
    "recipeIngredient": [*LINES[:2], "For the top:", LINES[2]],
    "recipeInstructions": [{"@type": "HowToSection", "itemListElement": [{"text": STEP}]}],
}
SCRIPT = f'<script type="application/ld+json">{json.dumps(SCHEMA)}</script>'
PAGE = (
    '<!DOCTYPE html><html><head><link rel="canonical" href="https://cook.example/biscuits">{}'
    "</head><body><nav><p>Beef</p></nav>{}</body></html>"
)
BODY = (
    "<h1>Biscuits</h1><p>Serves 8</p><ul><li><b>200 g</b>\n flour</li><li>100 g butter</li></ul>"
    f"<h3>For the top</h3><ul><li>50 g sugar</li></ul><h2>Method</h2><p>{STEP}</p>"
)
MEALIE = {
    "name": "Biscuits",
    "recipe_servings": 8.0,
    "recipe_ingredient": [
        {"quantity": 200.0, "unit": {"name": "gram"}, "food": {"name": "flour"}, "note": ""},
        {"quantity": 1.0, "unit": None, "food": None, "note": "100 g butter"},
        {"title": "For the top", "quantity": 0, "food": None, "note": "50 g sugar"},
    ],
    "recipe_instructions": [{"title": "", "text": STEP}],
}
ENTRIES = [
    {"food": {"name": name}, "unit": {"name": "g"}, "amount": amount, "note": None}
    for name, amount in (("flour", 200.0), ("butter", "100.000"), ("sugar", 50))
]
ENTRIES.insert(2, {"food": None, "amount": 0, "note": "For the top", "is_header": True})
TANDOOR = {
    "name": "Biscuits",
    "servings": 8,
    "steps": [{"name": "", "instruction": STEP, "ingredients": ENTRIES}],
}


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


TANDOOR_ZIP = zipped({"recipe.json": json.dumps(TANDOOR), "image.jpg": b"\xff"})
KINDS = {
    "script": SCRIPT,
    "page": PAGE.format(SCRIPT, "<p>Try 1 kg of ham.</p>"),
    "single file": "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\n"
    f"Content-Type: text/html\n\n{PAGE.format(SCRIPT, '')}\n--b--",
    "unmarked page": PAGE.format("", BODY),
    "mealie": json.dumps(MEALIE),
    "mealie's server": json.dumps(MEALIE).replace("recipe_ing", "recipeIng"),
    "mealie zip": zipped({"biscuits.json": json.dumps(MEALIE), "original.webp": b"\xff"}),
    "tandoor": json.dumps(TANDOOR),
    "tandoor zip": zipped({"1.zip": TANDOOR_ZIP}),
}


def saved(folder, content):
    (path := folder / "saved").write_bytes(content.encode() if type(content) is str else content)
    return path


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_file_gives_the_same_recipe(tmp_path, lexicon, kind):
    recipe = read_recipe_file(saved(tmp_path, KINDS[kind]), lexicon)
    assert (recipe.title, recipe.servings, recipe.method) == ("Biscuits", 8, [STEP])
    listed = [(phrase.amount.grams, heading) for _, phrase, heading in recipe.phrases]
    assert listed == [(200, ""), (100, ""), (50, "For the top")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"1.zip": TANDOOR_ZIP, "2.zip": TANDOOR_ZIP}), "found 2"),
        (zipped({"a.json": " " * 20_000}), "larger than the limit"),
        (zipped({"word/document.xml": ""}), "not an export"),
        (TANDOOR_ZIP[:60], "cannot be opened"),
        (PAGE.format("", "<p>Chicken</p>"), "no recipe was found"),
        (json.dumps({"recipeIngredient": [1]}), "list of text lines"),
    ],
    ids=range(6),
)
def test_refusals(tmp_path, lexicon, monkeypatch, content, cause):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(VNutriError, match=f"saved: .*{cause}"):
        read_recipe_file(saved(tmp_path, content), lexicon)


def test_a_page_is_read_without_a_connection(tmp_path, isolated):
    page = saved(tmp_path, KINDS["page"])
    printed, addresses = isolated("-m", "vnutri", "recipe", page, "--json")
    # On import, urllib3 binds a socket to ::1 to see whether there is IPv6.
    assert json.loads(printed)["servings"] == 8 and addresses <= {"::1"}
    assert "connect(" not in (tmp_path / "trace").read_text()


def test_standard_input_a_file_and_python_agree(run, tmp_path, monkeypatch):
    text = "\n".join(["Honey cake", "Serves 8", *LINES, "", STEP])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode("utf-16"))))
    results = [json.loads(run("recipe", x, "--json").out) for x in ("-", saved(tmp_path, text))]
    for result in results:
        assert result["findings"] == estimate_recipe(text).to_dict()["findings"]
    assert (results[0]["title"], len(results[0]["ingredients"])) == ("Honey cake", 3)


DESCRIPTION = "\n".join(["So good with ice cream!", "", *LINES, "", "0:00 Eggs", "#cake"])
CHATTER = "My book: https://example.org\n\nWatch next\nChicken curry\nBeef stew\nApple pie"


@pytest.fixture
def video(tmp_path, example):
    return shutil.copy(example, tmp_path / "bake [a1].mp4")


def described(video, recipe=None, end_s=None):
    case = case_of(Footage.open(video, Quiet(), end_s=end_s), None, recipe)
    evidence = RECIPE.observe(case, Evidence())
    names = [file.name for file in other_files(Request(case))]
    return len(evidence.observations), names, " ".join(evidence.warnings)


@pytest.mark.parametrize(
    ("ending", "content"),
    [(".description", DESCRIPTION), (".info.json", json.dumps({"description": DESCRIPTION}))],
    ids=["text", "json"],
)
def test_a_description_with_a_list_is_the_recipe(video, tmp_path, ending, content):
    (path := video.with_suffix(ending)).write_text(content)
    count, names, said = described(video)
    assert (count, names) == (3, [path.name]) and path.name in said
    assert described(video, saved(tmp_path, "2 eggs")) == (1, ["saved"], "")
    count, _, said = described(video, end_s=3)
    assert count == 0 and "only a part" in said
    drop = take_in(tmp_path, Library(tmp_path / "results"))
    assert (drop.records, drop.media) == ([], [video])


@pytest.mark.parametrize(
    ("ending", "content", "said"),
    [
        (".description", CHATTER, ""),
        (".description", "", ""),
        (".description", "250 g Mehl\n100 g Zucker\n2 Eier", "not in English"),
        (".info.json", "{", "not the JSON"),
    ],
    ids=range(4),
)
def test_other_descriptions_are_not(video, ending, content, said):
    video.with_suffix(ending).write_text(content)
    count, names, warning = described(video)
    assert (count, names) == (0, []) and said in warning and bool(said) == bool(warning)


def test_a_batch_notices_a_description(video, lexicon):
    def digests():
        task = Task(Job("a", "", (video,)), Settings(lexicon))
        return task.stamp, task.inputs

    before = digests()
    video.with_suffix(".description").write_text(CHATTER)
    assert digests()[0] != before[0] and digests()[1] == before[1]
    video.with_suffix(".description").write_text(DESCRIPTION)
    assert digests()[1] != before[1]
