"""Mining beside a full spaCy pass, and the motion score beside OpenCV's seeking. CPU time, on one thread."""

import json
import os
import subprocess
import tempfile
import time
from itertools import pairwise
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import cv2
import numpy as np
import spacy

from timing import best_of, compare, test_data
from vidcause.config.mining import Mentions
from vidcause.corpus.captions.files import read_captions
from vidcause.corpus.captions.words import Word
from vidcause.media.ffmpeg import find_program
from vidcause.media.motion import motion_score
from vidcause.media.timeline import video_duration
from vidcause.whyact.mining.actions import read_actions
from vidcause.whyact.mining.mentions import find_markers, find_mentions, mentions_of
from vidcause.whyact.mining.tagging import Verb

ACTIONS, SETTINGS = set(read_actions()), Mentions()


def published_transcripts(data: Path) -> list[list[Word]]:
    """The dev texts, joined to a vlog's length. Each was picked for its hit, so little of them can be skipped."""
    clips = [clip for clips in json.loads((data / "whyact/dev.json").read_bytes()).values() for clip in clips]
    texts = " ".join(clip[part] for clip in clips for part in ("sentence_before", "sentence", "sentence_after")).split()
    starts = np.random.default_rng(0).exponential(0.35, len(texts) + 1).cumsum().tolist()
    words = list(map(Word, texts, starts, starts[1:]))
    return [words[first : first + 3000] for first in range(0, len(words), 3000)]


def punctuated(words: list[Word]) -> list[Word]:
    """A full stop every 15 words, as in the real caption files that have any, since each costs a look by spaCy."""
    return [word._replace(text=word.text + "." * (n % 15 == 14)) for n, word in enumerate(words)]


def full_pass(nlp, words: list[Word]) -> list[Verb]:
    starts = np.cumsum([0, *(len(word.text) + 1 for word in words)])
    doc = nlp(" ".join(word.text for word in words))
    found = [token for token in doc if token.tag_.startswith("VB") and token.lemma_.lower() in ACTIONS]
    positions = np.searchsorted(starts, [token.idx for token in found], side="right") - 1
    return [Verb(int(n), int(t.idx - starts[n]), t.lemma_.lower()) for n, t in zip(positions, found, strict=True)]


def mining(name: str, transcripts: list[list[Word]], nlp) -> None:
    """The baseline is timed for its spaCy pass alone; vidcause for markers, verbs, sentences and context."""
    start = time.process_time()
    verbs = [full_pass(nlp, words) for words in transcripts]
    baseline_s = time.process_time() - start
    expected = [
        mentions_of(words, found, find_markers([word.text for word in words], SETTINGS.markers), SETTINGS)
        for words, found in zip(transcripts, verbs, strict=True)
    ]

    def ours() -> list:
        return [find_mentions(words, ACTIONS, SETTINGS) for words in transcripts]

    assert ours() == expected, "the hits differ"
    sizes = f"{sum(map(len, transcripts)):,} words, the same {sum(map(len, expected))} hits"
    compare(f"Mining, {name}: {sizes}", baseline_s, best_of(ours, clock=time.process_time))


def seeking_score(path: Path, step: int) -> float:
    capture = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    frames = []
    for number in range(0, int(capture.get(cv2.CAP_PROP_FRAME_COUNT)), step):
        capture.set(cv2.CAP_PROP_POS_FRAMES, number)
        frames.append(cv2.cvtColor(capture.read()[1], cv2.COLOR_BGR2GRAY).ravel())
    return float(np.median([np.corrcoef(pair)[0, 1] for pair in pairwise(frames)]))


def motion(name: str, inputs: list[str], target: Path) -> None:
    """`inputs` give ffmpeg two minutes of footage, which it copies without encoding."""
    subprocess.run([find_program(), "-v", "error", *inputs, "-t", "120", "-c", "copy", target], check=True)
    scores = {}
    baseline_s = best_of(lambda: scores.update(theirs=seeking_score(target, 100)), 2, time.process_time)
    ours_s = best_of(lambda: scores.update(ours=motion_score(target, 100)), 2, time.process_time)
    facts = f"{video_duration(target):.0f} s, scores {scores['theirs']:.3f} and {scores['ours']:.3f}"
    compare(f"Motion, {name}: {facts}", baseline_s, ours_s)


def main() -> None:
    data = test_data()
    nlp = spacy.load("en_core_web_sm")
    nlp("Warm up.")
    published = published_transcripts(data)
    mining("published texts", published, nlp)
    mining("those with full stops", [punctuated(words) for words in published[::2]], nlp)
    mining("caption files", [read_captions(path) for path in sorted((data / "captions").iterdir())], nlp)
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        for name, folder in (("YouTube's encoding", "youtube"), ("a re-encoded vlog", "vlogs")):
            longest = max(sorted((data / "footage" / folder).glob("*.mp4")), key=video_duration)
            motion(name, ["-stream_loop", "-1", "-an", "-i", str(longest)], Path(scratch, f"{folder}.mp4"))


if __name__ == "__main__":
    main()
