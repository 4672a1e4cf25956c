"""Cross-validation: annotations teach too, but never the model that answers for their own video."""

from collections.abc import Mapping
from typing import NamedTuple

from vidcause.changeit.labels import Labels
from vidcause.changeit.settings import CrossValidation
from vidcause.files import digest


class Round(NamedTuple):
    """One model."""

    teachers: list[str]
    scored: list[list[str]]  # the videos that it answers for, in each repeat. A repeat has each annotated video once


def split(truth: Mapping[str, Labels], groups: Mapping[str, str], count: int) -> list[list[str]]:
    """Videos of one group, which are copies of each other, share a fold. Those with the change are dealt out evenly."""
    members: dict[str, list[str]] = {}
    for name in sorted(truth):
        members.setdefault(groups[name], []).append(name)
    shown = {group for group, names in members.items() if any(truth[name].spans for name in names)}
    folds: list[list[str]] = [[] for _ in range(max(2, min(count, len(shown))))]
    for place, group in enumerate(sorted(members, key=lambda group: (group not in shown, digest(group)))):
        folds[place % len(folds)] += members[group]
    return folds


def rounds(truth: Mapping[str, Labels], groups: Mapping[str, str], settings: CrossValidation) -> list[Round]:
    folds = split(truth, groups, settings.folds)
    turns = [(fold, folds[place + 1 :] + folds[:place]) for place, fold in enumerate(folds)]
    if settings.teachers == "one_fold":
        return [Round(fold, others) for fold, others in turns]
    return [Round([name for other in others for name in other], [fold]) for fold, others in turns]
