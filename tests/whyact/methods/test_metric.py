from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from vidcause.whyact.annotations import read_annotations
from vidcause.whyact.clip import Clip, Decision, Labelled
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.methods import METHODS
from vidcause.whyact.methods.base import Context, measure
from vidcause.whyact.methods.thresholds import apply_threshold, choose_threshold
from vidcause.whyact.metric import MEASURES, calibration, evaluate


def baseline(name, dev, clips):
    method = METHODS[name]()
    return method.decide(ClipSet(dev, clips, [], []), measure(method, clips, Context(dev=dev)), []).decisions


def made_up(seed, count):
    """Labelled clips of three actions, and scores with many ties."""
    rng = np.random.default_rng(seed)
    clips, answers, scores = [], [], []
    for number in range(count):
        size = rng.integers(1, 6)
        right = rng.random(size) < 0.4
        clips.append(Clip("abc"[rng.integers(3)], tuple("vwxyz"[:size]), "word", 0, video_id=str(number)))
        answers.append(np.append(right, not right.any()))
        scores.append(rng.integers(0, 4, size) + right * 1.0)
    return Labelled(clips, answers), scores


def test_baselines_match_the_published_figures(test_data):
    dev, test = (read_annotations(test_data / f"whyact/{name}.json") for name in ("dev", "test"))
    assert (len(dev.clips), len(test.clips)) == (224, 853)
    for predictions, expected in [
        (baseline("most_frequent", dev, test.clips), [73.42, 51.90, 36.57, 40.60]),
        (baseline("all_reasons", dev, test.clips), [39.69, 30.08, 91.13, 43.46]),
    ]:
        found = evaluate(test, predictions)
        assert [round(100 * found[name], 2) for name in MEASURES[:4]] == expected
        assert len(found["actions"]) == 24


@pytest.mark.parametrize("seed", range(3))
def test_every_measure_equals_scikit_learns(seed):
    truth, scores = made_up(seed, 20)
    predictions = [apply_threshold(row, 1.5) for row in scores]
    found = evaluate(truth, predictions)
    for action, figures in found["actions"].items():
        own = [(a, p) for c, a, p in zip(truth.clips, truth.answers, predictions, strict=True) if c.action == action]
        sets = [metrics.precision_recall_fscore_support(a, p.chosen, average="binary")[:3] for a, p in own]
        expected = [
            np.concatenate([a == p.chosen for a, p in own]).mean(),
            *np.mean(sets, axis=0),
            np.mean([metrics.average_precision_score(a, p.scores) for a, p in own]),
        ]
        assert [figures[name] for name in MEASURES] == pytest.approx(expected)
    assert found["f1"] == pytest.approx(np.mean([figures["f1"] for figures in found["actions"].values()]))


def test_the_interval_is_as_wide_as_the_spread_between_samples_and_counts_videos():
    def measured(truth, scores):
        return evaluate(truth, [apply_threshold(row, 1.5) for row in scores])

    runs = [measured(*made_up(seed, 90)) for seed in range(30)]
    widths = [np.ptp(run["interval"]["f1"]) for run in runs]
    assert np.mean(widths) == pytest.approx(3.92 * np.std([run["f1"] for run in runs]), rel=0.3)
    truth, scores = made_up(0, 90)
    repeated = measured(Labelled(truth.clips * 4, truth.answers * 4), scores * 4)
    assert repeated["interval"]["f1"] == pytest.approx(runs[0]["interval"]["f1"])


@settings(max_examples=20)
@given(st.integers(0, 10**6))
def test_no_threshold_beats_the_chosen_one(seed):
    dev, scores = made_up(seed, 8)

    def f1(threshold):
        return evaluate(dev, [apply_threshold(row, threshold) for row in scores], actions=False)["f1"]

    assert f1(choose_threshold(dev, scores)) == pytest.approx(max(map(f1, np.arange(-0.5, 5))))


def test_most_frequent_keeps_ties_and_says_every_reason_for_an_action_missing_from_dev():
    clip = Clip("eat", ("hungry", "bored", "habit"), "eat", 0)
    dev = Labelled([clip, clip], [np.array([True, False, False, False]), np.array([False, True, False, False])])
    known, unknown = baseline("most_frequent", dev, [clip, replace(clip, action="cook", clip_id="other")])
    assert known.chosen.tolist() == [True, True, False, False]
    assert unknown.chosen.tolist() == [True, True, True, False]


def test_calibration_measures_a_planted_bias():
    truth = Labelled([], [np.array([True, False, False, False])] * 5)
    found = calibration(truth, [Decision(np.full(4, 0.75), np.ones(4, bool))] * 5)
    assert found["expected_error"] == pytest.approx(0.5)
    assert found["bins"] == [{"pairs": 20, "probability": 0.75, "frequency": 0.25}]
