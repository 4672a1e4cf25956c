"""Majorities, and how well annotators agree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from vidcause.whyact.labelling.answers import Annotated


def majority(ballots: Sequence[Iterable[str]]) -> set[str]:
    """What is on more than half of the ballots."""
    votes = Counter(choice for ballot in ballots for choice in set(ballot))
    return {choice for choice, count in votes.items() if 2 * count > len(ballots)}


def fleiss_kappa(counts: Sequence[Sequence[int]]) -> float | None:
    """Fleiss (1971), from how many raters put each item (row) in each category (column).

    Items may differ in their number of raters. None if no item has two, or if only one category is ever used.
    """
    table = np.array([row for row in counts if sum(row) > 1], float)
    if not len(table):
        return None
    raters = table.sum(1)
    observed = np.mean((table * (table - 1)).sum(1) / (raters * (raters - 1)))
    chance = np.square(table.sum(0) / table.sum()).sum()
    return float((observed - chance) / (1 - chance)) if chance < 1 else None


def agreement(items: Sequence[Annotated]) -> dict[str, Any]:
    """Several reasons can be chosen, so κ is of each reason's yes or no, and then averaged, as in the paper."""
    tables: dict[str, dict[str, list[tuple[int, int]]]] = {}
    for item in items:
        for label in item.clip.labels:
            yes = sum(label in answer.reasons for answer in item.answers)
            tables.setdefault(item.clip.action, {}).setdefault(label, []).append((yes, len(item.answers) - yes))
    kappas = {
        action: {label: fleiss_kappa(rows) for label, rows in tables[action].items()} for action in sorted(tables)
    }
    clips = Counter(item.clip.action for item in items)

    def settled(question: str) -> dict[str, int]:
        winners = (majority([filter(None, [getattr(a, question)]) for a in item.answers]) for item in items)
        return dict(Counter(min(winner, default="no majority") for winner in winners).most_common())

    return {
        "fleiss_kappa": _mean(kappa for reasons in kappas.values() for kappa in reasons.values()),
        "actions": {
            action: {"clips": clips[action], "fleiss_kappa": _mean(reasons.values()), "reasons": reasons}
            for action, reasons in kappas.items()
        },
        "modality": settled("modality"),
        "confidence": settled("confidence"),
    }


def _mean(values: Iterable[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None
