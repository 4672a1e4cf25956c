"""`find`: the moments of many videos that look most like a phrase or a picture."""

from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from platformdirs import user_cache_path

from vidcause.api.workspace import ConfigFiles, PathLike, encode_here, in_directory, named_files
from vidcause.changeit.guides import IMAGE_SUFFIXES
from vidcause.changeit.search import Hit, Search, known_videos, remember
from vidcause.corpus.measurements import Failures
from vidcause.corpus.misread import PICTURES, at_hand
from vidcause.corpus.sources import VIDEO_SUFFIXES, local_video
from vidcause.corpus.video import Video
from vidcause.errors import BadVideo, UserError
from vidcause.media.encoders.families import open_encoder
from vidcause.media.video.timeline import count_seconds, video_duration
from vidcause.models import project_model
from vidcause.paths import MARKER, expand_home
from vidcause.progress import Progress, log


def find(
    query: str | Path,
    paths: PathLike | Sequence[PathLike] = (),
    *,
    top: int = 12,
    encoder: str | None = None,
    directory: PathLike = ".",
    configfile: ConfigFiles = None,
) -> list[Hit]:
    """The `top` moments that best match a phrase or a picture's file, the best first.

    `paths` are videos and folders of them. With none, it searches all that the project in `directory` has encoded.
    Raises UserError on bad input. A video that cannot be read is left out, with a warning.
    """
    if top < 1:
        raise UserError(f"Ask for at least one moment, not {top}.")
    query, files = _phrase_or_picture(query), named_files(paths)
    if encoder and Path(encoder).is_dir():
        encoder = str(Path(encoder).absolute())
    with in_directory(directory, configfile) as config:
        if not (files or MARKER.exists()):
            raise UserError(f"Name the videos or folders to search, since nothing has been run in {Path.cwd()}.")
        model = project_model(encoder or config.encoder)
        opened = open_encoder(model, config.precision)  # here, where a user's own class is
        # Elsewhere than in a project, the user's cache holds the store.
        with chdir(Path() if MARKER.exists() else user_cache_path("vidcause", ensure_exists=True)):
            search = Search(model, config.precision)
            search.features.encoder = opened
            wanted = search.embed(query)  # before the minutes that encoding takes
            videos = list(map(local_video, files)) or known_videos()
            PICTURES.check(at_hand(videos), search.features.is_squeezed, isolated=False)
            if files:
                _encode([video for video in videos if not search.has(video)], search)
            if not any(map(search.has, videos)):
                unknown = f"Nothing is encoded with {model.name} in {Path.cwd()}. Name the videos to search."
                raise UserError("None of these files is a video that can be read." if files else unknown)
            if files and MARKER.exists():
                for video in filter(search.has, videos):
                    remember(video)
            return search.rank(wanted, top, videos)


def _phrase_or_picture(query: str | Path) -> str | Path:
    """A mistyped picture or a forgotten phrase must not be searched for as words."""
    suffix, file = Path(query).suffix.lower(), expand_home(query)
    if suffix in VIDEO_SUFFIXES or (isinstance(query, str) and query.endswith("/")):
        raise UserError(f"Say what to look for before the videos, as in: vidcause find 'pouring water' {query}")
    if isinstance(query, str) and suffix not in IMAGE_SUFFIXES:
        return query
    if not file.is_file():
        raise UserError(f"There is no picture {query}.")
    return file.absolute()


def _encode(videos: list[Video], search: Search) -> None:
    failures, seconds = Failures("features"), {}
    for video in map(failures.applied, videos):
        try:
            if video.status == "failed":
                raise BadVideo(video.reason)
            seconds[video] = count_seconds(video_duration(Path(str(video.path))))
            if not seconds[video]:
                raise BadVideo("too short: under half a second")
        except BadVideo as problem:
            seconds.pop(video, None)
            log.warning("%s is left out (%s).", video.path, problem)
    if seconds:
        minutes = sum(seconds.values()) / 60
        log.info("Encoding %d video%s (%.1f min), once.", len(seconds), "s" * (len(seconds) > 1), minutes)
    progress = Progress("Encoding", sum(seconds.values()), "frame")
    for video in seconds:
        try:
            if not search.has(video):  # as a copy of one before it does
                target = search.features.paths(video)[0]
                encode_here(Path(str(video.path)), video.key, search.features.encoder, target, progress)
        except BadVideo as problem:
            failures.add(video.key, str(problem))  # or each search would encode it up to the damage again
            log.warning("%s is left out (%s).", video.path, problem)
