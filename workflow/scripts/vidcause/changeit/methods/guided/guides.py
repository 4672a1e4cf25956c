"""What the phrases and exemplars say about each second, joined by the classifiers that they have taught."""

import numpy as np
from scipy.special import expit, log_expit, log_softmax

from vidcause.changeit.annotations import ACTION
from vidcause.changeit.methods.base import Weights
from vidcause.changeit.methods.guided.context import smooth
from vidcause.changeit.methods.guided.discriminant import apply_discriminant
from vidcause.changeit.methods.guided.opinion import Opinion
from vidcause.changeit.methods.guided.prior import LIMIT, Cosines, calibrate, measure, prior_logits
from vidcause.changeit.methods.guided.sighting import cue, sighting_odds

GUIDE_WEIGHT = 0.4  # of the guides' logits, once there are classifiers
PHASE_EVIDENCE = 0.3  # neighbouring seconds repeat each other, so the chain counts each at this weight
FRAME_WEIGHT = 0.8  # of a second's own probability in its score, which breaks the chain's ties
CUE_WEIGHT = 8  # in the choice of the action's second: log odds for one `Cosines.scale`
CUE_MARGIN = 0.4  # a second within so many of the best cue speaks for the action, and any other against it
PRESENCE_HOLD_S, PRESENCE_LINE, PRESENCE_SLOPE = 2.5, 1.2, 1.5  # from the object's log odds to the change's


def guides_opinion(weights: Weights, features: np.ndarray) -> Opinion:
    cosines = measure(weights, features)
    if all(f"{kind}_phase" in weights for kind in cosines):
        logits = combine(weights, np.asarray(features, np.float32), prior_logits(weights, cosines))
        return opine(weights, cosines, logits, logits[:, 0])
    # Split by its own scores, every video seems to show the object somewhere: right for where, not for whether.
    own, fixed = weights | calibrate([cosines]), calibrate([cosines], adapt=False)
    return opine(own, cosines, prior_logits(own, cosines), prior_logits(fixed, cosines)[:, 0])


def opine(weights: Weights, cosines: dict[str, Cosines], logits: np.ndarray, presence: np.ndarray) -> Opinion:
    """`logits` are as in `prior_logits`, and say where; `presence` is the log odds that say whether."""
    phases = log_softmax(logits[:, 1:], axis=1)
    evidence = np.column_stack([-logits[:, 0], PHASE_EVIDENCE * (phases + np.log(3))])
    clarity = FRAME_WEIGHT * (log_expit(logits[:, :1]) + phases)
    odds = PRESENCE_SLOPE * (smooth(presence, PRESENCE_HOLD_S) - PRESENCE_LINE)
    if text := cosines.get("text"):
        cues, edited = cue(text) / text.scale, max(text.edited, weights.get("edited", [0])[0])
        edited *= (1 + trust(weights)) / 2  # there the cuts say more than the phrase, once classifiers have seen them
        say = (1 - edited) * (1 - trust(weights) / 2)
        evidence[:, ACTION] += say * (cues - cues.max() + CUE_MARGIN).clip(-2)
        clarity[:, 1] += say * CUE_WEIGHT * (cues - cues.max())
        # In one scene the object's presence proves nothing, but trusted classifiers can still deny it.
        sighted = sighting_odds(text, weights.get("best_sighting")) + trust(weights) * odds.clip(max=0)
        odds = edited * odds + (1 - edited) * sighted
    odds += weights.get("offset", 0)
    return Opinion(evidence, clarity, odds, logits[:, 3] - logits[:, 1], expit(logits[:, 0]))


def trust(weights: Weights) -> float:
    """In the classifiers, from 0 to 1."""
    return float(weights["trust"][0]) if "phase" in weights else 0


def origins(weights: Weights, rows: np.ndarray, prior: np.ndarray) -> dict[str, np.ndarray]:
    """Whether the object is shown is judged across videos; its phase, against the rest of the same video."""
    shown = expit(prior[:, 0]) ** 2
    return {"presence": weights["mean"], "phase": shown @ rows / shown.sum()}


def combine(weights: Weights, rows: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Logits as in `prior_logits`. The guides keep their say, so the classifiers cannot drift to another change."""
    if not trust(weights):
        return prior
    presence, phases = (
        apply_discriminant(weights[head], rows, origin, weights["scale"])
        for head, origin in origins(weights, rows, prior).items()
    )
    learnt = GUIDE_WEIGHT * prior + np.column_stack([np.diff(presence), phases]).clip(-LIMIT, LIMIT)
    return prior + trust(weights) * (learnt - prior)
