from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from vidcause.errors import UserError
from vidcause.tables.features import features_writer
from vidcause.whyact.annotations import read_annotations
from vidcause.whyact.clip import Clip, Labelled
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.methods.base import Context
from vidcause.whyact.methods.cosine import CosineMarkers
from vidcause.whyact.methods.fill_blank.network import BlankFiller, blanked_reasons
from vidcause.whyact.methods.fill_blank.settings import FineTuning
from vidcause.whyact.methods.fusion.signals import measure_signals
from vidcause.whyact.networks.base import Question
from vidcause.whyact.networks.entailment import Entailer
from vidcause.whyact.networks.likelihood import Completer
from vidcause.whyact.networks.prompts import filling, gerund, hypotheses, with_blank
from vidcause.whyact.networks.similarity import Embedder

CLIP = Clip("clean", ("habit", "remove dirt"), "so I clean the floor", 5, "we came back", "since there is mud")


@pytest.fixture
def dev(annotations):
    return read_annotations(annotations / "dev.json")


@torch.inference_mode()
def test_packed_candidates_score_as_they_do_alone(tiny, dev):
    network = Completer(tiny.t5, "float32")
    questions = [Question(str(clip.passage()), (*clip.reasons, filling("a habit"))) for clip in dev.clips]
    for question, row in zip(questions, network.ask(questions), strict=True):
        text = network.tokenizer(question.text, return_tensors="pt").to(network.device)
        labels = [network.tokenizer(answer, return_tensors="pt")["input_ids"] for answer in question.candidates]
        labels[-1] = labels[-1][:, :-1]  # a filled blank has no end of text
        alone = [-network.module(**text, labels=ids.to(network.device)).loss.item() * ids.numel() for ids in labels]
        assert row == pytest.approx(alone, abs=1e-3)
    assert np.concatenate(Completer(tiny.t5, "bfloat16").ask(questions)) == pytest.approx(
        np.concatenate(network.ask(questions)), abs=0.2
    )


@torch.inference_mode()
def test_batches_give_the_entailment_and_cosine_of_single_pairs(tiny, dev):
    entailer, embedder = Entailer(tiny.nli, "float32"), Embedder(tiny.sentence, "float32")
    passages = [clip.passage() for clip in dev.clips]

    def odds(text, claim):
        logits = entailer.module(**entailer.tokenizer(text, claim, return_tensors="pt").to(entailer.device)).logits[0]
        return logits[[0, 2]].softmax(0)[1].logit().item()

    def vector(text):
        return embedder.module(
            **embedder.tokenizer(text, return_tensors="pt").to(embedder.device)
        ).last_hidden_state.mean(1)

    found = zip(dev.clips, entailer.judge(dev.clips, passages), embedder.compare(dev.clips, passages), strict=True)
    for clip, entailments, cosines in found:
        text = str(clip.passage())
        assert entailments == pytest.approx([odds(text, claim) for claim in hypotheses(clip)], abs=1e-3)
        assert cosines == pytest.approx(
            [torch.cosine_similarity(vector(text), vector(r)).item() for r in clip.reasons], abs=1e-4
        )


def test_only_new_or_damaged_answers_are_computed(tiny, monkeypatch):
    Path("results").mkdir()
    questions = [Question(text, ("habit",)) for text in ("mud", "floor", "rice")]
    first = Completer(tiny.t5).ask(questions[:2])
    again = Completer(tiny.t5)
    assert np.array_equal(again.ask(questions[:2]), first)
    assert "module" not in vars(again)

    next(file for file in Path("results/store/likelihoods").glob("*/*") if file.stem != "recipe").write_text("{")
    computed, compute = [], again.compute
    monkeypatch.setattr(again, "compute", lambda chunk: computed.extend(chunk) or compute(chunk))
    assert np.allclose(again.ask(questions)[:2], first, atol=0.1)
    assert len(computed) == 2


def test_a_long_transcript_keeps_the_words_around_its_verb(tiny):
    long = replace(CLIP, sentence_before="rice " * 3000, sentence_after="milk " * 500, clip_id="long")
    network = Embedder(tiny.sentence)
    text = network.fit(long, long.passage())
    assert "rice so I clean the floor milk" in text
    assert 80 < network.count_tokens(text) <= 96
    assert min(text.count("rice"), text.count("milk")) > 30
    models = [tiny.t5, tiny.nli, tiny.sentence]
    assert np.isfinite(list(measure_signals([long], models)[0].values())).all()
    with pytest.raises(UserError, match="reasons of the clip 'long' alone are longer"):
        measure_signals([replace(long, reasons=("habit " * 200,))], models)


