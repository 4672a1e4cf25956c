"""Turns a stream's stamps, which may jump, repeat or be missing, into one clock.

Stamps are in seconds and in file order, where a frame may come before others that are shown earlier. NaN is no stamp.
"""

from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

import numpy as np

REORDER = 17  # codecs move a frame past fewer packets than this
# FFmpeg's limits. A shorter step back is jitter, and a shorter step forward a pause.
JUMP_BACK_S = 0.1
JUMP_FORWARD_S = 10.0
WILD_S = 1.0
LONGEST_LAST_PAUSE_S = 3600.0


@dataclass(frozen=True)
class Packets:
    """A stream as its file has it."""

    stamps: np.ndarray  # when each packet's frame is to be shown
    decode_stamps: np.ndarray
    lengths: np.ndarray  # how long it is to be shown, or 0
    keyframes: np.ndarray
    hidden: np.ndarray  # an edit list hides frames that are still needed for decoding
    places: np.ndarray  # each packet's first byte in the file, or NaN
    stated_step_s: float  # from the frame rate that the file states
    reach: int  # REORDER, or 1 in a codec that keeps its frames in order
    may_jump: bool  # whether a long step forward is a join, and no pause


def usual_step(packets: Packets) -> float:
    """The time from one frame to the next."""
    known = packets.stamps[~np.isnan(packets.stamps)]
    # Sorted a stretch at a time, since the parts of a joined file may overlap.
    steps = np.diff(known[np.lexsort((known, np.arange(len(known)) // (2 * REORDER)))])
    steps = steps[steps > 0]
    return float(np.median(steps)) if len(steps) >= max(1, len(packets.stamps) / 2 - 1) else packets.stated_step_s


def mend(packets: Packets, step_s: float) -> np.ndarray:
    """Each packet's time with the jumps taken out, or NaN where its stamp is missing, wild or used before."""
    times = np.full(len(packets.stamps), np.nan)
    known = np.flatnonzero(~np.isnan(packets.stamps))
    if len(known):
        known = known[~_wild(packets.stamps[known], packets.keyframes[known], packets)]
    if len(known):
        unique, first = np.unique(_joined(packets, known, step_s), return_index=True)
        times[known[first]] = unique
    return times


def vacancies(times: np.ndarray, step_s: float, reach: int) -> np.ndarray:
    """When the frames of packets with no time may be shown: in the holes that the packets near them leave.

    A packet that leaves no hole holds no frame of its own, like the second field of an interlaced one.
    """
    lacking = np.isnan(times)
    known = np.sort(times[~lacking])
    after = np.cumsum(~lacking)[lacking] - 1  # the known frame that each follows, if none were reordered
    numbers, gaps = np.arange(len(known) - 1), np.diff(known)
    near = np.searchsorted(after, numbers + reach) - np.searchsorted(after, numbers - reach + 1)
    counts = np.minimum(near, np.round(gaps / step_s).astype(int) - 1)
    holes = [known[n] + step_s * np.arange(1, counts[n] + 1) for n in np.flatnonzero(counts > 0)]
    at_end = min(np.sum(after == len(known) - 1), len(after) - sum(map(len, holes)))
    return np.concatenate([*holes, known[-1] + step_s * np.arange(1, at_end + 1)])


def _wild(stamps: np.ndarray, keyframes: np.ndarray, packets: Packets) -> np.ndarray:
    """Single stamps that no reordering explains, between two that agree with each other."""
    before, after = np.append(stamps[0], stamps[:-1]), np.append(stamps[1:], stamps[max(0, len(stamps) - 2)])
    alone = 2 * abs(after - before) < np.minimum(abs(stamps - before), abs(stamps - after))
    latest_after = -_extreme_before(np.minimum, -stamps[::-1], packets.reach)[::-1]
    # Near the end, too few packets follow to tell a wild stamp from a last frame after a pause, except by its size.
    is_ahead = (stamps > latest_after + WILD_S) | (stamps > before + LONGEST_LAST_PAUSE_S)
    return alone & (is_ahead | _out_of_line(stamps, keyframes, packets))


def _out_of_line(stamps: np.ndarray, keyframes: np.ndarray, packets: Packets) -> np.ndarray:
    """No frame is shown before all the packets within reach, and a keyframe before none of them."""
    earliest, latest = (_extreme_before(pick, stamps, packets.reach) for pick in (np.minimum, np.maximum))
    leaps = abs(np.diff(stamps, prepend=stamps[0])) > JUMP_FORWARD_S
    return (stamps < np.where(keyframes, latest, earliest) - JUMP_BACK_S) | (leaps & packets.may_jump)


def _extreme_before(pick: np.ufunc, stamps: np.ndarray, reach: int) -> np.ndarray:
    padded = np.concatenate([np.full(reach, -np.inf), stamps])
    return reduce(pick, (padded[start : start + len(stamps)] for start in range(reach)))


def _joined(packets: Packets, known: np.ndarray, step_s: float) -> np.ndarray:
    """Each part after a jump follows on from the part before."""
    stamps, decode_stamps, keyframes = packets.stamps[known], packets.decode_stamps[known], packets.keyframes[known]
    starts = np.flatnonzero(_out_of_line(stamps, keyframes, packets))
    times, end_s = stamps.copy(), stamps[: starts[0] if len(starts) else None].max()
    for start, stop in pairwise([*starts, len(stamps)]):
        # Amid reordered frames the two parts interleave, and only the decoding clock tells how far it jumped.
        jump_s = decode_stamps[start] - decode_stamps[start - 1] - step_s * (known[start] - known[start - 1])
        if packets.may_jump and not keyframes[start] and not np.isnan(jump_s):
            times[start:stop] += times[start - 1] - stamps[start - 1] - jump_s
        else:
            times[start:stop] += end_s + step_s - stamps[start:stop].min()
        end_s = max(end_s, times[start:stop].max())
    return times
