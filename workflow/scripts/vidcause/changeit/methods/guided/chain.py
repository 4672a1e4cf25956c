"""The temporal model of `guided`: a Markov chain through initial state, action and end state, with cutaways."""

from functools import cache

import numpy as np

from vidcause.changeit.annotations import ACTION, BACKGROUND, END, INITIAL

# Each phase has a background state of its own, so a cutaway does not forget how far the change has come.
# The last state is a preview of the result, with which many how-to videos open.
STATES = np.array([BACKGROUND, INITIAL, BACKGROUND, ACTION, BACKGROUND, END, BACKGROUND, END])
SWITCH = 0.05  # the odds of a change of label, against staying
PREVIEW = 0.1  # a further factor for a preview
DISORDER = 0.003  # a further factor for breaking the order otherwise: a skipped phase, a step back, a second object


@cache
def potentials() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The unnormalised weights of the first state, of each step, and of the last state."""
    opening, initial, action, end, closing, preview = 0, 1, 3, 5, 6, 7
    step = np.eye(len(STATES))
    for phase in (initial, action, end):
        step[:, phase] = SWITCH * DISORDER
        step[max(0, phase - 2) : phase + 2, phase] = step[phase, phase + 1] = SWITCH
        step[phase, phase] = 1
    step[opening, preview] = SWITCH * PREVIEW
    step[preview, [opening, initial]] = SWITCH
    last = np.full(len(STATES), DISORDER)
    last[[end, closing]] = 1
    return step[opening].copy(), step, last


def posteriors(log_likelihoods: np.ndarray) -> np.ndarray:
    """From seconds × labels to the probability of each label given the whole video."""
    first, step, last = potentials()
    emissions = np.exp(np.maximum(log_likelihoods - log_likelihoods.max(1, keepdims=True), -30), dtype=float)[:, STATES]
    forward = _messages(first, emissions[:-1, :, None] * step)
    backward = _messages(last, emissions[:0:-1, :, None] * step.T)[::-1]
    by_label = (forward * emissions * backward) @ np.eye(STATES.max() + 1)[STATES]
    return by_label / by_label.sum(1, keepdims=True)


def _messages(first: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """`first`, then its product with each matrix in turn, each up to a factor.

    Taking the steps in pairs halves their number, so NumPy is called a few times a halving, not once a second.
    """
    messages = np.empty((len(steps) + 1, len(first)))
    messages[0] = first
    if len(steps):
        pairs = steps[:-1:2] @ steps[1::2]
        messages[::2] = _messages(first, pairs / pairs.sum((1, 2), keepdims=True))
        messages[1::2] = (messages[:-1:2, None] @ steps[::2])[:, 0]
    return messages / messages.sum(1, keepdims=True)
