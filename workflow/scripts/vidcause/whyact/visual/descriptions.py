"""Where each clip's description of one kind is stored, and what it says."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from vidcause import trace
from vidcause.corpus.video import Video
from vidcause.files import digest, read_json, read_record, write_json
from vidcause.models import Model
from vidcause.store.stages import Store
from vidcause.tables.parquet import is_whole
from vidcause.whyact.clip import Clip
from vidcause.whyact.visual import Kind, Sight
from vidcause.whyact.visual.slots import Slot, merge_slots


def footage_id(clip: Clip) -> str:
    """A mined clip has a file of its own; an annotated one is a span of a whole video."""
    return f"clip/{clip.clip_id}" if clip.path else clip.video_id


def span_of(clip: Clip) -> tuple[float, float] | None:
    return None if clip.path or clip.start_s is None or clip.end_s is None else (clip.start_s, clip.end_s)


def with_videos(clips: Iterable[Clip], videos: Iterable[Video]) -> list[tuple[Clip, Video]]:
    by_id = {video.video_id: video for video in videos}
    return [(clip, by_id[footage_id(clip)]) for clip in clips if footage_id(clip) in by_id]


class DescriptionStore:
    def __init__(self, kind: Kind, model: Model, precision: str) -> None:
        self.kind = kind
        self.store = Store(f"clip_{kind}", **model.recipe, precision=precision)

    def path(self, clip: Clip, video: Video) -> Path:
        return self.store.path(digest(video.key, span_of(clip)), ".parquet" if self.kind == "features" else ".json")

    def has(self, clip: Clip, video: Video) -> bool:
        path = self.path(clip, video)
        return is_whole(path) if self.kind == "features" else self.kind in read_record(path)


@dataclass(frozen=True)
class Description:
    """Of one clip and kind, as a job's manifest lists it."""

    clip_id: str
    kind: Kind
    file: str | None = None
    problem: str = ""  # why there is no file


def write_descriptions(manifest: Path, descriptions: list[Description]) -> None:
    trace.relies_on(each.file for each in descriptions if each.file)
    write_json(manifest, {"descriptions": list(map(asdict, descriptions))}, indent=None)


def read_descriptions(manifests: Iterable[Path]) -> list[Description]:
    return [Description(**fields) for manifest in manifests for fields in read_json(manifest)["descriptions"]]


def unseen_clips(descriptions: Iterable[Description]) -> dict[str, str]:
    """By clip id, why it lacks one of the kinds."""
    return {each.clip_id: each.problem for each in descriptions if not each.file}


def read_sights(descriptions: Sequence[Description], min_confidence: float) -> dict[str, Sight]:
    """By clip id, for the clips that have every kind."""
    sights: dict[str, Sight] = {}
    unseen = unseen_clips(descriptions)
    for each in descriptions:
        if each.file and each.clip_id not in unseen:
            seen = _read(each.kind, Path(each.file), min_confidence)
            sights[each.clip_id] = replace(sights.get(each.clip_id, Sight()), **{each.kind: seen})
    return sights


def _read(kind: Kind, file: Path, min_confidence: float) -> Any:
    if kind == "objects":
        objects = read_json(file)["objects"]
        return tuple(name for name in sorted(objects, key=objects.get, reverse=True) if objects[name] > min_confidence)
    if kind == "captions":
        slots = merge_slots(Slot(*slot) for slot in read_json(file)["captions"])
        return tuple(dict.fromkeys(slot.text for slot in slots))
    return file
