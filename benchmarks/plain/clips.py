"""A full spaCy pass, OpenCV's seeking, and ffmpeg at its defaults. Arguments: VIDEO …, each with captions beside it"""

import math
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import spacy

from vidcause.corpus.captions.files import find_captions, read_captions
from vidcause.media.words import Word
from vidcause.whyact.mining.actions import read_actions
from vidcause.whyact.mining.mentions import Mention, find_markers, mentions_of
from vidcause.whyact.mining.settings import Mentions
from vidcause.whyact.mining.tagging import Verb, recased

ACTIONS, SETTINGS = read_actions(), Mentions()


def full_pass(nlp, words: list[Word]) -> list[Verb]:
    texts = [word.text for word in words]
    starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    doc = nlp(" ".join(recased(texts, n) for n in range(len(texts))))
    found = [token for token in doc if token.tag_.startswith("VB") and token.lemma_.lower() in ACTIONS]
    positions = np.searchsorted(starts, [token.idx for token in found], side="right") - 1
    return [Verb(int(n), int(t.idx - starts[n]), t.lemma_.lower()) for n, t in zip(positions, found, strict=True)]


def near_markers(words: list[Word], verbs: list[Verb]) -> list[Mention]:
    """By our own rules, so that both sides find the same clips."""
    return mentions_of(words, verbs, find_markers([word.text for word in words], SETTINGS.markers), SETTINGS)


def mine(nlp, video: Path) -> list[Mention]:
    words = read_captions(find_captions(video))
    return near_markers(words, full_pass(nlp, words))


def seeking_score(path: Path, start_s: float = 0, end_s: float = math.inf) -> float:
    capture = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    rate, frames = capture.get(cv2.CAP_PROP_FPS), []
    for number in range(int(start_s * rate), int(min(end_s * rate, capture.get(cv2.CAP_PROP_FRAME_COUNT))), 100):
        capture.set(cv2.CAP_PROP_POS_FRAMES, number)
        frames.append(cv2.cvtColor(capture.read()[1], cv2.COLOR_BGR2GRAY).ravel())
    return float(np.median([np.corrcoef(pair)[0, 1] for pair in pairwise(frames)]))


if __name__ == "__main__":
    nlp = spacy.load("en_core_web_sm")
    for video in map(Path, sys.argv[1:]):
        for start_s, end_s in {(mention.start_s, mention.end_s) for mention in mine(nlp, video)}:
            if 10 <= end_s - start_s <= 180 and seeking_score(video, start_s, end_s) <= 0.8:
                span = ["-ss", str(start_s), "-to", str(end_s), "-i", video, f"{video.stem}.{start_s}.mp4"]
                subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *span], check=True)
