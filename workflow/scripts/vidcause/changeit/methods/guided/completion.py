"""Guesses the phases that an example does not label."""

from itertools import pairwise

import numpy as np

from vidcause.changeit.annotations import ACTION, BACKGROUND, END, INITIAL
from vidcause.changeit.methods.base import Example
from vidcause.changeit.ordering import runs

PHASES = (INITIAL, ACTION, END)


def complete(example: Example) -> np.ndarray:
    """An action lies between its two states, and any other phase just beside its neighbour, for half as long."""
    labels = example.labels.copy()
    spans = sorted((start, stop, phase) for phase in PHASES for start, stop in runs(labels == phase))

    def guess(phase: int, start: int, stop: int) -> None:
        if phase in PHASES and phase not in example.known:
            part = labels[max(start, 0) : stop]
            part[part == BACKGROUND] = phase

    for (_, start, left), (stop, _, right) in pairwise(spans):
        if (left, right) == (INITIAL, END) and ACTION not in example.known:
            labels[min(start, stop - 1) : stop] = ACTION  # where the states touch, the last second of the first
    for start, stop, phase in spans:
        reach = max(2, (stop - start) // 2)
        guess(phase - 1, start - reach, start)
        guess(phase + 1, stop, stop + reach)
    return labels
