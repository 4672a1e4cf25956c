"""Where each clip's description of one kind is stored, and what it says."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from vidcause.corpus.video import Video
from vidcause.files import digest, read_json, read_record
from vidcause.models import Model
from vidcause.store.stages import Store
from vidcause.tables.parquet import is_whole
from vidcause.whyact.clip import Clip
from vidcause.whyact.visual import VERSION
from vidcause.whyact.visual.slots import Slot, merge_slots


def footage_id(clip: Clip) -> str:
    """A mined clip has a file of its own; an annotated one is a span of a whole video."""
    return f"clip/{clip.clip_id}" if clip.path else clip.video_id


def span_of(clip: Clip) -> tuple[float, float] | None:
    return None if clip.path or clip.start_s is None or clip.end_s is None else (clip.start_s, clip.end_s)


def with_videos(clips: Iterable[Clip], videos: Iterable[Video]) -> list[tuple[Clip, Video]]:
    by_id = {video.video_id: video for video in videos}
    return [(clip, by_id[footage_id(clip)]) for clip in clips if footage_id(clip) in by_id]


class Descriptions:
    def __init__(self, kind: str, model: Model, precision: str) -> None:
        self.kind = kind
        self.store = Store(f"clip_{kind}", version=VERSION, weights=model.revision, precision=precision)

    def path(self, clip: Clip, video: Video) -> Path:
        return self.store.path(digest(video.key, span_of(clip)), ".parquet" if self.kind == "features" else ".json")

    def has(self, clip: Clip, video: Video) -> bool:
        path = self.path(clip, video)
        return is_whole(path) if self.kind == "features" else self.kind in read_record(path)


def read_manifests(manifests: Iterable[Path]) -> tuple[dict[str, dict[str, str]], dict[str, str]]:
    """By clip id: the file of each kind for the clips that have them all, and why each other clip has none."""
    files: dict[str, dict[str, str]] = {}
    missing: dict[str, str] = {}
    for manifest in map(read_json, manifests):
        missing |= manifest["missing"]
        for clip_id, file in manifest["described"].items():
            files.setdefault(clip_id, {})[manifest["kind"]] = file
    return {clip_id: kinds for clip_id, kinds in files.items() if clip_id not in missing}, missing


def premise(files: Mapping[str, str], min_confidence: float) -> str:
    """What stands in for the transcript: the objects, the surest first, and the captions in order of time."""
    parts = []
    if "objects" in files:
        objects = read_json(Path(files["objects"]))["objects"]
        names = [name for name in sorted(objects, key=objects.get, reverse=True) if objects[name] > min_confidence]
        parts.append(", ".join(names) + "." if names else "")
    if "captions" in files:
        slots = merge_slots(Slot(*slot) for slot in read_json(Path(files["captions"]))["captions"])
        parts += dict.fromkeys(slot.text for slot in slots)
    return " ".join(filter(None, parts)) or "Nothing is seen."
