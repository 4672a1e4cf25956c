"""The best ordered choice of seconds, in linear time."""

import numpy as np

MIN_SECONDS = 3
TOO_SHORT = f"too short: two states and an action need {MIN_SECONDS} s"


def best_triple(log_scores: np.ndarray) -> tuple[int, int, int]:
    """Equation 9: the seconds initial < action < end with the highest sum, from a seconds × 3 array."""
    initial, action, end = log_scores.T
    before = np.maximum.accumulate(initial[:-2])
    after = np.maximum.accumulate(end[:1:-1])[::-1]
    middle = 1 + int((before + action[1:-1] + after).argmax())
    return int(initial[:middle].argmax()), middle, middle + 1 + int(end[middle + 1 :].argmax())


def intervals(labels: np.ndarray, seconds: tuple[int, int, int]) -> list[tuple[int, int]]:
    """Ordered, disjoint `[start, stop)` around the three seconds, from each second's label (0 for background).

    Each grows while seconds of its label outweigh the others, so it bridges a short cutaway but not a long one.
    """
    cuts = [0]
    for label, (left, right) in enumerate([seconds[:2], seconds[1:]], 1):
        between = labels[left + 1 : right]
        cuts.append(left + 1 + _best_prefix((between == label).astype(int) - (between == label + 1)))
    cuts.append(len(labels))
    spans = []
    for label, second in enumerate(seconds, 1):
        gain = np.where(labels == label, 1.0, -0.5)
        start = second - _best_prefix(gain[cuts[label - 1] : second][::-1])
        spans.append((start, second + 1 + _best_prefix(gain[second + 1 : cuts[label]])))
    return spans


def runs(marked: np.ndarray) -> list[tuple[int, int]]:
    """Each `[start, stop)` of consecutive marked seconds."""
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _best_prefix(gains: np.ndarray) -> int:
    return int(np.append(0, gains.cumsum()).argmax())
