"""Times entailment and T5 scoring beside one pair at a time in float32, on the same text of the published dev set."""

import argparse
import contextlib
import tempfile
import time

import numpy as np
import torch

from timing import compare, cpu_time, test_data
from vidcause.config.whyact import Fusion
from vidcause.models import fetch_model
from vidcause.whyact.reasons.annotations import read_annotations
from vidcause.whyact.reasons.entailment import Entailer
from vidcause.whyact.reasons.explain import predict_reasons
from vidcause.whyact.reasons.fusion.signals import CHOICE_WORDS, ENTAILMENT_WORDS
from vidcause.whyact.reasons.likelihood import Completer
from vidcause.whyact.reasons.networks import Question
from vidcause.whyact.reasons.prompts import NO_ANSWER, hypotheses, multiple_choice


def entail_one(network, text, claim):
    logits = network.module(**network.tokenizer(text, claim, return_tensors="pt").to(network.device)).logits[0]
    yes, no = network.classes()
    return (logits[yes] - logits[no]).item()


def complete_one(network, text, answer):
    labels = network.tokenizer(answer, return_tensors="pt")["input_ids"].to(network.device)
    tokens = network.tokenizer(text, return_tensors="pt").to(network.device)
    return -network.module(**tokens, labels=labels).loss.item() * labels.numel()


def timed(function, clock):
    start = clock()
    return function(), clock() - start


def race(name, network, score_one, questions, clock):
    pairs = [(question.text, candidate) for question in questions for candidate in question.candidates]
    network.compute(questions[:1])  # loads the weights
    with torch.inference_mode():
        singly, baseline_s = timed(lambda: np.array([score_one(network, *pair) for pair in pairs]), clock)
    together, ours_s = timed(lambda: np.concatenate(network.compute(questions)), clock)
    compare(f"{name}, {len(pairs)} pairs, {str(network.dtype).removeprefix('torch.')}", baseline_s, ours_s)
    # A threshold in the middle of the scores has the most pairs close to it.
    threshold = np.sort(singly)[len(singly) // 2 - 1 :][:2].mean()
    same = np.mean((singly > threshold) == (together > threshold))
    print(f"    same decision on {same:.1%} of pairs; scores differ by {np.abs(singly - together).max():.1e} at most")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=10, help="how many dev clips to score")
    parser.add_argument("--precision", default="auto", choices=["auto", "float32", "bfloat16"])
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine")
    parser.add_argument("--whole", action="store_true", help="also time the default method on all 1,077 clips")
    options = parser.parse_args()
    clock = cpu_time if options.cpu_time else time.perf_counter
    dev, test = (read_annotations(test_data() / f"whyact/{name}.json").clips for name in ("dev", "test"))
    clips = dev[:: max(1, len(dev) // options.clips)][: options.clips]

    with tempfile.TemporaryDirectory() as empty, contextlib.chdir(empty):  # so that no store answers
        claims = [Question(str(clip.passage(ENTAILMENT_WORDS)), hypotheses(clip)) for clip in clips]
        race(
            "entailment", Entailer(fetch_model(Fusion().entailment_model), options.precision), entail_one, claims, clock
        )
        choices = [Question(multiple_choice(c, c.passage(CHOICE_WORDS)), (*c.reasons, NO_ANSWER)) for c in clips]
        race(
            "T5 scoring", Completer(fetch_model(Fusion().choice_model), options.precision), complete_one, choices, clock
        )
        if options.whole:
            _, seconds = timed(lambda: predict_reasons(dev + test, precision=options.precision), clock)
            print(f"fusion on {len(dev + test):,} clips: {seconds / 60:.1f} min")


if __name__ == "__main__":
    main()
