import numpy as np
import pytest
import torch

from support import planted
from vidcause.changeit.methods.paper.heads import apply_head
from vidcause.changeit.methods.paper.settings import PaperSettings
from vidcause.changeit.methods.paper.trainer import Trainer, log_scores
from vidcause.changeit.ordering import best_triple
from vidcause.device import find_device

QUICK = {"hidden_units": 32, "epochs": 60, "warmup_epochs": 4}


def corpus(rng, count, background=0):
    """What the paper assumes: states that last, a brief action between them, and no other change in common."""
    bounds = [(0, background + 1), (6, 14), (3, 6), (6, 14), (0, background + 1)]
    truth = [np.repeat([0, 1, 2, 3, 0], [rng.integers(*bound) for bound in bounds]) for _ in range(count)]
    return truth, [planted.features(labels, rng, noise=0.25, scene=0.1) for labels in truth]


@pytest.mark.parametrize("seed", range(3))
def test_planted_states_are_recovered_from_order_alone(seed):
    rng = np.random.default_rng(seed)
    score = planted.fit("paper", corpus(rng, 48)[1], {}, QUICK, seed)
    assert planted.precision_of(score, *corpus(rng, 30))[0] >= 0.9


def test_videos_of_no_weight_teach_nothing():
    rng = np.random.default_rng(1)
    _, videos = corpus(rng, 16)
    weights = np.repeat([1.0, 0.0], [16, 32])
    options = QUICK | {"learning_rate": 3e-4}
    score = planted.fit("paper", videos + [video[::-1] for video in videos] * 2, {}, options, weights=weights)
    assert planted.precision_of(score, *corpus(rng, 30))[0] >= 0.9


def test_exemplar_attention_keeps_a_small_set_on_the_object():
    rng = np.random.default_rng(2)
    options = QUICK | {"exemplar_attention": True, "learning_rate": 1e-3}
    score = planted.fit("paper", corpus(rng, 12, 30)[1], planted.exemplar_guides(rng), options)
    assert planted.precision_of(score, *corpus(rng, 30, 30))[0] >= 0.9


def test_labels_follow_equations_5_and_6():
    states, actions = Trainer(4, PaperSettings(hidden_units=0), 0).label((1, 30, 99), 100)
    assert states == {0: 1, 1: 1, 2: 1, 3: 1, 97: 3, 98: 3, 99: 3}
    assert actions == dict.fromkeys(range(28, 33), 2) | dict.fromkeys([0, *range(88, 93)], 0)


def test_overlaps_go_to_the_end_state_and_to_the_action():
    states, actions = Trainer(4, PaperSettings(hidden_units=0), 0).label((0, 1, 2), 4)
    assert (states, actions) == (dict.fromkeys(range(4), 3), dict.fromkeys(range(4), 2))


@pytest.mark.parametrize("hidden", [0, 8])
def test_the_gradient_is_that_of_equations_3_and_4_over_whole_videos(hidden):
    settings = PaperSettings(hidden_units=hidden, action_negative_distance=5, weight_decay=0)
    videos = [torch.randn(length, 6, generator=torch.Generator().manual_seed(length)) for length in (3, 17, 40)]
    videos, weights = [video.to(find_device()) for video in videos], np.array([1, 0.25, 0.5])
    fast, plain = Trainer(6, settings, 0), Trainer(6, settings, 0)
    fast.step(videos, weights, [np.zeros((len(video), 3)) for video in videos])

    loss = 0
    for video, weight in zip(videos, weights, strict=True):
        states, actions = plain.label(best_triple(log_scores(plain.tensors, video).detach().cpu().numpy()), len(video))
        h, g = (
            apply_head("state", plain.tensors, video).softmax(1),
            apply_head("action", plain.tensors, video).sigmoid(),
        )
        state_loss = -sum(h[t, 0 if label == 1 else 1].log() for t, label in states.items())
        action_loss = -sum(10 * g[t, 0].log() if label else (1 - g[t, 0]).log() for t, label in actions.items())
        loss = loss + weight * (state_loss + 0.2 * action_loss)
    loss.backward()
    for name, tensor in plain.tensors.items():
        torch.testing.assert_close(fast.tensors[name].grad, tensor.grad, atol=1e-3, rtol=1e-3)
