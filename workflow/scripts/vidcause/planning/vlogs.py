"""What the rules ask about the config and the plan."""

from pathlib import Path

from vidcause.config import Config
from vidcause.corpus.plan import shard_file
from vidcause.errors import UserError
from vidcause.files import read_json
from vidcause.paths import RESULTS
from vidcause.whyact.mining.vlog import read_vlogs

PLAN = RESULTS / "whyact/plan.json"
DEMO_VLOGS = RESULTS / "whyact/demo_vlogs"


def vlog_sources(config: Config) -> list[str]:
    if config.is_demo:
        return [str(DEMO_VLOGS)]
    if not config.whyact.vlogs:
        raise UserError("This target needs vlogs, and the config names none. Add:\nwhyact:\n  vlogs: [my_vlogs/]")
    return list(config.whyact.vlogs)


def last_before(stage: str, shard: str, config: Config) -> str:
    """The input of a stage. A shard skips the stages that none of its videos can need."""
    remote = shard in read_json(PLAN)["remote"]
    uncaptioned = any(not vlog.captions for vlog in read_vlogs(Path(shard_file(PLAN, shard))))
    needed = {
        "": True,
        "captions": remote,
        "speech": bool(config.whyact.speech_model) and uncaptioned,
        "mentions": True,
        "videos": remote,
        "clips": True,
    }
    earlier = list(needed)[: list(needed).index(stage)]
    return shard_file(PLAN, shard, next(name for name in reversed(earlier) if needed[name]))


def conceptnet_file(config: Config) -> Path:
    if not config.whyact.proposal.conceptnet:
        raise UserError(
            "A proposal needs ConceptNet's assertions file. Download it, and add:\n"
            "whyact:\n  proposal:\n    conceptnet: conceptnet-assertions-5.7.0.csv.gz"
        )
    return config.whyact.proposal.conceptnet


def export_files(config: Config) -> list[Path]:
    if not config.whyact.labelling.exports:
        raise UserError("There is nothing to import. Add:\nwhyact:\n  labelling:\n    exports: [export.json]")
    return list(config.whyact.labelling.exports)
