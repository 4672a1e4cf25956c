"""From what users write in `videos` or `vlogs` to a list of videos."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path

from vidcause.corpus.ids import as_url, file_id, read_id_list, remote_video, youtube_id
from vidcause.corpus.listing import listing_path, read_listing, search_words
from vidcause.corpus.video import Video
from vidcause.errors import UserError
from vidcause.files import walk
from vidcause.paths import expand_home
from vidcause.settings import Download
from vidcause.store.fingerprints import fingerprint

VIDEO_SUFFIXES = frozenset(
    {".3gp", ".avi", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".ogv"}
    | {".ts", ".webm", ".wmv"}
)


def local_paths(sources: Iterable[str]) -> list[Path]:
    """The sources that are folders or files."""
    return [expand_home(source) for source in sources if not (search_words(source) or as_url(source))]


def listing_paths(sources: Iterable[str], download: Download) -> list[Path]:
    """Where the sources that take a request to list are saved."""
    return [listing_path(source, download) for source in sources if needs_listing(source)]


def list_videos(sources: Sequence[str], download: Download, video_folder: Path | None = None) -> list[Video]:
    """Each video once, in the sources' order. With `video_folder`, listed videos come from there or not at all."""
    videos: list[Video] = []
    for source in sources:
        if local_paths([source]):
            videos += _read_path(expand_home(source))
        elif not needs_listing(source):
            videos += filter(None, [remote_video(source)])
        elif not search_words(source):
            videos += read_listing(source, download)
    # Taking turns between wordings keeps the best results of each when the total is capped.
    searches = [read_listing(source, download) for source in sources if search_words(source)]
    videos += _distinct(filter(None, chain(*zip_longest(*searches))))[: download.search_results]
    videos = _distinct(videos)
    return from_folder(videos, video_folder) if video_folder else videos


def from_folder(videos: list[Video], folder: Path) -> list[Video]:
    """Give videos that would be downloaded the file of their id in `folder`, or drop them."""
    files = {file_id(file)[0]: file for file in video_files(folder)}

    def located(video: Video) -> Video:
        if file := files.get(video.video_id):
            return replace(video, path=str(file), key=fingerprint(file))
        return video.marked("dropped", f"not in folder: {folder}")

    return [video if video.path else located(video) for video in videos]


def video_files(path: Path) -> list[Path]:
    if not path.exists():
        raise UserError(f"{path} does not exist (relative paths start at {Path.cwd()}).")
    return walk(path, VIDEO_SUFFIXES) if path.is_dir() else [path] * (path.suffix.lower() in VIDEO_SUFFIXES)


def local_video(file: Path) -> Video:
    video_id, url = file_id(file)
    return Video(video_id, fingerprint(file), str(file), url, title=file.stem.removesuffix(f"[{video_id}]").strip())


def needs_listing(source: str) -> bool:
    return bool(search_words(source) or (as_url(source) and not youtube_id(source)))


def _read_path(path: Path) -> list[Video]:
    files = video_files(path)
    return [local_video(file) for file in files] if files or path.is_dir() else read_id_list(path)


def _distinct(videos: Iterable[Video]) -> list[Video]:
    """One video an id. A file at hand wins over a download."""
    seen: dict[str, Video] = {}
    for video in videos:
        first = seen.setdefault(video.video_id, video)
        if first.path and video.path and not Path(first.path).samefile(video.path):
            raise UserError(f"{first.path} and {video.path} have the same id, '{video.video_id}'. Rename one.")
        if video.path and not first.path:
            seen[video.video_id] = video
    return list(seen.values())
