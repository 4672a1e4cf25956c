"""Where one call finds its config, models and video, and what it may keep."""

from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from vidcause.config import Config
from vidcause.config.reading import enter_workdir
from vidcause.corpus.ids import as_url, remote_video
from vidcause.corpus.sources import local_video
from vidcause.corpus.video import Video
from vidcause.errors import BadVideo, UserError
from vidcause.models import Model, fetch_model, is_class, is_local, model_slug, read_model
from vidcause.paths import MARKER, RESULTS, expand_home
from vidcause.settings import Download

PathLike = str | Path
ConfigFiles = PathLike | Sequence[PathLike] | None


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
        """The revision that the project's rules use, even if the hub has a newer one."""
        record = RESULTS / "models" / f"{model_slug(name)}.json"
        return fetch_model(name) if is_local(name) or is_class(name) or not record.exists() else read_model(record)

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
def open_workspace(video: PathLike, directory: PathLike, configfile: ConfigFiles) -> Iterator[Workspace]:
    """Work in `directory`, as the rules do. There is no other video to go on with, so a bad one is an error."""
    source = _source(video)
    files = [configfile] if isinstance(configfile, str | Path) else configfile or []
    with chdir(Path()), TemporaryDirectory(prefix="vidcause-") as scratch:
        config = enter_workdir(Path(directory), list(map(Path, files)))
        try:
            yield Workspace(config, local_video(source) if isinstance(source, Path) else source, Path(scratch))
        except BadVideo as problem:
            raise UserError(f"{video}: {problem}") from None


def _source(video: PathLike) -> Path | Video:
    """A bare id is not taken for YouTube's, since a mistyped file name of eleven letters would start a download."""
    if url := as_url(str(video)):
        if remote := remote_video(url):
            return remote
        raise UserError(f"{video} is not the address of one video. For a channel or playlist, use `vidcause run`.")
    file = expand_home(video)
    if file.is_dir():
        raise UserError(f"{video} is a folder. Name one video, or list the folder in a config for `vidcause run`.")
    if not file.is_file():
        raise UserError(f"{video} is neither a file nor an address that starts with https://.")
    return file.absolute()
