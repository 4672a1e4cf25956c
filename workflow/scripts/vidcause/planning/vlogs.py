"""What the rules ask about the config and the plan."""

from functools import cache
from pathlib import Path

from vidcause.config import Config
from vidcause.corpus.captions.files import find_captions
from vidcause.corpus.plan import shard_file
from vidcause.corpus.sources import local_paths
from vidcause.errors import UserError
from vidcause.files import digest, read_json, read_record
from vidcause.paths import RESULTS
from vidcause.planning.project import watch_inputs
from vidcause.whyact.mining.actions import read_actions
from vidcause.whyact.mining.vlog import read_vlogs

PLAN = RESULTS / "whyact/plan.json"
AGREEMENT = RESULTS / "whyact/labelling/agreement.json"
DEMO_VLOGS = RESULTS / "whyact/demo_vlogs"


def vlog_sources(config: Config) -> list[str]:
    if config.is_demo:
        return [str(DEMO_VLOGS)]
    if not config.whyact.vlogs:
        raise UserError("This target needs vlogs, and the config names none. Add:\nwhyact:\n  vlogs: [my_vlogs/]")
    return list(config.whyact.vlogs)


def watch_vlogs(config: Config) -> str:
    paths = [] if config.is_demo else local_paths(config.whyact.vlogs)
    return watch_inputs([*paths, *(find_captions(path) for path in paths if path.is_file())])


def action_sheet(config: Config) -> str:
    """Empty for the bundled sheet, so that a reinstall elsewhere reruns nothing."""
    return str(config.whyact.actions or "")


def watch_actions(config: Config, with_reasons: bool) -> str:
    actions = read_actions(config.whyact.actions)
    return digest(actions if with_reasons else sorted(actions))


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


@cache  # one answer a run, however often Snakemake asks
def import_round(folder: Path) -> int:
    """The round of the last import, or the next one if its files were moved away. Snakemake cannot see them."""
    is_missing = not all((folder / name).exists() for name in ("dev.json", "test.json"))
    return int(read_record(AGREEMENT).get("round", 0)) + is_missing
