"""The sampler: chosen frames of a video, decoding as few others as the codec allows."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import numpy as np

from vidcause.errors import BadVideo
from vidcause.media.video.decoding import UNKNOWN, decode_packets
from vidcause.media.video.display import Frame
from vidcause.media.video.timeline import CUT_SHORT_S, Timeline

FROZEN_S = 10.0  # for so long, a frame may stay on screen in place of damaged ones


def read_frames(path: Path, timeline: Timeline, positions: np.ndarray) -> Iterator[Frame]:
    """The frames at these positions, which ascend and may repeat. They equal a full decode's."""
    wanted, repeats = np.unique(positions, return_counts=True)
    done = 0
    # Each way ends at the first frame that it cannot vouch for, and the next, which is slower, takes over.
    for way in (_skipping, _by_groups, _in_full):
        if done < len(wanted):
            for frame in way(path, timeline, wanted[done:]):
                yield from [frame] * repeats[done]
                done += 1
    if done < len(wanted):
        raise BadVideo(f"undecodable: no frame at {timeline.times[wanted[done]]:.1f} s")


def needed_packets(timeline: Timeline, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
    """Whether each packet lies between the keyframe that one of `firsts` depends on and its partner in `lasts`."""
    keys = np.union1d(0, np.flatnonzero(timeline.packets.keyframes))
    group = np.searchsorted(keys, firsts, side="right") - 1
    # In an open group, frames shown before their keyframe refer to the group before.
    group = np.maximum(0, group - ~(timeline.clock[firsts] >= timeline.clock[keys[group]]))
    edges = np.zeros(len(timeline.clock) + 1, int)
    np.add.at(edges, keys[group], 1)
    np.add.at(edges, np.minimum(lasts + 1, len(timeline.clock)), -1)
    return edges.cumsum()[:-1] > 0


def _skipping(path: Path, timeline: Timeline, wanted: np.ndarray) -> Iterator[Frame]:
    """Decodes only the wanted frames and those that they refer to."""
    wanted = wanted[np.minimum.accumulate(timeline.numbers[wanted]) != UNKNOWN]
    needed = needed_packets(timeline, timeline.numbers[wanted], timeline.numbers[wanted])
    frames = decode_packets(path, timeline.packets, timeline.numbers, needed, set(wanted.tolist()))
    return _pick(_while_whole(frames), wanted, wanted)


def _by_groups(path: Path, timeline: Timeline, wanted: np.ndarray) -> Iterator[Frame]:
    """For frames with no stamp, and packets with no frame: decodes from the stamped frame before to the one after."""
    stamped = np.flatnonzero(timeline.numbers != UNKNOWN)
    if not len(stamped):
        return iter(())
    following = np.searchsorted(stamped, wanted)
    before = stamped[np.maximum(0, following - 1)]
    lasts = np.append(timeline.numbers[stamped], len(timeline.clock))[following] + timeline.packets.reach
    needed = needed_packets(timeline, timeline.numbers[before], np.maximum(lasts, timeline.numbers[before]))
    return _pick(_while_whole(decode_packets(path, timeline.packets, timeline.numbers, needed)), wanted, before)


def _in_full(path: Path, timeline: Timeline, wanted: np.ndarray) -> Iterator[Frame]:
    """For damage, and streams with no true keyframes."""
    times = timeline.times
    patience_s = np.where(times[wanted] > times[-1] - CUT_SHORT_S, 2 * CUT_SHORT_S, FROZEN_S)
    frames = decode_packets(path, timeline.packets, timeline.numbers, np.ones(len(timeline.clock), bool))
    opening = [(0, frame) for _, frame in islice(frames, 1)]  # it stands in for any before it that are damaged
    return _pick(chain(opening, frames), wanted, np.searchsorted(times, times[wanted] - patience_s) - 1)


def _while_whole(frames: Iterator[tuple[int, Frame]]) -> Iterator[tuple[int, Frame | None]]:
    """None stands for a frame that did not come out whole. The full decode decides whether the file is at fault."""
    with suppress(BadVideo):
        for position, frame in frames:
            yield position, None if frame.decoded.is_corrupt else frame


def _pick(frames: Iterator[tuple[int, Frame | None]], wanted: np.ndarray, earliest: np.ndarray) -> Iterator[Frame]:
    """Each wanted frame, or else the last one before it, if that is no earlier than its partner in `earliest`."""
    held_position, held = -1, None
    coming = next(frames, None) if len(wanted) else None
    for position, limit in zip(wanted.tolist(), earliest.tolist(), strict=True):
        while coming and coming[0] <= position:
            (held_position, held), coming = coming, next(frames, None)
        if held is None or held_position < limit:
            return
        yield held
