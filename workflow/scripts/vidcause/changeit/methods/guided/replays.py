"""Finds where footage starts over: a change that is repeated with no pause, whose action never seems to stop."""

import numpy as np

from vidcause.changeit.ordering import runs

SHORTEST_S, LONGEST_S = 4, 300
LIKENESS = 0.65  # two passes differ at most this much, against the seconds within one pass
JUMP = 1.3  # the step back to the start, against the median step: stirring repeats too, but without one


def replay_cuts(rows: np.ndarray, shown: np.ndarray) -> list[int]:
    """The first second of each pass but the first. `rows` have unit length; `shown` marks the seconds to look at."""
    return [start + cut for start, stop in runs(shown) for cut in _cuts(rows[start:stop])]


def _cuts(rows: np.ndarray) -> list[int]:
    if len(rows) < 2 * SHORTEST_S or not (period := _period(rows[: 2 * LONGEST_S])):
        return []
    steps = 1 - np.einsum("td,td->t", rows, np.roll(rows, 1, 0))
    back = steps + (rows @ rows[:2].T).max(1)
    cuts = [0]
    while cuts[-1] + period + max(3, period // 2) <= len(rows):
        near = cuts[-1] + period - 1
        cuts.append(near + int(back[near : min(near + 3, len(rows) - 2)].argmax()))
    return cuts[1:] if cuts[1:] and np.median(steps[cuts[1:]]) > JUMP * np.median(steps) else []


def _period(rows: np.ndarray) -> int | None:
    """The first lag at which the footage comes back to itself. While one change goes on, it only drifts away."""
    distances = 1 - rows @ rows.T
    by_lag = np.array([distances.diagonal(lag).mean() for lag in range(1, len(rows) // 2 + 2)])
    ratios = by_lag / (np.cumsum(by_lag) / np.arange(1, len(by_lag) + 1) + 1e-4)
    dips = (ratios < LIKENESS) & (by_lag <= np.append(by_lag[1:], np.inf))
    dips[: SHORTEST_S - 1] = False
    return 1 + int(dips.argmax()) if dips.any() else None
