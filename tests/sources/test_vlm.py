"""The vision-language source, against servers on loopback."""

import base64
import contextlib
import io
import json
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import vnutri
from vnutri.common.progress import Quiet
from vnutri.language.lexicon import default_lexicon
from vnutri.networks.vlm import VlmChoice
from vnutri.sources.vlm.answers import read_answer

SMOL = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
PICTURE = Image.new("RGB", (32, 32))


def chat(text):
    return 200, json.dumps({"choices": [{"message": {"content": text}}]})


@contextlib.contextmanager
def serving(answer):
    """`answer` gives a status and a body for a picture and a question."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            image, question = request["messages"][0]["content"]
            jpeg = base64.b64decode(image["image_url"]["url"].partition(",")[2])
            asked.append((self.path, request["model"], self.headers["Authorization"]))
            status, body = answer(Image.open(io.BytesIO(jpeg)), question["text"])
            with contextlib.suppress(OSError):
                self.send_response(status)
                self.send_header("Location", "/elsewhere")
                self.end_headers()
                self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def by_name(estimate):
    return {row.name: row for row in estimate.ingredients}


def test_smolvlm2_behind_a_server_names_a_food(run, goulash):
    model = VlmChoice(SMOL).open(Quiet())
    options = ["--from", 8, "--to", 10.5, "--without", "speech", "--without", "caption", "--json"]
    with serving(lambda *shown: chat(model.ask(*shown))) as (address, asked):
        printed = run("estimate", goulash, *options, "--vlm", address, "--vlm-model", "smol")
    found = json.loads(printed.out)
    assert 2 <= len(asked) <= len(found["keyframes"]) + 2
    assert set(asked) == {("/v1/chat/completions", "smol", None)}
    assert any("vlm" in row["evidence"] for row in found["ingredients"] if row["name"] == "beef")
    assert found["provenance"]["models"]["vlm"] == f"smol at {address.removeprefix('http://')}"


def with_answers(goulash, listed):
    """Of the seconds in which the beef is cut."""

    def answer(_, question):
        return chat("Goulash" if "alone" in question else listed)

    with serving(answer) as (address, asked):
        for _ in range(2):
            found = vnutri.estimate(
                goulash, start_s=8, end_s=11, sources=(), vlm=address, vlm_model=listed
            )
    assert len(asked) <= len(found.keyframes) + 2, "the second estimate asked again"
    return found


def test_a_model_that_sight_bears_out_is_believed_beyond_it(goulash):
    found = with_answers(goulash, "- 900 g raw beef\n- lamb\n- caraway seeds\nTotal: 9000 kcal")
    beef = by_name(found)["beef"]
    assert beef.amount_source == "vlm" and 650 < beef.grams.value < 950
    assert by_name(found)["caraway seed"].evidence == ("vlm",)
    assert found.total["kcal"].value < 5000 and "9000 kcal" in str(found.warnings)


def test_a_model_that_makes_things_up_changes_no_row(goulash):
    found = with_answers(goulash, "1 cup of honey\n3 bananas\n200 g chocolate\n1 kg beef")
    assert not {"honey", "banana", "chocolate"} & set(by_name(found))
    assert by_name(found)["beef"].amount_source == "typical"
    assert "seldom agrees" in str(found.warnings)


def test_the_host_is_named_before_a_picture_is_sent(example, monkeypatch, caplog):
    monkeypatch.setattr(VlmChoice, "remote_host", "kitchen-server")
    with (
        serving(lambda *_: (500, caplog.text[-40:])) as (address, _),
        pytest.raises(vnutri.VNutriError, match="pictures to kitchen-server"),
    ):
        vnutri.estimate(example, sources=(), vlm=address, vlm_model="m")


@pytest.mark.parametrize(
    ("address", "host"),
    [
        ("http://localhost:11434", None),
        ("http://[::1]:8080/v1", None),
        ("https://me:secret@vlm.example/api/v1/", "vlm.example"),
        ("http://127.0.0.1.example", "127.0.0.1.example"),
    ],
)
def test_only_loopback_is_this_computer(address, host):
    choice = VlmChoice.of(address, "m")
    assert choice.remote_host == host and "secret" not in choice.label


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((404, '{"error": "model m not found"}'), "status 404.*model m not found"),
        ((401, ""), "VNUTRI_VLM_KEY"),
        ((307, ""), "status 307"),
        ((200, "<html>"), "no chat answer: '<html>'"),
        ((200, '{"choices": []}'), "no chat answer"),
        (chat(None), "no chat answer"),
        (chat("x" * 2_000_000), "limit of 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_reply_names_the_server_and_the_cause(reply, cause, monkeypatch):
    monkeypatch.setenv("VNUTRI_VLM_KEY", "key")
    with (
        serving(lambda *_: reply) as (address, asked),
        pytest.raises(vnutri.VNutriError, match=f"^m at 127.0.0.1:.*{cause}"),
    ):
        VlmChoice(address, "m").open(Quiet()).ask(PICTURE, "?")
    assert asked == [("/v1/chat/completions", "m", "Bearer key")]


def test_a_model_that_thinks_first_is_given_more_room():
    replies = iter([chat("<think>It may be"), chat("<think>It may be milk.</think> egg")])
    with serving(lambda *_: next(replies)) as (address, _):
        assert VlmChoice(address, "m").open(Quiet()).ask(PICTURE, "?") == "egg"


def test_a_slow_server_and_a_dead_one(run, example):
    with (
        serving(lambda *_: time.sleep(0.5) or chat("egg")) as (address, _),
        pytest.raises(vnutri.VNutriError, match=r"no answer within 0\.05 s"),
    ):
        VlmChoice(address, "m", 0.05).open(Quiet()).ask(PICTURE, "?")
    with socket.socket() as held:  # Bound, so that nothing else has the port, but not listening.
        held.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{held.getsockname()[1]}"
        printed = run("estimate", example, "--vlm", address, "--vlm-model", "m", code=1)
    assert "is the server running?" in printed.err and not printed.out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--vlm", "localhost:11434"], "not a Hugging Face name"),
        (["--vlm", "http://localhost:1"], "--vlm-model"),
        (["--vlm", "ftp://localhost", "--vlm-model", "m"], "not the address"),
        (["--vlm-model", "m"], "needs --vlm"),
    ],
)
def test_options_are_checked_before_any_work(run, options, cause):
    assert cause in " ".join(run("estimate", "missing.mp4", *options, code=1).err.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. **3 raw eggs**\n2. 200 g cooked rice", {"egg": 150, "cooked rice": 200}),
        ('["2 eggs", "butter"]', {"egg": 100, "butter": None}),
        ("- Eggs: 2, raw\n- Butter (20 g)", {"egg": 100, "butter": 20}),
        ("The cook is using eggs and milk, but no flour.", {"egg": None, "milk": None}),
        ("None.", {}),
    ],
)
def test_answers_in_any_form(text, expected, lexicon):
    phrases, unread = read_answer(text, lexicon)
    assert {p.food.name: p.amount and round(p.amount.grams) for _, p in phrases} == expected
    assert not unread


@given(st.lists(st.sampled_from(["egg", "2", "g", "\n", ", ", " ", "0/0", "{", "1e9", "no", "."])))
def test_no_answer_names_a_family_twice(pieces):
    phrases, _ = read_answer("".join(pieces), default_lexicon())
    assert [phrase.food.name for _, phrase in phrases] in ([], ["egg"])
