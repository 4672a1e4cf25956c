from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from vidcause.changeit.relevance import otsu_threshold, relevance_score, relevance_weights


@given(st.integers(2, 10).flatmap(lambda length: arrays(float, (length, 2), elements=st.floats(0, 1))))
def test_the_score_is_the_best_ordered_pair(similarity):
    pairs = combinations(range(len(similarity)), 2)
    assert relevance_score(similarity) == pytest.approx(max(similarity[a, 0] * similarity[b, 1] for a, b in pairs))


def test_two_dissimilar_frames_are_no_match():
    assert relevance_score(np.full((4, 2), -0.9)) == 0


@given(st.lists(st.integers(0, 20), min_size=2, max_size=15).filter(lambda values: len(set(values)) > 1))
def test_the_threshold_minimises_the_weighted_variance(values):
    scores = np.array(values) / 20

    def cost(threshold):
        return sum(len(side) * side.var() for side in (scores[scores < threshold], scores[scores >= threshold]))

    assert cost(otsu_threshold(scores)) == pytest.approx(min(map(cost, np.unique(scores)[1:])), abs=1e-12)


def test_the_thresholds_are_the_published_ones(test_data):
    categories = pd.read_csv(test_data / "changeit/categories.csv")
    assert len(categories) == 44
    for name, _, published in categories.itertuples(index=False):
        scores = pd.read_csv(test_data / f"changeit/videos/{name}.csv", header=None)[1].to_numpy()
        assert otsu_threshold(scores) == pytest.approx(published, abs=0.012), name


@pytest.mark.parametrize("scores", [[], [0.3], [0.3, 0.3, 0.3]])
def test_equal_scores_weigh_every_video_fully(scores):
    scores = np.array(scores)
    assert relevance_weights(scores, otsu_threshold(scores), 0.001).tolist() == [1] * len(scores)


def test_weights_follow_equation_8():
    weights = relevance_weights(np.array([0, 0.3, 0.301, 1]), 0.3, 0.001)
    assert weights == pytest.approx([0, 0.5, 1 / (1 + np.exp(-1)), 1])
