import numpy as np
import pytest

from vnutri import VNutriError
from vnutri.media.cook import Cook
from vnutri.media.paths import media_in
from vnutri.media.video import Video


@pytest.fixture
def awkward(data):
    return data / "awkward-media"


def pixels(*paths, time_s=1.0):
    cook = Cook(paths)
    frame = next(cook.frames([time_s]) if cook.parts else cook.photos())
    return np.asarray(frame.picture(), dtype=float)


@pytest.mark.parametrize(
    "name",
    "datastream.mp4 start10.mp4 noduration.webm raw.h264 reserved.mp4 cover.mp4 hlg.mov".split(),
)
def test_these_read_as_the_base_file_does(awkward, name):
    cook = Cook([awkward / name])
    assert cook.duration_s == pytest.approx(4, abs=0.01)
    assert [f.time_s for f in cook.frames(np.arange(40) / 10)] == pytest.approx(np.arange(40) / 10)
    assert np.abs(pixels(awkward / name) - pixels(awkward / "base.mp4")).mean() < (
        25 if "hlg" in name else 6
    )
    assert cook.warnings() == []


@pytest.mark.parametrize(("name", "turns"), [("rot90.mp4", 1), ("rot180.mp4", 2)])
def test_rotation_is_applied_once(awkward, name, turns):
    assert np.abs(pixels(awkward / name) - np.rot90(pixels(awkward / "base.mp4"), turns)).mean() < 1


def test_times_come_from_timestamps(awkward):
    assert Video(awkward / "vfr.mp4").times_s[20] == pytest.approx(2.0)
    assert len(Video(awkward / "editlist.mp4").times_s) == 27


def test_pixels_are_made_square(awkward):
    height, width, _ = pixels(awkward / "anamorphic.mp4").shape
    assert width / height == pytest.approx(16 / 9, abs=0.01)


def test_chapters_make_one_timeline(awkward):
    chapters = [path for path in media_in(awkward) if path.name.startswith("GX")]
    assert Cook(chapters).duration_s == pytest.approx(4)
    assert np.abs(pixels(*chapters, time_s=3) - pixels(awkward / "base.mp4", time_s=3)).mean() < 4


@pytest.mark.parametrize(
    ("name", "cause"), [("coveronly.m4a", "no video"), ("nomoov.mp4", "incomplete")]
)
def test_refusals(awkward, name, cause):
    with pytest.raises(VNutriError, match=f"{name}: .*{cause}"):
        Cook([awkward / name])


@pytest.mark.parametrize(
    ("name", "says", "last_s"),
    [("cut.mp4", "cut short", 0.5), ("damaged.mp4", "damaged or missing from", 3.5)],
)
def test_damage_is_read_past_and_named(awkward, name, says, last_s):
    cook = Cook([awkward / name])
    assert max(frame.time_s for frame in cook.every(0.1)) > last_s
    assert says in " ".join(cook.warnings())


def test_exif(awkward):
    upright = pixels(awkward / "photo.jpg")
    for name in ("exif6.jpg", "badexif.jpg"):
        assert np.abs(pixels(awkward / name) - np.rot90(upright, -1)).mean() < 4
