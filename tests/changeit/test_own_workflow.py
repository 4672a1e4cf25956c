"""From a sheet, two label tables and features of one's own to the metrics and the report."""

import json
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import vidcause
from support.cli import status
from support.workflow import jobs_run, snakemake

CONFIG = {
    "encoder": "no/such-model",
    "changeit": {"categories": "sheet.csv", "features_fps": 2, "max_duration_s": 10, "methods": ["example_cosine"]},
}
SHEET = """category,features,examples,annotations
pour,mine,examples.csv,labels.csv
stir,mine,examples.csv,
fold,mine,examples.csv,
"""
EXAMPLES = """category;video;label;start;end
pour;000.mp4;action;0:10;0:16
pour;000.mp4;end;16;20,5
pour;005;none
stir;001;action;30;34
fold;001;none
poor;002;action;1;2
"""
LABELS = "video_id,label,start_s,stop_s\n001,action,12,18\n002,action,14,20\n003,action,16,22\n004,none,,\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Video n pours from 10 + 2n s for 6 s, but for the last two. All stir from 30 to 34 s."""
    folder = tmp_path_factory.mktemp("own")
    (folder / "mine").mkdir()
    for number in range(6):
        rows = np.random.default_rng(number).normal(0, 0.05, (80, 5)) + np.eye(5)[0]
        rows[20 + 4 * number : 32 + 4 * number, 1] += 3 * (number < 4)
        rows[60:68, 2] += 3
        np.save(folder / f"mine/00{number}.npy", rows * 1e6)
    np.save(folder / "mine/brief.npy", np.ones((4, 5)))
    for name, text in {"sheet": SHEET, "examples": EXAMPLES, "labels": LABELS}.items():
        (folder / f"{name}.csv").write_text(text)
    targets = ("all", "results/export/changeit/labels.csv")
    return folder, snakemake(folder, CONFIG, *targets)


def test_it_takes_few_jobs_and_no_model(project):
    folder, output = project
    each = dict.fromkeys(["import_features", "run_baselines", "train_method", "evaluate_category"], 3)
    assert Counter(jobs_run(output)) == each | dict.fromkeys(
        ["average_categories", "export_changeit", "build_report", "all"], 1
    )
    assert vidcause.load_features("pour", "000", directory=folder).shape == (40, 5)
    assert status(folder)["pour"] == {
        "listed": 7,
        "pending": 0,
        "dropped": 1,
        "failed": 0,
        "ready": 0,
        "encoded": 6,
        "trained": 2,
    }


def test_examples_teach_and_annotations_score(project):
    folder, _ = project
    metrics = vidcause.load_metrics("changeit", directory=folder)
    assert list(metrics["methods"]) == ["example_cosine", "example_position", "position", "random"]
    figures = metrics["methods"]["example_cosine"]
    assert [figures[name] for name in ("state_precision", "action_precision", "presence_auc")] == [None, 1, 1]
    assert figures["action_iou"] > 0.8 and figures["n"]["action_precision"] == 3
    assert metrics["differences"]["example_position"]["action_precision"] == pytest.approx(2 / 3)
    again = vidcause.evaluate(folder / "results/changeit/pour/predictions.parquet", folder / "labels.csv")
    for name in ("action_precision", "action_iou", "map", "presence_auc"):
        assert again["methods"]["random"]["interval"][name] == metrics["methods"]["random"]["interval"][name]
    exported = (folder / "results/export/changeit/annotations/pour/001.fps1.csv").read_text().split()
    assert exported == [f"{second},{2 * (12 <= second < 18)}" for second in range(40)]


def test_an_example_has_its_labels_for_an_answer(project):
    folder, _ = project
    answers = vidcause.load_predictions("pour", "random", directory=folder).set_index("video_id")
    assert answers.loc[answers.given, ["found", "confidence"]].T.to_dict("list") == {
        "000": [True, 1],
        "005": [False, 0],
    }
    times = ["action_s", "action_start_s", "action_stop_s", "end_start_s", "end_stop_s"]
    [given] = vidcause.load_occurrences("pour", directory=folder).query("given").to_dict("records")
    assert answers.loc["000", times].tolist() == [given[name] for name in times] == [13, 10, 16, 16, 20]
    assert given["initial_s"] is None and answers.initial_s["000"] < 10


def test_python_gives_the_workflows_answers(project):
    folder, _ = project
    arrays = {file.stem: np.load(file) for file in folder.glob("mine/0*.npy")}
    model = vidcause.fit(arrays, folder / "examples.csv", category="pour", method="example_cosine", fps=2)
    loaders = (vidcause.load_predictions, vidcause.load_occurrences, vidcause.load_scores)
    for table, load in zip(model.apply(arrays), loaders, strict=True):
        pd.testing.assert_frame_equal(table, load("pour", directory=folder))


def test_the_run_says_what_it_scored_found_and_could_not_use(project):
    _, output = project
    assert "Scored: pour (n=4)." in output
    assert re.search(r"example_cosine \(default\) +1\.00 \[0\.29, 1\.00\]", output)
    assert re.search(
        r"Action precision of example_cosine, less that of the best other method, \w+: \+0\.\d\d \[", output
    )
    assert "Nothing to score in: stir (found in 5 of 5 videos; 1 given)." in output
    assert "fold has no answers: the default method `example_cosine` cannot run, since no example shows" in output
    assert "examples.csv, line 7: the sheet has no category 'poor'" in output


def test_the_report_has_timelines_and_no_pictures(project):
    folder, _ = project
    page = (folder / "results/report/changeit-pour.html").read_text()
    videos = {video["id"]: video for video in json.loads(re.search(r'id="records">(.*?)</script>', page)[1])}
    assert videos["000"]["given"] and videos["000"]["occurrences"] == [[None, [10, 16], [16, 20]]]
    assert videos["001"]["noPixels"] and videos["001"]["scores"] and videos["001"]["truth"] == [[2, 12, 18]]
    assert "n = 3" in page and "0.29–1.00" in page and "State precision" not in page


def test_shuffled_annotations_retrain_nothing_and_a_new_example_one_category(project):
    folder, _ = project
    (folder / "labels.csv").write_text(LABELS.replace("001", "x").replace("004", "001").replace("x", "004"))
    (folder / "examples.csv").write_text(EXAMPLES.replace("end\n", "end\nstir;002;action;30;34\n", 1))
    output = snakemake(folder, CONFIG, "results/changeit/metrics.json", "--dry-run")
    jobs = Counter(jobs_run(output))
    assert jobs == {"run_baselines": 1, "train_method": 1, "evaluate_category": 2, "average_categories": 1}
    assert "changeit/pour/train_method" not in output
