import json
from pathlib import Path

import pandas as pd
import pytest

import vidcause
from vidcause.cli import main

LABELS = "video,label,start,end\n007,action,10,20\nb,action,0:05,0:09\nc,none,,\n"


@pytest.fixture(autouse=True)
def _files(_own_directory):
    Path("labels.csv").write_text(LABELS)
    Path("my_model.csv").write_text(
        "Video;Start;End;Score\n007.mp4;10;15;0,9\n007.mp4;40;50;0,1\nb;5;9;0,8\nc;1;2;0,3\n"
    )
    pd.DataFrame({"method": "a|b", "video_id": ["007", "other"], "action_s": [12, 3]}).to_parquet("theirs.parquet")


def test_tables_from_anywhere_are_scored_compared_and_written(capsys, caplog):
    main(
        [
            "evaluate",
            "my_model.csv",
            "theirs.parquet",
            "--labels",
            "labels.csv",
            "-o",
            "t.md",
            "-o",
            "t.tex",
            "-o",
            "t.json",
        ]
    )
    metrics = json.loads(Path("t.json").read_text())
    mine, theirs = metrics["methods"].values()
    assert [mine[name] for name in ("action_precision", "action_iou", "map", "presence_auc")] == [1, 0.75, 1, 1]
    assert (mine["state_precision"], theirs["action_precision"], theirs["action_iou"]) == (None, 0.5, None)
    assert metrics["differences"]["a|b"]["action_precision"] == 0.5
    assert "a|b has no answer for 2 of 3 labelled videos" in caplog.text
    printed = capsys.readouterr().out
    assert "my_model (default)  1.00 [0.16, 1.00]" in printed and "State" not in printed
    assert r"| my_model - a\|b " in Path("t.md").read_text()
    assert r"my\_model" in Path("t.tex").read_text()


def test_a_second_annotators_table_is_scored_phase_by_phase():
    Path("labels.csv").write_text(LABELS + "007,initial,0,10\n007,end,20,30\n")
    figures = vidcause.evaluate(pd.read_csv("labels.csv", dtype=str), "labels.csv")["methods"]["predictions"]
    assert [figures[name] for name in ("state_precision", "action_precision", "action_iou", "map")] == [1] * 4


def test_categories_come_from_a_column_a_folder_or_the_option():
    for category, labels in (("pour", "0,0\n1,2\n2,0\n"), ("stir", "0,0\n1,0\n2,2\n")):
        Path("seconds", category).mkdir(parents=True)
        Path("seconds", category, "a.fps1.csv").write_text(labels)
    answers = pd.DataFrame({"category": ["pour", "stir"], "video_id": "a", "action_s": 1})

    def precision(table, **options):
        [figures] = vidcause.evaluate(table, "seconds", **options)["methods"].values()
        return figures["action_precision"]

    assert (precision(answers), precision(answers, category="pour")) == (0.5, 1)
    Path("stir").mkdir()
    answers[:1].drop(columns="category").to_csv("stir/mine.csv")
    assert (precision("stir/mine.csv"), precision("stir/mine.csv", category="pour")) == (0, 1)
    with pytest.raises(vidcause.UserError, match="2 categories, and The data frame names none"):
        precision(answers.drop(columns="category"))


def test_given_answers_are_not_scored():
    answers = pd.DataFrame({"video_id": ["007", "b"], "action_s": [12, 0], "given": [True, False]})
    figures = vidcause.evaluate(answers, "labels.csv")["methods"]["predictions"]
    assert (figures["action_precision"], figures["n"]["action_precision"]) == (0, 1)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("video,action_s\nx,1", "", "labels none of the predicted videos, such as 'x'"),
        ("video,notes\nb,good", "", "has nothing to score"),
        ("video,initial_s\nb,1", "", "give no class that labels.csv labels"),
        ("video,start,stop\nb,5,3", "", "line 2: an interval needs"),
        ("video,action_s\nb,soon", "", "line 2: 'soon' is no time"),
        ("video,action_s\nb,1", "--default best", "no method 'best'"),
        ("video,action_s\nb,1", "-o labels.csv", "must end in one of"),
    ],
)
def test_bad_input_gets_a_message(text, options, message):
    Path("p.csv").write_text(text)
    with pytest.raises(SystemExit, match=message):
        main(["evaluate", "p.csv", "--labels", "labels.csv", *options.split()])
