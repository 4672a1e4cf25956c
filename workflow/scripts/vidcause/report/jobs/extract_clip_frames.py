"""Extracts a frame of each WhyAct clip whose footage is at hand."""

from pathlib import Path

from vidcause import trace
from vidcause.files import digest
from vidcause.media.video.stills import Wanted
from vidcause.report.clips import read_clips
from vidcause.report.stills import write_stills
from vidcause.store.fingerprints import fingerprint


def main(parts: list[Path], video_folder: Path | None, manifest: Path) -> None:
    for part in parts:
        trace.reads(part)  # it is an input only if this config names it
    wanted = []
    for shown in read_clips(parts, video_folder):
        if shown.path:
            # A mined clip's path in the store already stands for its content.
            key = digest(shown.path) if shown.clip.path else fingerprint(Path(shown.path))
            second = int(max(0, shown.moment_s - shown.path_start_s))
            wanted.append(Wanted(shown.clip.clip_id, key, shown.path, (second,)))
    write_stills(manifest, wanted)
