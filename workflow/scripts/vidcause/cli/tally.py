"""Counts where a corpus's videos stand. It reads what finished jobs and running ones have left, and writes nothing."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from vidcause.config import Config
from vidcause.corpus.filters import DurationFilter
from vidcause.corpus.video import VIDEOS, Video
from vidcause.errors import reason_kind
from vidcause.files import read_record
from vidcause.models import Model, model_slug
from vidcause.paths import RESULTS, STORE
from vidcause.store.stages import recipe_folder
from vidcause.store.versions import version
from vidcause.trace import stamp


@dataclass
class Tally:
    states: Counter[str] = field(default_factory=Counter)  # every listed video is in exactly one
    reasons: Counter[tuple[str, str]] = field(default_factory=Counter)  # by status and reason
    keys: set[str] = field(default_factory=set)
    to_download: set[str] = field(default_factory=set)

    def add(self, video: Video, state: str, reason: str = "") -> None:
        self.states[state] += 1
        self.keys.add(video.key)
        if reason:
            self.reasons[state, reason_kind(reason)] += 1
        if state == "pending":
            self.to_download.add(video.key)


class Inventory:
    """The downloads and the store. Each folder is listed once: a look-up a video would take seconds."""

    def __init__(self, config: Config) -> None:
        self.downloads = config.download.folder / "videos"
        self.duration = DurationFilter({"max_duration_s": config.changeit.max_duration_s})
        self.sizes: Counter[str] = Counter()  # bytes by key
        names = self._scan(self.downloads)
        self.recorded = {name.removesuffix(".json") for name in names if name.endswith(".json")}
        self.downloaded = {name.partition(".")[0] for name in names if not name.endswith(".json")}
        self.stored: set[str] = set()  # by any encoder
        self.encoded: set[str] = set()  # by this config's
        wanted = features_folder(config.encoder, config.precision)
        for folder in STORE.glob("*features/*"):  # also the user's own
            keys = {name.removesuffix(".parquet") for name in self._scan(folder)}
            self.stored |= keys
            if folder == wanted:
                self.encoded |= keys

    def _scan(self, folder: Path) -> list[str]:
        names = []
        for entry in os.scandir(folder) if folder.is_dir() else ():
            names.append(entry.name)
            if not entry.name.endswith(".json"):
                with suppress(FileNotFoundError):  # a running job has renamed it
                    self.sizes[entry.name.partition(".")[0]] += entry.stat().st_size
        return names

    def category(self, plan: Path) -> Tally:
        tally = Tally()
        for stage, video in latest_videos(plan):
            tally.add(video, *self._state(video, stage))
        return tally

    def _state(self, video: Video, stage: str) -> tuple[str, str]:
        """With its reason. A running job writes its manifest last, so the store and the downloads know more."""
        if video.status in ("dropped", "failed"):
            return video.status, video.reason
        if stage == "import" or video.key in (
            self.stored if stage == "encode" and video.status == "kept" else self.encoded
        ):
            return "encoded", ""
        at_hand = video.key in self.downloaded or (video.path and stamp(video.path))
        unread = video.key in self.recorded and not (at_hand and video.duration_s)  # it may have proved too long
        record = read_record(self.downloads / f"{video.key}.json") if unread else {}
        if reason := self.duration.verdict(record.get("duration_s") or video.duration_s):
            return "dropped", reason
        return (
            ("ready", "") if at_hand else (record.get("status", "pending"), record.get("reason", "not downloaded yet"))
        )


def features_folder(encoder: str, precision: str) -> Path | None:
    """Where the features of this encoder go, if a run has fetched it."""
    if not (record := read_record(RESULTS / "models" / f"{model_slug(encoder)}.json")):
        return None
    return recipe_folder("features", Model(**record).recipe | {"precision": precision, "version": version("features")})


def vlogs(plan: Path) -> Tally:
    tally = Tally()
    for stage, video in latest_videos(plan):
        state_if_kept = "mined" if stage == "clips" else "waiting"
        tally.add(video, state_if_kept if video.status == "kept" else video.status, video.reason)
    return tally


def latest_videos(plan: Path) -> Iterator[tuple[str, Video]]:
    """Each listed video as the last job on its shard left it, with that job's stage."""
    newest: dict[str, Path] = {}
    for file in sorted(plan.parent.glob("shards/*.json"), key=lambda file: (modified(file), len(file.suffixes))):
        if file.suffixes[0] != ".verbs":  # a side branch of the vlogs' stages
            newest[file.name.partition(".")[0]] = file
    for file in newest.values():
        stage = file.stem.partition(".")[2]
        for video in VIDEOS.validate_python(read_record(file).get("videos", [])):
            yield stage, video


def modified(path: Path) -> int:
    return (stamp(path) or [0, 0])[1]
