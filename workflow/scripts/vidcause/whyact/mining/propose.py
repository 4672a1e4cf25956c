"""Proposes a sheet of actions and reasons from ConceptNet, with the counts of the paper's table 1."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from vidcause import job
from vidcause.files import read_json, write_json
from vidcause.models import read_model
from vidcause.progress import log
from vidcause.tables.sheets import write_rows
from vidcause.whyact.mining.conceptnet import read_motives
from vidcause.whyact.mining.settings import Proposal
from vidcause.whyact.mining.similar import Embed, cluster_reasons, embedder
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


def main(
    shards: list[Path], conceptnet: Path, model: Path, min_cosine: float, limits: Proposal, sheet: Path, counts: Path
) -> None:
    clips: Counter[str] = Counter()
    for shard in shards:
        clips.update(read_json(shard)["clips"])
    log.info("Reading %s", conceptnet)
    actions, table = propose(clips, read_motives(conceptnet), embedder(read_model(model)), min_cosine, limits)
    write_sheet(sheet, actions, clips)
    write_json(counts, {"actions": table, "min_reasons": limits.min_reasons, "min_clips": limits.min_clips})
    log.info("Actions: %s", ", ".join(f"{count} {stage.replace('_', ' ')}" for stage, count in table.items()))
    if not actions:
        log.warning("The sheet is empty. Add vlogs, or lower whyact.proposal.min_clips.")


if __name__ == "__main__":
    job.run(main)
