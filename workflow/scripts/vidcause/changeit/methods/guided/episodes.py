"""Divides a video into episodes, one for each time that the change may happen, and labels each on its own."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from vidcause.changeit.annotations import ACTION, BACKGROUND, END, INITIAL
from vidcause.changeit.methods.base import Episode, Scores
from vidcause.changeit.methods.guided.chain import posteriors
from vidcause.changeit.methods.guided.confidence import confidence
from vidcause.changeit.methods.guided.opinion import Opinion
from vidcause.changeit.methods.guided.replays import replay_cuts
from vidcause.changeit.ordering import best_triple, intervals, runs
from vidcause.changeit.predict import FOUND
from vidcause.changeit.similarity import unit

DOUBT = np.array([1e-9, 0.01, 1e-9])  # added to the chain's probabilities: a clear picture of the action outvotes it
CUTAWAY_S = 15  # a longer pause, if it is also longer than the action on each side, parts two occurrences
CONTRAST = 0.2  # log odds against the action that a state must gain, to count as shown
# Log odds against each phase, growing over so many seconds from the action's span: doubtful states stay beside it.
ELSEWHERE, FAR_S = np.array([1, 8, 1]), np.array([40, 10, 40])


def decode(opinion: Opinion, features: np.ndarray, trust: float) -> Scores:
    """`trust`, from 0 to 1, is how well the opinion tells the initial state from the end state."""
    rows, whole = unit(features), posteriors(opinion.evidence)
    cuts = [0, *replay_cuts(rows, whole.argmax(1) != BACKGROUND), len(rows)]
    parts, episodes = [], []
    for start, stop in pairwise(cuts):
        piece = opinion[start:stop]
        labels = whole if len(cuts) == 2 else posteriors(piece.evidence)
        for episode, own in _episodes(piece, rows[start:stop], labels, trust):
            episodes.append(replace(episode, start=start + episode.start, stop=start + episode.stop))
            parts.append(own)
    labels = np.concatenate(parts)
    highest = max(episode.confidence for episode in episodes)
    return Scores(
        _log_scores(opinion, labels), labels.argmax(1), highest, tuple(episodes), opinion.probabilities[:, 1:]
    )


def _log_scores(opinion: Opinion, labels: np.ndarray) -> np.ndarray:
    return np.log(labels[:, 1:] + DOUBT).clip(max=0) + opinion.clarity


def _episodes(opinion: Opinion, rows: np.ndarray, labels: np.ndarray, trust: float) -> list[tuple[Episode, np.ndarray]]:
    """Those that are found, or else the likeliest; each with the probabilities of its seconds' labels."""
    likeliest, action = labels.argmax(1), _log_scores(opinion, labels)[:, 1]
    action[[0, -1]] = -np.inf  # no room for a state
    if likeliest[best := action.argmax()] != ACTION:  # the picture has outvoted the chain
        likeliest = _given_action(opinion.evidence, best).argmax(1)
        likeliest[best] = ACTION
    spans = [(start, stop) for start, stop in _action_spans(likeliest) if action[start:stop].max() > -np.inf]
    chances = {
        span: confidence(opinion[start:stop], rows[start:stop], span[0] - start, span[1] - start, trust)
        for span, (start, stop) in zip(spans, _stretches(likeliest, spans), strict=True)
    }
    spans = [span for span in spans if chances[span] >= FOUND] or [max(spans, key=chances.__getitem__)]
    episodes = []
    for (start, stop), span in zip(_stretches(likeliest, spans), spans, strict=True):
        # Once more through the chain, given that the action is this one, so that the states are its own.
        evidence = opinion.evidence[start:stop].copy()
        away = np.maximum(span[0] - np.arange(start, stop), np.arange(start, stop) - span[1]).clip(0)
        evidence[:, 1:] -= (1 - trust) * np.minimum(away[:, None] / FAR_S, 1) * ELSEWHERE
        own = _given_action(evidence, span[0] - start + action[slice(*span)].argmax())
        shown = _shown(opinion[start:stop], own)
        episodes.append((Episode(start, stop, chances[span], shown), own))
    return episodes


def _given_action(evidence: np.ndarray, second: np.intp) -> np.ndarray:
    """The probability of each label, if this second is known to show the action."""
    known = evidence.copy()
    known[second, ACTION] += 50
    return posteriors(known)


def _action_spans(labels: np.ndarray) -> list[tuple[int, int]]:
    """The runs of the action, joined over cutaways."""
    spans, *rest = runs(labels == ACTION)
    joined = [spans]
    for start, stop in rest:
        first, last = joined[-1]
        starts_over = END in labels[last:start] and INITIAL in labels[last:start]
        if starts_over or start - last > max(CUTAWAY_S, last - first, stop - start):
            joined.append((start, stop))
        else:
            joined[-1] = first, stop
    return joined


def _stretches(labels: np.ndarray, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """All of the seconds, shared out among the spans of the action."""
    return list(pairwise([0, *(_cut(labels, left[1], right[0]) for left, right in pairwise(spans)), len(labels)]))


def _cut(labels: np.ndarray, left: int, right: int) -> int:
    """Between two actions: after the first one's end state, and before the second one's initial state."""
    between = labels[left + 1 : right - 1]
    gains = np.append(0, ((between == END).astype(int) - (between == INITIAL)).cumsum())
    return left + 1 + int(np.median(np.flatnonzero(gains == gains.max())))


def _shown(opinion: Opinion, labels: np.ndarray) -> tuple[bool, bool, bool]:
    """The chain gives every phase a place. A state is shown only if it looks unlike the action, and like the object."""
    spans = intervals(labels.argmax(1), best_triple(_log_scores(opinion, labels)))
    initial, action, end = (opinion.evidence[start:stop] for start, stop in spans)

    def stands_out(state: np.ndarray, phase: int) -> bool:
        contrast = state[:, phase] - state[:, ACTION] - np.median(action[:, phase] - action[:, ACTION])
        return bool(((contrast > CONTRAST) & (state[:, phase] > state[:, BACKGROUND] - 1)).any())

    return stands_out(initial, INITIAL), True, stands_out(end, END)
