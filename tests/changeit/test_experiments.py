import json

import pandas as pd

from support.models import save_tiny_encoder
from support.videos import noise_video
from support.workflow import snakemake
from vidcause.changeit.paper_figures import table_2, table_4
from vidcause.config import Config
from vidcause.planning.changeit import Study


def test_table_4_averages_to_table_2():
    rows = pd.DataFrame(table_4()).T
    assert len(rows) == 44
    for method in rows:
        assert abs(pd.DataFrame(rows[method].tolist()).mean() - list(table_2()[method])).max() < 0.011


def test_only_the_encoder_ablation_needs_other_features():
    study = Study(Config())
    assert [run for run, other in study.ablations.items() if run in other.videos_file("apple", study)] == [
        "ablations/encoder_xclip"
    ]


def test_both_streams_copies_tables_and_ablations(tmp_path, tiny_encoder):
    for seed in range(5):
        noise_video(tmp_path / f"apple/{seed}.mp4", 6, seed)
    (tmp_path / "labels").mkdir()
    (tmp_path / "labels/0.fps1.csv").write_text("0,1\n1,1\n2,2\n3,2\n4,3\n5,3\n")
    (tmp_path / "sheet.csv").write_text("category,videos,initial,action,end,annotations\napple,apple,a,b,c,labels")
    half = {"changeit": {"methods": ["guided"], "training": {"top_fraction": 0.5}}}
    changeit = {
        "categories": "sheet.csv",
        "video_encoder": str(save_tiny_encoder(tmp_path / "second", "clip")),
        "augmented_copies": 2,
        "methods": ["paper", "guided", "clustering", "video_zero_shot"],
        "paper": {"epochs": 4, "hidden_units": 8, "best_checkpoint": True},
        "ablations": dict.fromkeys(Config().changeit.ablations) | {"size_50": half},
    }
    results = tmp_path / "results"
    targets = ["results/changeit/paper_tables.md", "results/changeit/ablations.json"]
    output = snakemake(tmp_path, {"encoder": tiny_encoder, "changeit": changeit}, *targets)

    assert output.count("Encoding 5 videos") == 2 and len(list(results.glob("store/features/*/*.parquet"))) == 5 * 2 * 3
    methods = json.loads((results / "changeit/metrics.json").read_text())["methods"]
    assert all(scores["state_precision"] is not None for scores in methods.values())
    last, best = methods["paper"], methods["paper"]["best_checkpoint_on_test"]
    assert len(last["seeds"]) == 3 and sum(best.values()) >= last["state_precision"] + last["action_precision"] - 1e-9

    tables = (results / "changeit/paper_tables.md").read_text()
    assert f"| `paper` | 0.35 / 0.68 | {last['state_precision']:.2f} / {last['action_precision']:.2f} |" in tables
    for line in ("come from user data", "2 augmented copies, not 10", "`paper.epochs` is 4, not 100", "optimistic"):
        assert line in tables
    ablations = json.loads((results / "changeit/ablations.json").read_text())
    assert list(ablations["ablations"]) == ["size_50"] and (results / "changeit" / ablations["plots"][0]).exists()
    assert json.loads((results / "ablations/size_50/apple/guided/training.json").read_text())["training_videos"] == 2
