"""Writes the sampled videos of all categories as Label Studio tasks, with their labelling config."""

import shutil
from pathlib import Path
from typing import Any

from vidcause.changeit.sheet import STATE_NAMES
from vidcause.errors import UserError
from vidcause.files import read_json
from vidcause.paths import RESULTS
from vidcause.progress import log
from vidcause.tables.labelstudio import media_address, write_tasks

CONFIG = Path(__file__).parents[1] / "labelling/config.xml"


def task_data(category: dict[str, Any], video: dict[str, Any], media_url: str) -> dict[str, Any]:
    """It holds all that the import needs, whatever has become of the results by then."""
    guide = [f"{STATE_NAMES[state]}: {' or '.join(texts)}" for state, texts in category["descriptions"].items()]
    return {
        "video": media_address(Path(video["preview"]), RESULTS, media_url),
        "name": f"{category['name']}/{video['video_id']}",
        "category": category["name"],
        "video_id": video["video_id"],
        "seconds": video["seconds"],
        "guide": "\n".join(guide) or "The states are those of the category's exemplar images.",
    }


def main(samples: list[Path], media_url: str, tasks: Path, config: Path) -> None:
    rows = [task_data(part, video, media_url) for part in map(read_json, samples) for video in part["sample"]]
    if not rows:
        raise UserError(
            "Every sampled video is annotated already, or its file is gone. For more, raise changeit.labelling.videos."
        )
    write_tasks(tasks, rows)
    shutil.copyfile(CONFIG, config)
    log.info("%d tasks in %s. Their labelling config is %s.", len(rows), tasks, config)
