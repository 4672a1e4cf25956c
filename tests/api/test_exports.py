import shutil
from pathlib import Path

import av
import numpy as np
import pandas as pd
import pytest

import vidcause
from support.receipts import as_job, is_outdated
from vidcause.changeit.annotations import read_labels
from vidcause.changeit.jobs import export_changeit, export_triplets, extract_triplets
from vidcause.changeit.sheet import STATES, Category, read_categories
from vidcause.corpus.ids import read_id_list
from vidcause.errors import UserError
from vidcause.files import read_json
from vidcause.tables.parquet import write_table
from vidcause.tables.sheets import read_rows

APPLE = Path("results/changeit/apple")
VIDEOS, RELEVANCE, FRAMES = APPLE / "videos.parquet", APPLE / "relevance.parquet", APPLE / "export/frames.json"
PREDICTIONS = APPLE / "guided/predictions.parquet"


def export_again(not_found=True):
    as_job(extract_triplets.main, VIDEOS, PREDICTIONS, FRAMES, not_found)
    categories = tuple(read_categories(Path("sheet.csv")).values())
    export_triplets.main(categories, [VIDEOS], [RELEVANCE], [PREDICTIONS], [FRAMES], "user", Path("again/README.md"))


def test_datasets_loads_the_predicted_frames(finished, tmp_path, monkeypatch):
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    splits = datasets.load_dataset(str(finished / "results/export/triplets"), cache_dir=tmp_path)
    assert {name: set(rows["video_id"]) for name, rows in splits.items()} == {
        "train": {"001", "-Q7G5zfSal8", "=1+1", "test, again"},
        "test": {"labelled"},
    }
    answers = vidcause.load_predictions("apple", directory=finished).set_index("video_id")
    for row in [*splits["train"], *splits["test"]]:
        with av.open(finished / f"videos/{row['video_id']}.mp4") as video:
            seconds = np.stack([frame.to_ndarray(format="rgb24") for frame in video.decode()][2::4]).astype(int)
        for state in STATES:
            nearest = np.abs(seconds - np.asarray(row[state])).mean((1, 2, 3)).argmin()
            assert nearest == row[f"{state}_s"] == answers[f"{state}_s"][row["video_id"]]


def test_frames_outlive_their_video_and_a_damaged_one_is_made_again(project):
    export_again()
    saved = {name: Path(files[0]) for name, files in read_json(FRAMES)["frames"].items()}
    whole = saved["labelled"].read_bytes()
    saved["labelled"].write_bytes(whole[: len(whole) // 2])
    saved["=1+1"].unlink()
    Path("videos/001.mp4").unlink()
    shutil.move("videos/=1+1.mp4", "away.mp4")
    assert is_outdated()
    export_again()
    assert saved["labelled"].read_bytes() == whole
    assert set(pd.read_parquet("again/train/metadata.parquet").video_id) == {"001", "-Q7G5zfSal8", "test, again"}
    assert "left out: 1 video file deleted" in Path("again/README.md").read_text() and not is_outdated()
    shutil.move("away.mp4", "videos/=1+1.mp4")
    assert is_outdated()


def test_what_was_not_found_is_left_out_unless_asked_for(project):
    answers = pd.read_parquet(PREDICTIONS)
    write_table(PREDICTIONS, answers.assign(found=answers.video_id == "001"))
    export_again(not_found=False)
    assert pd.read_parquet("again/train/metadata.parquet").video_id.tolist() == ["001"]
    assert "left out: 4 change not found" in Path("again/README.md").read_text()
    export_again(not_found=True)
    assert pd.read_parquet("again/train/metadata.parquet").found.value_counts().to_dict() == {False: 3, True: 1}
    write_table(PREDICTIONS, answers.assign(found=False))
    with pytest.raises(UserError, match=r"5 change not found.*export_not_found"):
        export_again(not_found=False)


def test_no_frames_at_all_is_an_error(project):
    shutil.rmtree("videos")
    shutil.rmtree("results/store/stills")
    with pytest.raises(UserError, match=r"no frames to export \(5 video file deleted\)"):
        export_again()


def test_changeits_layout_holds_scores_thresholds_and_annotations(finished):
    out, videos = finished / "results/export/changeit", vidcause.load_videos("apple", directory=finished)
    videos = videos[videos.status == "kept"].sort_values("relevance", ascending=False, kind="stable")
    names, scores = zip(*(cells for _, cells in read_rows(out / "videos/apple.csv")), strict=True)
    assert list(names) == videos.video_id.replace("=1+1", "'=1+1").tolist()
    np.testing.assert_allclose(np.array(scores, float), videos.relevance, atol=1e-8)
    [[name, title, threshold]] = pd.read_csv(out / "categories.csv").to_numpy()
    assert (name, title, threshold) == ("apple", "'=peeling", pytest.approx(videos.threshold.iloc[0], abs=1e-8))
    [annotation] = (out / "annotations/apple").iterdir()
    assert annotation.name == "labelled.fps1.csv" and annotation.read_text().startswith("0,0\n1,1\n")


def test_a_published_category_comes_out_as_it_went_in(test_data):
    published, out = test_data / "changeit", Path("out")
    table = pd.read_csv(published / "videos/apple.csv", names=["video_id", "score"])
    write_table(Path("relevance.parquet"), table.assign(threshold=0.309))
    write_table(Path("videos.parquet"), table.assign(status="kept", reason="", duration_s=1.0))
    apple = Category(
        name="apple", videos=(), descriptions={}, exemplars=None, annotations=published / "annotations/apple"
    )
    export_changeit.main((apple,), [Path("relevance.parquet")], out / "labels.csv")
    assert set(read_id_list(out / "videos/apple.csv")) == set(read_id_list(published / "videos/apple.csv"))
    assert dict(pd.read_csv(out / "videos/apple.csv", header=None).to_numpy()) == dict(table.to_numpy())
    assert pd.read_csv(out / "labels.csv").equals(pd.read_csv(published / "labels.csv"))
    assert list(pd.read_csv(out / "categories.csv")) == list(pd.read_csv(published / "categories.csv"))
    ours, theirs = (
        {f.name: read_labels(f) for f in (root / "annotations/apple").iterdir()} for root in (out, published)
    )
    assert ours == theirs and ours


def test_the_tasks_are_the_videos_that_are_not_annotated_yet(finished):
    tasks = [task["data"] for task in read_json(finished / "results/labelling/changeit/tasks.json")]
    assert {task["video_id"]: task["seconds"] for task in tasks} == {
        "001": 6,
        "-Q7G5zfSal8": 7,
        "=1+1": 8,
        "test, again": 9,
    }
    assert all((finished / "results" / task["video"].partition("?d=")[2]).exists() for task in tasks)
