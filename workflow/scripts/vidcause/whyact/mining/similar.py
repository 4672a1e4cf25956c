"""Which reasons say the same."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from vidcause.models import Model

Embed = Callable[[Sequence[str]], np.ndarray]  # a unit vector for each text


def embedder(model: Model) -> Embed:
    """It loads the model, and torch, only when first asked."""

    @cache
    def network() -> Any:
        from vidcause.whyact.networks.similarity import Embedder

        return Embedder(model, "float32")

    def embed(texts: Sequence[str]) -> np.ndarray:
        return np.array(network().embed(texts))

    return embed


def cluster_reasons(weights: dict[str, float], embed: Embed, min_cosine: float) -> list[list[str]]:
    """Agglomerative clustering: groups join while their mean cosine is over `min_cosine`.

    The heaviest group comes first, and in each the heaviest reason.
    """
    texts = sorted(weights, key=lambda text: (-weights[text], len(text), text))
    if len(texts) < 2:
        return [[text] for text in texts]
    from sklearn.cluster import AgglomerativeClustering

    joiner = AgglomerativeClustering(None, metric="cosine", linkage="average", distance_threshold=1 - min_cosine)
    groups: dict[int, list[str]] = {}
    for text, label in zip(texts, joiner.fit_predict(embed(texts)), strict=True):
        groups.setdefault(label, []).append(text)
    return sorted(groups.values(), key=lambda group: -sum(weights[text] for text in group))
