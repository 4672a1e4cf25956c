"""predictions.parquet: a row for each method, clip and label."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from vidcause.whyact.clip import Clip, Decision

COLUMNS = {"method": "str", "clip_id": "str", "action": "str", "clip": "Int64"}
COLUMNS |= {"reason": "str", "score": "float64", "predicted": "bool"}
Decided = dict[str, list[tuple[Clip, Decision]]]  # by method


def as_table(decided: Decided, test: Sequence[Clip]) -> pd.DataFrame:
    counts: Counter[str] = Counter()
    index = {}
    for clip in test:
        index[clip.clip_id] = counts[clip.action]
        counts[clip.action] += 1
    rows = [
        (method, clip.clip_id, clip.action, index.get(clip.clip_id), *cells)
        for method, pairs in decided.items()
        for clip, prediction in pairs
        for cells in zip(clip.labels, *prediction, strict=True)
    ]
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)


def read_predictions(path: Path) -> dict[str, dict[str, Decision]]:
    """By method and clip id."""
    table = pd.read_parquet(path)
    scores, chosen = table["score"].to_numpy(), table["predicted"].to_numpy()
    found: dict[str, dict[str, Decision]] = {method: {} for method in table["method"].unique()}
    for (method, clip_id), rows in table.groupby(["method", "clip_id"]).indices.items():
        found[method][clip_id] = Decision(scores[rows], chosen[rows])
    return found
