"""Where one call finds its config, models and video, and what it may keep."""

from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from vidcause.config import Config
from vidcause.config.reading import enter_workdir
from vidcause.corpus.ids import as_url, remote_video
from vidcause.corpus.sources import local_video, video_files
from vidcause.corpus.video import Video
from vidcause.errors import BadVideo, UserError
from vidcause.media.encoders.base import Encoder
from vidcause.media.video.seconds import Request, sample_seconds
from vidcause.models import Model, project_model
from vidcause.paths import MARKER, expand_home
from vidcause.progress import Progress
from vidcause.settings import Download
from vidcause.store.fingerprints import confirm
from vidcause.tables.features import features_writer

PathLike = str | Path
ConfigFiles = PathLike | Sequence[PathLike] | None


class UnusableVideo(UserError):
    """The fault lies with this video, so a caller who has others may go on."""


@dataclass(frozen=True)
class Workspace:
    config: Config
    video: Video
    scratch: Path  # deleted when the call ends

    @property
    def is_project(self) -> bool:
        """Only where the workflow has run does a call keep downloads and features."""
        return MARKER.exists()

    @property
    def download(self) -> Download:
        settings = self.config.download
        is_chosen = settings.folder != Download().folder
        return settings if self.is_project or is_chosen else settings.model_copy(update={"folder": self.scratch})

    def model(self, name: str) -> Model:
        return project_model(name)

    def file(self, kind: str) -> Path:
        """The video's own file, or a download of this kind."""
        if self.video.path:
            return Path(self.video.path)
        from vidcause.corpus.download import download_videos  # yt-dlp is slow to import

        return self.fetched(*download_videos([self.video], kind, self.download))

    def fetched(self, video: Video) -> Path:
        if video.status == "kept":
            return Path(str(video.path))
        is_remembered = video.status == "failed" and self.download.folder != self.scratch
        raise BadVideo(video.reason + ("\n`vidcause retry` lets it be tried again." if is_remembered else ""))


@contextmanager
def in_directory(directory: PathLike, configfile: ConfigFiles) -> Iterator[Config]:
    """Work in `directory`, as the rules do."""
    files = [configfile] if isinstance(configfile, str | Path) else configfile or []
    with chdir(Path()):
        yield enter_workdir(Path(directory), list(map(Path, files)))


@contextmanager
def open_workspace(video: PathLike, directory: PathLike, configfile: ConfigFiles) -> Iterator[Workspace]:
    """There is no other video to go on with, so a bad one is an error."""
    source = _source(video)
    with in_directory(directory, configfile) as config, TemporaryDirectory(prefix="vidcause-") as scratch:
        try:
            yield Workspace(config, local_video(source) if isinstance(source, Path) else source, Path(scratch))
        except BadVideo as problem:
            raise UnusableVideo(f"{video}: {problem}") from None


def named_files(paths: PathLike | Sequence[PathLike]) -> list[Path]:
    """Each file, and the videos below each folder."""
    files = []
    for name in [paths] if isinstance(paths, str | Path) else paths:
        if as_url(str(name)):
            raise UserError(f"{name} is an address. Download it first, or list it in a sheet for `vidcause run`.")
        if not (found := [path] if (path := expand_home(name)).is_file() else video_files(path)):
            raise UserError(f"{name} holds no videos.")
        files += [file.absolute() for file in found]
    return list(dict.fromkeys(files))


def encode_here(file: Path, key: str, encoder: Encoder, target: Path, progress: Progress) -> None:
    """Decodes in this process: the rules' workers would run a caller's script again, unless it guards its main."""
    request = Request(file, key, (0,), encoder.geometry, encoder.batch_size)
    with features_writer(target, encoder.precision) as append:
        for _, rows in encoder.embed_each(sample_seconds(request)):
            append(rows)
            progress.advance(len(rows))
        confirm(file, key)


def named_videos(names: Sequence[PathLike]) -> list[PathLike]:
    """Addresses as they are, and `named_files` of the rest. A mistyped name shows before any work is done."""
    each: Iterator[Sequence[PathLike]] = ([name] if as_url(str(name)) else named_files(name) for name in names)
    return list(dict.fromkeys(video for videos in each for video in videos))


def _source(video: PathLike) -> Path | Video:
    """A bare id is not taken for YouTube's, since a mistyped file name of eleven letters would start a download."""
    if url := as_url(str(video)):
        if remote := remote_video(url):
            return remote
        raise UserError(f"{video} is not the address of one video. For a channel or playlist, use `vidcause run`.")
    file = expand_home(video)
    if file.is_dir():
        raise UserError(f"{video} is a folder, and this takes one video.")
    if not file.is_file():
        raise UserError(f"{video} is neither a file nor an address that starts with https://.")
    return file.absolute()
