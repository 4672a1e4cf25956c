"""What the rules ask about the config."""

from pathlib import Path
from typing import Any

from vidcause.config import Config
from vidcause.errors import UserError
from vidcause.paths import RESOURCES, RESULTS
from vidcause.whyact.methods.base import ReasonMethod
from vidcause.whyact.published import SHA256, are_published
from vidcause.whyact.settings import WhyAct

FOLDER = RESULTS / "whyact"
PUBLISHED = [FOLDER / "published" / name for name in SHA256]
PLAN = FOLDER / "footage/plan.json"


def settings_of(config: Config) -> WhyAct:
    return config.whyact.for_demo() if config.is_demo else config.whyact


def annotation_files(config: Config) -> list[Path]:
    """dev.json and test.json, or nothing if there are only vlogs."""
    folder = RESOURCES / "demo/whyact_annotations" if config.is_demo else config.whyact.annotations
    if folder == "download":
        return PUBLISHED
    if not folder and not config.whyact.vlogs:
        raise UserError(
            "This target needs WhyAct data, and the config names none. Add either or both of:\n"
            "whyact:\n  annotations: download  # or a folder with dev.json and test.json\n  vlogs: [my_vlogs/]"
        )
    files = [Path(folder, name) for name in SHA256] if folder else []
    if missing := [file for file in files if not file.is_file()]:
        raise UserError(
            f"{missing[0]} does not exist (relative paths start at {Path.cwd()}). "
            "`whyact.annotations` is a folder with dev.json and test.json, or `download`."
        )
    return files


def scoring_settings(method: ReasonMethod) -> dict[str, Any]:
    """Only those that change its scores, so that no other edit runs its models."""
    return dict(method.settings.model_dump(mode="json", exclude=set(method.decision_settings)))


def all_settings(settings: WhyAct) -> dict[str, dict[str, Any]]:
    return {name: settings.method(name).settings.model_dump(mode="json") for name in settings.run_methods}


def is_heavy(method: ReasonMethod) -> bool:
    return method.learns or bool(method.model_names)


def mined_table(config: Config) -> list[Path]:
    return [FOLDER / "clips.parquet"] if config.has_vlogs else []


def dataset_name(config: Config) -> str:
    if config.is_demo:
        return "demo"
    published = config.whyact.annotations == "download" or are_published(annotation_files(config))
    return "WhyAct" if published else "user"
