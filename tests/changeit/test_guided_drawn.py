"""`guided` says no, and finds none, one or many: on a drawn pour, with the pictures' own pixels as features."""

import cv2
import numpy as np
import pytest

from vidcause.changeit.annotations import ACTION, END, INITIAL
from vidcause.changeit.methods.base import TrainingSet, fit_weights
from vidcause.changeit.methods.guided import Guided
from vidcause.changeit.predict import occurrences, predict
from vidcause.changeit.scenes import Scene, draw_clutter, draw_juice

LABELS = np.repeat([INITIAL, ACTION, END], [3, 8, 3])


def seen(draw, label, progress=0.5, seed=0):
    draw(scene := Scene(seed), label, progress)
    return cv2.resize(scene.picture(), (16, 12), interpolation=cv2.INTER_AREA).ravel() / 255 - 0.5


@pytest.fixture(scope="module")
def pour():
    return np.stack([seen(draw_juice, label, (second - 2.5) / 8) for second, label in enumerate(LABELS)])


@pytest.fixture(scope="module")
def guides():
    """A picture of each phase stands for its phrase."""
    phases = {"initial": INITIAL, "action": ACTION, "end": END}
    background = np.stack([seen(draw_clutter, 0, seed=seed) for seed in range(1, 9)])
    return {name: seen(draw_juice, label)[None] for name, label in phases.items()} | {"background": background}


def score(guides, features):
    return Guided().score(fit_weights(Guided(), TrainingSet([], guides, np.ones(0))), features)


def test_a_pour_is_found_once_with_its_three_phases(guides, pour):
    scores = score(guides, pour)
    [found] = occurrences(scores)
    assert LABELS[[found.initial_s, found.action_s, found.end_s]].tolist() == [INITIAL, ACTION, END]
    assert found.confidence > 0.7 and (scores.evidence.argmax(1) + 1)[[0, 6, 13]].tolist() == [INITIAL, ACTION, END]


@pytest.mark.parametrize("noise", [0, 0.02])
@pytest.mark.parametrize("second", [0, 6, 13])
def test_a_still_picture_is_not_found(guides, pour, second, noise):
    scores = score(guides, pour[[second] * 15] + np.random.default_rng(0).normal(0, noise, (15, pour.shape[1])))
    assert predict(scores).confidence < 0.1 and not occurrences(scores)


def test_backwards_or_with_its_phrases_swapped_it_is_not_found(guides, pour):
    swapped = guides | {"initial": guides["end"], "end": guides["initial"]}
    assert max(predict(score(guides, pour[::-1])).confidence, predict(score(swapped, pour)).confidence) < 0.3


def test_half_a_pour_has_no_end_state(guides, pour):
    [found] = occurrences(score(guides, pour[:7]))
    assert (LABELS[found.initial_s], LABELS[found.action_s], found.end_s) == (INITIAL, ACTION, None)


@pytest.mark.parametrize("seconds", [slice(None), slice(3, 11)], ids=["whole", "the action alone"])
def test_a_pour_played_three_times_gives_three_occurrences(guides, pour, seconds):
    length, scores = len(pour[seconds]), score(guides, np.vstack([pour[seconds]] * 3))
    found, best = occurrences(scores), predict(scores)
    plays = [{at // length for at in (one.initial_s, one.action_s, one.end_s) if at is not None} for one in found]
    assert plays == [{0}, {1}, {2}] and best.initial_s // length == best.end_s // length


def test_the_picture_places_the_action_and_not_the_order(guides, pour):
    for wait in (0, 40):
        video = np.vstack([pour[[0] * wait], pour, pour[[-1] * (40 - wait)]])
        assert wait + 3 <= predict(score(guides, video)).action_s < wait + 11
