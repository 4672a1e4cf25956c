"""A video as a browser can play it: the file itself, or else a small copy that is made once."""

import io
import tempfile
from pathlib import Path

from filelock import FileLock
from PIL import Image

from vidcause.media.video.clips import write_copy
from vidcause.media.video.container import footage_streams, open_media, video_stream
from vidcause.media.video.ffmpeg import Stretch, add_sound
from vidcause.media.video.isolate import call_each
from vidcause.media.video.stills import read_pictures
from vidcause.media.video.timeline import read_timeline
from vidcause.report.stills import LONGEST_EDGE
from vidcause.store.fingerprints import fingerprint
from vidcause.store.stages import Store

SUFFIXES = frozenset({".mp4", ".m4v", ".mov", ".webm", ".mkv"})
CODECS = frozenset({"h264", "vp8", "vp9", "av1"})
COPY_FPS, COPY_SIDE = 10, 640


def browsers_play(path: Path) -> bool:
    """Most do. A page whose browser does not asks for the copy."""
    with open_media(path) as container:
        if not footage_streams(container):  # a vlog's sound alone
            return True
        codec = video_stream(container).codec_context
        is_plain = codec.format is not None and codec.format.name in ("yuv420p", "yuvj420p")
        return path.suffix.lower() in SUFFIXES and codec.codec.canonical_name in CODECS and is_plain


def playable_copy(path: Path) -> Path:
    """It keeps the original's clock, so the same times suit both."""
    store = Store("playable", fps=COPY_FPS, longest_edge=COPY_SIDE)
    copy = store.path(fingerprint(path), ".mp4")
    if not copy.exists():
        with FileLock(store.folder / ".lock"):  # a browser asks for several ranges at once
            for _, problem in call_each(_convert, [] if copy.exists() else [(path, copy)], 1, timeout_s=3600):
                if problem:
                    raise problem
    return copy


def still(path: Path, second: int) -> io.BytesIO:
    """A JPEG of the frame that this second's features were made of."""
    picture = next(read_pictures(path, read_timeline(path), [second], LONGEST_EDGE))
    Image.fromarray(picture).save(file := io.BytesIO(), "JPEG", quality=80)
    file.seek(0)
    return file


def _convert(task: tuple[Path, Path]) -> None:
    source, target = task
    timeline = read_timeline(source)
    length_s = timeline.start_s + timeline.duration_s
    with tempfile.TemporaryDirectory() as scratch:
        picture = Path(scratch, "picture.mp4")
        write_copy(source, timeline, -timeline.start_s, length_s, COPY_FPS, COPY_SIDE, picture)
        add_sound(picture, source, target, Stretch(0, length_s, can_seek=not timeline.jumps))
