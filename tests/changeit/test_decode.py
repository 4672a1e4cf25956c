from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from vidcause.changeit.ordering import best_triple, intervals

# Small whole numbers make ties common.
SCORES = st.integers(3, 12).flatmap(lambda length: arrays(float, (length, 3), elements=st.integers(-4, 0)))


@given(SCORES)
def test_the_best_triple_is_as_good_as_brute_force(scores):
    initial, action, end = best_triple(scores)
    assert 0 <= initial < action < end < len(scores)
    best = max(scores[triple, range(3)].sum() for triple in combinations(range(len(scores)), 3))
    assert scores[(initial, action, end), range(3)].sum() == pytest.approx(best)


def test_a_planted_triple_is_found_however_far_apart():
    scores = np.random.default_rng(0).uniform(-9, -5, (20_000, 3))
    scores[(7, 11_000, 19_990), range(3)] = -1
    scores[3, 2] = scores[19_995, 0] = 0  # better, but out of order
    assert best_triple(scores) == (7, 11_000, 19_990)


@given(st.lists(st.integers(0, 3), min_size=3, max_size=30), st.randoms())
def test_intervals_are_ordered_and_hold_their_seconds(labels, random):
    seconds = tuple(sorted(random.sample(range(len(labels)), 3)))
    spans = intervals(np.array(labels), seconds)
    assert all(start <= second < stop for (start, stop), second in zip(spans, seconds, strict=True))
    edges = [0, *np.ravel(spans), len(labels)]
    assert edges == sorted(edges)


def test_an_interval_bridges_a_short_cutaway_but_not_a_long_one():
    labels = np.array([int(label) for label in "10000011122022233300"])
    assert intervals(labels, (7, 9, 16)) == [(6, 9), (9, 15), (15, 18)]
