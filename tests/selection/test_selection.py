import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vnutri.estimation.features import Features
from vnutri.selection.cooks import find_cooks, is_one_cook
from vnutri.selection.keyframes import WindowScores, choose_keyframes
from vnutri.selection.scan import Moments, Scan
from vnutri.selection.strategies import sample_frames

NO_MOMENTS = Moments(*[np.zeros(0, int)] * 4)


def test_keyframes_are_the_best_windows_without_near_duplicates():
    times_s = np.array([0.0, 1, 10, 20, 100, 200])
    addition = np.array([0.8, 0.9, 0.7, 0.6, 0.5, 0.01])
    embeddings = np.eye(6, dtype=np.float32)[[0, 1, 1, 3, 1, 5]]
    chosen = choose_keyframes(WindowScores(times_s, addition, addition), embeddings)
    assert [keyframe.time_s for keyframe in chosen] == [1, 20, 100]


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        ("dish-only", []),
        ("gt", [0, 5]),
        ("pred-2", [1, 4]),
        ("pred-all", [1, 3, 4]),
        ("uni-3", [1, 3, 5]),
    ],
)
def test_strategies(strategy, expected):
    addition = np.array([0.1, 0.9, 0.2, 0.6, 0.8, 0.3])
    assert sample_frames(strategy, addition, labelled=[5, 0]).tolist() == expected


@given(st.sampled_from(["pred", "rand", "uni"]), st.integers(1, 250), st.integers(1, 250))
def test_a_budget_gives_that_many_different_frames(kind, budget, frames):
    chosen = sample_frames(f"{kind}-{budget}", np.linspace(0, 1, frames))
    assert len(set(chosen)) == len(chosen) == min(budget, frames)
    assert chosen.max() < frames


def test_cooks_are_parted_by_long_breaks_and_not_bridged_by_stray_frames():
    times_s = np.arange(0.0, 7200, 4)
    has_food = np.zeros(len(times_s))
    for start_s, end_s in ((600, 900), (1500, 1700), (2700, 2704), (3700, 4000)):
        has_food[(times_s >= start_s) & (times_s <= end_s)] = 1
    blank = np.zeros((len(times_s), 1))
    scan = Scan(times_s, blank, blank, times_s, times_s < 0, True, 0, 7200, NO_MOMENTS)
    assert find_cooks(scan, has_food) == [(580, 1720), (3680, 4020)]
    assert find_cooks(scan, 0 * has_food) == []


@pytest.mark.parametrize("step_s", [1, 10, 30, 120])
def test_cooks_are_found_in_stills_however_far_apart(step_s):
    times_s = np.arange(0.0, 16 * 3600, step_s)
    has_food = ((times_s % 30_000 >= 3600) & (times_s % 30_000 <= 4800)) | (times_s == 6000)
    blank = np.zeros((len(times_s), 1))
    scan = Scan(
        times_s, blank, blank, times_s, times_s < 0, True, 0, 16 * 3600, NO_MOMENTS, is_stills=True
    )
    cooks, margin_s = find_cooks(scan, has_food), max(20, 2 * step_s + 1)
    assert cooks == [(at_s + 3600 - margin_s, at_s + 4800 + margin_s) for at_s in (0, 30_000)]
    assert is_one_cook(scan.between(3000, 5400), cooks[:1]) and not is_one_cook(scan, cooks[:1])


def test_frames_are_ranked_by_their_windows_own_scores():
    """Averaged with its neighbours, the lone best window would lose to the broad ones."""
    features = Features(np.arange(8) + 0.5, np.zeros((8, 1)))
    windows = np.array([np.arange(1.0, 8), [0, 0.99, 0, 0.6, 0.7, 0.6, 0]])
    scores = features.scored([windows, windows])
    assert sample_frames("pred-1", scores.addition).tolist() == [1] == [scores.final_dish.argmax()]
    assert sorted(scores.addition[sample_frames("pred-20", scores.addition)]) == sorted(windows[1])


def test_a_stretch_keeps_its_own_close_looks():
    times_s, frames = np.arange(10.0), np.array([1, 4, 5, 9])
    moments = Moments(frames, *[times_s[frames]] * 3)
    scan = Scan(times_s, times_s, times_s, times_s, times_s < 0, True, 0, 10, moments).between(3, 8)
    assert scan.times_s[scan.moments.frames].tolist() == scan.moments.parts.tolist() == [4, 5]
