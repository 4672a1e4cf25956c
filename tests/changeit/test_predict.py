import numpy as np
import pytest

from vidcause.changeit.methods.base import Episode, Scores
from vidcause.changeit.predict import occurrences, predict

LABELS = np.tile([0, 1, 1, 2, 2, 2, 3, 3], 3)
# The best of each phase lies in another repetition.
LOG_SCORES = np.eye(4)[LABELS, 1:] - 2 + 0.5 * np.eye(3).repeat(8, 0)


def test_each_occurrence_takes_its_phases_from_itself():
    episodes = Episode(0, 8, 0.6), Episode(8, 16, 0.2), Episode(16, 24, 0.9, (True, True, False))
    scores = Scores(LOG_SCORES, LABELS, episodes=episodes)
    first, last = occurrences(scores)
    assert (first.initial_s, first.action_start_s, first.action_stop_s, first.end_stop_s) == (1, 3, 6, 8)
    assert (last.action_s, last.end_s, last.end_start_s, last.end_stop_s) == (19, None, None, None)
    best = predict(scores)
    assert (best.initial_s, best.action_s, best.end_s, best.confidence, best.found) == (17, 19, 22, 0.9, True)


@pytest.mark.parametrize(("confidence", "found"), [(0.49, False), (0.5, True), (None, True)])
def test_found_follows_from_the_confidence_and_a_method_without_one_never_says_no(confidence, found):
    scores = Scores(LOG_SCORES, LABELS, confidence)
    best = predict(scores)
    assert (best.initial_s, best.action_s, best.end_s, best.found) == (1, 11, 22, found)
    assert [occurrence.action_s for occurrence in occurrences(scores)] == [11] * found
    assert best.confidence == pytest.approx(confidence or np.exp(-0.5))
