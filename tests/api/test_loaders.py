from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import vidcause
from vidcause import UserError
from vidcause.files import write_json
from vidcause.tables.parquet import write_table


def test_results_load_from_another_directory(finished):
    videos = vidcause.load_videos("apple", directory=finished).set_index("video_id")
    assert videos.relevance.isna().to_dict() == (videos.status != "kept").to_dict() and len(videos) == 6
    assert Path(videos.path["001"]).samefile(finished / "videos/001.mp4")
    features = vidcause.load_features("apple", "001", directory=finished)
    np.testing.assert_array_equal(features, np.stack(pd.read_parquet(videos.features["001"]).embedding))
    assert set(vidcause.load_predictions("apple", directory=finished).method) == {"guided"}
    assert set(vidcause.load_predictions("apple", "random", seed=None, directory=finished).seed) == {0, 1, 2}
    assert len(vidcause.load_scores("apple", "random", seed=2, directory=finished)) == 6 + 7 + 8 + 9 + 10
    assert vidcause.load_metrics("changeit", directory=finished)["default_method"] == "guided"


def test_reasons_are_those_of_the_default_method():
    folder = Path("run/results/whyact")
    write_table(folder / "predictions.parquet", pd.DataFrame({"method": ["cosine", "fusion"], "score": [0.1, 0.9]}))
    write_table(folder / "clips.parquet", pd.DataFrame({"path": ["results/a.mp4", None]}))
    write_json(folder / "metrics.json", {"default_method": "fusion"})
    assert vidcause.load_reasons(directory="run").score.tolist() == [0.9]
    assert vidcause.load_reasons("cosine", directory="run").score.tolist() == [0.1]
    assert vidcause.load_clips(directory="run").path.dropna().tolist() == [str(Path.cwd() / "run/results/a.mp4")]


@pytest.mark.parametrize(
    ("load", "arguments", "options", "message"),
    [
        (vidcause.load_features, ["apple", "brief"], {}, r"dropped \(too short"),
        (vidcause.load_features, ["apple", "1"], {}, "lists no video '1'"),
        (vidcause.load_predictions, ["apple", "zeroshot"], {}, "Did you mean 'zero_shot'"),
        (vidcause.load_scores, ["apple"], {"seed": 5}, "no seed 5"),
        (vidcause.load_videos, ["egg"], {}, "Choose from: apple"),
        (vidcause.load_clips, [], {}, "vidcause run results/whyact/clips.parquet"),
    ],
)
def test_what_is_not_there_is_explained(finished, load, arguments, options, message):
    with pytest.raises(UserError, match=message):
        load(*arguments, **options, directory=finished)


def test_a_method_that_left_the_config_is_loaded_only_while_it_holds(project):
    metrics = Path("results/changeit/apple/metrics.json")
    write_json(metrics, {"default_method": "position", "methods": {"position": {}}})
    assert len(vidcause.load_predictions("apple", "guided")) == 5
    metrics.with_name("guides.safetensors").write_text("of other phrases")
    with pytest.raises(UserError, match=r"guided/predictions\.parquet is out of date"):
        vidcause.load_predictions("apple", "guided")
