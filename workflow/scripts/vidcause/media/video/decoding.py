"""Decodes chosen packets of a file, and tells which frame each result is."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video import VideoFrame, VideoStream

from vidcause.media.video.clock import Packets
from vidcause.media.video.container import open_media, read_only, video_stream
from vidcause.media.video.display import Frame, display_of

UNKNOWN = -1
# Codecs whose decoders can leave out a frame that no other refers to.
SKIP_UNREFERENCED = frozenset({"h264", "hevc", "mpeg1video", "mpeg2video", "mpeg4"})
DAMAGE = (av.InvalidDataError, av.error.PermissionError)  # the second is how a decoder's plain -1 arrives
FAR = 500  # packets. Reading past fewer costs less than a seek


def decode_packets(
    path: Path, packets: Packets, numbers: np.ndarray, needed: np.ndarray, only: Collection[int] | None = None
) -> Iterator[tuple[int, Frame]]:
    """The frames of the needed packets, each with its position in `numbers`. With `only`, those positions alone."""
    positions = np.full(len(needed), UNKNOWN)
    positions[numbers[numbers != UNKNOWN]] = np.flatnonzero(numbers != UNKNOWN)
    runs = np.flatnonzero(np.diff(needed, prepend=False, append=False)).reshape(-1, 2).tolist()
    with open_media(path) as container:
        stream = video_stream(container)
        read_only(container, stream)
        shown, position = display_of(stream), -1
        for frame in _decode_runs(stream, _Reader(container, stream, packets), runs, positions, only):
            if frame.pts is not None and frame.pts != UNKNOWN:
                position = frame.pts
            elif position + 1 < len(numbers) and numbers[position + 1] == UNKNOWN:
                position += 1  # a decoder gives its frames in the order in which they are shown
            else:
                continue
            if only is None or position in only:
                yield position, shown(frame)


def _decode_runs(
    stream: VideoStream, reader: "_Reader", runs: list[list[int]], positions: np.ndarray, only: Collection[int] | None
) -> Iterator[VideoFrame]:
    decoder = stream.codec_context
    decoder.thread_count = 1  # videos are decoded side by side instead
    only, skips = only if decoder.name in SKIP_UNREFERENCED else None, False
    for start, stop in runs:
        for position, packet in zip(positions[start:stop].tolist(), reader.read_from(start), strict=False):
            packet.pts = position  # the decoder hands it on to the frame, and unlike a stamp it cannot repeat
            if only is not None and skips != (skips := position not in only):
                decoder.skip_frame = "NONREF" if skips else "DEFAULT"
            try:
                yield from decoder.decode(packet)
            except DAMAGE:
                continue  # as a player does
        with suppress(*DAMAGE):
            yield from decoder.decode(None)
        decoder.flush_buffers()


class _Reader:
    """A stream's packets from a given number on."""

    def __init__(self, container: InputContainer, stream: VideoStream, packets: Packets) -> None:
        self.container, self.stream, self.packets = container, stream, packets
        self.numbered, self.next = enumerate(self._demux()), 0

    def read_from(self, start: int) -> Iterator[av.Packet]:
        if start - self.next > FAR:
            self._seek(start)
        for number, packet in self.numbered:
            self.next = number + 1
            if number >= start:
                yield packet

    def _demux(self) -> Iterator[av.Packet]:
        return (packet for packet in self.container.demux(self.stream) if packet.size)

    def _seek(self, start: int) -> None:
        """Aims a keyframe early, and then knows the packet before `start` by its place in the file.

        If it misses, no packet follows, and the caller is left without frames.
        """
        places, stamps = self.packets.places, self.packets.stamps
        keys = np.flatnonzero(self.packets.keyframes[:start] & ~np.isnan(places[:start] + stamps[:start]))
        marks = np.flatnonzero(~np.isnan(places[:start]))
        if len(keys) < 2 or keys[-2] <= self.next or np.sum(places == places[marks[-1]]) > 1:
            return
        if self.packets.may_jump:
            self.container.seek(int(places[keys[-2]]), unsupported_byte_offset=True)
        else:
            self.container.seek(round(stamps[keys[-2]] / self.stream.time_base), stream=self.stream)
        following, mark = self._demux(), int(marks[-1])
        landed = next((packet.pos for packet in following if (packet.pos or 0) >= places[mark]), None)
        self.numbered = enumerate(following if landed == places[mark] else (), mark + 1)
