import os
import shutil
from pathlib import Path

import pytest

from support.receipts import ORDER, as_job, is_outdated
from support.videos import noise_video
from support.workflow import QUICK_ENCODER
from vidcause import models, trace
from vidcause.changeit.encoding import Stages
from vidcause.changeit.options import EncodeOptions
from vidcause.corpus.features import Features
from vidcause.corpus.sources import list_videos, local_video
from vidcause.errors import UserError
from vidcause.files import read_json, read_text, write_json
from vidcause.jobs import fetch_model
from vidcause.planning.project import claim_results, mark_results
from vidcause.settings import Download
from vidcause.store.receipts import RUN_VARIABLE, Audit, Order, receipted
from vidcause.store.stages import Store
from vidcause.store.versions import VERSIONS


def test_a_file_counts_by_its_content():
    file = Path("labels.csv")
    file.write_text("one")
    as_job(read_text, file)
    status = file.stat()
    file.write_text("one")
    assert not is_outdated()
    file.write_text("two")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert is_outdated()


def test_an_edit_while_the_job_runs_is_not_missed():
    Path("labels.csv").write_text("one")
    with receipted(ORDER):
        read_text(Path("labels.csv"))
        Path("labels.csv").write_text("two")
    assert is_outdated()


def test_a_job_follows_what_its_input_only_points_to():
    def produce(text):
        with receipted(Order("produce", [], ["results/list.json"], {})):
            write_json(Path("results/list.json"), ["results/side.json"])
            write_json(trace.makes(Path("results/side.json")), text)

    consumer = Order("consume", ["results/list.json"], [], {})
    produce("one")
    with receipted(consumer):
        pass
    produce("one")
    assert not Audit().outdated(consumer)
    produce("two")  # and the run is killed before it gets further
    assert Audit().outdated(consumer)


def test_work_that_is_left_waits_for_the_next_run(monkeypatch):
    monkeypatch.setenv(RUN_VARIABLE, "this")
    as_job(trace.leaves_work)
    assert not is_outdated()
    monkeypatch.setenv(RUN_VARIABLE, "next")
    assert is_outdated()


def test_only_settings_that_change_a_result_count():
    def order(**settings):
        return Order("test", [], [], {"download": Download(**settings)})

    with receipted(order()):
        pass
    assert not Audit().outdated(order(videos_per_hour=5, cookies="secret.txt"))
    assert Audit().outdated(order(folder="elsewhere"))


@pytest.mark.parametrize("stage", ["features", ORDER.rule])
def test_one_version_renews_a_stages_store_and_the_jobs_that_use_it(stage, monkeypatch):
    before = as_job(Store, "features").folder
    monkeypatch.setitem(VERSIONS, stage, 99)
    assert is_outdated() and (Store("features").folder != before) == (stage == "features")


def test_an_encoders_preprocessing_is_part_of_its_features(tiny_encoder):
    def folder():
        return Features(models.read_model(Path("record.json"))).store.folder

    shutil.copytree(tiny_encoder, "encoder")
    as_job(fetch_model.main, "encoder", Path("record.json"))
    before, file = folder(), Path("encoder/preprocessor_config.json")
    assert not is_outdated()
    write_json(file, read_json(file) | {"image_std": [0.25] * 3})
    assert is_outdated() and folder() != before


def test_a_cleared_hub_cache_gives_the_recorded_revision(monkeypatch):
    hub = {"main": "first"}

    def snapshot_download(name, revision, allow_patterns):
        folder = Path("cache", revision or hub["main"])
        write_json(folder / "config.json", {})
        (folder / "model.safetensors").write_text(f"the weights of {folder.name}")
        return folder

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot_download)
    as_job(fetch_model.main, "some/model", Path("record.json"))
    recorded = models.read_model(Path("record.json"))
    hub["main"] = "second"
    shutil.rmtree("cache")
    assert is_outdated() and models.read_model(Path("record.json")) == recorded
    shutil.rmtree("cache")
    Path("record.json").unlink()  # as Snakemake does before a rerun
    as_job(fetch_model.main, "some/model", Path("record.json"))
    assert models.read_model(Path("record.json")) == recorded
    models.pin_file("some/model").unlink()
    assert is_outdated() and models.fetch_model("some/model").folder.name == "second"


@pytest.mark.parametrize("measured_first", [False, True])
def test_files_that_swap_names_after_the_listing_get_nothing_of_each_other(measured_first):
    options = EncodeOptions(precision="auto", copies=0, max_duration_s=None, motion=None)
    stages = Stages([models.fetch_model(QUICK_ENCODER)], options)
    videos = [local_video(noise_video(Path(f"{seed}.mp4"), 4 + seed, seed)) for seed in range(2)]
    if measured_first:
        stages.duration.measure(videos)
    for old, new in (("0", "spare"), ("1", "0"), ("spare", "1")):
        Path(f"{old}.mp4").rename(f"{new}.mp4")
    with pytest.raises(UserError, match=r"\.mp4 has changed since it was listed"):
        stages.run(videos)
    assert not list(Path("results/store").rglob("*.parquet"))
    listed_again = stages.run([local_video(Path(f"{name}.mp4")) for name in range(2)])
    assert [video.duration_s for video in listed_again] == [5, 4]


@pytest.mark.parametrize("dry_run", [False, True])
def test_a_real_run_deletes_what_an_interrupted_demo_made_and_nothing_else(dry_run):
    mine, demos = [Path("results/report/thesis.pdf"), Path("results/store/features/a")], Path("results/report/a.html")
    for file in mine:
        write_json(file, "mine")
    mark_results(is_demo=True)
    with pytest.raises(KeyboardInterrupt), receipted(ORDER):
        write_json(trace.makes(demos), "demo")
        raise KeyboardInterrupt
    claim_results(is_demo=False, dry_run=dry_run)
    assert all(file.exists() for file in mine) and demos.exists() == dry_run


def test_results_and_downloads_are_not_studied_as_videos():
    for name in ("mine", "results/store/clips/a", "results/report/b", "old/results/c", "saved/videos/d"):
        noise_video(Path(f"{name}.mp4"), 1)
    for folder in ("old/results/store", "saved"):
        write_json(Path(folder, "format.json"), {"format_version": 1})
    assert [video.video_id for video in as_job(list_videos, ["."], Download())] == ["mine"]
    Path("notes.txt").touch()
    assert not is_outdated()
    assert [video.video_id for video in list_videos(["saved/videos"], Download())] == ["d"]


def test_loops_of_links_and_names_that_are_not_utf8_are_passed_over_and_named(caplog):
    noise_video(Path("videos/deep/mine.mp4"), 1)
    for link, target in (("one", "."), ("deep/two", ".."), ("a_shortcut", "deep"), ("self.mp4", "self.mp4")):
        Path("videos", link).symlink_to(target)
    Path(os.fsdecode(b"videos/caf\xe9.mp4")).touch()
    assert [video.path for video in list_videos(["videos"], Download())] == ["videos/deep/mine.mp4"]
    for name in ("videos/one", "videos/deep/two", "videos/self.mp4", r"videos/caf\xe9.mp4"):
        assert f"{name} is passed over" in caplog.text
