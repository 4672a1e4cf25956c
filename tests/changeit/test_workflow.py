"""One project, changed step by step as a user would, through real Snakemake. The steps build on each other."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from support.videos import noise_video
from support.workflow import QUICK_ENCODER, command, jobs_run, snakemake
from vidcause.changeit.weights import read_weights

TARGET = "results/changeit/metrics.json"
SHEET = """category,videos,initial,action,end,exemplars,annotations
apple,apple,a whole apple,peeling $(touch hacked) {it},a "peeled" apple's skin,,labels
egg,egg,,,,pictures,
"""


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.config = {
            "encoder": QUICK_ENCODER,
            "changeit": {"categories": "sheet.csv", "max_duration_s": 20, "methods": ["guided"]},
        }

    def run(self, *arguments, target=TARGET, **options):
        return snakemake(self.folder, self.config, target, *arguments, **options)

    def table(self, category, name):
        return pd.read_parquet(self.folder / f"results/changeit/{category}/{name}.parquet")

    def metrics(self):
        return json.loads((self.folder / TARGET).read_text(), parse_constant=pytest.fail)

    def features(self):
        return {path: path.stat().st_mtime_ns for path in self.folder.glob("results/store/features/*/*.parquet")}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a project's folder")
    lengths = {"001": 8, "-Q7G5zfSal8": 6, "12345678e10": 7, "labelled": 10, "brief": 2, "long": 25}
    for seed, (name, seconds) in enumerate(lengths.items()):
        noise_video(folder / f"apple/{name}.mp4", seconds, seed)
    (folder / "apple/broken.mp4").write_text("no video")
    (folder / "apple/notes.txt").write_text("no video either")
    noise_video(folder / "egg/001.MP4", 5, seed=10)
    shutil.copy(folder / "apple/labelled.mp4", folder / "egg/twin.mp4")
    (folder / "labels").mkdir()
    for name in ("labelled", "stray"):
        (folder / f"labels/{name}.fps1.csv").write_text(
            "".join(f"{t},{label}\n" for t, label in enumerate("0111222300"))
        )
    for state, colour in (("initial", "white"), ("End", "yellow")):
        (folder / "pictures" / state).mkdir(parents=True)
        Image.new("RGB", (40, 30), colour).save(folder / "pictures" / state / "1.png")
    (folder / "sheet.csv").write_text(SHEET)
    project = Project(folder)
    project.first_output = project.run()
    return project


def test_every_video_is_accounted_for(project):
    videos = project.table("apple", "videos").set_index("video_id")
    assert (videos.status + " " + videos.reason.str.split(":").str[0]).to_dict() == {
        **dict.fromkeys(["001", "-Q7G5zfSal8", "12345678e10", "labelled"], "kept "),
        "brief": "dropped too short",
        "long": "dropped too long",
        "broken": "failed undecodable",
    }
    features = pd.read_parquet(project.folder / videos.features["001"])
    assert features.time_s.tolist() == list(range(8)) and features.embedding[0].dtype == np.float16
    predictions = project.table("apple", "predictions")
    assert Counter(predictions.method) == {"guided": 4, "zero_shot": 4, "action_phrase": 4, "position": 4, "random": 12}
    assert ((predictions.initial_s < predictions.action_s) & (predictions.action_s < predictions.end_s)).all()
    assert not (project.folder / "hacked").exists()


def test_files_are_known_by_content_and_an_annotated_one_trains_nothing(project):
    apple, egg = (project.table(name, "videos").set_index("video_id") for name in ("apple", "egg"))
    assert apple.features["001"] != egg.features["001"] and apple.features["labelled"] == egg.features["twin"]
    assert len(project.features()) == 5
    assert (list(apple.index[apple.held_out]), list(egg.index[egg.held_out])) == (["labelled"], ["twin"])
    assert (
        json.loads((project.folder / "results/changeit/apple/guided/training.json").read_text())["training_videos"] == 3
    )


def test_metrics_leave_out_what_cannot_be_scored(project):
    metrics = project.metrics()
    assert (metrics["dataset"], metrics["default_method"]) == ("user", "guided")
    position = metrics["methods"]["position"]  # seconds 1, 5 and 9
    assert (position["state_precision"], position["action_precision"], position["categories_scored"]) == (0.5, 1, 1)
    assert metrics["categories"]["egg"]["methods"]["guided"]["state_precision"] is None
    assert metrics["annotated"] == {"scored": 1, "missing": 1}
    assert "the annotation of 'stray' is not scored (no such video)" in project.first_output
    assert re.search(r"position +0\.50 \[.*\] +1\.00", project.first_output)
    trained = read_weights(project.folder / "results/changeit/apple/guided/weights.safetensors")
    assert trained.encoders[0]["name"] == project.config["encoder"] and trained.method == "guided" and trained.seeds[0]


def test_a_second_run_does_nothing_even_at_another_pace(project):
    project.config["download"] = {"videos_per_hour": 100}
    assert "Nothing to be done" in project.run()


def test_the_demo_refuses_to_replace_real_results(project):
    assert "holds results of your own data" in snakemake(project.folder, {}, TARGET, fails=True)


def test_other_labels_change_the_scores_and_no_prediction(project):
    before = project.table("apple", "predictions")
    (project.folder / "labels/labelled.fps1.csv").write_text("".join(f"{t},0\n" for t in range(10)))
    assert jobs_run(project.run()) == ["evaluate_category", "average_categories"]
    assert project.metrics()["methods"]["position"]["action_precision"] == 0
    pd.testing.assert_frame_equal(project.table("apple", "predictions"), before)


def test_an_edited_row_or_a_forced_rule_concerns_one_category(project):
    (project.folder / "sheet.csv").write_text(SHEET.replace("a whole apple", "an apple"))
    output = project.run("--dry-run")
    assert (
        "category=egg" not in output and "embed_guides" in jobs_run(output) and "encode_videos" not in jobs_run(output)
    )
    (project.folder / "sheet.csv").write_text(SHEET)
    output = project.run("--dry-run", "--forcerun", "train_method", target="results/changeit/apple/metrics.json")
    assert Counter(jobs_run(output)) == {"train_method": 1, "evaluate_category": 1}


def test_a_new_video_and_a_damaged_file_are_encoded_and_a_removed_video_leaves(project):
    before = project.features()
    damaged = project.folder / project.table("apple", "videos").set_index("video_id").features["001"]
    whole = damaged.read_bytes()
    damaged.write_bytes(whole[:100])
    assert "encode_videos" in jobs_run(project.run("--dry-run"))
    noise_video(project.folder / "apple/Title [new_video-A].mp4", seed=20)
    (project.folder / "apple/12345678e10.mp4").unlink()

    output = project.run()
    assert "Encoding 2 videos" in output and "category=egg" not in output
    assert len(project.features().items() - before.items()) == 2 and damaged.read_bytes() == whole
    for name in ("videos", "relevance", "predictions"):
        ids = set(project.table("apple", name).video_id)
        assert "new_video-A" in ids and "12345678e10" not in ids
    assert "Nothing to be done" in project.run()


def test_a_lower_limit_encodes_nothing_and_a_removed_category_leaves(project):
    before = project.features()
    project.config["changeit"]["max_duration_s"] = 7
    (project.folder / "sheet.csv").write_text(SHEET.rsplit("egg,egg", 1)[0])
    assert "Encoding" not in project.run() and project.features() == before
    assert list(project.metrics()["categories"]) == ["apple"] and not (project.folder / "results/changeit/egg").exists()
    assert project.metrics()["categories"]["apple"]["missing_annotations"]["labelled"].startswith("dropped, too long")


def test_two_files_with_one_id_are_both_named(project):
    shutil.copy(project.folder / "apple/001.mp4", project.folder / "apple/001.mkv")
    assert "apple/001.mkv and apple/001.mp4 have the same id" in project.run(fails=True)


def test_finished_videos_outlive_kill_9(tmp_path):
    for seed in range(12):
        noise_video(tmp_path / f"apple/{seed}.mp4", 120, seed, fps=1)
    (tmp_path / "sheet.csv").write_text("category,videos,initial,action,end\napple,apple,a,b,c")
    project, target = Project(tmp_path), "results/changeit/apple/videos.parquet"
    project.config["changeit"]["max_duration_s"] = None
    with subprocess.Popen(command(tmp_path, project.config, target), start_new_session=True) as run:
        while len(project.features()) < 2 and run.poll() is None:
            time.sleep(0.005)
        os.killpg(run.pid, signal.SIGKILL)
    finished = project.features()
    assert 2 <= len(finished) < 12

    project.run("--unlock")
    assert f"Encoding {12 - len(finished)} videos" in project.run(target=target)
    assert finished.items() <= project.features().items()
    assert project.table("apple", "videos").status.tolist() == ["kept"] * 12

    project.config["changeit"]["max_duration_s"] = 100
    project.run(target=target)
    assert project.table("apple", "videos").status.tolist() == ["dropped"] * 12
