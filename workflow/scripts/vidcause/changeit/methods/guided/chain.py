"""The temporal model of `guided`: a Markov chain through initial state, action and end state, with cutaways."""

import numpy as np

from vidcause.changeit.annotations import ACTION, BACKGROUND, END, INITIAL

# Each phase has a background state of its own, so a cutaway does not forget how far the change has come.
# The last state is a preview of the result, with which many how-to videos open.
STATES = np.array([BACKGROUND, INITIAL, BACKGROUND, ACTION, BACKGROUND, END, BACKGROUND, END])
SWITCH = 0.05  # the odds of a change of label, against staying
PREVIEW = 0.1  # a further factor for a preview
DISORDER = 0.003  # a further factor for breaking the order otherwise: a skipped phase, a step back, a second object
VIDEOS_AT_ONCE = 256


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


def posteriors(log_likelihoods: list[np.ndarray]) -> list[np.ndarray]:
    """For each video, from seconds × labels to the probability of each label given the whole video."""
    order = np.argsort([len(video) for video in log_likelihoods], kind="stable")
    found: dict[int, np.ndarray] = {}
    for start in range(0, len(order), VIDEOS_AT_ONCE):
        group = order[start : start + VIDEOS_AT_ONCE]
        found.update(zip(group, _forward_backward([log_likelihoods[index] for index in group]), strict=True))
    return [found[index] for index in range(len(order))]


def _forward_backward(videos: list[np.ndarray]) -> list[np.ndarray]:
    """The backward pass is a forward pass over the reversed videos, so padding never reaches a result."""
    first, step, last = potentials()
    emissions = [np.exp(np.maximum(video - video.max(1, keepdims=True), -50))[:, STATES] for video in videos]
    forward = _messages(emissions, first, step)
    backward = _messages([video[::-1] for video in emissions], last, step.T)
    results = []
    for index, video in enumerate(emissions):
        joint = forward[: len(video), index] * video * backward[: len(video), index][::-1]
        by_label = joint @ np.eye(STATES.max() + 1)[STATES]
        results.append(by_label / by_label.sum(1, keepdims=True))
    return results


def _messages(emissions: list[np.ndarray], first: np.ndarray, step: np.ndarray) -> np.ndarray:
    """Seconds × videos × states: the weight of each state, given the seconds before it."""
    padded = np.ones((max(map(len, emissions)), len(emissions), len(STATES)))
    for index, video in enumerate(emissions):
        padded[: len(video), index] = video
    messages = np.empty_like(padded)
    messages[0] = first
    for second in range(1, len(padded)):
        message = (messages[second - 1] * padded[second - 1]) @ step
        messages[second] = message / message.sum(1, keepdims=True)
    return messages
