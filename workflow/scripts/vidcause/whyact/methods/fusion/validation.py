"""Fusion with some of the labelled clips withheld."""

from collections.abc import Callable, Sequence
from zlib import crc32

from vidcause.whyact.clip import Clip, Decision, Labelled

FOLDS = 10
Predict = Callable[[Labelled, Sequence[Clip]], list[Decision]]


def by_action(clip: Clip) -> str:
    return clip.action


def by_video(clip: Clip) -> str:
    return str(crc32(clip.video_id.encode()) % FOLDS)


def held_out(predict: Predict, dev: Labelled, clips: Sequence[Clip], group: Callable[[Clip], str]) -> list[Decision]:
    """Each clip as it is predicted from the dev clips of the other groups."""
    found: dict[int, Decision] = {}
    for name in dict.fromkeys(map(group, clips)):
        members = [index for index, clip in enumerate(clips) if group(clip) == name]
        rest = dev.subset([group(clip) != name for clip in dev.clips])
        found |= dict(zip(members, predict(rest, [clips[index] for index in members]), strict=True))
    return [found[index] for index in range(len(clips))]
