from itertools import islice, pairwise
from pathlib import Path

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.videos import noise_video
from vidcause.corpus.filters import Footage, MotionFilter
from vidcause.media.video.drawing import write_video
from vidcause.media.video.motion import correlation, median_correlation
from vidcause.media.video.timeline import read_timeline


def motion_score(path, frame_step, *span_s):
    return MotionFilter({"frame_step": frame_step}).measure(Footage(path, read_timeline(path), *span_s))


def numpy_score(path, step, first=0, stop=None):
    """Every frame decoded, and nothing but NumPy after that."""
    with av.open(str(path)) as container:
        frames = islice(container.decode(video=0), first, stop, step)
        greys = [(frame.to_ndarray(format="rgb24") @ [0.299, 0.587, 0.114]).ravel() for frame in frames]
    return np.median([np.corrcoef(pair)[0, 1] for pair in pairwise(greys)]) if len(greys) > 1 else None


def test_real_vlogs_score_as_in_numpy(test_data):
    scores = {path: motion_score(path, 100) for path in sorted((test_data / "footage/vlogs").glob("*.mp4"))}
    verdicts = [(MotionFilter().verdict(score) or "kept").split(":")[0] for score in scores.values()]
    assert [verdicts.count(name) for name in ("kept", "static", "too short to measure motion")] == [48, 20, 2]
    for path in list(scores)[::5]:
        assert scores[path] == pytest.approx(numpy_score(path, 100), abs=1e-3)


def test_talking_heads_are_static(test_data):
    heads = sorted((test_data / "footage/talking_heads").iterdir())
    assert heads
    for path in heads:  # 75 frames each
        assert MotionFilter().verdict(motion_score(path, 25)).startswith("static")
        assert MotionFilter().verdict(motion_score(path, 100)).startswith("too short")


@pytest.mark.parametrize(("step", "start_s", "end_s"), [(3, 0, 99), (5, 2.25, 9), (4, 1, 2.25), (4, 1, 2), (4, 50, 60)])
def test_a_span_is_sampled_from_its_own_first_frame(step, start_s, end_s):
    path = noise_video(Path("a.mp4"), seconds=12, fps=4)
    expected = numpy_score(path, step, int(4 * start_s), int(4 * end_s))
    assert motion_score(path, step, start_s, end_s) == pytest.approx(expected, abs=1e-2)


@given(st.integers(0, 999), st.floats(-1, 1))
def test_the_correlation_is_pearsons(seed, mix):
    first, noise = np.random.default_rng(seed).integers(0, 120, (2, 9, 14))
    second = (120 + mix * first + (1 - abs(mix)) * noise).astype(np.uint8)
    assert correlation(first.astype(np.uint8), second) == pytest.approx(np.corrcoef(first.flat, second.flat)[0, 1])


def test_a_blank_clip_is_static_even_if_it_flashes():
    write_video(Path("a.mp4"), (np.full((32, 32, 3), 255 * (n % 2), np.uint8) for n in range(9)), 4)
    assert MotionFilter().verdict(motion_score(Path("a.mp4"), 1)) == "static: correlation 1.000 is over 0.8"


def test_a_fade_from_black_does_not_hide_movement():
    one, two = np.random.default_rng(0).integers(0, 256, (2, 20, 20), np.uint8)
    assert median_correlation([0 * one, one, two]) == correlation(one, two)


def test_only_a_score_above_the_threshold_is_dropped():
    assert MotionFilter().verdict(0.8) is None
    assert MotionFilter().verdict(0.801)
