"""Whether release 0.1 read a file otherwise than a player does. It takes the file's packets and its first frame."""

from pathlib import Path

import numpy as np

from vidcause.media.video.colour import needs_mapping
from vidcause.media.video.container import clock_may_jump, footage_streams, may_be_cover, open_media, video_stream
from vidcause.media.video.ffmpeg import Sound
from vidcause.media.video.frames import read_frames
from vidcause.media.video.timeline import Timeline, counted_times, read_timeline

PIXEL_SHAPE = "pixel shape"
LATE_S = 0.25  # in most files, picture and sound start within a few frames of each other


def in_pictures(path: Path) -> list[str]:
    """What was misread in the picture, with times counted from the first frame."""
    return _in_pictures(path, read_timeline(path))


def in_spans(path: Path) -> list[str]:
    """As `in_pictures`, with times on a player's clock."""
    timeline = read_timeline(path)
    return _in_pictures(path, timeline) + ["late picture"] * (timeline.start_s > LATE_S)


def in_sound(path: Path, keeps_stereo: bool = False) -> list[str]:
    """The release mixed all channels of the first track, and counted time from its start where the clock may jump."""
    if not (sound := Sound(path)).tracks:
        return []
    track, weights = sound.choose(keeps_stereo)
    with open_media(path) as container:
        stream = container.streams.audio[track.number]
        late_s = float((stream.start_time or 0) * stream.time_base) - (container.start_time or 0) / 1e6
        is_late = clock_may_jump(container) and late_s > LATE_S
    return _named({"sound track": track.number != 0, "channels": set(weights) != {1}, "late sound": is_late})


def in_clips(path: Path) -> list[str]:
    return in_spans(path) + in_sound(path, keeps_stereo=True)


def _in_pictures(path: Path, timeline: Timeline) -> list[str]:
    with open_media(path) as container:
        is_other = video_stream(container).index != min(footage_streams(container), key=may_be_cover).index
    [frame] = read_frames(path, timeline, np.zeros(1, int))
    times = _released_times(timeline)
    found = {
        "stream": is_other,
        "clock": len(times) != len(timeline.times) or abs(times - timeline.times).max() > 0.002,
        "mirror": sum(frame.orientation) % 2 == 1,  # each of the three is a reflection, and two make a turn
        "margins": any(frame.margins),
        "colours": needs_mapping(frame.decoded),
        PIXEL_SHAPE: frame.pixel_shape != 1,
    }
    return _named(found)


def _released_times(timeline: Timeline) -> np.ndarray:
    """It took the stamps as they were, or dropped them all for one that was missing or repeated."""
    stamps = timeline.packets.stamps
    if np.isnan(stamps).any() or len(np.unique(stamps)) < len(stamps):
        stamps = counted_times(timeline.packets)
    times = np.sort(stamps[~timeline.packets.hidden])
    return times - times[0]


def _named(found: dict[str, bool]) -> list[str]:
    return [name for name, is_so in found.items() if is_so]
