import json
from pathlib import Path

import av
import numpy as np
import pandas as pd
import pytest
from label_studio_sdk.label_interface import LabelInterface

from support.receipts import as_job, is_outdated
from support.videos import noise_video
from support.workflow import jobs_run, snakemake
from vidcause.changeit.annotations import read_labels
from vidcause.changeit.jobs import export_video_tasks, import_video_labels, sample_videos
from vidcause.changeit.labelling.settings import VideoLabelling
from vidcause.changeit.sheet import Category
from vidcause.errors import UserError
from vidcause.files import read_json
from vidcause.media.video.drawing import write_video
from vidcause.tables.parquet import write_table

APPLE = Category(
    name="apple", videos=(), descriptions={"initial": ("a whole apple",)}, exemplars=None, annotations=None
)
FOLDER = Path("annotations/changeit/apple")


def answer(*spans, user=1, **fields):
    """Each span is a label with its first and last frame."""
    values = [{"ranges": [{"start": start, "end": end}], "timelinelabels": [name]} for name, start, end in spans]
    result = [{"from_name": "labels", "to_name": "video", "type": "timelinelabels", "value": v} for v in values]
    return {"result": result, "completed_by": user, **fields}


def task(video_id, *answers, **changes):
    video = {"video_id": video_id, "preview": "results/a.mp4", "seconds": 8}
    return {"data": export_video_tasks.task_data(APPLE.model_dump(), video, "/") | changes, "annotations": answers}


def imported(*exported):
    Path("export.json").write_text(json.dumps(exported))
    import_video_labels.main([Path("export.json")], VideoLabelling().folder, Path("imported.json"))
    return {file.name: "".join(map(str, read_labels(file))) for file in FOLDER.iterdir()}


def test_a_drag_past_the_videos_end_stops_there():
    assert imported(task("a", answer(("action", 4, 5), ("end state", 7, 15)))) == {"a.fps1.csv": "00022033"}


def test_the_seed_decides_the_sample_and_growth_keeps_it():
    ids = [f"video{n}" for n in range(300)]
    drawn = sample_videos.draw_sample(ids, 30, seed=0)
    assert len(set(drawn)) == 30 and drawn == sample_videos.draw_sample(ids[::-1], 40, seed=0)[:30]
    assert len(set(drawn) & set(sample_videos.draw_sample(ids, 30, seed=1))) < 12
    assert set(sample_videos.draw_sample([*ids, "new"], 30, seed=0)) - set(drawn) <= {"new"}


def test_a_preview_shows_each_second_when_the_video_does():
    write_video(Path("wide.mp4"), (np.full((100, 1302, 3), 3 * n, np.uint8) for n in range(74)), 20)
    sample_videos.write_preview(sample_videos.Preview("wide", Path("wide.mp4"), Path("preview.mp4")))
    with av.open("preview.mp4") as video:
        frames = [frame.to_ndarray(format="rgb24") for frame in video.decode()]
    assert frames[0].shape == (48, 640, 3) and sample_videos.preview_seconds(Path("preview.mp4")) == 4
    np.testing.assert_allclose([frame.mean() for frame in frames[2::5]], [30, 90, 150, 210], atol=4)


def test_a_deleted_video_is_left_out_until_it_returns():
    files = {name: str(noise_video(Path(f"{name}.mp4"), 4, seed)) for seed, name in enumerate("ab")}
    table = pd.DataFrame({"video_id": [*files, "twin"], "key": [*files, "a"], "path": [*files.values(), "a.mp4"]})
    write_table(Path("videos.parquet"), table.assign(status="kept", reason=""))
    Path("b.mp4").rename("away")
    as_job(sample_videos.main, Path("videos.parquet"), APPLE, 30, 0, out := Path("sample.json"))
    assert [video["video_id"] for video in read_json(out)["sample"]] == ["a"] and not is_outdated()
    Path("away").rename("b.mp4")
    assert is_outdated()


def test_label_studios_sdk_accepts_the_config_the_tasks_and_these_tests_annotations():
    interface = LabelInterface(export_video_tasks.CONFIG.read_text())
    interface.validate()
    assert interface.validate_task({"data": task("a")["data"]})
    assert list(interface.get_control("labels").labels) == list(import_video_labels.NUMBERS)
    assert interface.validate_prediction(answer(("action", 1, 2)), return_errors=True) == []


def test_frames_count_from_one_and_the_later_range_wins():
    whole = answer(("end state", 6, 9), ("initial state", 1, 3), ("action", 3, 4))
    nested = answer(("initial state", 4, 4), ("action", 2, 7))
    skipped = task("noise", answer(("action", 1, 2), was_cancelled=True))
    found = imported(task("-a", whole), task("001", nested), skipped, task("untouched"))
    assert found == {"-a.fps1.csv": "11220333", "001.fps1.csv": "02212220"}
    assert read_json(Path("imported.json"))["skipped"] == 2


def test_a_second_needs_a_majority():
    answers = [answer(("action", 1, 4)), answer(("action", 3, 6), user=2), answer(("end state", 4, 8), user=3)]
    assert imported(task("three", *answers), task("two", *answers[:2])) == {
        "three.fps1.csv": "00220000",
        "two.fps1.csv": "00220000",
    }
    assert read_json(Path("imported.json"))["agreement"] == pytest.approx((6 / 24 + 4 / 8) / 2)


def test_an_import_adds_files_and_never_replaces_one():
    first, second = (task(name, answer(("action", 1, 2))) for name in "ab")
    imported(first)
    (FOLDER / "a.fps1.csv").rename(FOLDER / "a.csv")
    before = imported(first, second)
    assert set(before) == {"a.csv", "b.fps1.csv"}
    with pytest.raises(UserError, match=r"other labels than annotations/changeit/apple/a\.csv"):
        imported(task("c", answer(("action", 1, 2))), task("a", answer(("action", 1, 3))))
    assert imported(second) == before


@pytest.mark.parametrize(
    ("exported", "message"),
    [
        (task("../a", answer(("action", 1, 2))), "export.json, task 1, at 'video_id'"),
        (task("a", answer(("action", 1, 2)), category=".."), "at 'category'"),
        (task("a", answer(("peeling", 1, 2))), "'initial state', 'action' or 'end state'"),
        (task("a", answer(("action", 1, None))), "at 'ranges', item 1, 'end'"),
        (task("a", answer(("action", 24, 96))), 'frameRate="1"'),
        (task("a", {"result": [{"from_name": "other"}]}), "nothing in the control 'labels'"),
        (task("a"), "none of the 1 tasks is annotated"),
    ],
)
def test_a_bad_export_names_its_fault_and_writes_nothing(exported, message):
    with pytest.raises(UserError, match=message):
        imported(exported)
    assert not list(Path().rglob("*.csv"))


def test_the_workflow_imports_again_when_a_file_was_moved_away(tmp_path):
    Path("export.json").write_text(json.dumps([task("a", answer(("action", 1, 2)))]))
    config = {"changeit": {"categories": "sheet.csv", "labelling": {"exports": "export.json"}}}
    for _ in range(2):
        assert jobs_run(snakemake(tmp_path, config, "results/labelling/changeit/imported.json")) == [
            "import_video_labels"
        ]
        assert read_labels(FOLDER / "a.fps1.csv") == [2, 2, 0, 0, 0, 0, 0, 0]
        (FOLDER / "a.fps1.csv").unlink()
