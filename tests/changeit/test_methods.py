from dataclasses import astuple

import numpy as np
import pytest

from support import planted
from vidcause.changeit.annotations import annotation_files, read_labels
from vidcause.changeit.methods import METHODS
from vidcause.changeit.methods.base import NotApplicable
from vidcause.changeit.predict import predict


def all_guides(rng):
    text = planted.text_guides(rng)
    return text | planted.exemplar_guides(rng) | {f"video_{name}": rows for name, rows in text.items()}


@pytest.mark.parametrize("name", list(METHODS))
@pytest.mark.parametrize("value", [0, 1])
def test_three_identical_blank_videos_give_a_finite_ordered_answer(name, value):
    videos = [np.full((3, planted.WIDTH), value, np.float16)] * 3
    score = planted.fit(name, videos, all_guides(np.random.default_rng(0)), {"epochs": 3} if name == "paper" else None)
    answer = predict(score(videos[0]))
    assert astuple(answer)[:3] == (0, 1, 2)
    assert 0 <= answer.confidence <= 1 and 0 <= answer.score <= 1


@pytest.mark.parametrize("name", ["zero_shot", "video_zero_shot", "exemplars", "clustering"])
def test_baselines_find_plain_states(name):
    rng = np.random.default_rng(0)
    truth = [planted.label_sequence(rng, background=0) for _ in range(40)]
    videos = [planted.features(labels, rng) for labels in truth]
    state, action = planted.precision_of(planted.fit(name, videos, all_guides(rng)), truth, videos)
    assert state >= 0.9 and (action >= 0.9 or name == "exemplars")


@pytest.mark.parametrize(("name", "lack"), [("zero_shot", "descriptions"), ("paper", "none is left to train on")])
def test_a_method_says_what_it_lacks(name, lack):
    with pytest.raises(NotApplicable, match=lack):
        planted.fit(name, [], {})


def test_trivial_baselines_score_as_known_on_the_published_annotations(test_data):
    rng, scores = np.random.default_rng(0), {"position": [], "random": []}
    for folder in sorted((test_data / "changeit/annotations").iterdir()):
        truth = [np.array(read_labels(file)) for file in annotation_files(folder).values()]
        videos = [rng.random((len(labels), 1)) for labels in truth]
        for name, found in scores.items():
            found += [planted.precision_of(planted.fit(name, [], {}, seed=seed), truth, videos) for seed in range(3)]
    assert np.mean(scores["position"], 0) == pytest.approx([0.26, 0.56], abs=0.005)
    assert np.mean(scores["random"], 0) == pytest.approx([0.16, 0.47], abs=0.03)
