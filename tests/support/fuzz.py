"""Feeds damaged files to the readers of what users write. Each must give a result or a message, and soon.

`python tests/support/fuzz.py captions --minutes 10` runs one family; the others are `sheets` and `labels`.
"""

import argparse
import json
import math
import os
import random
import signal
import tempfile
import time
import traceback
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pysubs2

from vidcause.changeit.annotations import LABELS, read_labels
from vidcause.changeit.evaluation.predictions import read_predictions
from vidcause.changeit.sheet import read_categories
from vidcause.config import parse_config
from vidcause.config.reading import read_config_file
from vidcause.corpus.captions.files import find_captions, read_captions
from vidcause.corpus.ids import read_id_list
from vidcause.errors import UserError
from vidcause.media.words import BadTranscript
from vidcause.tables.labels import read_label_table
from vidcause.whyact.annotations import read_annotations
from vidcause.whyact.labelling.answers import read_answers
from vidcause.whyact.mining.actions import read_actions

HANG_S = 5  # of processor time, on at most MAX_BYTES
MAX_BYTES = 100_000
TOKENS = [
    *",;|\t\n\r\"' :.-<>[]{}()\\#&*!=@%/\0\ufeff\u2028\x85éİß²٣😀",
    *("\n\n", "-->", ">>", "<u>", "{\\p1}", "\\N", "&#0;", "&#xD800;", "\\ud800", "http://[", "~nobody/"),
    *("0", "-1", "1e999", "nan", "NaN", "inf", "9" * 30, "9" * 5000, "null", "true", "[]", "{}", '""', "99:99:99.999"),
]

SRT = (
    "1\n00:00:01,000 --> 00:00:02,000\nAnn: <u>I</u> clean\n\n2\n00:00:02,000 --> 00:00:04,000\n[Music] as it’s dirty\n"
)
VTT = (
    "WEBVTT\n\nNOTE a\n\nb\n00:01.000 --> 00:02.000 line:0\n \nI<00:01.500><c> eat</c>\n\n"
    "00:02.000 --> 00:03.000\nI eat\nit\n"
)
SEGMENT = {"start": 1, "end": 2.5, "text": " I eat", "words": [{"word": " I", "start": 1}, {"word": " eat"}]}
CLIP = {"sentence_before": "", "sentence": "I eat", "sentence_after": ""}
ANNOTATED = CLIP | {"verb_pos_sentence": 2, "video": "v", "time_s": "0:00:01", "time_e": "0:00:15", "reasons": ["a"]}
TASK = CLIP | {"clip_id": "c", "video_id": "v", "action": "eat", "start_s": 0, "end_s": 9, "verb_offset": 2}
ANSWER = {"result": [{"from_name": "reasons", "value": {"choices": ["a"]}}], "completed_by": {"id": 1}}


def captions(path):
    find_captions(path.with_suffix(".mp4"))
    times = [0, *(time_s for word in read_captions(path) for time_s in word[1:]), math.inf]
    assert all(a <= b and a < math.inf for a, b in pairwise(times))


def labels(path):
    assert set(read_labels(path)) <= set(LABELS)