def test_training_fetches_no_layers_from_the_hub(tiny):
    assert not Completer(tiny.t5).module.train().use_kernels


def test_a_model_of_the_wrong_kind_is_refused(tiny):
    for kind, model in [(Entailer, tiny.sentence), (Completer, tiny.nli), (Embedder, tiny.t5)]:
        with pytest.raises(UserError, match=f"{model.name}' is not .*such as"):
            kind(model).ask([Question("mud", ("habit",))])


@given(st.text("ab .", max_size=40), st.text("ab .", max_size=40), st.integers(0, 12))
def test_a_passage_is_the_words_next_to_the_verb(before, after, words):
    passage = Clip("run", ("fun",), f"{before} ran {after}", len(before) + 1).passage(words)
    assert str(passage).split() == [*before.split()[::-1][:words][::-1], "ran", *after.split()[:words]]


def test_wordings():
    verbs = ["shop", "write", "travel", "play", "see", "die", "be", "argue", "fix", "quit", "wake up", "eat", "use"]
    assert " ".join(map(gerund, verbs)) == (
        "shopping writing traveling playing seeing dying being arguing fixing quitting waking up eating using"
    )
    assert str(with_blank(CLIP.passage(2))) == "so I clean because <extra_id_0> the floor"
    near_marker = CosineMarkers({"marker_characters": 9}).passage
    assert str(near_marker(CLIP, Context(markers=["because", "since"]))) == "the floor since there is "
    assert near_marker(CLIP, Context(markers=["thus"])) == CLIP.passage()
    spoken = Clip("eat", ("x",), "I eat because I am hungry. Then I rest because", 2)
    assert [(str(passage), reason) for passage, reason in blanked_reasons(spoken, 2)] == [
        ("I eat because <extra_id_0> Then I", "I am hungry")
    ]


def test_no_transcript_of_a_test_video_is_learnt_from():
    a, b, c = (replace(CLIP, video_id=name) for name in "abc")
    assert ClipSet(Labelled([a, b], []), test=[a], mined=[a, c], dropped=[a]).unlabelled == [b, c]


QUICK = FineTuning(unlabelled_epochs=0, dev_epochs=30, learning_rate=0.01)


def test_each_stage_learns_its_answers_and_the_weights_are_kept(tiny, monkeypatch):
    spoken = Clip("cook", ("hungry", "make meal"), "I cook because hungry", 2)
    settings = QUICK.model_copy(update={"unlabelled_epochs": 30})

    def chances(network, clip):
        return np.exp(network.ask([network.question(clip, clip.reasons)])[0])

    first = BlankFiller(tiny.t5, "float32", settings, [spoken], Labelled([], []))
    asked = replace(spoken, sentence="I cook")
    untrained = BlankFiller(tiny.t5, "float32", QUICK, [spoken], Labelled([], []))
    assert chances(untrained, asked).max() < 0.001
    assert (chances(first, asked) > [0.1, 0.001]).tolist() == [True, False]
    arguments = (tiny.t5, "float32", settings, [spoken], Labelled([CLIP], [np.array([False, True, False])]))
    learnt = chances(BlankFiller(*arguments), CLIP)
    assert learnt[1] > 100 * max(learnt[0], chances(first, CLIP)[1])

    monkeypatch.setattr(BlankFiller, "_train", None)
    again = BlankFiller(*arguments)
    assert np.exp(again.compute([again.question(CLIP, CLIP.reasons)])[0]) == pytest.approx(learnt)


def test_the_multimodal_model_learns_an_answer_that_only_the_video_holds(tiny):
    rng, clips, features = np.random.default_rng(0), [], {}
    for number in range(12):
        clips.append(replace(CLIP, clip_id=str(number)))
        features[str(number)] = f"{number}.parquet"
        with features_writer(Path(f"{number}.parquet"), "float32") as append:
            append(rng.normal(number % 2 * 4 - 2, 1, (8 + number, 6)))
    dev = Labelled(clips[:8], [np.arange(3) == number % 2 for number in range(8)])
    network = BlankFiller(tiny.t5, "float32", QUICK.model_copy(update={"dev_epochs": 50}), [], dev, features)
    rows = network.ask([network.question(clip, clip.reasons) for clip in clips[8:]])
    assert [row.argmax() for row in rows] == [0, 1, 0, 1]
