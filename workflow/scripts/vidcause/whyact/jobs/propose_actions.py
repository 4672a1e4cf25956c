"""Proposes a sheet of actions and reasons from ConceptNet, with the counts of the paper's table 1."""

from collections import Counter
from pathlib import Path

from vidcause import trace
from vidcause.files import read_json, write_json
from vidcause.models import read_model
from vidcause.progress import log
from vidcause.whyact.mining.conceptnet import read_motives
from vidcause.whyact.mining.propose import propose, write_sheet
from vidcause.whyact.mining.settings import Proposal
from vidcause.whyact.mining.similar import embedder


def main(
    shards: list[Path], conceptnet: Path, model: Path, min_cosine: float, limits: Proposal, sheet: Path, counts: Path
) -> None:
    clips: Counter[str] = Counter()
    for shard in shards:
        clips.update(read_json(shard)["clips"])
    log.info("Reading %s", conceptnet)
    actions, table = propose(clips, read_motives(conceptnet), embedder(read_model(model)), min_cosine, limits)
    write_sheet(trace.makes(sheet, editable=True), actions, clips)
    write_json(counts, {"actions": table, "min_reasons": limits.min_reasons, "min_clips": limits.min_clips})
    log.info("Actions: %s", ", ".join(f"{count} {stage.replace('_', ' ')}" for stage, count in table.items()))
    if not actions:
        log.warning("The sheet is empty. Add vlogs, or lower whyact.proposal.min_clips.")
