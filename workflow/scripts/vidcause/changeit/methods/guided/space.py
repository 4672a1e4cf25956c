"""Learns, from no labels, the directions in which a category's videos vary together.

Most of a feature is the room, the light and the camera's angle. Matching the moments of each video to those of others
shows what is left: the directions along which matched moments agree. Those give better matches, and so on.
"""

import zlib

import numpy as np
from scipy.linalg import eigh

from vidcause.changeit.methods.guided.context import in_context
from vidcause.changeit.similarity import unit

MAX_VIDEOS, MAX_PAIRS, MAX_SECONDS = 48, 144, 6000  # these bound the time, however large the category
STEPS = 220  # a video of the median length is cut into so many, of a second or more
COMPONENTS, SHARED, PLAIN = 512, 64, 32  # directions: considered, kept for their agreement, kept for their size
PLAIN_SHARE = 0.5  # of the shared ones' variance. A change that few videos show, or amid cutaways, needs them
WHITENING_RIDGE, RIDGE = 0.3, 1.5  # as shares of the mean variance
ROUNDS = 5
SHARPNESS = 30  # of a match: log odds for a unit of cosine

_last: dict[tuple[int, ...], np.ndarray] = {}  # labels play no part, so a refit after an edit to them finds it here


def centred(features: np.ndarray) -> np.ndarray:
    rows = unit(features)
    rows -= rows.mean(0)
    return rows


def evenly(length: int, count: int) -> np.ndarray:
    """At most `count` positions, spread over `length`."""
    return np.linspace(0, length - 1, min(length, count)).astype(int)


def shared_space(videos: list[np.ndarray]) -> np.ndarray:
    """A projection for `centred` rows. It does not depend on the videos' order."""
    by_content = {zlib.crc32(np.ascontiguousarray(video).data, video.shape[1]): video for video in videos}
    key = tuple(sorted(by_content)[:MAX_VIDEOS])
    if (space := _last.get(key)) is None:
        space = _learn([by_content[checksum] for checksum in key])
        _last.clear()
        _last[key] = space
    return space


def match(cosines: np.ndarray) -> np.ndarray:
    """Shares that sum to 1, about evenly over rows and over columns (Sinkhorn): no moment can match everything."""
    odds = np.exp(SHARPNESS * (cosines - cosines.max()))
    by_row = np.ones(len(odds), np.float32)
    for _ in range(5):
        by_column = 1 / (by_row @ odds * odds.shape[1])
        by_row = 1 / (odds @ by_column * odds.shape[0])
    return by_row[:, None] * odds * by_column


def _learn(videos: list[np.ndarray]) -> np.ndarray:
    step = max(1, round(np.median([len(video) for video in videos]) / STEPS))
    stride = 1 + sum(map(len, videos)) // MAX_SECONDS
    steps, seconds = [], []
    for rows in map(centred, videos):
        steps.append(np.add.reduceat(rows, range(0, len(rows), max(step, len(rows) // (2 * STEPS)))))
        seconds.append(rows[::stride].copy())
    sample = np.concatenate(seconds)
    variances, components = _components(sample)
    shared = components / np.sqrt(variances + WHITENING_RIDGE * variances.sum() / len(components) + 1e-9)
    if len(videos) > 1:
        shared = shared @ _agreeing([unit(rows @ shared) for rows in steps])
    parts, pooled = ((shared, 1), (components[:, -PLAIN:], PLAIN_SHARE)), np.concatenate(steps)
    return np.hstack([part * share**0.5 / (np.linalg.norm(pooled @ part) + 1e-9) for part, share in parts])


def _components(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The main ones, the largest last, by one step of power iteration: features may be thousands wide."""
    basis = np.linalg.qr(rows.T @ (rows @ rows[evenly(len(rows), COMPONENTS)].T))[0]
    reduced = rows @ basis
    variances, directions = eigh(reduced.T @ reduced, driver="evd")
    return variances.clip(0), basis @ directions


def _agreeing(videos: list[np.ndarray]) -> np.ndarray:
    """Canonical correlation of matched rows. Each direction counts as far as the videos agree along it."""
    stacked = np.concatenate(videos)
    covariance, matched = stacked.T @ stacked, videos
    covariance += (RIDGE * covariance.diagonal().mean() + 1e-6) * np.eye(len(covariance), dtype=np.float32)
    for _ in range(ROUNDS):
        strengths, directions = eigh(_agreement(videos, list(map(in_context, matched))), covariance)
        projection = directions[:, -SHARED:] * np.sqrt(strengths[-SHARED:].clip(0) / (strengths[-1] + 1e-12) + 1e-6)
        matched = [rows @ projection for rows in videos]
    return projection


def _agreement(videos: list[np.ndarray], described: list[np.ndarray]) -> np.ndarray:
    """The covariance between matched rows of different videos. Each video is matched to the next few."""
    count = len(videos)
    total = np.zeros((videos[0].shape[1],) * 2, np.float32)
    for first, rows in enumerate(videos):
        others = [(first + ahead) % count for ahead in range(1, 1 + min(count // 2, MAX_PAIRS // count))]
        total += rows.T @ sum(match(described[first] @ described[other].T) @ videos[other] for other in others)
    return total + total.T
