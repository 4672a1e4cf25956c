from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from vidcause.errors import UserError
from vidcause.models import Model
from vidcause.whyact.clip import Clip, Labelled
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.explain import predict_reasons
from vidcause.whyact.methods.fusion.coefficients import SHIPPED, ready_made
from vidcause.whyact.methods.fusion.decide import best_set
from vidcause.whyact.methods.fusion.method import UNSEEN_ACTION, Fusion
from vidcause.whyact.methods.fusion.regression import fit, predict
from vidcause.whyact.metric import calibration, evaluate
from vidcause.whyact.settings import WhyAct

NOTHING = Labelled([], [])
SMALL_FUSION = Fusion().for_demo()


def models_named(names):
    return [Model(name=name, folder=Path(), revision=name) for name in names]


def simulated(name, count):
    """Answers drawn from known chances: entailment matters, and each action favours one reason."""
    rng = np.random.default_rng(count)
    clips, answers, signals = [], [], {}
    for number in range(count):
        action, key = number % 4, f"{name}{number}"
        clips.append(Clip(f"action{action}", tuple("abcd"), "word", 0, clip_id=key, video_id=f"{name}{number // 8}"))
        signals[key] = dict(
            zip(("choice", "entailment", "similarity", "no_answer"), rng.normal(size=(4, 4)).T, strict=True)
        )
        right = rng.random(4) < expit(1.5 * signals[key]["entailment"] + 3 * (np.arange(4) == action) - 2)
        answers.append(np.append(right, not right.any()))
    return Labelled(clips, answers), signals


@given(st.lists(st.floats(0.01, 0.99), min_size=2, max_size=6), st.sampled_from([0, 0.5, 3]))
def test_the_chosen_set_is_the_best_of_all_sets(chances, weight):
    chances = np.array(chances)
    sets = np.array([[*bits, not any(bits)] for bits in product([False, True], repeat=len(chances) - 1)])
    likelihood = np.where(sets[1:, :-1], chances[:-1], 1 - chances[:-1]).prod(1)
    truth = np.append(chances[-1], (1 - chances[-1]) * likelihood / likelihood.sum())

    def utility(chosen):
        f1 = 2 * (sets & chosen).sum(1) / (sets.sum(1) + chosen.sum())
        return truth @ f1 + weight * np.where(chosen, chances, 1 - chances).mean()

    assert utility(best_set(chances, weight)) == pytest.approx(max(map(utility, sets)))


def test_planted_weights_are_found_and_the_probabilities_are_calibrated():
    (dev, signals), (test, more) = simulated("dev", 400), simulated("test", 600)
    regressions = fit(dev, signals)
    assert regressions.seen["entailment"] == pytest.approx(1.5, abs=0.2)
    assert regressions.seen["choice"] == pytest.approx(0, abs=0.2)
    seen, unseen = (predict(regressions, known, test.clips, signals | more, 0.5) for known in (dev, NOTHING))
    assert max(calibration(test, found)["expected_error"] for found in (seen, unseen)) < 0.03
    assert evaluate(test, seen)["f1"] > evaluate(test, unseen)["f1"] + 0.05


def test_a_clip_learns_nothing_from_its_own_video_or_from_the_clips_beside_it():
    dev, signals = simulated("dev", 60)
    regressions, clip = fit(dev, signals), dev.clips[0]
    others = dev.subset([other.video_id != clip.video_id for other in dev.clips])
    together = predict(regressions, dev, dev.clips, signals, 0.5)[0]
    assert together.scores == pytest.approx(predict(regressions, others, [clip], signals, 0.5)[0].scores)


def test_the_unseen_action_row_uses_no_label_of_that_action():
    (dev, signals), (test, more) = simulated("dev", 120), simulated("test", 4)
    pairs = zip(dev.clips, dev.answers, strict=True)
    changed = Labelled(dev.clips, [np.roll(a, 1) if clip.action == "action0" else a for clip, a in pairs])
    before, after = (
        Fusion().decide(ClipSet(labels, test.clips, [], []), signals | more, models_named("xyz"))
        for labels in (dev, changed)
    )

    def same(first, second):
        return [np.array_equal(a.scores, b.scores) for a, b in zip(first[:2], second[:2], strict=True)]

    assert same(before.variants[UNSEEN_ACTION], after.variants[UNSEEN_ACTION]) == [True, False]
    assert same(before.decisions, after.decisions) == [False, False]


def test_a_dev_set_in_which_every_clip_has_a_reason_can_be_fitted():
    dev, signals = simulated("dev", 60)
    dev = dev.subset([not answer[-1] for answer in dev.answers])
    assert max(found.scores[-1] for found in predict(fit(dev, signals), dev, dev.clips, signals, 0.5)) < 0.05


@pytest.mark.parametrize("method", [Fusion(), SMALL_FUSION])
def test_coefficients_are_shipped_for_these_models_and_yield_to_a_large_dev_set(method):
    models = models_named(method.model_names)
    shipped = ready_made(models, dev_clips=0)
    assert (shipped.models, shipped.dev_clips) == (method.model_names, 224)
    assert ready_made(models_named(shipped.revisions), dev_clips=99) == shipped
    assert ready_made(models, dev_clips=100) is None


def test_coefficients_that_do_not_suit_are_refused():
    with pytest.raises(UserError, match="No shipped coefficients suit the models x, y, z"):
        ready_made(models_named("xyz"), 5)
    with pytest.raises(UserError, match=r"small\.json was fitted .* for other models"):
        ready_made(models_named("xyz"), 5, SHIPPED / "small.json")
    Path("edited.json").write_text((SHIPPED / "small.json").read_text().replace("log_reasons", "size"))
    with pytest.raises(UserError, match=r"edited\.json is not a file of fusion coefficients.*log_reasons"):
        ready_made(models_named(SMALL_FUSION.model_names), 5, Path("edited.json"))


def test_real_models_find_the_stated_reason_of_a_new_action_with_no_annotations():
    reasons = ("save money", "give as a present", "calm down")
    sentences = [
        "I knit my own sweaters because it is so much cheaper than buying them.",
        "I knit this scarf because it is a birthday gift for my mother.",
        "I knit in the evening because it helps me relax when I am stressed.",
    ]
    clips = [Clip("knit", reasons, sentence, 2) for sentence in sentences]
    *found, reordered = predict_reasons(
        [*clips, replace(clips[0], reasons=reasons[::-1])], WhyAct(precision="float32").for_demo()
    )
    assert [each.scores.argmax() for each in found] == [0, 1, 2]
    assert all(each.chosen[index] and not each.chosen[-1] for index, each in enumerate(found))
    assert reordered.scores[[2, 1, 0, 3]] == pytest.approx(found[0].scores, abs=1e-3)
    assert not list(Path().iterdir())
