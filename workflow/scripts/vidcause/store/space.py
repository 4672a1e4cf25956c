"""What takes the space under results/, and which of it can be made again."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from vidcause.files import read_record
from vidcause.paths import RESULTS, STORE
from vidcause.store.fingerprints import fingerprint, is_fingerprint
from vidcause.store.ledger import RECEIPTS
from vidcause.trace import stamp

# The stages that are large and that a video's file gives again, with the kind of download that each reads.
REMADE_FROM = dict.fromkeys(("features", "search", "stills", "previews", "playable", "occurrence_clips"), "videos")
REMADE_FROM["clips"] = "videos_with_sound"


@dataclass
class Usage:
    """The files of one place, with their sizes."""

    unused: dict[Path, int] = field(default_factory=dict)  # can be made again, and no result comes from them
    in_use: dict[Path, int] = field(default_factory=dict)  # can be made again
    kept: dict[Path, int] = field(default_factory=dict)


def survey(downloads: Path, wanted: set[Path]) -> dict[str, Usage]:
    """By place. `wanted` are the folders of features that the config asks for, which a run may be half way through."""
    receipts = [read_record(file) for file in RECEIPTS.glob("*/*.json")]
    used = {Path(file) for r in receipts if all(map(stamp, r.get("outputs", []))) for file in r.get("stored", {})}
    wanted = wanted | {file.parent for file in used if file.is_relative_to(STORE / "features")}
    at_hand = _Sources(downloads)
    places: dict[str, Usage] = {}
    for file, size in _files(RESULTS):
        stage = file.parts[len(STORE.parts)] if file.parent.parent.parent == STORE else None
        place = f"store/{stage}" if stage in REMADE_FROM else file.parts[1] if len(file.parts) > 2 else "other files"
        usage = places.setdefault(place, Usage())
        if file.name.startswith(".") and file.suffix == ".partial":  # left by a killed job
            usage.unused[file] = size
        elif stage in REMADE_FROM and file.suffix != ".json" and at_hand.has(file.name, REMADE_FROM[stage]):
            (usage.in_use if file in used or file.parent in wanted else usage.unused)[file] = size
        else:
            usage.kept[file] = size
    return dict(sorted(places.items())) | {str(downloads): Usage(kept=dict(_files(downloads)))}


class _Sources:
    """The videos whose files are there now, as the user's own or as downloads."""

    def __init__(self, downloads: Path) -> None:
        self.downloads = downloads
        listed = (video for file in RESULTS.glob("**/shards/*.json") for video in read_record(file).get("videos", []))
        paths = {Path(video["path"]) for video in listed if video["path"] and is_fingerprint(video["key"])}
        self.keys = {fingerprint(path) for path in paths if path.is_file()}

    def has(self, name: str, kind: str) -> bool:
        """`name` starts with a video's key. A clip's goes on with its span, and a YouTube id may hold a `_` too."""
        key = name.partition(".")[0]
        key = key.rpartition("_")[0] if kind == REMADE_FROM["clips"] else key
        if key in self.keys:
            return True
        record = read_record(self.downloads / kind / f"{key}.json")
        return "file" in record and (stamp(self.downloads / kind / record["file"]) or [-1])[0] == record["size"]


def _files(folder: Path) -> Iterator[tuple[Path, int]]:
    for parent, _, names in os.walk(folder):
        for name in names:
            yield Path(parent, name), (stamp(Path(parent, name)) or [0])[0]
