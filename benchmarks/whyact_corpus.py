"""Mining beside a full spaCy pass, and motion beside OpenCV's seeking, in CPU time. Then vlogs to clips, whole."""

import time
from pathlib import Path

import cv2
import pandas as pd
import spacy
from threadpoolctl import threadpool_limits

from inputs import footage, looped, published_transcripts, vlogs
from plain.clips import ACTIONS, SETTINGS, full_pass, near_markers, seeking_score
from timing import best_of, compare, plain, project, test_data, vidcause
from vidcause.corpus.captions.files import read_captions
from vidcause.corpus.filters import Footage, MotionFilter
from vidcause.media.video.timeline import read_timeline
from vidcause.media.words import Word
from vidcause.whyact.mining.mentions import find_mentions

CLIPS = "results/whyact/clips.parquet"


def punctuated(words: list[Word]) -> list[Word]:
    """A full stop every 15 words, as in the real caption files that have any, since each costs a look by spaCy."""
    return [word._replace(text=word.text + "." * (n % 15 == 14)) for n, word in enumerate(words)]


def mining(name: str, transcripts: list[list[Word]], nlp) -> None:
    """The baseline is timed for its spaCy pass alone; vidcause for markers, verbs, sentences and context."""
    start = time.process_time()
    verbs = [full_pass(nlp, words) for words in transcripts]
    baseline_s = time.process_time() - start
    expected = list(map(near_markers, transcripts, verbs))

    def ours() -> list:
        return [find_mentions(words, ACTIONS, SETTINGS) for words in transcripts]

    assert ours() == expected, "the hits differ"
    sizes = f"{sum(map(len, transcripts)):,} words, the same {sum(map(len, expected))} hits"
    compare(f"Mining, {name}: {sizes}", baseline_s, best_of(ours, clock=time.process_time))


def motion(name: str, source: Path) -> None:
    with project({}):
        video, scores = looped(source, 120, Path("video.mp4")), {}
        baseline_s = best_of(lambda: scores.update(theirs=seeking_score(video)), 2, time.process_time)
        measure = MotionFilter().measure
        ours_s = best_of(
            lambda: scores.update(ours=measure(Footage(video, read_timeline(video)))), 2, time.process_time
        )
    compare(f"Motion, 120 s of {name}: scores {scores['theirs']:.3f} and {scores['ours']:.3f}", baseline_s, ours_s)


def whole(count: int, words: int) -> None:
    with project({"whyact": {"vlogs": "vlogs"}}):
        baseline, ours = plain("clips", *vlogs(count, words)), vidcause("run", CLIPS)
        cut = f"{len(list(Path().glob('*.mp4')))} and {pd.read_parquet(CLIPS).path.nunique()} clips"
        compare(f"Snakemake, {count} × {words} words to {cut}", baseline.wall_s, ours.wall_s)


if __name__ == "__main__":
    nlp, published = spacy.load("en_core_web_sm"), published_transcripts(3000)
    nlp("Warm up.")
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        mining("published texts", published, nlp)
        mining("those with full stops", [punctuated(words) for words in published[::2]], nlp)
        mining("caption files", [read_captions(path) for path in sorted((test_data() / "captions").iterdir())], nlp)
        motion("YouTube's encoding", footage("youtube")[-1])
        motion("a re-encoded vlog", footage("vlogs")[-1])
    whole(1, 300)
    whole(6, 900)
