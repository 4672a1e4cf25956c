"""What the phrases say of the action itself. In one long scene the object is always there, so nothing else tells."""

import numpy as np

from vidcause.changeit.methods.guided.context import after, before, smooth
from vidcause.changeit.methods.guided.prior import Cosines

CHANGE, REACH_S = 0.6, 25  # the weight of the states' turning from initial to end, and how far around it is sought
PICK_S, HOLD_S = 0.6, 1.0  # smoothing for where the action is; and more, so that no one frame decides whether it is
# The next three are in `Cosines.scale`.
ABOVE_BACKGROUND = 1.0  # the action is as likely as not this far above the background phrases,
BELOW_BEST = 0.3  # or this far below the category's best sightings, which show how high the phrase can score
SLOPE = 5  # log odds
BEST_SHARE = 0.7  # of the second line, where there are other videos
BEST_QUANTILE = 0.9


def cue(text: Cosines) -> np.ndarray:
    """A cosine for each second: it looks like the action, with the initial state before it and the end state after."""
    initial, action, end = text.phases.T
    progress = end - initial - (end - initial).mean()
    return smooth(action + CHANGE * (after(progress, REACH_S) - before(progress, REACH_S)), PICK_S)


def best_sighting(videos: list[Cosines]) -> np.ndarray:
    return np.quantile([_held(text).max() for text in videos], [BEST_QUANTILE])


def sighting_odds(text: Cosines, best: np.ndarray | None) -> np.ndarray:
    """The log odds that each second shows the action."""
    line = text.rival.mean() + ABOVE_BACKGROUND * text.scale
    if best is not None:
        line += BEST_SHARE * (best[0] - BELOW_BEST * text.scale - line)
    return SLOPE * (_held(text) - line) / text.scale


def _held(text: Cosines) -> np.ndarray:
    """A second that a state's phrase fits better than the action's shows an object at rest, and counts less."""
    at_rest = smooth(text.phases[:, ::2].max(1) - text.phases[:, 1], HOLD_S).clip(0)
    return smooth(cue(text), HOLD_S) - at_rest
