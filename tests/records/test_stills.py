import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

from vnutri.media.cook import Cook
from vnutri.media.frame import to_jpeg
from vnutri.networks import faces
from vnutri.networks.hub import HubModel
from vnutri.records import stills
from vnutri.records.pictures import stored_stills
from vnutri.records.results import Record


@pytest.fixture(scope="module")
def portrait(data):
    """A frame of a presenter, and the middle of the face as shares of it (model-labelled)."""
    frame = next(Cook([data / "recipe-videos" / "shakshuka.webm"]).frames([10.7]))
    return frame.picture(900), (0.3, 0.24, 0.58, 0.42)


def detail(picture, box):
    part = picture.crop(tuple(np.multiply(box, picture.size * 2))).convert("L").resize((32, 32))
    return np.abs(np.diff(np.asarray(part, float), 2, axis=0)).mean()


def test_faces_are_blurred_in_reports_and_in_stored_stills(
    run, portrait, tmp_path, monkeypatch, find_faces
):
    monkeypatch.setattr(faces, "find_faces", find_faces)
    picture, box = portrait
    picture.save(tmp_path / "cook.png")
    run("estimate", tmp_path / "cook.png", "--report", tmp_path / "cook.html")
    run("batch", tmp_path, "--out", tmp_path / "out")
    record = Record(tmp_path / "out" / "cook.json")
    embedded = re.findall(r'base64,([^"]+)', (tmp_path / "cook.html").read_text())
    stored = [path.read_bytes() for path in record.files_dir.glob("*.jpg")]
    assert embedded and stored

    (old := record.files_dir / "still-7.jpg").write_bytes(to_jpeg(picture))  # As 0.1.0 stored it.
    served = stored_stills(record)[0.007]
    for jpeg in (*map(base64.b64decode, embedded), *stored, served, old.read_bytes()):
        shown = Image.open(io.BytesIO(jpeg))
        assert detail(shown, box) < detail(picture, box) / 4
        assert detail(shown, (0, 0.7, 1, 1)) > 0.9 * detail(picture, (0, 0.7, 1, 1))


def test_without_the_detector_there_are_no_pictures(run, example, tmp_path, monkeypatch, caplog):
    (tmp_path / "model.safetensors").write_text("cut")
    monkeypatch.setattr(faces, "OWL_VIT", HubModel("a/b", ("model.safetensors",), 1, "faces"))
    monkeypatch.setattr(HubModel, "_download", lambda *_: tmp_path)
    monkeypatch.setattr(stills, "_can_find_faces", stills._can_find_faces.__wrapped__)
    run("estimate", example, "--report", tmp_path / "a.html")
    assert "<img" not in (tmp_path / "a.html").read_text() and "left out" in caplog.text
