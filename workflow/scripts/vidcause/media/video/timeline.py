"""When each frame of a file is on screen, read from its packets."""

import math
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Stream
from av.video import VideoStream

from vidcause.errors import BadVideo
from vidcause.media.video.clock import JUMP_BACK_S, REORDER, Packets, mend, usual_step, vacancies
from vidcause.media.video.container import clock_may_jump, footage_streams, open_media, read_only, video_stream
from vidcause.media.video.decoding import UNKNOWN, decode_packets

CUT_SHORT_S = 1.0  # how much of its stated length a whole file may lack


@dataclass(frozen=True)
class Timeline:
    """A frame's position is its place in `times`."""

    times: np.ndarray  # when each frame appears, in seconds from the first, ascending
    numbers: np.ndarray  # the packet that holds each frame, counted in file order, or UNKNOWN if no stamp tells
    packets: Packets
    clock: np.ndarray  # each packet's mended stamp
    step_s: float  # the usual time from one frame to the next
    duration_s: float
    start_s: float  # when the first frame appears on a player's clock, which sound and captions follow

    def each_second(self) -> np.ndarray:
        """The frame on screen at t + 0.5 s, for every t at which the video still runs."""
        return self.on_screen(np.arange(count_seconds(self.duration_s)) + 0.5)

    def on_screen(self, moments: np.ndarray) -> np.ndarray:
        """The position of the frame that is shown at each moment. Before the first, it is the first."""
        return np.maximum(0, np.searchsorted(self.times, moments + 1e-6, side="right") - 1)

    @property
    def jumps(self) -> bool:
        return bool((abs(self.clock - self.packets.stamps) > JUMP_BACK_S).any())


def count_seconds(duration_s: float) -> int:
    """The rows of a video's features: the seconds whose middle it reaches."""
    return max(0, math.ceil(duration_s - 0.5 - 1e-6))


def read_timeline(path: Path) -> Timeline:
    with open_media(path) as container:
        packets, origin_s = _scan(container, video_stream(container))
    timeline = _arrange(packets, origin_s)
    first, first_key = timeline.numbers[0], np.argmax(packets.keyframes)
    if first != UNKNOWN and timeline.clock[first] < timeline.clock[first_key]:
        # A file that was cut between keyframes, or in an open group, may start with frames that cannot be decoded.
        frames = decode_packets(path, timeline.packets, timeline.numbers, np.ones(len(packets.stamps), bool))
        timeline = _arrange(packets, origin_s, next((position for position, _ in frames), 0))
    return timeline


def video_duration(path: Path) -> float:
    return read_timeline(path).duration_s


def measure_duration(path: Path) -> float:
    """The length of a file's video, or else of its sound. Raises BadVideo if the file is not whole."""
    with open_media(path) as container:
        if container.streams.audio and not footage_streams(container):
            return _arrange(*_scan(container, container.streams.audio[0])).duration_s
    return video_duration(path)


def _scan(container: InputContainer, stream: Stream) -> tuple[Packets, float]:
    """A stream's packets, and the stamp at which a player's clock starts."""
    index, tick = stream.index, float(stream.time_base or 0)
    # With no length of its own, a stream is checked by the file's length, which counts the sound too.
    streams = (stream,) if stream.duration else tuple(container.streams)
    if stream.duration:
        read_only(container, stream)
    rows, others_end_s = [], 0.0
    for packet in container.demux(streams):
        if not packet.size:
            continue
        if packet.stream_index == index:
            rows.append((packet.pts, packet.dts, packet.duration, packet.is_keyframe, packet.is_discard, packet.pos))
        elif packet.pts is not None:
            others_end_s = max(others_end_s, float((packet.pts + (packet.duration or 0)) * (packet.time_base or 0)))
    if all(row[4] for row in rows):
        raise BadVideo("undecodable: no frames")

    stamps, decode_stamps, lengths, keyframes, hidden, places = np.array(rows, dtype=float).T
    stamps, decode_stamps, lengths = stamps * tick, decode_stamps * tick, np.nan_to_num(lengths) * tick
    reorders = isinstance(stream, VideoStream) and stream.codec_context.codec.reorder
    if isinstance(stream, VideoStream) and container.format.name == "avi" and stream.codec_context.has_b_frames:
        stamps[:] = np.nan  # AVI stamps packets in file order
    packets = Packets(
        *(stamps, decode_stamps, lengths, keyframes == 1, hidden == 1, places),
        stated_step_s=1 / float(getattr(stream, "guessed_rate", None) or 25),
        reach=REORDER if reorders else 1,
        may_jump=clock_may_jump(container),
    )
    if not packets.may_jump:  # such a file states no length: FFmpeg guesses one from its first and last stamps
        _check_whole(packets, container, stream, others_end_s)
    return packets, (container.start_time or 0) / av.time_base


def _check_whole(packets: Packets, container: InputContainer, stream: Stream, others_end_s: float) -> None:
    shown = ~packets.hidden
    stamps = counted_times(packets) if np.isnan(packets.stamps[shown]).all() else packets.stamps
    stamps, lengths = stamps[shown], packets.lengths[shown]
    first_s, end_s = np.nanmin(stamps), np.nanmax(stamps + np.where(lengths, lengths, usual_step(packets)))
    if stream.duration:
        declared_s, reached_s = float(stream.duration * stream.time_base), end_s - first_s
    else:
        declared_s, reached_s = (container.duration or 0) / av.time_base, max(end_s, others_end_s)
    if reached_s < declared_s - CUT_SHORT_S:
        raise BadVideo(f"cut short: {end_s - first_s:.1f} of {declared_s:.1f} s")


def counted_times(packets: Packets) -> np.ndarray:
    """The times of a stream with no stamps, whose frames are known by the order in which they are decoded."""
    steady = np.arange(len(packets.stamps)) * packets.stated_step_s
    return packets.decode_stamps if (np.diff(packets.decode_stamps, prepend=-np.inf) > 0).all() else steady


def _arrange(packets: Packets, origin_s: float, first: int = 0) -> Timeline:
    """Leaves out the positions before `first`."""
    step_s = usual_step(packets)
    clock, shown = mend(packets, step_s), ~packets.hidden
    numbers = np.flatnonzero(shown & ~np.isnan(clock))
    unstamped = vacancies(clock[shown], step_s, packets.reach) if len(numbers) else counted_times(packets)[shown]
    times, numbers = np.append(clock[numbers], unstamped), np.append(numbers, np.full(len(unstamped), UNKNOWN))
    order = np.argsort(times, kind="stable")[first:]
    times, numbers = times[order], numbers[order]
    last_s = packets.lengths[numbers[-1]] or (times[-1] - times[-2] if len(times) > 1 else 0)
    start_s = 0.0 if numbers[0] == UNKNOWN else max(0.0, round(float(times[0] - origin_s), 5))
    duration_s = round(float(times[-1] - times[0] + last_s), 6)
    return Timeline(times - times[0], numbers, packets, clock, step_s, duration_s, start_s)
