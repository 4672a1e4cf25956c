"""Opens a file, and picks the streams that a player would."""

import errno
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.audio import AudioStream
from av.container import InputContainer
from av.format import Flags
from av.stream import Discard, Disposition, Stream
from av.video import VideoStream

from vidcause.errors import BadVideo

MAX_PIXELS = 8192 * 8192
AMPLE_BYTES = 2**31  # the most that FFmpeg allocates at once
NO_FOOTAGE = Disposition.attached_pic | Disposition.timed_thumbnails
ASIDES = Disposition.comment | Disposition.visual_impaired | Disposition.descriptions


class Track(NamedTuple):
    number: int  # among the file's sound tracks
    channels: int


class _File(io.FileIO):
    """Python does the reading. FFmpeg would take a failed read for the file's end, and calls some bad files EIO."""

    def seek(self, offset: int, whence: int = 0) -> int:
        try:
            return super().seek(offset, whence)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.EOVERFLOW):
                raise
            return -error.errno  # a damaged file points outside itself, which is for FFmpeg to judge


@contextmanager
def open_media(path: Path, options: dict[str, str] | None = None) -> Iterator[InputContainer]:
    """Errors of the file become BadVideo. Errors of the machine (a failed read, no memory) stay what they are."""
    if path.stat().st_size == 0:
        raise BadVideo("empty file")
    try:
        with _File(str(path.absolute())) as file, av.open(file, "r", container_options=options) as container:
            yield container
    except av.FFmpegError as error:
        if isinstance(error, BlockingIOError):  # no room for another thread
            raise
        if isinstance(error, MemoryError):  # a damaged count asks for too much, too
            np.empty(AMPLE_BYTES, np.uint8)  # raises MemoryError if the machine is at fault
            raise BadVideo("undecodable: it states an impossible size") from None
        raise BadVideo(f"undecodable: {error.strerror}") from None
    except OSError as error:
        error.filename = error.filename or str(path)
        raise


def footage_streams(container: InputContainer) -> list[VideoStream]:
    return [stream for stream in container.streams.video if not stream.disposition & NO_FOOTAGE]


def may_be_cover(stream: VideoStream) -> bool:
    """Matroska can hold cover art as an ordinary stream of one JPEG."""
    return stream.codec_context is None or stream.codec_context.name in ("mjpeg", "png")


def video_stream(container: InputContainer) -> VideoStream:
    """The default stream, or else the largest."""
    if not (streams := footage_streams(container)):
        raise BadVideo("no video stream")
    stream = max(streams, key=lambda s: (not may_be_cover(s), bool(s.disposition & Disposition.default), _pixels(s)))
    if (codec := stream.codec_context) is None:
        raise BadVideo("undecodable: unknown codec")
    if _pixels(stream) > MAX_PIXELS:
        raise BadVideo(f"frames too large: {codec.width}×{codec.height}, and the limit is 8192×8192")
    return stream


def read_only(container: InputContainer, stream: Stream) -> None:
    """Spares FFmpeg the other streams' packets."""
    for other in container.streams:
        if other.index != stream.index:
            other.discard = Discard.all


def sound_tracks(container: InputContainer) -> list[Track]:
    """Those that can be decoded, the likeliest to hold a speaker's own English first."""

    def doubts(stream: AudioStream) -> tuple[bool, ...]:
        is_foreign = (stream.language or "und").lower().partition("-")[0] not in ("en", "eng", "und")
        return bool(stream.disposition & ASIDES), is_foreign, not stream.disposition & Disposition.default

    ranked = sorted(enumerate(container.streams.audio), key=lambda pair: doubts(pair[1]))
    return [Track(n, s.codec_context.channels) for n, s in ranked if s.codec_context and s.codec_context.channels]


def clock_may_jump(container: InputContainer) -> bool:
    """As in MPEG-TS, whose files can be joined end to end."""
    return bool(container.format.flags & Flags.ts_discont.value)


def _pixels(stream: VideoStream) -> int:
    return stream.codec_context.width * stream.codec_context.height if stream.codec_context else 0
