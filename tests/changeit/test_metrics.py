from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from vidcause.changeit.jobs.average_categories import average_method
from vidcause.changeit.jobs.evaluate_category import best_checkpoint
from vidcause.changeit.metrics import f1_by_class, match_annotations, precision, summarise


def test_half_a_point_a_state_and_a_missing_class_is_a_miss():
    truth = [np.array([1, 2, 3]), np.array([0, 2, 3]), np.array([1, 1, 1])]
    assert precision(truth, [(0, 1, 2)] * 3) == pytest.approx(((1 + 0.5 + 0.5) / 3, 2 / 3))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_f1_is_scikit_learns(pairs):
    truth, labels = np.array(pairs).T
    theirs = f1_score(truth, labels, labels=[1, 2, 3], average=None, zero_division=0)
    assert f1_by_class(truth, labels) == [pytest.approx(f1) if n in truth else None for n, f1 in enumerate(theirs, 1)]


def test_annotations_that_cannot_be_scored_are_named():
    Path("labels").mkdir()
    for name, length in {"001": 10, "near": 8, "far": 7, "long": 5, "stray": 5}.items():
        Path(f"labels/{name}.fps1.csv").write_text("".join(f"{second},1\n" for second in range(length)))
    rows = [(name, "kept", "", 10.2) for name in ("001", "near", "far")] + [("long", "dropped", "too long", 999)]
    truth, missing = match_annotations(
        Path("labels"), pd.DataFrame(rows, columns=["video_id", "status", "reason", "duration_s"])
    )
    assert {name: labels.tolist() for name, labels in truth.items()} == {"001": [1] * 10, "near": [1] * 8 + [0, 0]}
    assert missing == {
        "far": "other length: the annotation has 7 s and the video 10 s",
        "long": "dropped, too long",
        "stray": "no such video",
    }


def test_categories_weigh_the_same_and_unscored_ones_stay_out():
    def category(*states):
        return summarise([{"state_precision": state, "action_precision": None, "f1": None} for state in states])

    overall = average_method([category(0.2, 0.4), category(0.6, 1.0), category()])
    assert (overall["state_precision"], overall["state_precision_spread"]) == pytest.approx((0.55, 0.15))
    assert (overall["action_precision"], overall["categories_scored"]) == (None, 2)


def test_the_best_checkpoint_is_one_epoch_for_each_seed():
    rows = [(0, 0.9, 0.1), (0, 0.6, 0.6), (1, 0.2, 0.8), (1, 0.1, 0.1)]
    best = best_checkpoint(pd.DataFrame(rows, columns=["seed", "test_state_precision", "test_action_precision"]))
    assert best["best_checkpoint_on_test"] == pytest.approx({"state_precision": 0.4, "action_precision": 0.7})
