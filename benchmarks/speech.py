"""Speech to timed words, a file at a time, against faster-whisper: whole processes, and errors in the words.

WhyAct's transcripts are YouTube's captions, tidied, and a clip often holds more speech than its text. So a clip's
errors are the fewest edits that turn the text into any stretch of what was heard. It takes every fourth clip;
`--short` takes four clips, and `--all` all.
"""

import json
import os
import re
import sys
from pathlib import Path

from timing import compare, plain, project, python, test_data
from vidcause.config import Config
from vidcause.cores import job_cores
from vidcause.media.runtime.cache import model_cache
from vidcause.models import fetch_model

OURS = """
import pathlib, sys
from vidcause.media.speech import Transcriber
from vidcause.media.words import BadTranscript
from vidcause.models import fetch_model
transcriber = Transcriber(fetch_model(sys.argv[1]))
for path in sys.argv[2:]:
    try:
        print("Heard:", *(word.text for word in transcriber(pathlib.Path(path))))
    except BadTranscript:
        print("Heard:")
"""
# The published texts spell these out, and have no "I".
SPELT_OUT = {"can't": "can not", "won't": "will not", "n't": " not", "'m": " am", "'re": " are", "'ve": " have"}
SPELT_OUT |= {"'ll": " will", "'d": " would", "'s": " is", "gonna": "going to", "wanna": "want to", "cannot": "can not"}


def words(text: str) -> list[str]:
    spelt = re.sub("|".join(SPELT_OUT), lambda found: SPELT_OUT[found[0]], text.lower())
    return [word for word in re.findall(r"[a-z0-9]+", spelt) if word != "i"]


def errors(published: list[str], heard: list[str]) -> int:
    costs = [0] * (len(heard) + 1)
    for word in published:
        above, costs = costs, [costs[0] + 1]
        for n, other in enumerate(heard):
            costs.append(min(above[n] + (word != other), above[n + 1] + 1, costs[n] + 1))
    return min(costs)


def published_clips() -> dict[Path, list[str]]:
    folder, parts = test_data() / "whyact/with_video", ("sentence_before", "sentence", "sentence_after")
    actions = [
        clips for split in ("dev", "test") for clips in json.loads((folder / f"{split}.json").read_bytes()).values()
    ]
    texts = {clip["video"]: " ".join(clip[part] for part in parts) for clips in actions for clip in clips}
    return {folder / f"videos/{name}.mp4": words(text) for name, text in sorted(texts.items())}


if __name__ == "__main__":
    clips, name = published_clips(), Config().whyact.speech_model
    files = list(clips)[:: 26 if "--short" in sys.argv else 1 if "--all" in sys.argv else 4]
    os.environ["OMP_NUM_THREADS"] = str(job_cores())
    with project({}):
        python("-c", OURS, name)  # converts the model, into a folder that faster-whisper can read too
        runs = plain("speech", model_cache(fetch_model(name)) / "speech-int8", *files), python("-c", OURS, name, *files)
    compare(f"{name}, {len(files)} clips", *(run.wall_s for run in runs))
    for side, run in zip(("faster-whisper", "vidcause"), runs, strict=True):
        heard = [words(line) for line in re.findall(r"^Heard:(.*)", run.output, re.MULTILINE)]
        wrong = sum(errors(clips[file], text) for file, text in zip(files, heard, strict=True))
        total = sum(len(clips[file]) for file in files)
        print(f"    {side:<15}{run}   {wrong} errors in {total} words; {sum(map(len, heard))} were heard")
