from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from support import planted
from vidcause.changeit.methods.guided import chain, discriminant
from vidcause.changeit.predict import predict


def corpus(rng, count, background=25, **noise):
    truth = [planted.label_sequence(rng, background) for _ in range(count)]
    return truth, [planted.features(labels, rng, **noise) for labels in truth]


def unrelated(rng, count):
    return [planted.features(np.zeros(40, int), rng) for _ in range(count)]


@given(st.lists(st.integers(1, 5), min_size=1, max_size=3), st.integers(0, 999))
def test_posteriors_equal_a_sum_over_all_paths(lengths, seed):
    videos = [np.random.default_rng([seed, n]).normal(0, 2, (length, 4)) for n, length in enumerate(lengths)]
    first, step, last = chain.potentials()
    for video in videos:
        found = chain.posteriors(video)
        paths = np.array(list(product(range(len(chain.STATES)), repeat=len(video))))
        labels = chain.STATES[paths]
        weights = first[paths[:, 0]] * step[paths[:, :-1], paths[:, 1:]].prod(1) * last[paths[:, -1]]
        weights *= np.exp(video[range(len(video)), labels].sum(1))
        np.testing.assert_allclose(found, np.tensordot(weights, np.eye(4)[labels], 1) / weights.sum(), atol=1e-9)


def test_the_discriminant_is_lda_with_equal_priors(monkeypatch):
    monkeypatch.setattr(discriminant, "SHRINKAGE", 0)
    rng = np.random.default_rng(0)
    classes = rng.choice(3, 300, p=[0.1, 0.3, 0.6])
    rows = rng.normal(size=(300, 5)) @ rng.normal(size=(5, 5)) + np.eye(5)[classes]
    tally, origin, scale = discriminant.ClassSums(stride=1), rng.normal(size=5), rng.uniform(0.5, 2, 5)
    for part, labels in zip(np.split(rows, 3), np.split(np.eye(3)[classes], 3), strict=True):
        tally.add(part, origin, labels)
    ours = tally.discriminant(scale, np.inf)
    theirs = LinearDiscriminantAnalysis("lsqr", priors=[1 / 3] * 3).fit(rows, classes).decision_function(rows)
    np.testing.assert_allclose(
        np.diff(discriminant.apply_discriminant(ours, rows, origin, scale)), np.diff(theirs), atol=0.02, rtol=0.002
    )


def test_learning_improves_on_vague_descriptions():
    scores = {"guided": [], "zero_shot": []}
    for seed in range(6):
        rng = np.random.default_rng(seed)
        guides, noise = planted.text_guides(rng, vagueness=0.5), {"noise": 0.4, "scene": 0.3}
        videos, test = corpus(rng, 20, **noise)[1] + unrelated(rng, 10), corpus(rng, 20, **noise)
        for name, found in scores.items():
            found.append(planted.precision_of(planted.fit(name, videos, guides), *test))
    assert (np.mean(scores["guided"], 0) > np.mean(scores["zero_shot"], 0) + 0.1).all(), scores


def test_exemplars_alone_find_the_action_too():
    rng = np.random.default_rng(1)
    score = planted.fit("guided", corpus(rng, 15)[1] + unrelated(rng, 5), planted.exemplar_guides(rng))
    assert min(planted.precision_of(score, *corpus(rng, 30))) >= 0.95


def test_confidence_tells_a_change_from_unrelated_footage_and_from_an_object_at_rest():
    rng = np.random.default_rng(2)
    score = planted.fit("guided", corpus(rng, 15)[1] + unrelated(rng, 8), planted.text_guides(rng))
    at_rest = [planted.features(np.repeat([0, 1, 0], 15), rng) for _ in range(5)]
    changes, others = ([score(video).confidence for video in group] for group in (corpus(rng, 9)[1], at_rest))
    assert min(changes) > max(others)
    assert max(score(video).confidence for video in unrelated(rng, 9)) < 0.2 < 0.5 < min(changes)


def test_no_video_is_thrown_away_when_all_are_relevant_and_trimmed():
    rng = np.random.default_rng(3)
    truth, videos = corpus(rng, 15, background=0)
    score = planted.fit("guided", videos, planted.text_guides(rng))
    assert min(score(video).confidence for video in videos) > 0.7
    assert np.mean(np.concatenate([score(video).labels for video in videos]) == np.concatenate(truth)) > 0.95


def test_a_preview_and_cutaways_do_not_mislead():
    rng = np.random.default_rng(4)
    score = planted.fit("guided", corpus(rng, 15)[1], planted.text_guides(rng))
    labels = np.repeat([3, 0, 1, 0, 2, 0, 2, 0, 3], [8, 9, 7, 9, 8, 3, 8, 9, 7])
    answer = predict(score(planted.features(labels, rng)))
    assert (answer.initial_start_s, answer.initial_stop_s) == (17, 24)
    assert (answer.action_start_s, answer.action_stop_s) == (33, 52)
    assert (answer.end_start_s, answer.end_stop_s) == (61, 68)


def test_guides_alone_answer_with_no_training_video():
    rng = np.random.default_rng(5)
    assert planted.precision_of(planted.fit("guided", [], planted.text_guides(rng)), *corpus(rng, 10)) == (1, 1)


def test_guides_alone_are_not_confident_of_unrelated_footage():
    rng = np.random.default_rng(6)
    score = planted.fit("guided", [], planted.text_guides(rng))
    changes, others = ([score(video).confidence for video in group] for group in (corpus(rng, 9)[1], unrelated(rng, 9)))
    assert max(others) < 0.5 < min(changes)


def test_a_closing_title_of_one_second_is_not_learnt_as_the_end_state():
    rng = np.random.default_rng(0)
    labels = np.repeat([0, 1, 2, 3, 0], [5, 3, 3, 3, 1])
    videos = [planted.features(labels, rng, noise=0.03, scene=0.03) for _ in range(6)]
    for video in videos:  # its look is its own, and the phrases are less sure of it than of the rest
        video[-1] += np.eye(planted.WIDTH)[9] + 0.3 * planted.LOOKS[4]
    score = planted.fit("guided", videos, planted.text_guides(rng))
    for scores in map(score, videos):
        assert scores.evidence[-1].sum() < 0.2 and labels[predict(scores).end_s] == 3
