from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidcause.changeit.listing import feature_files
from vidcause.changeit.own_features import each_second, refuse_ragged
from vidcause.errors import UserError

HALF = Fraction(1, 2)


@given(
    st.integers(0, 100), st.sampled_from(["1/4", "2/5", "1", "5/4", "15/8", "2", "3", "25", "2997/100"]).map(Fraction)
)
def test_a_second_is_the_mean_of_its_rows_or_the_row_that_covers_it(count, fps):
    rows = np.arange(count, dtype=np.float32)[:, None]
    seconds = [t for t in range(400) if t + HALF < count / fps]
    if fps > 1:
        expected = [np.mean([i for i in range(count) if t <= (i + HALF) / fps < t + 1]) for t in seconds]
    else:
        expected = [int((t + HALF) * fps) for t in seconds]
    assert each_second(rows, float(fps))[:, 0].tolist() == pytest.approx(expected)


def test_files_are_named_by_their_video():
    Path("mine/more").mkdir(parents=True)
    for name in ("007.npy", "more/b.mp4.npz", "notes.txt"):
        Path("mine", name).touch()
    assert list(feature_files(Path("mine"))) == ["007", "b"]
    Path("mine/b.npy").touch()
    with pytest.raises(UserError, match="have the same id, 'b'"):
        feature_files(Path("mine"))


def test_the_file_of_another_width_is_named():
    with pytest.raises(UserError, match=r"a.npy is 5 wide, and b.npy is 8. A category needs one width.$"):
        refuse_ragged({"a.npy": 5, "b.npy": 8, "c.npy": 8})
    with pytest.raises(UserError, match="transpose"):
        refuse_ragged({"a.npy": 5, "b.npy": 8, "c.npy": 9})
