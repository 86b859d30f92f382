import os
import re
import shutil
import subprocess
import sys
from datetime import datetime, timedelta
from functools import cache
from hashlib import sha256
from pathlib import Path

import pytest
import torch
from hypothesis import settings
from PIL import Image
from PIL.ExifTags import IFD, Base
from playwright.sync_api import expect, sync_playwright

from vnutri.cli import main
from vnutri.example.omelette import make_example
from vnutri.foods.table import default_table
from vnutri.language.lexicon import default_lexicon
from vnutri.networks import faces
from vnutri.networks.siglip import ImageTower

# Must be set before Triton is first imported. It has no effect on the CPU kernel.
if not os.path.exists("/dev/nvidia0"):
    os.environ["TRITON_INTERPRET"] = "1"

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")
expect.set_options(timeout=30_000)


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder of real data beside the checkout, which is not part of the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        missing(f"no real data at {folder}")
    return folder


@pytest.fixture(scope="session")
def data(shared):
    return shared / "data"


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory, worker_id):
    """The processes of one run share it."""
    folder = tmp_path_factory.getbasetemp()
    folder = folder if worker_id == "master" else folder.parent
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VNUTRI_CACHE", str(folder / "cache"))
        yield


@pytest.fixture(scope="session", autouse=True)
def each_picture_once():
    """Many tests show the image model the same pictures, which would take half of the run."""
    tokens, known = ImageTower.tokens, {}

    def known_tokens(tower, pixels):
        keys = [
            (tower, sha256(image.float().numpy(force=True).tobytes()).digest()) for image in pixels
        ]
        if new := {key: i for i, key in enumerate(keys) if key not in known}:
            known.update(zip(new, tokens(tower, pixels[list(new.values())]), strict=True))
        return torch.stack([known[key] for key in keys])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ImageTower, "tokens", known_tokens)
        yield


@pytest.fixture(scope="session", autouse=True)
def find_faces():
    """The detector is slow, so it finds nothing unless a test puts this, the real one, back."""
    real = faces.find_faces
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(faces, "find_faces", lambda _: [])
        yield real


@pytest.fixture(scope="session")
def lexicon():
    return default_lexicon()


@pytest.fixture(scope="session")
def table():
    return default_table()


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    path = tmp_path_factory.mktemp("example") / "example.mp4"
    make_example(path)
    return path


@pytest.fixture(scope="session")
def goulash(data):
    return data / "recipe-videos" / "hungarian_goulash.webm"


@pytest.fixture(scope="session")
def save_run():
    """Writes IMG_1.jpg and so on, each with an EXIF time unless its time is None."""

    def save_run(folder, times_s, pictures=None):
        folder.mkdir(parents=True, exist_ok=True)
        paths = [folder / f"IMG_{i + 1}.jpg" for i in range(len(times_s))]
        for i, time_s in enumerate(times_s):
            exif = Image.Exif()
            if time_s is not None:
                taken = datetime(2024, 3, 4, 12) + timedelta(seconds=time_s)
                tags = exif.get_ifd(IFD.Exif)
                tags[Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
                tags[Base.SubsecTimeOriginal] = f"{taken.microsecond // 1000:03}"
            picture = pictures[i] if pictures else Image.new("RGB", (32, 24), (i % 256, 90, 60))
            picture.save(paths[i], exif=exif, quality=90, comment=str(i))
        return paths

    return save_run


@pytest.fixture
def run(capfd, monkeypatch):
    """The command, in this process so that models load once."""

    def run(*arguments, code=0):
        capfd.readouterr()
        monkeypatch.setattr(sys, "argv", ["vnutri", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        printed = capfd.readouterr()
        assert stopped.value.code == code, printed.err
        return printed

    return run


def launch_chromium(playwright, downloads):
    quiet = ("background-networking", "component-update", "sync", "quic", "gpu")
    return playwright.chromium.launch(
        executable_path=shutil.which("chromium"),
        args=[f"--disable-{name}" for name in quiet],
        downloads_path=downloads,
    )


def launch_firefox(playwright, downloads):
    """Its own errands go to a proxy on loopback that is not there, and so go nowhere."""
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        missing("needs Firefox")
    proxy = {"type": 1, "failover_direct": False, "allow_bypass": False}
    for scheme in ("http", "ssl"):
        proxy |= {scheme: "127.0.0.1", f"{scheme}_port": 9}
    settings = {f"network.proxy.{name}": value for name, value in proxy.items()}
    settings |= {"network.dns.disabled": True, "network.trr.mode": 5}
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=path,
        firefox_user_prefs=settings,
        downloads_path=downloads,
    )


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session")
def browsers(downloads):
    launchers = {"chromium": launch_chromium, "firefox": launch_firefox}
    with sync_playwright() as playwright:
        yield cache(lambda engine: launchers[engine](playwright, downloads))


@pytest.fixture
def engine():
    """Parametrise it to run a test in Firefox too."""
    return "chromium"


@pytest.fixture
def page(browsers, engine):
    """Fails the test if the page throws, or asks for anything that is not on this computer."""
    faults, local = [], ("http://127.0.0.1:", "file:", "data:", "blob:")
    with browsers(engine).new_context() as context:
        context.set_default_timeout(90_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda r: r.url.startswith(local) or faults.append(r.url))
        yield context.new_page()
    assert not faults


@pytest.fixture
def isolated(tmp_path):
    """Runs Python where there is loopback alone. Gives its output, and every address it tried."""
    fence = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && "$@"', "-"]
    calls = "trace=connect,bind,sendto,sendmsg,sendmmsg"
    command = [*fence, "strace", "-f", "--seccomp-bpf", "-e", calls, "-o", tmp_path / "trace"]
    if not shutil.which("unshare") or subprocess.run([*command, "true"]).returncode:
        missing("needs strace, ip and a network namespace")

    def isolated(*arguments):
        printed = subprocess.check_output([*command, sys.executable, *arguments], text=True)
        named = r'inet_(?:addr\(|pton\(AF_INET6, )"(?:::ffff:)?([^"]+)"'
        return printed, set(re.findall(named, (tmp_path / "trace").read_text(errors="replace")))

    return isolated
