import os
import shutil
import time
from itertools import product

import pytest
from fastapi.testclient import TestClient

from vnutri import estimate, estimate_recipe
from vnutri.common.progress import Quiet
from vnutri.networks.vlm import VlmChoice
from vnutri.records.inbox import remove_abandoned
from vnutri.records.pictures import Pictures, sources_in
from vnutri.records.results import Record, save_result
from vnutri.review import uploads
from vnutri.review.library import Library
from vnutri.review.server import make_app
from vnutri.selection.footage import Footage

UPLOAD = f"/api/uploads/{'a' * 32}"


@pytest.fixture
def folder(tmp_path):
    save_result(estimate_recipe(["2 eggs"]), tmp_path / "results" / "a.json")
    save_result(estimate_recipe(["1 onion"]), tmp_path / "private.json")
    return tmp_path / "results"


@pytest.fixture
def client(folder, lexicon):
    with TestClient(
        make_app(Library(folder), lexicon, "secret"), "http://127.0.0.1:8123"
    ) as client:
        client.get("/?token=secret")
        yield client


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "127.0.0.1.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_are_refused(client, headers):
    assert client.get("/api/results").status_code == 200
    assert client.get("/api/results", headers=headers).status_code == 403
    assert (
        client.put(UPLOAD, params={"name": "a.mp4"}, content=b"x", headers=headers).status_code
        == 403
    )


def test_nothing_outside_the_results_is_served(client, folder):
    (folder / "link.json").symlink_to(folder.parent / "private.json")
    (listed,) = client.get("/api/results").json()
    for path in (
        "/static/%2e%2e/server.py",
        "/api/results/..%2fprivate",
        f"/api/results/{listed['id']}/video/0",
        "/docs",
    ):
        assert client.get(path).status_code == 404


def test_uploads_are_limited_and_stay_in_their_folder(client, folder, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_UPLOAD_BYTES", 10)
    assert client.put(UPLOAD, params={"name": "a.mp4"}, content=b"x" * 11).status_code == 413
    assert client.put(UPLOAD, params={"name": "a.html"}, content=b"x").status_code == 400
    assert client.put(UPLOAD, params={"name": "../../../up.mp4"}, content=b"x").status_code == 200
    (stored,) = folder.parent.rglob("up.mp4")
    assert stored.is_relative_to(folder)


def test_a_damaged_result_is_listed_with_its_reason(client, folder):
    (folder / "b.json").write_text("[]")
    assert sorted("error" in entry for entry in client.get("/api/results").json()) == [False, True]


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"row": "egg", "amount": "heaps"},
        {"row": "ham", "amount": "1 g"},
        {"add": "zorblax"},
        {"settings": {"servings": 0}},
        {"settings": {"cooked_weight_g": "1.500"}},
        {"add": "9999999 kg butter"},
    ],
)
def test_a_bad_change_is_explained_and_not_saved(client, folder, change):
    (listed,) = client.get("/api/results").json()
    answer = client.post(f"/api/results/{listed['id']}/changes", json=change)
    assert answer.status_code == 400 and answer.json()["error"]
    assert not (folder / "a.corrections.json").exists()


def test_nothing_is_answered_without_the_token(client, folder):
    (listed,) = client.get("/api/results").json()
    dish = f"/api/results/{listed['id']}"
    paths = [
        "/",
        "/static/main.js",
        "/api/results",
        dish,
        f"{dish}/video/0",
        f"{dish}/undo",
        UPLOAD,
    ]
    client.cookies.clear()
    for path, method in product(paths, ("GET", "POST", "PUT", "DELETE")):
        for params in ({}, {"token": ""}, {"token": "wröng"}):
            answer = client.request(method, path, params=params)
            assert answer.status_code == 403 and "set-cookie" not in answer.headers
    assert (folder / "a.json").exists()


def test_delete_removes_only_a_result_and_its_own_files(client, folder):
    mine = [folder / "notes.json", folder / "b.json", folder / "a.files" / "thesis.txt"]
    mine[2].parent.mkdir()
    for path, text in zip(mine, ('{"a": 1}', '{"format": 1}', "text"), strict=True):
        path.write_text(text)
    (folder / "a.files" / "still-1.jpg").write_text("x")
    answers = [client.delete(f"/api/results/{e['id']}") for e in client.get("/api/results").json()]
    assert sorted(answer.status_code for answer in answers) == [200, 400, 400]
    assert {p for p in folder.rglob("[!.]*") if p.is_file()} == set(mine)


def test_no_video_stays_from_an_interrupted_upload(folder, lexicon, monkeypatch):
    def videos():
        return sorted(path.name for path in folder.rglob("*.mp4"))

    for killed in (folder / ".uploads-abc123_x" / ("b" * 32), folder / ".uploads-of_users" / "x"):
        killed.mkdir(parents=True)
        (killed / f"{killed.name[0]}.mp4").write_text("x")
    with TestClient(make_app(Library(folder), lexicon, "t"), "http://localhost") as client:
        assert videos() == ["x.mp4"]
        client.put(UPLOAD, params={"name": "a.mp4", "token": "t"}, content=b"x")
        remove_abandoned(folder)  # As a second page on the same folder does.
        assert videos() == ["a.mp4", "x.mp4"]
        client.put(UPLOAD, params={"name": "b.insv"}, content=b"x")
        assert videos() == ["a.mp4", "x.mp4"]  # A bad file costs no other.
        client.delete(UPLOAD)
        assert videos() == ["x.mp4"]

    monkeypatch.setattr(uploads, "ABANDONED_AFTER_S", 0.2)
    with TestClient(make_app(Library(folder), lexicon, "t"), "http://localhost") as client:
        client.put(UPLOAD, params={"name": "a.mp4", "token": "t"}, content=b"x").raise_for_status()
        for _ in range(200):
            time.sleep(0.05 * ("a.mp4" in videos()))
        assert videos() == ["x.mp4"] and "cut off" in client.post(UPLOAD).json()["error"]


@pytest.mark.parametrize(
    "place", ["in/renamed.mp4", "in/day 1/a.mp4", "other/a.mp4", "results/a.mp4"]
)
def test_moved_footage_is_found_again(client, folder, example, place):
    (was := folder.parent / "in" / "a.mp4").parent.mkdir()
    footage = Footage.open(shutil.copy(example, was), Quiet())
    save_result(estimate(was), folder / "a.json")
    Pictures(sources_in(footage), {}).save(Record(folder / "a.json"))
    os.renames(was, folder.parent / place)
    dish = f"/api/results/{client.get('/api/results').json()[0]['id']}"
    assert client.post(f"{dish}/find").json()["has_footage"]
    assert client.get(dish).json()["videos"] == [[0, 18]]
    assert client.get(f"{dish}/video/0").content == example.read_bytes()


def test_the_page_says_where_pictures_go(client, folder, lexicon):
    assert "Everything stays on this computer" in client.get("/").text
    app = make_app(Library(folder), lexicon, "secret", vlm=VlmChoice("http://vlm.example", "m"))
    text = TestClient(app, "http://127.0.0.1:8123").get("/?token=secret").text
    assert "sent to vlm.example" in text and "Everything stays" not in text
