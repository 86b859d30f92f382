"""What is a run of stills, how it is timed, and that it is read as a video is."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageFile

from vnutri import VNutriError
from vnutri.media.cook import Cook
from vnutri.media.paths import choose_media
from vnutri.media.runs import runs_among, time_run

TENS = list(range(0, 100, 10))


@pytest.mark.parametrize(
    ("times_s", "interval_s", "duration_s"),
    [
        (TENS, None, 100),
        (TENS, 3, 100),
        (TENS, 0, 0),
        (TENS[:7], None, 0),
        (TENS[:2], 5, 20),
        ([0], 5, 0),
        ([None] * 7, None, 0),
        ([None] * 8, None, 80),
        ([None] * 3, 30, 90),
        ([5] * 8, 2, 16),
        ([0, 3, *[None] * 6], 2, 16),
        ([4 * 3600 * i for i in range(9)], None, 0),
    ],
)
def test_what_is_a_run(save_run, tmp_path, times_s, interval_s, duration_s):
    cook = Cook(save_run(tmp_path, times_s), interval_s=interval_s)
    assert (cook.duration_s, cook.is_stills) == (duration_s, duration_s > 0)
    assert len(list(cook.photos())) == (0 if duration_s else len(times_s))


@pytest.mark.parametrize(
    ("times_s", "interval_s", "words"),
    [
        (TENS, None, None),
        ([None] * 9, 4, None),
        ([None] * 9, None, "order of their names and 10 s apart"),
        ([5] * 9, 4, "do not tell them apart"),
        (TENS, 4, "interval is not used"),
        ([0], 4, "interval is not used"),
        ([*TENS, None, 110], None, "placed by name among the others: IMG_11.jpg"),
        ([*TENS, 5], None, "IMG_11.jpg was taken before IMG_10.jpg"),
    ],
)
def test_doubtful_timing_is_told(save_run, tmp_path, times_s, interval_s, words):
    warnings = Cook(save_run(tmp_path, times_s), interval_s=interval_s).warnings()
    assert [words in warning for warning in warnings] == [True] * bool(words)


@given(
    st.lists(st.none() | st.integers(0, 20) | st.floats(0, 5000), min_size=2, max_size=40),
    st.randoms(use_true_random=False),
)
def test_every_still_gets_a_time_of_its_own_whatever_order_it_is_given_in(taken, random):
    paths = [Path(f"{i}.jpg") for i in range(len(taken))]
    taken_s = 1.7e9 + np.array(taken, float).round(3)
    timing = time_run(paths, taken_s, None)
    assert sorted(timing.paths) == sorted(paths)
    assert timing.times_s[0] == 0 and np.diff(timing.times_s).min() > 0.0009
    order = random.sample(range(len(paths)), len(paths))
    again = time_run([paths[i] for i in order], taken_s[order], None)
    assert (again.paths, again.times_s.tolist()) == (timing.paths, timing.times_s.tolist())
    shift_s = timing.times_s - taken_s[[int(path.stem) for path in timing.paths]]
    if "one cook" in "".join(timing.notes):
        assert timing.paths == paths and set(np.diff(timing.times_s)) == {10}
    else:
        assert np.nanmax(shift_s) - np.nanmin(shift_s) < 1.05


def test_fractions_of_a_second_are_kept_and_equal_times_share_their_second(save_run, tmp_path):
    cook = Cook(save_run(tmp_path, [0, 0.3, 0.76, 2, 2, 2, 2, 300]))
    assert cook.ticks(1).tolist() == [0, 0.3, 0.76, 2, 2.25, 2.5, 2.75, 300]


@pytest.mark.parametrize(
    ("times_s", "interval_s", "sizes"),
    [
        ([None] * 50, None, []),
        ([None] * 50, 30, [50]),
        ([day * 86400 + meal * 15000 + i * 9 for day, meal, i in np.ndindex(3, 3, 3)], None, []),
        (range(0, 9000, 300), None, []),
        ([*TENS, 2000, 2010], None, [12]),
        ([*TENS, 9000, *(20_000 + t for t in TENS)], None, [10, 10]),
        ([*TENS[:5], None, *TENS[5:], None], None, [11]),
        (range(0, 2 * 86400, 30), None, [2880, 2880]),
        (TENS, 0, []),
    ],
)
def test_which_of_a_folders_photos_are_runs(times_s, interval_s, sizes):
    assert list(map(len, runs_among(np.array(times_s, float), interval_s))) == sizes


def test_frames_are_the_nearest_stills_of_the_stretch_each_once(save_run, tmp_path):
    paths = save_run(tmp_path, [0, 1, 2, 50, 51, 200, 400, 401])
    frames = list(Cook(paths).frames([0.4, 0.45, 120, 390]))
    assert [frame.time_s for frame in frames] == [0, 51, 400]
    assert [frame.picture().getpixel((0, 0))[0] for frame in frames] == pytest.approx(
        [0, 4, 6], abs=1.5
    )
    assert [frame.time_s for frame in Cook(paths, 3, 390).frames([3, 389])] == [50, 200]
    assert [frame.time_s for frame in Cook(paths).every(100)] == [1, 50, 200, 401]
    assert len(list(Cook(paths).at_rate(1, lambda frame: frame.time_s))) == 402
    with pytest.raises(VNutriError, match="no still was taken from 1:00 to 2:00"):
        Cook(paths, 60, 120)


def test_a_run_follows_a_video_and_a_few_photos_do_not(save_run, example, tmp_path):
    paths = save_run(tmp_path, TENS)
    cook = Cook([example, *paths])
    assert cook.ticks(9).tolist()[2:] == [18 + time_s for time_s in TENS]
    assert (len(cook.videos), cook.duration_s) == (1, 118)
    cook = Cook([example, *paths[:3]], interval_s=5)
    assert (cook.duration_s, len(list(cook.photos()))) == (18, 3)


def test_damaged_stills_are_named_and_passed_over(save_run, tmp_path):
    paths = save_run(tmp_path, range(12), [Image.effect_noise((99, 99), 60)] * 12)
    for i, kept_bytes in ((0, 2), (4, 2000), (11, 0)):
        paths[i].write_bytes(paths[i].read_bytes()[:kept_bytes])
    given, warnings = choose_media(tmp_path)
    cook = Cook(given)
    assert [frame.time_s for frame in cook.every(0.5)] == [1, 2, 3, 5, 6, 7, 8, 9, 10]
    assert warnings == ["IMG_12.jpg is left out: the file is empty."]
    assert cook.warnings() == ["Damaged, and left out of the stills: IMG_1.jpg, IMG_5.jpg."]


def test_a_clock_that_jumps_and_a_bad_interval_are_errors(save_run, tmp_path):
    paths = save_run(tmp_path, [*TENS, 10**7])
    with pytest.raises(VNutriError, match=r"longest gap is from IMG_10\.jpg to IMG_11\.jpg"):
        Cook(paths)
    for interval_s in (-1, float("nan"), 10**6):
        with pytest.raises(VNutriError, match="the interval must be"):
            Cook(paths, interval_s=interval_s)


def test_opening_decodes_nothing_and_a_still_no_more_than_is_asked(save_run, tmp_path, monkeypatch):
    paths = save_run(tmp_path, TENS, [Image.new("RGB", (2560, 1920))] * 10)
    decoded, load = set(), ImageFile.ImageFile.load
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda p: decoded.add(p.size) or load(p))
    cook = Cook(paths)
    assert not decoded
    (frame,) = cook.frames([0])
    assert decoded == {frame.picture(640).size} == {(640, 480)}
    assert frame.picture(2000).size == (2000, 1500)
