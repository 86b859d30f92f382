"""A review page that runs no model, with a filmed dish to correct."""

import itertools
import socket
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import av
import numpy as np
import pytest
import uvicorn

from vnutri.common.progress import Quiet
from vnutri.estimation.findings import Findings
from vnutri.estimation.itemised.itemise import itemise
from vnutri.foods.amount import Amount
from vnutri.records import stills
from vnutri.records.pictures import take_pictures
from vnutri.records.results import Record, save_result
from vnutri.review.library import Library
from vnutri.review.server import make_app
from vnutri.selection.footage import Footage
from vnutri.sources.evidence import Observation


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Twelve seconds of picture, and sound that goes on after it, as cameras' does. It is WebM,
    which Firefox plays without the system's codecs."""
    path = tmp_path_factory.mktemp("clip") / "cook.webm"
    with av.open(path, "w") as file:
        picture, sound = (
            file.add_stream("libvpx", 5),
            file.add_stream("libopus", 8000, layout="mono"),
        )
        picture.codec_context.width, picture.codec_context.height = 160, 90
        for number in range(60):
            pixels = np.full((90, 160, 3), (4 * number, 120, 60), np.uint8)
            file.mux(picture.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 100_000), np.float32), "flt", "mono")
        silence.sample_rate, silence.pts = 8000, 0
        file.mux([*picture.encode(None), *sound.encode(silence), *sound.encode(None)])
    return path


@pytest.fixture(scope="session")
def serve(lexicon):
    """Serves a folder from this process, whose models are loaded, and gives the address."""

    @contextmanager
    def serve(folder):
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = make_app(Library(folder), lexicon, "secret")
        server = uvicorn.Server(
            uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)
        )
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/?token=secret"
        server.should_exit = True
        thread.join()

    return serve


@pytest.fixture(scope="module")
def served(tmp_path_factory, lexicon, clip, serve):
    """Its `folder` and `address`. `new_dish()` saves a dish there, and gives its address."""
    folder, numbers = tmp_path_factory.mktemp("served"), itertools.count()
    times_s = {"olive oil": 1, "onion": 2, "chicken": 4, "rice": 6, "peas": 8, "butter": 9}
    seen = [Observation(lexicon[name], "speech", 1.0, at) for name, at in times_s.items()]
    seen += [
        Observation(lexicon[n], "speech", 1.0, None, Amount(5, 0.1)) for n in ("salt", "cumin")
    ]

    def new_dish(title="chicken and rice"):
        record = Record(folder / f"{next(numbers)}-5f3a9c01b2d4.json")
        found = Findings("home", tuple(seen), title=title, files=(clip.name,), duration_s=12.0)
        save_result(estimate := itemise(found), record.path)
        take_pictures(Footage.open([clip], Quiet()), estimate).save(record)
        return f"{address}#{Library.id_of(record)}"

    with pytest.MonkeyPatch.context() as patch, serve(folder) as address:
        patch.setattr(stills, "_can_find_faces", lambda: True)
        yield SimpleNamespace(folder=folder, address=address, new_dish=new_dish)
