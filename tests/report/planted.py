"""Result folders with known content. The methods' tables are planted; the real evaluation makes the metrics."""

import json
import os
from pathlib import Path

import ffmpeg
import numpy as np
import pandas as pd

from support.receipts import as_job
from vidcause.changeit.dataset import COLUMNS
from vidcause.changeit.jobs import average_categories, evaluate_category
from vidcause.files import write_json
from vidcause.media.video.drawing import write_video
from vidcause.report import parts
from vidcause.report.jobs import build_report as build
from vidcause.report.jobs import extract_clip_frames, extract_frames
from vidcause.tables.parquet import write_table
from vidcause.whyact.clip import Decision
from vidcause.whyact.clipset import ClipSet
from vidcause.whyact.jobs import evaluate_reasons, gather_clips
from vidcause.whyact.jobs.collect_statements import STATEMENT_COLUMNS
from vidcause.whyact.mining.settings import MARKERS
from vidcause.whyact.mining.tables import CLIP_COLUMNS, VIDEO_COLUMNS
from vidcause.whyact.mining.tables import as_table as typed_table
from vidcause.whyact.predictions import as_table

HTML = '</script><img src=x onerror="window.hacked=1"><b>&amp; {{ 1 }}'
LABELS = np.repeat([0, 1, 2, 3], 3)
REASONS = ["remove dirt", HTML]


def shade(second):
    return 15 + 20 * second


