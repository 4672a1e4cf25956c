"""Noise-adaptive weights: how likely each video is to show the change at all."""

from pathlib import Path

import numpy as np
import pandas as pd
from safetensors.numpy import load_file

from vidcause import job
from vidcause.changeit.dataset import kept_videos
from vidcause.changeit.options import RelevanceOptions
from vidcause.changeit.similarity import EXEMPLARS, similarities
from vidcause.errors import UserError
from vidcause.tables.features import read_features
from vidcause.tables.parquet import write_table

TEMPERATURE = 0.001
PUBLISHED_SPREAD = 0.1  # the usual standard deviation of a category's published scores, which that τ suits


def relevance_score(similarity: np.ndarray) -> float:
    """Equation 7, from seconds × (initial, end) mean cosines. Two negative ones must not make a match."""
    initial, end = np.maximum(similarity, 0).T
    return float((np.maximum.accumulate(initial[:-1]) * end[1:]).max())


def otsu_threshold(scores: np.ndarray) -> float | None:
    """θ of appendix A, or None if all scores are equal.

    The variances are weighted by class size. Equation 11 omits that, but the published thresholds follow it.
    """
    ordered = np.sort(scores).astype(np.float64)
    splits = np.flatnonzero(np.diff(ordered) > 0)
    if not len(splits):
        return None
    below, sums = splits + 1, (ordered - ordered.mean()).cumsum()[splits]
    best = splits[(sums**2 / (below * (len(ordered) - below))).argmax()]
    return float(ordered[best : best + 2].mean())


def relevance_weights(scores: np.ndarray, threshold: float | None, temperature: float) -> np.ndarray:
    """Equation 8."""
    return np.ones(len(scores)) if threshold is None else 0.5 + 0.5 * np.tanh((scores - threshold) / temperature / 2)


def main(videos: Path, guides: Path, options: RelevanceOptions, out: Path) -> None:
    table, embeddings = kept_videos(videos, options.allow_missing), load_file(guides)
    source = options.relevance.source
    by_exemplars = source == "exemplars" or (source == "auto" and EXEMPLARS[0] in embeddings)
    names = EXEMPLARS if by_exemplars else ("initial", "end")
    if names[0] not in embeddings:
        raise UserError(f"`relevance.source` is {source}, but {out.parent.name} has none that the encoder reads.")

    scores = np.array(
        [relevance_score(similarities(read_features(Path(p)), embeddings, names)) for p in table.features]
    )
    training = scores[~table.held_out.to_numpy()]
    threshold = otsu_threshold(training)
    scale = 1 if by_exemplars or threshold is None else training.std() / PUBLISHED_SPREAD
    weights = relevance_weights(scores, threshold, options.relevance.temperature or TEMPERATURE * scale)
    result = pd.DataFrame({"video_id": table.video_id, "score": scores, "weight": weights, "threshold": threshold})
    write_table(out, result.astype({"threshold": float}))


if __name__ == "__main__":
    job.run(main)
