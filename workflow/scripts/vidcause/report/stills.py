"""The report's small pictures."""

from pathlib import Path

from vidcause.media.video.stills import Wanted, is_whole, save_stills
from vidcause.store.stages import write_manifest

LONGEST_EDGE = 320


def write_stills(manifest: Path, wanted: list[Wanted], plan_round: int) -> None:
    """The manifest gives each name a file for each of its seconds, or null where the video is gone or unreadable."""
    files = save_stills(wanted, LONGEST_EDGE)
    frames = {name: [file if is_whole(file) else None for file in pictures] for name, pictures in files.items()}
    # The videos are vouched for too, so that the pages follow when one is deleted or comes back.
    videos = [Path(item.path) for item in wanted if item.path]
    stills = [file for pictures in files.values() for file in pictures]
    write_manifest(manifest, [*stills, *videos], round=plan_round, frames=frames)
