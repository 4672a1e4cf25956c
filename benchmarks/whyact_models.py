"""Fusion's models beside one pair at a time in float32: each alone, then through Snakemake, the command and Python."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import spacy

import vidcause as api
from inputs import vlogs
from plain.reasons import Scorer, spoken_clips
from timing import best_of, compare, plain, project, test_data, vidcause
from vidcause.files import write_json
from vidcause.models import fetch_model
from vidcause.whyact.annotations import read_annotations
from vidcause.whyact.methods.fusion.method import Fusion
from vidcause.whyact.methods.fusion.signals import CHOICE_WORDS, ENTAILMENT_WORDS
from vidcause.whyact.networks.base import Network, Question
from vidcause.whyact.networks.entailment import Entailer
from vidcause.whyact.networks.likelihood import Completer
from vidcause.whyact.networks.prompts import NO_ANSWER, hypotheses, multiple_choice


def race(name: str, network: Network, score_one: Callable[[str, str], float], questions: list[Question]) -> None:
    pairs, singly, together = [(q.text, candidate) for q in questions for candidate in q.candidates], [], []
    network.compute(questions[:1])  # loads the weights
    baseline_s = best_of(lambda: singly.extend(score_one(*pair) for pair in pairs), 1)
    ours_s = best_of(lambda: together.extend(np.concatenate(network.compute(questions))), 1)
    # A threshold in the middle of the scores has the most pairs close to it.
    threshold = np.sort(singly)[len(singly) // 2 - 1 :][:2].mean()
    same = np.mean((singly > threshold) == (together > threshold))
    compare(f"{name}, {len(pairs)} pairs, {network.dtype}, {same:.0%} same decisions", baseline_s, ours_s)


def models(scorer: Scorer) -> None:
    clips = read_annotations(test_data() / "whyact/dev.json").clips[::22]
    claims = [Question(str(clip.passage(ENTAILMENT_WORDS)), hypotheses(clip)) for clip in clips]
    race("Entailment", Entailer(fetch_model(Fusion().settings.entailment_model)), scorer.entail, claims)
    choices = [Question(multiple_choice(c, c.passage(CHOICE_WORDS)), (*c.reasons, NO_ANSWER)) for c in clips]
    race("T5", Completer(fetch_model(Fusion().settings.choice_model)), scorer.complete, choices)


def workflow(actions: int) -> None:
    """The first clip of so many actions, in dev and in test."""
    with project({"whyact": {"annotations": "labels"}}):
        files = [Path("labels/dev.json"), Path("labels/test.json")]
        for file in files:
            published = json.loads((test_data() / "whyact" / file.name).read_bytes())
            write_json(file, {action: published[action][:1] for action in sorted(published)[:actions]})
        baseline, ours = plain("reasons", *files), vidcause("run", "results/whyact/metrics.json")
        compare(f"Snakemake, {2 * actions} clips to metrics", baseline.wall_s, ours.wall_s)


def why(scorer: Scorer, words: int) -> None:
    """In Python, the baseline keeps its models loaded."""
    with project({}):
        [video], nlp = vlogs(1, words), spacy.load("en_core_web_sm")
        size = f"{words:,} words, {len(spoken_clips(nlp, video))} mentions"
        baseline, ours = plain("reasons", video), vidcause("why", video, "--need-marker")
        compare(f"vidcause why, {size}", baseline.wall_s, ours.wall_s)
        calls = lambda: [*map(scorer.score, spoken_clips(nlp, video))], partial(api.why, video, need_marker=True)
        compare(f"vidcause.why(), {size}", *(best_of(call, 1) for call in calls))


if __name__ == "__main__":
    scorer = Scorer()
    models(scorer)
    workflow(1)
    workflow(16)
    why(scorer, 200)
    why(scorer, 1500)