def shaded_video(path):
    """Twelve seconds, each of its own grey."""
    write_video(path, (np.full((48, 64, 3), shade(frame // 2), np.uint8) for frame in range(24)), 2)
    return os.path.relpath(path)


def video(name, status="kept", reason="", **fields):
    return {"video_id": name, "key": name, "title": name, "status": status, "reason": reason, "duration_s": 12} | fields


def plant_category(name, videos, annotated=(), threshold=0.35, labels=LABELS, given=()):
    """Kept videos fall in confidence and relevance from 0.9 to 0.1. Each answer is right but for the end state."""
    folder = parts.CHANGEIT.parent / name
    write_json(folder / "plan.json", {})
    table = pd.DataFrame(videos, columns=list(COLUMNS)).astype(COLUMNS)
    write_table(folder / "videos.parquet", table.sort_values("video_id").assign(held_out=False, held_out_as=None))
    kept = table.video_id[table.status == "kept"].to_numpy()
    levels = np.linspace(0.9, 0.1, len(kept))
    relevance = pd.DataFrame({"video_id": kept, "score": levels, "weight": 1.0, "threshold": threshold})
    write_table(folder / "relevance.parquet", relevance)

    seconds = pd.DataFrame({"video_id": kept.repeat(len(labels)), "label": np.tile(labels, len(kept)), "seed": 0})
    answers = pd.DataFrame({"seed": 0, "video_id": kept, "score": levels, "confidence": levels})
    answers = answers.assign(found=levels > 0.15, given=answers.video_id.isin(given))
    for label, (moment, at) in enumerate({"initial": 4, "action": 7, "end": 8}.items(), 1):
        seconds[moment] = (seconds.label == label).astype(np.float32)
        answers[[f"{moment}_s", f"{moment}_start_s", f"{moment}_stop_s"]] = at, at, at + 1
    curve = [{"seed": 0, "epoch": epoch, "loss": 1 / epoch} for epoch in (1, 2, 3)]
    for method in ("guided", "position"):
        write_table(folder / method / "predictions.parquet", answers.assign(method=method))
        write_table(folder / method / "occurrences.parquet", answers[answers.found].assign(method=method))
        write_table(folder / method / "seconds.parquet", seconds)
        about = {"skipped": None, "finds_action": True, "training_videos": len(kept)}
        about |= {"examples": len(given), "unused_examples": {}}
        write_json(folder / method / "training.json", about | {"curve": curve if method == "guided" else curve[:1]})

    annotations = Path("annotations", name)
    annotations.mkdir(parents=True, exist_ok=True)
    for video_id in annotated:
        (annotations / f"{video_id}.fps1.csv").write_text("".join(f"{t},{label}\n" for t, label in enumerate(labels)))
    outputs = [folder / f"{file}.parquet" for file in ("predictions", "occurrences", "truth", "outcomes")]
    inputs = (name, folder / "videos.parquet", None, "user", ("guided", "position"), annotations, None, None)
    evaluate_category.main(*inputs, *outputs, folder / "metrics.json")
    categories = sorted(parts.CHANGEIT.parent.glob("*/metrics.json"))
    outcomes = [file.with_name("outcomes.parquet") for file in categories]
    average_categories.main(categories, outcomes, tuple(file.parent.name for file in categories), parts.CHANGEIT)
    extract_frames.main(name, parts.frames_of(name))


def plant_whyact(clip_file):
    """A kept and a dropped clip of a vlog, and a dev and a test clip. The first reason is always predicted."""
    sentence = "🙂 I clean the <i>sink</i> because it is dirty."
    words = {"sentence_before": "Since you ask.", "sentence": sentence, "sentence_after": "Done.", "reasons": REASONS}
    clip = words | {"video_id": "vlog", "action": "clean", "verb_offset": 4, "marker": "because", "reason": ""}
    clip |= {"start_s": 60.0, "end_s": 72.0, "verb_s": 62.0}
    clips = [
        clip | {"clip_id": "moving", "status": "kept", "path": clip_file},
        clip | {"clip_id": "still", "status": "dropped", "reason": "static: 0.99"},
    ]
    write_table(parts.CLIPS, pd.DataFrame(clips, columns=list(CLIP_COLUMNS)))
    vlogs = [video("vlog", title=HTML), video("mute", "dropped", "no captions")]
    write_table(parts.CLIPS.with_name("videos.parquet"), pd.DataFrame(vlogs, columns=list(VIDEO_COLUMNS)))
    record = words | {"verb_pos_sentence": 4, "video": "-abcdefghij", "time_s": 75, "time_e": 90}
    files = [Path("dev.json"), Path("test.json")]
    for file in files:
        file.write_text(json.dumps({"clean": [record | {"answers": REASONS}]}))
    answers, predictions, fitted = map(
        parts.STUDY.with_name, ("test_answers.json", "predictions.parquet", "fitted.json")
    )
    gather_clips.main(files, parts.STUDY, answers, parts.CLIPS)

    study, scores = ClipSet.read(parts.STUDY), np.array([0.8, 0.3, 0.1])
    decided = {
        method: [(clip, Decision(scores, scores > threshold)) for clip in (*study.test, *study.mined)]
        for method, threshold in (("fusion", 0.5), ("all_reasons", 0.2))
    }
    write_table(predictions, as_table(decided, study.test))
    write_json(fitted, {method: {"method": method} for method in decided})
    evaluate_reasons.main(parts.STUDY, answers, predictions, fitted, [], "user", ["fusion"], parts.REASONS)
    extract_clip_frames.main([parts.CLIPS, parts.REASONS], None, parts.CLIP_FRAMES)
    points = [{"action": "clean", "object": noun, "count": 1, "x": 0.5, "y": 0.5} for noun in ("sink", "<i>", "hob")]
    write_json(parts.OBJECTS, {"model": "planted", "points": points})


def plant_statements(*rows):
    """Each is a video's id and path, the second of the verb, and the reason."""
    fixed = {"verb": "clean", "action": "I clean <i>it</i>", "negated": False, "confidence": 0.8, "title": HTML}
    said = [
        fixed | {"video_id": name, "path": path, "time_s": at, "start_s": at - 1, "stop_s": at + 2, "reason": reason}
        for name, path, at, reason in rows
    ]
    write_table(parts.STATEMENTS, typed_table(said, STATEMENT_COLUMNS).assign(group="dirt"))


def late_video(path):
    """As `shaded_video`, after three seconds of sound alone."""
    picture, sound = ffmpeg.input(shaded_video(Path("plain.mp4")), itsoffset=3), ffmpeg.input("sine=d=15", f="lavfi")
    ffmpeg.output(picture, sound, str(path), vcodec="copy").run(quiet=True)
    return str(path)


def build_report(shown, waiting=()):
    as_job(build.main, list(shown), list(waiting), MARKERS, None, parts.REPORT)
    return parts.REPORT.parent.resolve()
