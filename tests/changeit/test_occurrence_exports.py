"""Clips, the label table and FiftyOne's files, from planted occurrences in videos whose shade tells the second."""

import csv
import shutil
from pathlib import Path

import av
import ffmpeg
import pandas as pd
import pytest

from report.planted import shade, shaded_video, video
from support.receipts import as_job, is_outdated
from vidcause.changeit.dataset import COLUMNS
from vidcause.changeit.jobs import cut_occurrences, export_clips, export_fiftyone, export_labels
from vidcause.changeit.labels import TIMES, by_video, read_category_labels
from vidcause.changeit.occurrences import file_name
from vidcause.files import read_json
from vidcause.media.video.timeline import read_timeline
from vidcause.tables.parquet import write_table

FOLDER, OUT = Path("results/changeit/Pour"), Path("results/export")
VIDEOS, FOUND, ANSWERS, CUT = (FOLDER / f"{name}.parquet" for name in ("videos", "found", "answers", "cut"))
ODD = "=cmd|' /C calc'!A0 $(x) é"


def occurrence(video_id, confidence, **phases):
    times = {f"{name}_{edge}": span[at] for name, span in phases.items() for edge, at in EDGES.items()}
    return {"video_id": video_id, "seed": 0, "confidence": confidence, "given": False} | times


EDGES = {"s": 0, "start_s": 0, "stop_s": 1}


@pytest.fixture(autouse=True)
def planted(_own_directory):
    path, sound = shaded_video(Path("videos/plain.mp4")), ffmpeg.input("sine=d=15", f="lavfi")
    ffmpeg.output(ffmpeg.input(path, itsoffset=3), sound, "videos/late.mkv", vcodec="copy").run(quiet=True)
    videos = [
        video("twice", path=path, title="@SUM(1)"),
        video("late", path="videos/late.mkv"),
        video("gone", path="videos/gone.mp4"),
        video("lacking", path=shutil.copy(path, "videos/lacking.mp4")),
        video(ODD.replace("/", ""), key="odd", path=path),
    ]
    found = [
        occurrence("twice", 0.9, initial=(0, 2), action=(2, 4), end=(4, 5)),
        occurrence("twice", 0.6, action=(9, 12)),
        occurrence("late", 0.8, action=(5, 7)),
        occurrence("gone", 0.8, action=(5, 7)),
        occurrence(videos[-1]["video_id"], 0.7, action=(5, 6)),
        occurrence("lacking", 0.9, action=(5, 6)) | {"seed": 1},
    ]
    write_table(VIDEOS, pd.DataFrame(videos, columns=list(COLUMNS)).astype(COLUMNS))
    write_table(FOUND, pd.DataFrame(found).astype(dict.fromkeys(TIMES, "Int64")))
    write_table(ANSWERS, pd.DataFrame(videos))


def export(padding_s, min_confidence, action_only=False):
    cut_occurrences.main("Pour", VIDEOS, FOUND, action_only, padding_s, min_confidence, CUT)
    as_job(export_clips.main, [CUT], OUT / "clips/clips.csv")
    with (OUT / "clips/clips.csv").open(encoding="utf-8-sig") as file:
        rows = {row["file"]: row for row in csv.DictReader(file)}
    assert sorted(OUT.glob("clips/*/*")) == sorted(OUT / "clips" / name for name in rows)
    return rows


def test_clips_show_their_seconds_and_outlive_the_video(caplog):
    rows = export(1, 0)
    assert "left out: 1 video file deleted" in caplog.text
    odd, *others = rows
    assert others == ["Pour/late_5-7.mp4", "Pour/twice_0-5.mp4", "Pour/twice_9-12.mp4"]
    assert odd.startswith("Pour/_cmd_C_calc_A0_x_é_")
    assert (rows[odd]["video_id"][:2], rows[others[1]]["title"]) == ("'=", "'@SUM(1)")
    assert [rows[others[2]][name] for name in ("initial_s", "action_stop_s")] == ["", "12"]
    for name, (start, stop) in zip(rows, [(4, 7), (4, 8), (0, 6), (8, 12)], strict=True):
        assert (float(rows[name]["clip_start_s"]), float(rows[name]["clip_stop_s"])) == (start, stop)
        assert read_timeline(OUT / "clips" / name).duration_s == pytest.approx(stop - start, abs=0.05)
        with av.open(OUT / "clips" / name) as clip:
            shades = [frame.to_ndarray(format="rgb24").mean() for frame in clip.decode(video=0)]
        assert [shades[0], shades[-1]] == pytest.approx([shade(start), shade(stop - 1)], abs=5)
    assert export(0, 0.9, action_only=True)["Pour/twice_2-4.mp4"]["clip_stop_s"] == "4.0"
    shutil.rmtree("videos")
    assert list(export(1, 0.8)) == others[:2]
    assert export(1, 1) == {}


def test_ids_that_differ_keep_names_that_differ():
    ids = ["a b", "a_b", "a.b", "-ab", "_ab", "..", "語" * 200, "語" * 201]
    names = list(map(file_name, ids))
    assert len(set(names)) == len(ids) and all(name[0] not in "-." and len(name.encode()) < 220 for name in names)


def test_the_label_table_reads_back():
    export_labels.main([VIDEOS], [ANSWERS], [FOUND], OUT / "labels.csv")
    ids = pd.read_parquet(VIDEOS).video_id
    labels = by_video(read_category_labels(OUT / "labels.csv", "Pour"), ids)
    assert {name: "".join(map(str, own.fitted(12).each_second())) for name, own in labels.items()} == {
        "twice": "112230000222",
        "late": "000002200000",
        "gone": "000002200000",
        "lacking": "000000000000",
        ids.iloc[-1]: "000002000000",
    }
    assert ",'=cmd" in (OUT / "labels.csv").read_text()


def test_fiftyone_gets_each_video_once_with_the_phases_of_all_categories():
    other = shutil.copytree(FOLDER, FOLDER.with_name("fill"))
    as_job(export_fiftyone.main, [VIDEOS, other / VIDEOS.name], [FOUND, FOUND], OUT / "fiftyone/labels.json")
    content = read_json(OUT / "fiftyone/labels.json")
    files = {link.stem: link.resolve(strict=True) for link in (OUT / "fiftyone/data").iterdir()}
    assert files.keys() == content["labels"].keys() and len(files) == 4
    samples = {
        files[name].name: [(content["classes"][one["label"]], *one["timestamps"]) for one in found]
        for name, found in content["labels"].items()
    }
    assert samples["late.mkv"] == [("Pour: action", 5, 7), ("fill: action", 5, 7)]
    assert samples["lacking.mp4"] == []
    assert not is_outdated()
    shutil.copy("videos/plain.mp4", "videos/gone.mp4")
    assert is_outdated()
