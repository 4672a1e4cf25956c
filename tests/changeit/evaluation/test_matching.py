from pathlib import Path

import pandas as pd
import pytest

from vidcause.changeit.dataset import match_labels
from vidcause.changeit.jobs.evaluate_category import best_checkpoint
from vidcause.changeit.labels import read_category_labels


def test_annotations_that_cannot_be_scored_are_named():
    Path("labels").mkdir()
    for name, length in {"001": 10, "near": 8, "far": 7, "long": 5, "stray": 5}.items():
        Path(f"labels/{name}.fps1.csv").write_text("".join(f"{second},1\n" for second in range(length)))
    rows = [(name, "kept", "", 10.2) for name in ("001", "near", "far")] + [("long", "dropped", "too long", 999)]
    truth, missing = match_labels(
        read_category_labels(Path("labels"), "pour"),
        pd.DataFrame(rows, columns=["video_id", "status", "reason", "duration_s"]),
    )
    assert {name: labels.each_second().tolist() for name, labels in truth.items()} == {
        "001": [1] * 10,
        "near": [1] * 8 + [0, 0],
    }
    assert missing == {
        "far": "other length: the annotation has 7 s and the video 10 s",
        "long": "dropped, too long",
        "stray": "no such video",
    }


def test_the_best_checkpoint_is_one_epoch_for_each_seed():
    rows = [(0, 0.9, 0.1), (0, 0.6, 0.6), (1, 0.2, 0.8), (1, 0.1, 0.1)]
    best = best_checkpoint(pd.DataFrame(rows, columns=["seed", "test_state_precision", "test_action_precision"]))
    assert best["best_checkpoint_on_test"] == pytest.approx({"state_precision": 0.4, "action_precision": 0.7})
