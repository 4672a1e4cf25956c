import shutil
import subprocess
import unicodedata
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.videos import noise_video
from support.workflow import QUICK_ENCODER
from vidcause.changeit.holdout import AnnotatedSources, AnnotatedVideos, copies
from vidcause.changeit.holdout.reuploads import group_copies
from vidcause.changeit.jobs import collect_videos, encode_videos
from vidcause.changeit.jobs import list_videos as listing
from vidcause.changeit.options import EncodeOptions
from vidcause.corpus.ids import remote_video
from vidcause.corpus.sources import list_videos
from vidcause.corpus.video import read_videos, write_videos
from vidcause.files import write_json
from vidcause.media.video.drawing import write_video
from vidcause.models import fetch_model
from vidcause.settings import Download

YOUTUBE_ID = "aB3dE5fG7hI"


def annotate(category, *names, sources=()):
    Path("labels", category).mkdir(parents=True, exist_ok=True)
    for name in names:
        Path("labels", category, f"{name}.fps1.csv").write_text("0,1\n1,2\n2,3\n")
    return AnnotatedSources(category, Path("labels", category), tuple(sources))


def local(folder, *names):
    for name in names:
        noise_video(Path(folder, f"{name}.mp4"), 3, seed=len(list(Path().rglob("*.mp4"))))
    return list_videos([folder], Download())


def test_a_video_outside_youtube_is_held_out_in_every_category():
    video = remote_video("https://example.org/a.mp4")
    annotated = AnnotatedVideos([annotate("apple", video.video_id)])
    assert annotated.held_out("apple", [video]) == {video.video_id: "annotated"}
    assert annotated.held_out("egg", [video]) == {video.video_id: f"the video apple/{video.video_id}"}


@pytest.mark.parametrize("annotated_is_local", [False, True])
def test_a_youtube_id_is_one_video_everywhere_and_a_plain_name_is_not(annotated_is_local):
    local("apple", "video_00001", "short", *[YOUTUBE_ID] * annotated_is_local)
    annotated = AnnotatedVideos([annotate("apple", YOUTUBE_ID, "video_00001", "short", sources=["apple"])])
    assert list(annotated.held_out("egg", local("egg", YOUTUBE_ID, "video_00001", "short"))) == [YOUTUBE_ID]
    assert list(annotated.held_out("pear", [remote_video(YOUTUBE_ID)])) == [YOUTUBE_ID]


@pytest.mark.parametrize(("file_form", "label_form"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_accents_may_be_stored_either_way(file_form, label_form):
    videos = local("apple", unicodedata.normalize(file_form, "crème"))
    annotated = AnnotatedVideos([annotate("apple", unicodedata.normalize(label_form, "crème"))])
    assert annotated.held_out("apple", videos) == {"crème": "annotated"}


def test_max_videos_spares_what_another_category_annotates():
    local("egg", "a", "b", "c")
    Path("apple").mkdir()
    shutil.copy("egg/c.mp4", "apple/test.mp4")
    rows = [annotate("apple", "test", sources=["apple"])]
    nothing = dict.fromkeys(["examples", "annotations", "video_folder"])
    settings = {"max_videos": 1, "shard_size": 9, "download": Download(), "spared": ()}
    listing.main(category="egg", sources=("egg",), annotated=rows, plan=Path("plan.json"), **nothing, **settings)
    assert [video.status for video in read_videos(Path("shards/0.json"))] == ["kept", "dropped", "kept"]


@given(st.integers(2, 12), st.integers(2, 12))
def test_alignment_agrees_with_brute_force(height, width):
    first, second = np.split(np.random.default_rng(height).normal(size=(height + width, 4)).astype("f4"), [height])
    cosines, least = first @ second.T, min(height, width)
    diagonals = {-k: cosines.diagonal(k) for k in range(1 - height, width)}
    allowed = {k: rows for k, rows in diagonals.items() if len(rows) >= min(least, max(3, least / 2))}
    best = max(allowed, key=lambda k: (allowed[k] - cosines.mean()).sum() / np.sqrt(len(allowed[k])))
    assert copies.align(first, second)[:3] == (best, len(allowed[best]), pytest.approx(allowed[best].mean(), abs=1e-5))


def take(path, seed, seconds):
    """Always the same room, through which the camera wanders in another way."""
    room = cv2.resize(np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8), (192, 192))
    turns = np.random.default_rng(seed).uniform(0, 64, (2, seconds + 1))
    places = zip(*(np.interp(np.arange(10 * seconds) / 10, range(seconds + 1), row) for row in turns), strict=True)
    write_video(Path(path), (room[int(y) :, int(x) :][:128, :128].copy() for x, y in places), 10)


def collected(held_out, encoder=QUICK_ENCODER):
    write_videos(Path("shard.json"), list_videos(["videos"], Download()))
    write_json(Path("model.json"), fetch_model(encoder).model_dump())
    options = EncodeOptions(precision="auto", copies=0, max_duration_s=None, motion=None)
    encode_videos.main(Path("shard.json"), [Path("model.json")], options, Path("encoded.json"))
    collect_videos.main([Path("encoded.json")], dict.fromkeys(held_out, "annotated"), Path("videos.parquet"))
    return pd.read_parquet("videos.parquet")


@pytest.mark.parametrize("seconds", [12, 50])
def test_a_reupload_is_held_out_and_named_and_another_take_is_not(seconds, caplog):
    for seed, name in enumerate(["test", "take_1", "take_2"]):
        take(f"videos/{name}.mp4", seed, seconds)
    for name, options in {
        "remuxed.mkv": "-c copy",
        "smaller.mp4": "-vf scale=64:64 -crf 32",
        "trimmed.mp4": "-ss 2.5 -t 8",
    }.items():
        subprocess.run(f"ffmpeg -v error -i videos/test.mp4 {options} videos/{name}".split(), check=True)
    table = collected(["test"])
    expected = dict.fromkeys(["remuxed", "smaller", "trimmed"], "a copy of test") | {"test": "annotated"}
    assert table.set_index("video_id").held_out_as.dropna().to_dict() == expected
    assert "'trimmed' is held out and trains nothing, as it is a copy of test" in caplog.text
    assert len(set(group_copies(table).values())) == 3

    shutil.rmtree("videos")  # as downloads may be, once they are encoded
    collect_videos.main([Path("encoded.json")], {"test": "annotated"}, Path("videos.parquet"))
    assert pd.read_parquet("videos.parquet").equals(table)
