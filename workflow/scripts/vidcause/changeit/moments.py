"""From a score for each second to the moments that stand out."""

from collections.abc import Iterator

import numpy as np

BRIDGED_S = 2  # a dip this short, as when a hand passes, does not end a moment


def peaks(scores: np.ndarray) -> Iterator[tuple[int, int, int]]:
    """The best second, the start and the stop of each moment, the highest first. No two overlap.

    A moment lasts while the score stays over halfway from the video's median to its peak. A lower peak that reaches
    another moment in this way is only its shoulder.
    """
    usual, taken = np.median(scores), np.zeros(len(scores), bool)
    for peak in np.argsort(-scores, kind="stable").tolist():
        if taken[peak]:
            continue
        if scores[peak] <= usual and taken.any():
            return
        high = np.flatnonzero(scores >= (scores[peak] + usual) / 2)
        breaks = np.diff(high) > BRIDGED_S + 1
        starts, stops = high[np.r_[True, breaks]], high[np.r_[breaks, True]] + 1
        own = np.searchsorted(stops, peak, side="right")
        start, stop = int(starts[own]), int(stops[own])
        if not taken[start:stop].any():
            yield peak, start, stop
        taken[start:stop] = True
