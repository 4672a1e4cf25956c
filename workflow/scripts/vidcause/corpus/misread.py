"""Deletes what release 0.1 stored from files that it misread, so that it is made again.

The first job lists what the store holds of its stages, in `misread/<stage>/`, one record for each video. When a
video's file is at hand, it is looked at once and its record goes. A video that is gone keeps its results.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from vidcause.corpus.video import Video
from vidcause.errors import BadVideo
from vidcause.files import digest, read_record, write_json
from vidcause.media.video import misreadings
from vidcause.media.video.isolate import call_each, workers_for
from vidcause.paths import STORE
from vidcause.progress import log
from vidcause.store.fingerprints import confirm

# A stored file's name is a key, then perhaps a clip's span, then suffixes.
KEY = re.compile(r"(.*?)(_\d+\.\d{3}-\d+\.\d{3})?(\..*)?")


@dataclass(frozen=True)
class Suspects:
    """The stored results of some stages, and how to tell whether a file was misread for them."""

    stages: tuple[str, ...]
    look: Callable[[Path], list[str]]

    def check(
        self,
        videos: Mapping[str, Path],
        is_squeezed: Callable[[Path], bool] = lambda _: False,
        isolated: bool = True,
    ) -> None:
        """Call this with each key's video before using its results.

        `is_squeezed` tells the stored files whose pictures were forced to one size, whatever the shape of their pixels.
        """
        self._list()
        keys: dict[Path, list[str]] = {}
        for key, video in videos.items():
            if self._record(key).exists() and video.exists():
                keys.setdefault(video, []).append(key)
        looks = (
            call_each(self.look, keys, workers_for(len(keys)))
            if isolated
            else zip(keys, map(self.look, keys), strict=True)
        )
        for video, found in looks:
            found = [] if isinstance(found, BadVideo) else found  # its results could not be made again
            if found:
                log.info("An earlier release misread %s (%s). Its results are made again.", video, ", ".join(found))
            for key in keys[video]:
                confirm(video, key)
                with self._lock():  # or this job could delete what another has just made again
                    for file in [STORE / name for name in read_record(self._record(key)).get("files", [])]:
                        if found and not (found == [misreadings.PIXEL_SHAPE] and is_squeezed(file)):
                            _delete(file)
                    self._record(key).unlink(missing_ok=True)

    def _list(self) -> None:
        listed = self._record(".listed")
        if listed.exists():
            return
        with self._lock():
            if listed.exists():
                return
            files: dict[str, list[str]] = {}
            for file in (file for stage in self.stages for file in STORE.glob(f"{stage}/*/[!.]*.*")):
                if (name := KEY.fullmatch(file.name)) and file.name != "recipe.json":
                    files.setdefault(name[1], []).append(str(file.relative_to(STORE)))
            for key, names in files.items():
                write_json(self._record(key), {"files": names})
            write_json(listed, {})

    def _record(self, key: str) -> Path:
        return STORE / "misread" / self.stages[0] / f"{key}.json"

    def _lock(self) -> FileLock:
        return FileLock(self._record(".listed").with_suffix(".lock"))


PICTURES = Suspects(("features", "duration", "motion", "stills", "previews"), misreadings.in_pictures)
CLIPS = Suspects(("clips", "clip_motion"), misreadings.in_clips)
SPEECH = Suspects(("spoken_words",), misreadings.in_sound)


def at_hand(videos: Iterable[Video]) -> dict[str, Path]:
    return {video.key: Path(video.path) for video in videos if video.path}


def _delete(file: Path) -> None:
    if file.suffix == ".mp4":  # the report keeps a clip's still under a digest of the clip's path
        for still in STORE.glob(f"stills/*/{digest(file)}.*"):
            still.unlink()
    file.unlink(missing_ok=True)
