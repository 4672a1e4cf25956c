"""Which of the verbs that are spoken have enough reasons in ConceptNet, and enough clips, to be studied."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from vidcause.tables.sheets import write_rows
from vidcause.whyact.mining.settings import Proposal
from vidcause.whyact.mining.similar import Embed, cluster_reasons
from vidcause.whyact.mining.tagging import base_form

Reasons = dict[str, list[list[str]]]  # for each action, its groups of similar reasons


def propose(
    clips: Mapping[str, int], motives: dict[str, dict[str, float]], embed: Embed, min_cosine: float, limits: Proposal
) -> tuple[Reasons, dict[str, int]]:
    """`clips` holds every verb that is spoken. Each filter works on what the one before has left."""
    known: dict[str, Counter[str]] = {}
    for word, weights in motives.items():
        if (verb := base_form(word) or word) in clips:  # ConceptNet has `cleaning` beside `clean`
            known.setdefault(verb, Counter()).update(weights)
    grouped = {verb: cluster_reasons(dict(weights), embed, min_cosine) for verb, weights in known.items()}
    varied = {verb: groups for verb, groups in grouped.items() if len(groups) >= limits.min_reasons}
    common = sorted((verb for verb in varied if clips[verb] >= limits.min_clips), key=lambda v: (-clips[v], v))
    counts = {
        "initial": len(clips),
        "with_reasons": len(known),
        "with_enough_reasons": len(varied),
        "with_enough_clips": len(common),
    }
    return {verb: varied[verb] for verb in common}, counts


def write_sheet(path: Path, actions: Reasons, clips: Mapping[str, int]) -> None:
    """A row for each reason, beside those merged into it, so that a better wording is easy to pick."""
    rows: list[list[object]] = [["action", "reasons", "merged", "clips"]]
    for action, groups in actions.items():
        for group in groups:
            best, *others = (text.lstrip("=+-@ ") for text in group)  # or a spreadsheet would run it
            rows.append([action, best, " | ".join(others), clips[action]])
    write_rows(path, rows, "utf-8-sig")
