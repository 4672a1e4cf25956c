"""`locate` from three phrases, as a command and from Python, against a zero-shot script with the same model."""

from functools import partial
from pathlib import Path

import transformers

import vidcause as api
from inputs import footage, looped
from plain.features import load
from plain.locate import locate
from timing import best_of, compare, plain, project, vidcause
from vidcause.config import Config

PHRASES = {"initial": "an empty glass", "action": "pouring water into a glass", "end": "a full glass of water"}

if __name__ == "__main__":
    name, youtube = Config().encoder, footage("youtube")
    options = [word for state, phrase in PHRASES.items() for word in (f"--{state}", phrase)]
    # In Python, the baseline keeps its model loaded, and both have made one call before.
    usual = partial(locate, load(name), transformers.AutoTokenizer.from_pretrained(name), phrases=[*PHRASES.values()])
    with project({}):
        videos = {"11 s": youtube[0], "180 s": looped(youtube[1], 180, Path("long.mp4"))}
        usual(youtube[1]), api.locate(youtube[1], **PHRASES)
        for length, video in videos.items():
            baseline, ours = plain("locate", name, video, *PHRASES.values()), vidcause("locate", video, *options)
            compare(f"vidcause locate, {length}", baseline.wall_s, ours.wall_s)
            calls = partial(usual, video), partial(api.locate, video, **PHRASES)
            compare(f"vidcause.locate(), {length}", *(best_of(call, 1) for call in calls))
