"""The sampler: chosen frames of a video, decoding as few others as the codec allows."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from av.video import VideoFrame
from av.video.reformatter import VideoReformatter

from vidcause.errors import BadVideo
from vidcause.media.video.timeline import Timeline, open_media, video_stream

# Codecs whose decoders can leave out a frame that no other refers to.
SKIP_UNREFERENCED = frozenset({"h264", "hevc", "mpeg1video", "mpeg2video", "mpeg4"})


def read_frames(path: Path, timeline: Timeline, positions: np.ndarray) -> Iterator[VideoFrame]:
    """The frames at these positions of `timeline.times`, which ascend and may repeat. They equal a full decode's."""
    wanted, repeats = np.unique(positions, return_counts=True)
    done = 0
    for decode in (_decode_needed, _decode_all) if timeline.exact else (_decode_all,):
        # Should skipping lose a frame, as in a stream with no true keyframes, the rest come from a full decode.
        if done < len(wanted):
            for frame in decode(path, timeline, wanted[done:]):
                yield from [frame] * repeats[done]
                done += 1
    if done < len(wanted):
        raise BadVideo(f"undecodable: no frame at {timeline.times[wanted[done]]:.1f} s")


class Pictures:
    """Turns frames into upright arrays, scaling and converting colour in one step."""

    def __init__(self) -> None:
        self.reformatter = VideoReformatter()  # setting one up costs more than using it

    def __call__(self, frame: VideoFrame, size: tuple[int, int] | None = None, pixels: str = "rgb24") -> np.ndarray:
        """`size` is the upright width and height."""
        turns = _quarter_turns(frame)
        width, height = (size or upright_size(frame))[:: -1 if turns % 2 else 1]
        scaled = self.reformatter.reformat(frame, width, height, pixels, interpolation="BICUBIC", threads=1)
        return np.ascontiguousarray(np.rot90(scaled.to_ndarray(), turns))


def upright_size(frame: VideoFrame) -> tuple[int, int]:
    return (frame.height, frame.width) if _quarter_turns(frame) % 2 else (frame.width, frame.height)


def _quarter_turns(frame: VideoFrame) -> int:
    return round(frame.rotation / 90) % 4


def needed_packets(timeline: Timeline, wanted: np.ndarray) -> np.ndarray:
    """Whether each packet lies between a wanted frame's packet and the keyframe that it depends on."""
    targets = timeline.packets[wanted]
    keys = np.union1d(0, np.flatnonzero(timeline.keyframes))
    group = np.searchsorted(keys, targets, side="right") - 1
    # In an open group, frames shown before their keyframe refer to the group before.
    group = np.maximum(0, group - (timeline.stamps[targets] < timeline.stamps[keys[group]]))
    edges = np.zeros(len(timeline.stamps) + 1, int)
    np.add.at(edges, keys[group], 1)
    np.add.at(edges, targets + 1, -1)
    return edges.cumsum()[:-1] > 0


def _decode_needed(path: Path, timeline: Timeline, wanted: np.ndarray) -> Iterator[VideoFrame]:
    """Ends early at the first wanted frame that does not come out whole."""
    stamps = timeline.stamps[timeline.packets[wanted]].tolist()
    done = 0
    try:
        for frame in _decode_runs(path, needed_packets(timeline, wanted).tolist(), set(stamps)):
            if frame.pts is None or frame.pts > stamps[done] or frame.is_corrupt:
                return
            if frame.pts == stamps[done]:
                yield frame
                done += 1
                if done == len(stamps):
                    return
    except BadVideo:
        return  # the full decode decides whether the file is at fault


def _decode_runs(path: Path, needed: list[bool], wanted_stamps: set[int]) -> Iterator[VideoFrame]:
    with open_media(path) as container:
        stream = video_stream(container)
        decoder = stream.codec_context
        decoder.thread_count = 1  # videos are decoded side by side instead
        can_skip, running = decoder.name in SKIP_UNREFERENCED, False
        for packet, is_needed in zip((p for p in container.demux(stream) if p.size), needed, strict=False):
            if is_needed:
                if can_skip:
                    decoder.skip_frame = "DEFAULT" if packet.pts in wanted_stamps else "NONREF"
                yield from decoder.decode(packet)
            elif running:  # drain and reset, as a seek would
                yield from decoder.decode(None)
                decoder.flush_buffers()
            running = is_needed
        yield from decoder.decode(None)


def _decode_all(path: Path, timeline: Timeline, wanted: np.ndarray) -> Iterator[VideoFrame]:
    marks = (timeline.stamps[timeline.packets[wanted]] if timeline.exact else wanted).tolist()
    done = 0
    with open_media(path) as container:
        stream = video_stream(container)
        stream.codec_context.thread_count = 1
        for count, frame in enumerate(container.decode(stream)):
            # A recording that starts between keyframes has packets with no frame; a player shows the next one.
            while (frame.pts or 0 if timeline.exact else count) >= marks[done]:
                yield frame
                done += 1
                if done == len(marks):
                    return
