"""A clip as a Label Studio task, and the labelling config that asks the paper's four questions."""

from pathlib import Path
from typing import Any

from vidcause.paths import RESULTS
from vidcause.tables.labelstudio import as_choice, media_address
from vidcause.whyact.clip import NO_REASON

CONFIG = Path(__file__).with_name("config.xml")
CARRIED = ("clip_id", "video_id", "action", "start_s", "end_s", "verb_offset")
SENTENCES = ("sentence_before", "sentence", "sentence_after")


def task_data(clip: Any, media_url: str) -> dict[str, Any]:
    """It holds all that dev.json needs, so that an export can be imported whatever has become of the results."""
    return {
        "clip": media_address(Path(clip["path"]), RESULTS, media_url),
        "transcript": " ".join(filter(None, (clip[name] for name in SENTENCES))),
        "options": [{"value": as_choice(reason)} for reason in (*clip["reasons"], NO_REASON)],
        **{name: clip[name] for name in (*CARRIED, *SENTENCES)},
    }
