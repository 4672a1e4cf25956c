"""WhyAct's clips, mined and annotated, as the records that its page draws cards from."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vidcause.corpus.ids import file_id, watch_url, youtube_id
from vidcause.corpus.sources import video_files
from vidcause.files import read_json
from vidcause.report.parts import CLIP_FRAMES, CLIPS, REASONS, STUDY
from vidcause.report.site import Site, number
from vidcause.whyact.clip import NO_REASON, Clip, Decision
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.mining.mentions import find_markers
from vidcause.whyact.mining.tables import mined_clips
from vidcause.whyact.predictions import read_predictions


@dataclass(frozen=True)
class Shown:
    clip: Clip
    part: str  # mined, dropped, test or dev
    title: str
    url: str | None
    path: str | None
    path_start_s: float  # the time in the video at which that file starts
    moment_s: float  # when the verb is said, or else the middle
    answer: np.ndarray | None = None
    row: dict[str, Any] = field(default_factory=dict)  # of clips.parquet


def _mined() -> list[Shown]:
    table = pd.read_parquet(CLIPS)
    rows = {row["clip_id"]: row for row in table.to_dict("records")}
    videos = {row["video_id"]: row for row in pd.read_parquet(CLIPS.with_name("videos.parquet")).to_dict("records")}
    found = []
    for clip in mined_clips(table):
        row, video = rows[clip.clip_id], videos[clip.video_id]
        part = "mined" if row["status"] == "kept" else "dropped"
        title = video["title"] or clip.video_id
        found.append(Shown(clip, part, title, video["url"], clip.path, row["start_s"], row["verb_s"], row=row))
    return found


def _annotated(video_folder: Path | None) -> list[Shown]:
    study = ClipSet.read(STUDY)
    at_hand = video_files(video_folder) if video_folder and video_folder.exists() else []
    files = {file_id(file)[0]: str(file) for file in at_hand}
    test_answers = map(np.array, read_json(STUDY.with_name("test_answers.json")))
    found = []
    for part, clips, answers in (("test", study.test, test_answers), ("dev", study.dev.clips, study.dev.answers)):
        for clip, answer in zip(clips, answers, strict=True):
            name = clip.video_id
            url = watch_url(video_id) if (video_id := youtube_id(name)) else None
            middle_s = ((clip.start_s or 0) + (clip.end_s or 0)) / 2
            found.append(Shown(clip, part, name, url, files.get(name), 0, middle_s, answer))
    return found


def read_clips(parts: Sequence[Path], video_folder: Path | None) -> list[Shown]:
    return [*(_mined() if CLIPS in parts else []), *(_annotated(video_folder) if REASONS in parts else [])]


def highlighted(clip: Clip, markers: Sequence[str]) -> list[tuple[str, str]]:
    """The transcript in pieces, each with its role: "verb", "marker" for the one nearest the verb, or ""."""
    lead = f"{clip.sentence_before} " if clip.sentence_before else ""
    text = f"{lead}{clip.sentence} {clip.sentence_after}".rstrip()
    words, offset = list(re.finditer(r"\S+", text)), len(lead) + clip.verb_offset
    verb = next((word for word in re.finditer(r"\w+", text) if word.end() > offset), None)
    spans = [(*verb.span(), "verb")] if verb else []
    place = bisect_right([word.start() for word in words], verb.start() if verb else offset) - 1
    found = find_markers([word[0] for word in words], markers) if markers else []
    if others := [marker for marker in found if not marker.first <= place <= marker.last]:
        first, last, _ = min(others, key=lambda marker: max(marker.first - place, place - marker.last))
        spans.append((words[first].start(), words[last].start() + len(words[last][0].rstrip(",.;:!?")), "marker"))
    pieces, done = [], 0
    for start, stop, role in sorted(spans):
        pieces += [(text[done:start], ""), (text[start:stop], role)]
        done = stop
    return [*pieces, (text[done:], "")]


def short(label: str) -> str:
    return "(no reason given)" if label == NO_REASON else label


def _reasons(shown: Shown, prediction: Decision | None) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [{"text": short(label)} for label in shown.clip.labels]
    for n, row in enumerate(rows):
        if prediction:
            row |= {"score": number(prediction.scores[n]), "chosen": bool(prediction.chosen[n])}
        if shown.answer is not None:
            row["right"] = bool(shown.answer[n])
    return sorted(rows, key=lambda row: (-row.get("chosen", 0), -(row.get("score") or 0), -row.get("right", 0)))


def records(site: Site, clips: list[Shown], method: str | None, markers: Sequence[str]) -> list[dict[str, Any]]:
    """With `method`'s scores. A mined clip knows its marker; an annotated one is searched for `markers`."""
    predictions = read_predictions(REASONS.with_name("predictions.parquet")).get(method, {}) if method else {}
    pictures = read_json(CLIP_FRAMES)["frames"]
    return [
        {
            "id": shown.clip.clip_id,
            "title": shown.title,
            "part": shown.part,
            "action": shown.clip.action,
            "start": shown.clip.start_s,
            "stop": shown.clip.end_s,
            "offset": shown.path_start_s,
            "text": highlighted(shown.clip, [own] if isinstance(own := shown.row.get("marker"), str) else markers),
            "reasons": [] if shown.part == "dropped" else _reasons(shown, predictions.get(shown.clip.clip_id)),
            "reason": shown.row.get("reason", ""),
            "frame": site.copy(pictures.get(shown.clip.clip_id, [None])[0]),
            **site.source(shown.path, shown.url),
        }
        for shown in clips
    ]
