"""The report's small pictures."""

from pathlib import Path
from typing import Any

from vidcause import trace
from vidcause.files import write_json
from vidcause.media.video.stills import Wanted, is_whole, save_stills

LONGEST_EDGE = 320


def write_stills(manifest: Path, wanted: list[Wanted], **content: Any) -> None:
    """The manifest gives each name a file for each of its seconds, or null where the video is gone or unreadable."""
    files = save_stills(wanted, LONGEST_EDGE)
    frames = {name: [file if is_whole(file) else None for file in pictures] for name, pictures in files.items()}
    # It relies on the videos too, so that the pages follow when one is deleted or comes back.
    videos = [Path(item.path) for item in wanted if item.path]
    stills = [file for pictures in files.values() for file in pictures]
    trace.relies_on([*stills, *videos])
    write_json(manifest, {"frames": frames, **content}, indent=None)
