"""The paper's way to decide: every reason whose score passes one threshold, chosen on dev."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from vidcause.whyact.clip import Decision, Labelled


def apply_threshold(scores: np.ndarray, threshold: float) -> Decision:
    """NO_REASON is chosen when nothing else is. It scores the threshold, so it ranks below just what was chosen."""
    chosen = scores > threshold
    return Decision(np.append(scores, threshold), np.append(chosen, not chosen.any()))


def choose_threshold(dev: Labelled, scores: Sequence[np.ndarray]) -> float:
    """The threshold with the best F1, halfway between two scores. Of equal ones, the highest."""
    levels = np.unique(np.concatenate(scores))
    candidates = np.concatenate([[levels[0] - 1], (levels[:-1] + levels[1:]) / 2, [levels[-1] + 1]])[::-1]
    sizes = Counter(clip.action for clip in dev.clips)
    total = np.zeros(len(candidates))
    for clip, answer, row in zip(dev.clips, dev.answers, scores, strict=True):
        chosen = row > candidates[:, None]
        chosen = np.column_stack([chosen, ~chosen.any(1)])
        total += 2 * (chosen & answer).sum(1) / (chosen.sum(1) + answer.sum()) / sizes[clip.action]
    return float(candidates[total.round(9).argmax()])