# For each family: a reader, the name of its file, and a good file to start from.
FAMILIES = {
    "captions": [
        (captions, "a.srt", SRT),
        (captions, "a.vtt", VTT),
        (captions, "a.sbv", "0:00:01.000,0:00:02.000\nI clean\n\n0:00:02.000,0:00:04.000\nit\n"),
        (captions, "a.smi", "<SAMI><BODY><SYNC Start=1000><P>I<br>clean<SYNC Start=2000><P>&nbsp;</BODY></SAMI>"),
        *((captions, f"a.{kind}", pysubs2.SSAFile.from_string(SRT).to_string(kind)) for kind in ("ass", "ttml")),
        (captions, "a.json3", json.dumps({"events": [{"tStartMs": 5, "segs": [{"utf8": "I", "tOffsetMs": 9}]}]})),
        (captions, "a.json", json.dumps({"segments": [SEGMENT, SEGMENT]})),
        (captions, "a.json", json.dumps([{"text": "I eat", "start": 1, "duration": 2}])),
    ],
    "sheets": [
        (read_categories, "a.csv", 'category,videos,initial,action,end,annotations,notes\negg,v,"a, b",c|d,e,~/x,f\n'),
        (read_categories, "a.csv", "Mine\n\nCategory;Videos;Exemplars\negg;search: egg;pictures\nmilk;v;p\n"),
        (read_actions, "a.csv", "action,reasons\nclean,dirty | habit\nrun,late\n"),
        (
            read_id_list,
            "a.txt",
            "id,score\n-Q7G5zfSal8,1\nhttps://youtu.be/abcdefghij0?t=1,2\nhttps://a.test/b.mp4,3\n",
        ),
        (
            lambda path: parse_config(read_config_file(path)),
            "a.yaml",
            "changeit:\n  categories: a.csv\n  methods: [guided]\nwhyact:\n  mentions: {max_distance: 15}\n",
        ),
    ],
    "labels": [
        (labels, "a.fps1.csv", "0,0\n1,1\n2,2\n3,2\n4,3\n"),
        (labels, "a.fps1.csv", "second;annotator;label\n0;1;0\n1;1;3\n"),
        (labels, "a.fps1.csv", "second initial action end\n0 1 0 0\n1 0 0 1\n"),
        (read_label_table, "a.csv", "video_id,label,start_s,stop_s\nv,initial,0,1.5\nv,action,0:02.5,1:00\nw,none,,\n"),
        (read_label_table, "a.csv", "Category;Video;Start;End;Label\negg;v.mp4;0,5;1,25;End state\n"),
        (read_predictions, "a.csv", "method,video,start,end,score\nm,v,1.5,0:09,0.8\nm,w,,,0.1\n"),
        (read_annotations, "a.json", json.dumps({"eat": [ANNOTATED | {"answers": ["a"]}]})),
        (
            lambda path: read_answers([path]),
            "a.json",
            json.dumps([{"data": TASK | {"options": [{"value": "a"}]}, "annotations": [ANSWER, ANSWER]}]),
        ),
    ],
}


class Hang(BaseException):
    """No reader's `except Exception` may swallow it."""


def damaged(text, rng):
    for _ in range(rng.choice([1, 1, 2, 3, 8])):
        start = rng.randrange(len(text) + 1)
        stop = start + rng.choice([0, 1, 1, 2, 5, 30])
        part, other = text[start:stop], rng.randrange(len(text) + 1)
        new = rng.choice([rng.choice(TOKENS), rng.choice(TOKENS), "", part * 2, part.upper(), text[other : other + 20]])
        if rng.random() < 0.01:  # a long run shows up a pattern that backtracks
            new *= MAX_BYTES // 2 // (len(new) + 1)
        text = text[:start] + new + text[stop:]
    content = bytearray(text.encode(rng.choice(["utf-8"] * 5 + ["utf-8-sig", "utf-16", "cp1252"]), "replace"))
    if content and rng.random() < 0.1:
        content[rng.randrange(len(content))] = rng.randrange(256)
    return bytes(content[: rng.randrange(len(content) + 1) if rng.random() < 0.05 else MAX_BYTES])


def attempt(family, seed):
    """Try the input of this seed in the working directory. Returns "read" or "refused"; anything else raises."""

    def hang(*_):
        raise Hang

    rng = random.Random(seed)
    reader, name, text = rng.choice(FAMILIES[family])
    Path(name).write_bytes(damaged(text, rng))
    signal.signal(signal.SIGVTALRM, hang)
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG_S)
    try:
        reader(Path(name))
    except (UserError, BadTranscript):
        return "refused"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        Path(name).unlink()
    return "read"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=0, help="of the first input")
    options = parser.parse_args()
    counts, faults, end = Counter(), set(), time.monotonic() + 60 * options.minutes
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        while time.monotonic() < end:
            seed = options.seed + counts.total()
            try:
                counts[attempt(options.family, seed)] += 1
            except (Exception, Hang) as error:
                counts["failed"] += 1
                if (place := (type(error), *traceback.extract_tb(error.__traceback__)[-1][:2])) not in faults:
                    faults.add(place)
                    print(f"Seed {seed}: {traceback.format_exc(-5)[-2000:]}", flush=True)
    print(
        f"{options.family}: {counts.total():,} inputs in {time.process_time():.0f} s of processor time, {dict(counts)}"
    )
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
