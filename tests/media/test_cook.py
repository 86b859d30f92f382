import io

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from vnutri import VNutriError
from vnutri.media.cook import Cook
from vnutri.media.frame import to_jpeg
from vnutri.media.paths import choose_media
from vnutri.media.writing import write_video


def level_of(number):
    return 20 + number * 7 % 200


@pytest.fixture(scope="module")
def counting(tmp_path_factory):
    """Each frame's grey level tells its number. Long enough that reading it seeks."""
    path = tmp_path_factory.mktemp("media") / "counting.mp4"
    greys = (Image.new("RGB", (32, 32), (level_of(n),) * 3) for n in range(1500))
    write_video(path, greys, 10, g="40", bf="3", crf="5", sc_threshold="0")
    return path


@given(st.sets(st.integers(0, 2999), min_size=1, max_size=8))
def test_the_frame_at_a_time_is_that_frame(counting, numbers):
    wanted = sorted(numbers)
    frames = list(Cook([counting, counting]).frames(np.array(wanted) / 10))
    assert [round(frame.time_s * 10) for frame in frames] == wanted
    levels = [np.asarray(frame.picture()).mean() for frame in frames]
    assert levels == pytest.approx([level_of(n % 1500) for n in wanted], abs=3)


def test_slack_takes_key_frames_but_stays_in_the_stretch(counting):
    times_s = [frame.time_s for frame in Cook([counting], 9, 31).every(2, slack_s=3)]
    assert min(times_s) >= 9 and max(times_s) <= 31
    assert {16, 20, 24} <= set(times_s) and 18 not in times_s


@pytest.mark.parametrize(("start_s", "end_s"), [(200, None), (5, 5), (-1, 4), (float("nan"), 4)])
def test_an_impossible_stretch_is_refused(counting, start_s, end_s):
    with pytest.raises(VNutriError, match="stretch"):
        Cook([counting], start_s, end_s)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:150\n#EXTINF:150,\n{}\n#EXT-X-ENDLIST\n"),
        ("list.mp4", "ffconcat version 1.0\nfile {}\n"),
    ],
)
def test_a_playlist_opens_no_other_file(counting, name, text):
    counting.with_name(name).write_text(text.format(counting.name))
    with pytest.raises(VNutriError, match="not a video or photo"):
        Cook([counting.with_name(name)])


def test_a_name_that_looks_like_a_protocol_is_a_file(counting, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "concat:a%d.mp4").write_bytes(counting.read_bytes())
    assert Cook(choose_media("concat:a%d.mp4")[0]).duration_s == 150


def test_tags_in_another_encoding_do_no_harm(tmp_path):
    out = io.BytesIO()
    with av.open(out, "w", format="mp4") as container:
        container.metadata["title"] = "cafXX"
        stream = container.add_stream("libx264", 1, width=32, height=32)
        container.mux([*stream.encode(av.VideoFrame(32, 32, "yuv420p")), *stream.encode(None)])
    (tmp_path / "old.mp4").write_bytes(out.getvalue().replace(b"cafXX", b"caf\xe9\xff"))
    assert Cook([tmp_path / "old.mp4"]).duration_s == 1


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic"])
def test_photos(tmp_path, suffix):
    Image.new("RGB", (64, 48), (200, 40, 40)).save(tmp_path / f"plate.{suffix}")
    (photo,) = Cook([tmp_path / f"plate.{suffix}"]).photos()
    assert photo.picture().getpixel((9, 9)) == pytest.approx((200, 40, 40), abs=5)


def test_limits(tmp_path, counting):
    Image.new("1", (13_000, 13_000)).save(tmp_path / "huge.png")
    with pytest.raises(VNutriError, match="150 megapixels"):
        Cook([tmp_path / "huge.png"])
    with pytest.raises(VNutriError, match="limit of 24"):
        Cook([counting] * 600)


def test_a_still_carries_no_location(tmp_path):
    exif = Image.Exif()
    exif.get_ifd(0x8825)[1] = "N"
    Image.new("RGB", (8, 8)).save(tmp_path / "home.jpg", exif=exif, comment="12 Home Street")
    jpeg = to_jpeg(next(Cook([tmp_path / "home.jpg"]).photos()).picture())
    assert b"Exif" not in jpeg and b"Home Street" not in jpeg


def test_a_folder_is_read_in_recording_order(tmp_path):
    names = ["clip2.mp4", "clip10.mp4", "GX010042.MP4", "GX020042.MP4", "GX010043.MP4"]
    for name in (*names, "._clip2.mp4", "notes.txt"):
        (tmp_path / name).write_text("x")
    assert [path.name for path in choose_media(tmp_path)[0]] == names
