"""`guided` with examples, on planted recordings: each has a room of its own, and the same steps in a loose order."""

import numpy as np
import pytest

from support import planted
from vidcause.changeit.methods.base import Example, TrainingSet, fit_weights
from vidcause.changeit.methods.guided import Guided, completion, context, examples, space
from vidcause.changeit.predict import occurrences, predict

WIDTH, STEPS, TARGET = 64, 8, 3
LOOKS = np.eye(WIDTH)[:STEPS]


def recording(rng, order=None, room=0.9):
    """The camera wanders between three views of the room, which differ far more than the steps do."""
    order = np.argsort(np.arange(STEPS) + rng.normal(0, 1, STEPS)) if order is None else order
    steps = np.repeat(order, rng.integers(8, 15, len(order)))
    views = rng.normal(0, room, (3, WIDTH))[rng.integers(3, size=len(steps)).repeat(5)[: len(steps)]]
    views[:, :STEPS] *= 0.3
    return (2 + LOOKS[steps] + views + rng.normal(0, 0.15, views.shape)).astype(np.float32), steps == TARGET


def example(features, action):
    return Example(features, 2 * action.astype(int), frozenset({2}))


def fit(videos, taught, guides=None):
    weights = fit_weights(Guided(), TrainingSet(videos, guides or {}, np.ones(len(videos)), examples=taught))
    return lambda features: Guided().score(weights, features)


def hits(score, recordings):
    return np.mean([action[predict(score(features)).action_s] for features, action in recordings])


@pytest.fixture(scope="module")
def score():
    rng = np.random.default_rng(0)
    taught = [example(*recording(rng, room=0.15)) for _ in range(3)]
    return fit([recording(rng, room=0.15)[0] for _ in range(10)], taught)


def test_unlabelled_videos_let_one_example_go_further():
    rng = np.random.default_rng(1)
    taught, unlabelled, test = [example(*recording(rng))], *([recording(rng) for _ in range(n)] for n in (20, 40))
    alone, helped = (hits(fit([features for features, _ in videos], taught), test) for videos in ([], unlabelled))
    assert helped >= max(0.8, alone + 0.1)


def test_a_change_that_one_video_of_a_folder_shows_is_not_found_in_most_of_the_rest():
    rng = np.random.default_rng(8)
    taught, (shown, _) = [example(*recording(rng, room=0.3))], recording(rng, room=0.3)
    others = [recording(rng, order=rng.permutation([0, 1, 2, 4, 5, 6, 7]), room=0.3)[0] for _ in range(12)]
    score = fit([shown, *others], taught)
    assert predict(score(shown)).found and sum(predict(score(features)).found for features in others) <= 4


def test_an_example_of_the_action_alone_gives_states_on_both_sides(score):
    rng = np.random.default_rng(2)
    for features, action in (recording(rng, room=0.15) for _ in range(5)):
        [found] = occurrences(score(features))
        first, last = np.flatnonzero(action)[[0, -1]]
        assert abs(found.action_start_s - first) <= 3 and abs(found.action_stop_s - last) <= 4
        assert first - 12 <= found.initial_s < found.action_start_s and found.action_stop_s <= found.end_s <= last + 12


@pytest.mark.parametrize("order", [(0, 1, 2, 4, 5, 6, 7), (0, 1, 2, 3, 4, 5, 6, 7), (1, 2, 3, 4, 0, 7, 6, 2, 3, 4, 5)])
def test_a_step_is_found_as_often_as_it_is_done(score, order):
    features, action = recording(np.random.default_rng(3), np.array(order), room=0.15)
    assert [action[found.action_s] for found in occurrences(score(features))] == [True] * order.count(TARGET)


def test_the_videos_order_and_what_was_fitted_before_change_nothing():
    rng = np.random.default_rng(4)
    videos, taught = [recording(rng)[0] for _ in range(5)], [example(*recording(rng))]
    first = fit(videos, taught)(videos[0])
    fit(videos[:2], taught)
    np.testing.assert_array_equal(fit(videos[::-1], taught)(videos[0]).log_scores, first.log_scores)


def test_many_examples_are_thinned_and_still_teach(monkeypatch):
    monkeypatch.setattr(examples, "MAX_ROWS", 90)
    rng = np.random.default_rng(5)
    taught = [example(*recording(rng, room=0.15)) for _ in range(8)]
    assert len(examples.learn_examples(taught, [])["rows"]) == 90
    assert hits(fit([], taught), [recording(rng, room=0.15) for _ in range(10)]) == 1


def test_none_labels_teach_that_a_lookalike_is_not_the_change():
    rng = np.random.default_rng(6)

    def video(lookalike):
        labels = planted.label_sequence(rng)
        return planted.features(labels, rng) + lookalike * np.outer(labels > 0, np.eye(planted.WIDTH)[9])

    videos, guides = [video(0) for _ in range(8)], planted.text_guides(rng)
    nones = [Example(features, np.zeros(len(features), int), frozenset({2})) for features in map(video, [1.5] * 4)]
    before, after = fit(videos, [], guides), fit(videos, nones, guides)
    lookalikes, changes = ([video(likeness) for _ in range(6)] for likeness in (1.5, 0))
    assert all(predict(before(features)).found for features in lookalikes)
    doubted, kept = ([predict(after(features)).confidence for features in group] for group in (lookalikes, changes))
    assert np.median(doubted) < 0.3 and max(doubted) < min(kept) > 0.7


def test_examples_mend_misleading_phrases():
    rng = np.random.default_rng(7)
    truth = [planted.label_sequence(rng) for _ in range(26)]
    videos, guides = [planted.features(labels, rng) for labels in truth], planted.text_guides(rng)
    guides |= {"action": guides["end"], "end": guides["action"]}
    taught = [Example(videos[n], truth[n], frozenset({1, 2, 3})) for n in range(4)]
    alone, both = (planted.precision_of(fit(videos[4:10], e, guides), truth[10:], videos[10:]) for e in ([], taught))
    assert min(both) >= 0.9 > min(alone)


@pytest.mark.parametrize(
    ("given", "known", "completed"),
    [
        ("00002222000", {2}, "00112222330"),
        ("01100000330", {1, 3}, "01122222330"),
        ("01113330000", {1, 3}, "01123330000"),
        ("00002222000", {1, 2}, "00002222330"),
        ("00000000000", {2}, "00000000000"),
    ],
)
def test_only_the_phases_that_were_not_labelled_are_guessed(given, known, completed):
    labels = np.array(list(given), int)
    assert "".join(map(str, completion.complete(Example(labels, labels, frozenset(known))))) == completed


def test_a_match_spreads_evenly_and_finds_a_planted_order():
    rng = np.random.default_rng(8)
    order = rng.permutation(12)
    cosines = 0.3 * np.eye(12)[order] + rng.normal(0, 0.02, (12, 12))
    cosines[:, 0] += 0.5  # a moment that resembles every other
    shares = space.match(cosines)
    assert shares.argmax(1).tolist() == order.tolist()
    np.testing.assert_allclose([shares.sum(0), shares.sum(1)], 1 / 12, rtol=0.05)


def test_what_comes_before_is_a_fading_mean():
    rows, lags = np.random.default_rng(9).normal(size=(50, 2)), np.arange(50)[:, None] - np.arange(50)
    keep = np.exp(-1 / 4)
    np.testing.assert_allclose(
        context.before(rows, 4), (lags > 0) * (1 - keep) * keep ** (lags - 1.0) @ rows, atol=1e-3
    )
