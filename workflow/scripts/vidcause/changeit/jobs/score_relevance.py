"""Scores how likely each of a category's videos is to show the change at all, and weighs it."""

from pathlib import Path

import numpy as np
import pandas as pd
from safetensors.numpy import load_file

from vidcause.changeit.dataset import kept_videos
from vidcause.changeit.relevance import (
    PUBLISHED_SPREAD,
    TEMPERATURE,
    otsu_threshold,
    relevance_score,
    relevance_weights,
)
from vidcause.changeit.settings import Relevance
from vidcause.changeit.similarity import EXEMPLARS, similarities
from vidcause.errors import UserError
from vidcause.tables.features import read_features
from vidcause.tables.parquet import write_table


def main(category: str, videos: Path, guides: Path, settings: Relevance, allow_missing: bool, relevance: Path) -> None:
    table, embeddings = kept_videos(videos, allow_missing), load_file(guides)
    by_exemplars = settings.source == "exemplars" or (settings.source == "auto" and EXEMPLARS[0] in embeddings)
    names = EXEMPLARS if by_exemplars else ("initial", "end")
    if names[0] not in embeddings:
        raise UserError(f"`relevance.source` is {settings.source}, but {category} has none that the encoder reads.")

    scores = np.array(
        [relevance_score(similarities(read_features(Path(p)), embeddings, names)) for p in table.features]
    )
    training = scores[~table.held_out.to_numpy()]
    threshold = otsu_threshold(training)
    scale = 1 if by_exemplars or threshold is None else training.std() / PUBLISHED_SPREAD
    weights = relevance_weights(scores, threshold, settings.temperature or TEMPERATURE * scale)
    result = pd.DataFrame({"video_id": table.video_id, "score": scores, "weight": weights, "threshold": threshold})
    write_table(relevance, result.astype({"threshold": float}))
