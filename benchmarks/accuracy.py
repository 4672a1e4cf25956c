"""Every method on features simulated from ChangeIt's 667 label sequences. These are simulations, not ChangeIt scores.

A category is scored on its own sequences. Its model trains on sequences of other categories and on unrelated videos,
half and half, as the paper estimates of its data.

python benchmarks/accuracy.py [TRAINING_VIDEOS [METHOD …]]
"""

import sys
from collections.abc import Sequence

import numpy as np

from simulation import make_world, simulate
from timing import test_data
from vidcause.changeit.annotations import annotation_files, read_labels
from vidcause.changeit.evaluation.outcomes import precision
from vidcause.changeit.methods import METHODS
from vidcause.changeit.methods.base import TrainingSet, fit_weights
from vidcause.changeit.predict import predict
from vidcause.changeit.relevance import TEMPERATURE, otsu_threshold, relevance_score, relevance_weights
from vidcause.changeit.similarity import similarities

COMPARED = ("guided", "paper", "clustering", "zero_shot", "position", "random")
GROUPS = 4  # worlds; each serves a quarter of the categories, which keeps `paper` to minutes


def main(training_videos: int, compared: Sequence[str]) -> None:
    folders = sorted((test_data() / "changeit/annotations").iterdir())
    categories = [[np.array(read_labels(file)) for file in annotation_files(folder).values()] for folder in folders]
    scores: dict[str, list] = {name: [] for name in compared}
    for group in range(GROUPS):
        rng = np.random.default_rng(100 + group)
        world = make_world(rng)
        others = [labels for n, category in enumerate(categories) if n % GROUPS != group for labels in category]
        chosen = rng.choice(len(others), training_videos)
        videos = [simulate(world, others[index] * (n % 2), rng) for n, index in enumerate(chosen)]
        relevance = np.array([relevance_score(similarities(v, world.guides, ("initial", "end"))) for v in videos])
        weights = relevance_weights(relevance, otsu_threshold(relevance), TEMPERATURE)
        tests = [(truth, [simulate(world, labels, rng) for labels in truth]) for truth in categories[group::GROUPS]]
        for name in compared:
            method = METHODS[name]()
            learnt = fit_weights(method, TrainingSet(videos, world.guides, weights), seed=group)
            for truth, features in tests:
                answers = [predict(method.score(learnt, video)) for video in features]
                scores[name].append(precision(truth, [(a.initial_s, a.action_s, a.end_s) for a in answers]))
    print(f"Simulated features, {training_videos} training videos; state / action precision")
    for name, found in scores.items():
        print("{:<12} {:.2f} / {:.2f}".format(name, *np.mean(found, 0)))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200, sys.argv[2:] or COMPARED)
