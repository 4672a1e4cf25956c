"""How often fusion says "no reason" on the published dev clips, with their own lists and with absurd ones."""

import argparse
from dataclasses import replace

import numpy as np

from timing import test_data
from vidcause.models import fetch_model
from vidcause.whyact.annotations import read_annotations
from vidcause.whyact.clip import Decision
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.methods.base import Context, measure
from vidcause.whyact.methods.fusion.method import NEW_LIST, UNSEEN_ACTION, Fusion
from vidcause.whyact.metric import evaluate

ABSURD = (
    *("summon a dragon", "appease the moon", "bribe a penguin", "win the Tour de France", "overthrow the government"),
    *("hide from aliens", "become a teapot", "the volcano demanded it", "impress the tax inspector"),
    *("train for a mission to Mars", "cure a vampire", "count the stars", "launder money", "a wizard said so"),
    *("confuse the pigeons", "repair a submarine", "escape from prison", "it is Tuesday on Jupiter"),
    *("grow a third arm", "scare off sharks", "purple elephants", "quantum physics", "start a war"),
    "find buried treasure",
)


def refused(decisions: list[Decision]) -> str:
    return f"no reason for {sum(each.chosen[-1] for each in decisions):3} of {len(decisions):3}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="the demo's models")
    method = Fusion().for_demo() if parser.parse_args().small else Fusion()
    dev, rng = read_annotations(test_data() / "whyact/dev.json"), np.random.default_rng(0)
    absurd = [
        replace(
            clip,
            clip_id=f"absurd/{clip.clip_id}",
            reasons=tuple(rng.choice(ABSURD, rng.integers(2, 6), False).tolist()),
        )
        for clip in dev.clips[::4]
    ]
    models = list(map(fetch_model, method.model_names))
    signals = measure(method, [*dev.clips, *absurd], Context(models))
    # Each action is left out of the fit in turn, so dev can stand in for the test clips.
    outcome, size = method.decide(ClipSet(dev, [*dev.clips, *absurd], [], []), signals, models), len(dev.clips)
    print(f"{sum(signals[clip.clip_id]['is_stated'].any() for clip in dev.clips)} of {size} clips state a reason")
    print(f"{'fusion, cross-validated':<24} F1 {100 * outcome.facts['dev_cross_validation']['f1']:.2f}")
    for name in (UNSEEN_ACTION, NEW_LIST):
        own, others = outcome.variants[name][:size], outcome.variants[name][size:]
        figures = "  ".join(f"{key} {100 * evaluate(dev, own)[key]:.1f}" for key in ("accuracy", "f1"))
        print(f"{name:<24} own lists: {figures}, {refused(own)}.   Absurd lists: {refused(others)}")
