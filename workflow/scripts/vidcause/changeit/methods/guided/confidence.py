"""The probability that a change happens at a span: it is seen, it runs the right way, and the picture does change."""

import numpy as np
from scipy.special import expit

from vidcause.changeit.methods.guided.opinion import Opinion

MARGIN_S = (15, 60)  # the states are looked for this far on each side of the action, with no trust and with full trust
FORWARD, DIRECTION = 2.0, 6.0  # the log odds of the right way with no sign of it, and their gain with a clear one
TRUSTED = 2.7  # trusted classifiers would show the way, so with them no sign means an object at rest
FAINT = 0.1  # a spread of `Opinion.progress` that is no sign
STILL = 0.001  # a lasting variance of unit rows; a small lamp that lights up has 0.005


def confidence(opinion: Opinion, rows: np.ndarray, start: int, stop: int, trust: float) -> float:
    """`rows` are the features, at unit length."""
    margin = round(np.interp(trust, (0, 1), MARGIN_S))
    around = slice(max(0, start - margin), stop + margin)
    shares = opinion.visible[around] ** 2 + 1e-6
    shares /= shares.sum()
    forward = expit(FORWARD - TRUSTED * trust + DIRECTION * _trend(opinion.progress[around], shares))
    lasting = _lasting_variance(rows[around], shares)
    return float(expit(opinion.odds[start:stop].max()) * forward * lasting**2 / (lasting**2 + STILL**2))


def _trend(values: np.ndarray, shares: np.ndarray) -> float:
    """The correlation with time, from -1 to 1, and nearer 0 for faint values."""
    times = np.arange(len(values))
    times, values = times - shares @ times, values - shares @ values
    return float(shares @ (times * values) / np.sqrt(shares @ times**2 * (shares @ values**2 + FAINT**2)))


def _lasting_variance(rows: np.ndarray, shares: np.ndarray) -> float:
    """Less the jitter from one second to the next, which a still scene has too."""
    variance = 1 - np.square(shares.astype(np.float32) @ rows).sum()
    steps = 1 - np.einsum("td,td->t", rows[1:], rows[:-1])
    jitter = np.quantile(steps, 0.5, weights=np.minimum(shares[1:], shares[:-1]), method="inverted_cdf")
    return max(0, float(variance / max(1 - shares @ shares, 0.1) - jitter))
