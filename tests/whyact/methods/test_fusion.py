import json
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from vidcause.errors import UserError
from vidcause.files import read_json, write_json
from vidcause.models import Model
from vidcause.whyact.clip import Clip, Labelled
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.explain import predict_reasons
from vidcause.whyact.methods.base import Context, measure
from vidcause.whyact.methods.fusion.coefficients import SHIPPED, ready_made
from vidcause.whyact.methods.fusion.decide import best_set
from vidcause.whyact.methods.fusion.method import NEW_LIST, UNSEEN_ACTION, Fusion
from vidcause.whyact.methods.fusion.quotes import stated_reasons
from vidcause.whyact.methods.fusion.regression import fit, predict
from vidcause.whyact.metric import calibration, evaluate
from vidcause.whyact.mining.actions import read_actions
from vidcause.whyact.settings import WhyAct
from vidcause.whyact.statements.chat import Chat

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
        signals[key]["is_stated"] = np.zeros(4)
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


def test_a_new_list_that_nothing_supports_is_refused_and_a_labelled_one_is_not():
    (dev, signals), (test, more) = simulated("dev", 120), simulated("test", 3)
    unsupported, off_list, on_list = more.values()
    unsupported |= {"entailment": np.full(4, -9.0)}
    for stated, entailment in ((off_list, -5.0), (on_list, 5.0)):
        stated |= {"is_stated": np.ones(4), "entailment": np.array([5.0, 0, 0, 0])}
        stated |= {"quote_entailment": np.array([entailment, -5, -5, -5]), "quote_similarity": np.zeros(4)}
    outcome = Fusion().decide(ClipSet(dev, test.clips, [], []), signals | more, models_named("xyz"))
    refusals = outcome.variants[NEW_LIST]
    assert [each.chosen.tolist() == [False] * 4 + [True] for each in refusals] == [True, True, False]
    assert all(each.scores[-1] > 0.5 > each.scores[:-1].max() for each in refusals[:2])
    assert outcome.decisions[1].chosen[0] and outcome.variants[UNSEEN_ACTION][1].chosen[0]


def test_a_language_model_that_knows_the_answers_gets_weight_and_is_not_asked_without_labels(monkeypatch):
    (dev, signals), (test, more) = simulated("dev", 120), simulated("test", 80)
    clips, signals = [*dev.clips, *test.clips], signals | more
    replies = iter([np.compress(answer[:-1], list("abcd")).tolist() for answer in (*dev.answers, *test.answers)])
    chat = Chat(lambda messages, schema: json.dumps({"reasons": next(replies)}), "oracle", {})
    monkeypatch.setattr(
        "vidcause.whyact.methods.fusion.signals.measure_signals", lambda clips, *_: [signals[c.clip_id] for c in clips]
    )
    assert "language_model" not in Fusion().score(clips, Context(chat=chat))[0] and not chat.usable
    informed = measure(Fusion(), clips, Context(dev=dev, chat=chat))
    plain, helped = (
        evaluate(test, Fusion().decide(ClipSet(dev, [], test.clips, []), each, models_named("xyz")).decisions)["f1"]
        for each in (signals, informed)
    )
    assert plain < 0.8 < 0.95 < helped


def test_coefficients_of_the_first_release_still_serve():
    released = {key: value for key, value in read_json(SHIPPED / "small.json").items() if key != "support"}
    write_json(Path("old.json"), released)
    test, signals = simulated("test", 3)
    models = models_named(SMALL_FUSION.model_names)
    outcome = Fusion({"coefficients": "old.json"}).decide(ClipSet(NOTHING, test.clips, [], []), signals, models)
    expected = predict(ready_made(models, 0).regressions, NOTHING, test.clips, signals, 0.5)
    assert np.array_equal([each.scores for each in outcome.decisions], [each.scores for each in expected])


@pytest.mark.parametrize(
    ("sentence", "quotes"),
    [
        ("I clean the oven because it smells.", ["it smells"]),
        ("I clean the oven and then I leave because it smells.", []),
        ("I clean the oven.", []),
    ],
)
def test_only_a_reason_for_the_clips_own_verb_is_quoted(sentence, quotes):
    assert stated_reasons(Clip("clean", ("dirt",), sentence, 2)) == quotes


def test_real_models_choose_no_reason_where_none_fits_what_was_said():
    absurd, listed = ("summon a dragon", "bribe a penguin", "appease the moon"), read_actions()["play"]
    clips = [
        Clip("clean", absurd, "Today I clean the kitchen and the bathroom.", 8),
        Clip("clean", absurd, "I clean the kitchen because my parents are coming.", 2),
        Clip("play", listed, "He plays with them because he thinks they're airplanes.", 3),
        Clip("play", listed, "I play the piano because it helps me unwind.", 2),
    ]
    found = predict_reasons(clips, WhyAct(precision="float32"))
    assert [each.chosen[-1] for each in found] == [True, True, True, False]
    assert found[-1].chosen[listed.index("relax")]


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
