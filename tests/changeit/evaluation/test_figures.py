"""Each figure against its definition, written out the slow way."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import f1_score, roc_auc_score

from vidcause.changeit.evaluation.bootstrap import draw_videos, summarise
from vidcause.changeit.evaluation.figures import FIGURES, Run
from vidcause.changeit.evaluation.outcomes import judge
from vidcause.changeit.labels import from_rows, from_seconds
from vidcause.tables.labels import LabelRow

FOUND = ["video_id", "action_start_s", "action_stop_s", "confidence"]


def actions(**videos):
    rows = [LabelRow(name, "action", *span) for name, spans in videos.items() for span in spans]
    return from_rows(rows + [LabelRow(name, "none") for name, spans in videos.items() if not spans])


def summary(truth, answers, *more):
    outcomes = judge(truth, pd.DataFrame(answers), *more).assign(category="c", method="m", seed=0)
    return summarise(outcomes, ["m"])


def scores(*arguments):
    return summary(*arguments)["methods"]["m"]


def iou(a, b):
    """By counting quarter seconds."""
    a, b = (set(range(round(4 * start), round(4 * stop))) for start, stop in (a, b))
    return len(a & b) / len(a | b)


def slow_average_precision(truth, found, least):
    taken, points = set(), []
    for rank, (video, start, stop, _) in enumerate(sorted(found, key=lambda row: -row[3]), 1):
        free = [span for span in truth[video] if (video, span) not in taken and iou(span, (start, stop)) >= least]
        if free:
            taken.add((video, max(free, key=lambda span: iou(span, (start, stop)))))
        points.append((len(taken), len(taken) / rank))
    total = sum(map(len, truth.values()))
    return sum(max((p for hits, p in points if hits >= level), default=0) for level in range(1, total + 1)) / total


def world(rng, videos):
    """Videos with up to two actions, and up to three detections of each."""
    truth, found = {}, []
    for video in (f"v{number:02}" for number in range(videos)):
        edges = np.sort(rng.choice(80, 2 * rng.integers(3), replace=False)) / 4
        truth[video] = [tuple(pair) for pair in edges.reshape(-1, 2).tolist()]
        found += [(video, *np.sort(rng.choice(21, 2, replace=False)), rng.random()) for _ in range(rng.integers(1, 4))]
    return truth | {"v00": [(2, 9.5)], "v01": []}, found


def best_of(found):
    answers = pd.DataFrame(found, columns=FOUND).sort_values("confidence").drop_duplicates("video_id", keep="last")
    return answers.assign(action_s=answers.action_start_s)


def slow_figures(truth, found):
    best = {row.video_id: row for row in best_of(found).itertuples()}
    shown = [(best[video], spans) for video, spans in truth.items() if spans]
    return {
        "action_precision": np.mean([any(a <= row.action_s + 0.5 < b for a, b in spans) for row, spans in shown]),
        "action_iou": np.mean([max(iou(span, row[2:4]) for span in spans) for row, spans in shown]),
        "presence_auc": roc_auc_score([bool(s) for s in truth.values()], [best[video].confidence for video in truth]),
        **{f"map_{least}": slow_average_precision(truth, found, least) for least in (0.1, 0.3, 0.5)},
    }


@pytest.mark.parametrize("seed", range(10))
def test_the_figures_agree_with_brute_force_on_the_videos_and_on_a_draw_of_them(seed):
    rng = np.random.default_rng(seed)
    truth, found = world(rng, 12)
    outcomes = judge(actions(**truth), best_of(found), pd.DataFrame(found, columns=FOUND)).sort_values("video_id")
    draws = np.array([np.ones(12), [1, 2, *rng.integers(3, size=10)]], int)
    for draw, figures in zip(draws, Run(outcomes).figures(draws), strict=True):
        copies = [(video, f"{video}.{n}") for video, times in zip(truth, draw, strict=True) for n in range(times)]
        again = [(copy, *row[1:]) for video, copy in copies for row in found if row[0] == video]
        expected = slow_figures({copy: truth[video] for video, copy in copies}, again)
        assert {name: figures[FIGURES.index(name)] for name in expected} == pytest.approx(expected)


def test_a_worked_example_of_activitynets_average_precision():
    truth = actions(a=[(0, 10), (20, 30)], b=[(0, 10)], c=[], d=[(5, 6)])  # d is never found
    found = [
        ("a", 0, 10, 0.9),  # IoU 1
        ("a", 1, 10, 0.8),  # the same action again, so false
        ("c", 0, 10, 0.7),  # false
        ("b", 0, 4, 0.6),  # IoU 0.4
        ("a", 25, 30, 0.5),  # IoU 0.5
    ]
    figures = scores(truth, best_of(found), pd.DataFrame(found, columns=FOUND))
    # At 0.3 the precisions at the three hits are 1/1, 2/4 and 3/5, and the second is raised to the third.
    assert figures["map_0.1"] == figures["map_0.3"] == pytest.approx((1 + 3 / 5 + 3 / 5) / 4)
    assert figures["map_0.5"] == pytest.approx((1 + 2 / 5) / 4)
    assert figures["map"] == pytest.approx((0.55 + 0.55 + 0.35) / 3)


def test_equal_confidences_favour_no_order():
    found = [("a", 0, 5, 1), ("b", 0, 5, 1)]
    for rows in (found, found[::-1]):
        figures = scores(actions(a=[(0, 5)], b=[]), best_of(rows))
        assert (figures["map"], figures["presence_auc"]) == (0.5, 0.5)


def test_a_class_that_a_video_lacks_is_a_miss_in_changeits_files_and_unknown_in_a_table():
    answers = [{"video_id": name, "initial_s": 0, "action_s": 1, "end_s": 2} for name in "abc"]
    files = {"a": from_seconds([1, 2, 3]), "b": from_seconds([0, 2, 3]), "c": from_seconds([1, 1, 1])}
    figures = scores(files, answers)
    assert (figures["state_precision"], figures["action_precision"]) == pytest.approx((2 / 3, 2 / 3))
    table = from_rows([LabelRow("a", "action", 1, 2), LabelRow("b", "end", 2, 3), LabelRow("c", "none")])
    figures = scores(table, answers)
    assert [(figures[name], figures["n"][name]) for name in FIGURES[:2]] == [(1, 1), (1, 1)]
    figures = scores(actions(a=[(1, 2)]), answers)
    assert (figures["state_precision"], figures["interval"]["state_precision"], figures["presence_auc"]) == (None,) * 3


@given(st.lists(st.integers(0, 3), min_size=3, max_size=7))
def test_the_ceiling_is_the_best_of_all_ordered_answers(labels):
    hits = np.array([np.array(labels)[list(three)] == (1, 2, 3) for three in combinations(range(len(labels)), 3)])
    [row] = judge({"a": from_seconds(labels)}, pd.DataFrame({"video_id": ["a"]})).itertuples()
    assert (row.best_state_precision, row.best_action_precision) == (hits[:, ::2].mean(1).max(), hits[:, 1].max())


def test_whole_seconds_cannot_fit_every_interval():
    ceiling = summary(actions(a=[(1.5, 4)], b=[(2.6, 3.4)]), {"video_id": ["a"]})["ceiling"]
    assert ceiling == {
        "state_precision": None,
        "action_precision": 0.5,
        "action_iou": pytest.approx((2.5 / 3 + 0.4) / 2),
    }


@pytest.mark.parametrize("seed", range(3))
def test_f1_is_scikit_learns(seed):
    true, said = np.random.default_rng(seed).integers(4, size=(2, 3, 20))
    answers = [{"video_id": name, "initial_s": 0, "action_s": 1, "end_s": 2} for name in "abc"]
    figures = scores(
        dict(zip("abc", map(from_seconds, true), strict=True)), answers, None, dict(zip("abc", said, strict=True))
    )
    assert figures["f1"] == pytest.approx(f1_score(true.ravel(), said.ravel(), labels=[1, 2, 3], average="macro"))


def hit_table(hits, **fields):
    rows = {"video_id": [f"v{n:03}" for n in range(len(hits))], "action_precision": np.array(hits, float)}
    return pd.DataFrame({"category": "c", "method": "m", "seed": 0, "present": True} | rows | fields)


def test_three_hits_are_no_certainty():
    figures = summarise(hit_table([1, 1, 1]), ["m"])["methods"]["m"]
    assert figures["interval"]["action_precision"] == pytest.approx(binomtest(3, 3).proportion_ci())
    assert (figures["n"]["action_precision"], figures["action_precision_spread"]) == (3, None)


def test_the_interval_covers_the_true_share_and_is_no_wider_than_it_must_be():
    rng = np.random.default_rng(0)
    bounds = [summarise(hit_table(rng.random(40) < 0.3), ["m"])["methods"]["m"]["interval"] for _ in range(40)]
    low, high = np.array([each["action_precision"] for each in bounds]).T
    assert np.mean((low <= 0.3) & (high >= 0.3)) >= 0.9
    assert np.mean(high - low) == pytest.approx(2 * 1.96 * np.sqrt(0.3 * 0.7 / 40), rel=0.1)


def test_a_video_is_drawn_for_all_its_categories_and_methods_at_once():
    ours = np.arange(200) % 2
    theirs = ours * (np.arange(200) >= 30)  # worse on 15 videos, and alike on the rest
    tables = [hit_table(h, method=m, category=c) for m, h in (("m", ours), ("other", theirs)) for c in "cd"]
    both, one = (summarise(pd.concat(parts), ["m", "other"]) for parts in (tables, tables[::2]))
    assert both["methods"]["m"]["interval"] == one["methods"]["m"]["interval"]
    gap = both["differences"]["other"]
    assert gap["action_precision"] == pytest.approx(0.075)
    expected = np.quantile(draw_videos(200) @ (ours - theirs) / 200, [0.025, 0.975])
    assert gap["interval"]["action_precision"] == pytest.approx(expected, abs=0.002)
    intervals = [both["methods"][name]["interval"]["action_precision"] for name in ("m", "other")]
    assert expected[0] > 0 and intervals[0][0] < intervals[1][1]  # clear, though the two intervals overlap


def test_categories_weigh_the_same_and_seeds_are_averaged():
    parts = [hit_table([1, 0, 0, 0]), hit_table([1, 1, 1, 0], seed=1)]
    parts += [hit_table([1], category="d", seed=seed) for seed in (0, 1)] + [hit_table([np.nan], category="e")]
    figures = summarise(pd.concat(parts), ["m"])["methods"]["m"]
    assert (figures["action_precision"], figures["action_precision_spread"]) == (0.75, 0.125)
    assert figures["n"]["action_precision"] == 5
