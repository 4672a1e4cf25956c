"""When each frame of a file is on screen, read from its packets without decoding any."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition, Stream
from av.video import VideoStream

from vidcause.errors import BadVideo

MAX_PIXELS = 8192 * 8192


@dataclass(frozen=True)
class Timeline:
    times: np.ndarray  # when each frame appears, in seconds from the first, ascending
    packets: np.ndarray  # the packet, counted in file order, that holds each of those frames
    stamps: np.ndarray  # each packet's presentation stamp
    keyframes: np.ndarray  # whether each packet is one
    duration_s: float
    exact: bool  # whether the stamps identify the decoded frames

    def each_second(self) -> np.ndarray:
        """The frame on screen at t + 0.5 s, for every t at which the video still runs."""
        return self.on_screen(np.arange(count_seconds(self.duration_s)) + 0.5)

    def on_screen(self, moments: np.ndarray) -> np.ndarray:
        """The position in `times` of the frame that is shown at each moment."""
        return np.searchsorted(self.times, moments + 1e-6, side="right") - 1


def count_seconds(duration_s: float) -> int:
    """The rows of a video's features: the seconds whose middle it reaches."""
    return max(0, math.ceil(duration_s - 0.5 - 1e-6))


@contextmanager
def open_media(path: Path) -> Iterator[InputContainer]:
    """Errors of the file become BadVideo. Errors of the machine (a missing file, no memory) stay what they are."""
    if path.stat().st_size == 0:
        raise BadVideo("empty file")
    try:
        with av.open(str(path.absolute())) as container:
            yield container
    except av.FFmpegError as error:
        if isinstance(error, MemoryError | FileNotFoundError | av.error.PermissionError):
            raise
        raise BadVideo(f"undecodable: {error.strerror}") from None


def video_stream(container: InputContainer) -> VideoStream:
    streams = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
    if not streams:
        raise BadVideo("no video stream")
    # Matroska can hold cover art as an ordinary stream of one JPEG.
    stream = min(streams, key=lambda s: s.codec_context is None or s.codec_context.name in ("mjpeg", "png"))
    if stream.codec_context is None:
        raise BadVideo("undecodable: unknown codec")
    width, height = stream.codec_context.width, stream.codec_context.height
    if width * height > MAX_PIXELS:
        raise BadVideo(f"frames too large: {width}×{height}, and the limit is 8192×8192")
    return stream


def read_timeline(path: Path) -> Timeline:
    with open_media(path) as container:
        return _scan(container, video_stream(container))


def video_duration(path: Path) -> float:
    return read_timeline(path).duration_s


def measure_duration(path: Path) -> float:
    """The length of a file's video, or else of its sound. Raises BadVideo if the file is not whole."""
    with open_media(path) as container:
        sound_only = container.streams.audio and not container.streams.video
        return _scan(container, container.streams.audio[0] if sound_only else video_stream(container)).duration_s


def _scan(container: InputContainer, stream: Stream) -> Timeline:
    index, tick = stream.index, float(stream.time_base or 0)
    # With no length of its own, a stream is checked by the file's length, which counts the sound too.
    streams = (stream,) if stream.duration else tuple(container.streams)
    rows, others_end_s = [], 0.0
    for packet in container.demux(streams):
        if not packet.size:
            continue
        if packet.stream_index == index:
            rows.append((packet.pts, packet.dts, packet.duration, packet.is_keyframe, packet.is_discard))
        elif packet.pts is not None:
            others_end_s = max(others_end_s, float((packet.pts + (packet.duration or 0)) * (packet.time_base or 0)))
    if not rows:
        raise BadVideo("undecodable: no frames")

    stamps, decode_stamps, lengths, keyframes, hidden = np.array(rows, dtype=float).T
    exact = not np.isnan(stamps).any() and len(np.unique(stamps)) == len(stamps)
    if exact and isinstance(stream, VideoStream) and container.format.name == "avi":
        exact = not stream.codec_context.has_b_frames  # AVI stamps packets in file order
    if not exact:
        steady = np.arange(len(rows)) / float(getattr(stream, "guessed_rate", None) or 25) / tick
        stamps = decode_stamps if (np.diff(decode_stamps) > 0).all() else steady

    shown = np.flatnonzero(hidden == 0)  # an edit list hides frames that are still needed for decoding
    if not len(shown):
        raise BadVideo("undecodable: no frames")
    packets = shown[np.argsort(stamps[shown], kind="stable")]
    times = (stamps[packets] - stamps[packets[0]]) * tick
    last_s = np.nan_to_num(lengths[packets[-1]]) * tick or (times[-1] - times[-2] if len(times) > 1 else 0)
    duration_s = round(float(times[-1] + last_s), 6)

    if stream.duration:
        declared_s, reached_s = stream.duration * tick, duration_s
    else:
        declared_s = (container.duration or 0) / av.time_base
        reached_s = max(stamps[packets[0]] * tick + duration_s, others_end_s)
    if reached_s < declared_s - 1:
        raise BadVideo(f"cut short: {duration_s:.1f} of {declared_s:.1f} s")
    return Timeline(times, packets, stamps.astype(np.int64), keyframes == 1, duration_s, exact)
