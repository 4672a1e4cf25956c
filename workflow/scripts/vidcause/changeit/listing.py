"""Which videos a category has."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from vidcause.changeit.labels import plain_id
from vidcause.corpus.sources import from_folder, list_videos
from vidcause.corpus.video import Video
from vidcause.errors import UserError
from vidcause.files import walk
from vidcause.settings import Download
from vidcause.store.fingerprints import fingerprint
from vidcause.tables.arrays import SUFFIXES


def cap(videos: list[Video], limit: int, spared: Collection[str]) -> list[Video]:
    """Keep the first `limit` videos that train without labels, and every one that is spared."""
    ids = set(map(plain_id, spared))
    trainable = [video.video_id for video in videos if video.status == "kept" and plain_id(video.video_id) not in ids]
    excess = set(trainable[limit:])
    return [video.marked("dropped", "over max_videos") if video.video_id in excess else video for video in videos]


def feature_files(folder: Path) -> dict[str, Path]:
    """A user's own, by plain id."""
    if not folder.is_dir():
        raise UserError(f"The features folder {folder} does not exist (relative paths start at {Path.cwd()}).")
    files: dict[str, Path] = {}
    for file in walk(folder, SUFFIXES):
        if files.setdefault(video_id := plain_id(file.name), file) != file:
            raise UserError(f"{files[video_id]} and {file} have the same id, '{video_id}'. Rename or remove one.")
    if not files:
        raise UserError(f"{folder} holds no features: no {', '.join(sorted(SUFFIXES))} file. Pickles are never read.")
    return files


def list_own(features: Path, sources: Sequence[str], video_folder: Path | None) -> list[Video]:
    """The videos of a category with features of its own: those of `sources`, or else one for each file of features.

    Nothing is downloaded. A video that is not at hand is known by its features' content.
    """
    files = feature_files(features)
    videos = list_videos(sources, Download()) if sources else [Video(name, "", title=name) for name in files]
    if video_folder:
        videos = [
            found if found.path else v for v, found in zip(videos, from_folder(videos, video_folder), strict=True)
        ]

    def own(video: Video) -> Video:
        if not (file := files.get(plain_id(video.video_id))):
            return video.marked("dropped", f"no features: none in {features}")
        return video if video.path else replace(video, key=fingerprint(file))

    return list(map(own, videos))
