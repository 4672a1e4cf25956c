import json
import shutil
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import vidcause
from support.cli import vidcause as command
from support.quick_encoder import QuickEncoder
from support.videos import noise_video
from support.workflow import QUICK_ENCODER
from vidcause.changeit.moments import peaks
from vidcause.changeit.search import Search
from vidcause.changeit.similarity import unit
from vidcause.corpus.video import Video
from vidcause.files import write_json
from vidcause.media.video.stills import read_pictures
from vidcause.media.video.timeline import read_timeline
from vidcause.models import fetch_model
from vidcause.paths import MARKER
from vidcause.tables.features import features_writer
from vidcause.tables.parquet import write_table


@pytest.fixture
def folder(tmp_path_factory, monkeypatch):
    """Three videos, and a picture of second 4 of the second."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    Path("config.yaml").write_text(f"encoder: {QUICK_ENCODER}")
    files = [noise_video(Path(f"videos/{name}.mp4"), 6, seed) for seed, name in enumerate(["a", "x/b", "y/$b^é$"])]
    Image.fromarray(next(read_pictures(files[1], read_timeline(files[1]), [4]))).save("cup.png")
    return files


def forbid_videos(monkeypatch):
    monkeypatch.setattr("vidcause.api.finding.video_duration", None)
    monkeypatch.setattr("vidcause.api.finding.encode_here", None)


def test_a_moment_lasts_over_short_dips_and_its_shoulders_are_no_moments():
    scores = np.zeros(40)
    scores[[5, 6, 8, 9, 10]] = 0.8, 1, 0.9, 0.45, 0.4
    scores[[30, 31]] = 0.5, 0.6
    assert list(peaks(scores)) == [(6, 5, 9), (31, 30, 32)]
    assert list(peaks(np.ones(3))) == [(0, 0, 3)]


@given(st.lists(st.floats(-1, 1, width=32), min_size=1, max_size=40))
def test_moments_fall_in_score_hold_their_best_second_and_never_overlap(values):
    scores = np.array(values, np.float32)
    found = list(peaks(scores))
    assert found[0][0] == scores.argmax()
    assert all(start <= at < stop and scores[at] == scores[start:stop].max() for at, start, stop in found)
    assert all(scores[one[0]] >= scores[other[0]] for one, other in pairwise(found))
    assert all(one[2] <= other[1] for one, other in pairwise(sorted(found)))


def test_a_picture_finds_its_second_and_a_second_search_encodes_nothing(folder, monkeypatch):
    hits = vidcause.find("cup.png", "videos", top=5)
    assert (hits[0].video_id, hits[0].time_s, hits[0].path) == ("b", 4, str(folder[1].absolute()))
    assert hits[0].score > 0.95 and len(hits) <= 5
    assert sorted(file.name for file in Path().iterdir()) == ["config.yaml", "cup.png", "videos"]
    forbid_videos(monkeypatch)
    shutil.copy(folder[1], "videos/z.mp4")
    assert vidcause.find(Path("cup.png"), ["videos/x", "videos"], top=5) == hits
    folder[1].rename("moved.mp4")
    assert vidcause.find("cup.png", "moved.mp4")[0].time_s == 4


def test_a_phrase_ranks_stored_features_as_brute_force_does():
    rng, search = np.random.default_rng(0), Search(fetch_model(QUICK_ENCODER))
    videos = {Video(name, name): rng.normal(size=(50, 32)) for name in "abcd"}
    wanted = unit(QuickEncoder().embed_texts(["pouring"]))[0]
    videos[Video("c", "c")][20:26] += 9 * wanted
    for video, rows in videos.items():
        with features_writer(search.features.paths(video)[0], "float32") as append:
            append(rows)
    hits = search(" pouring ", 20, [*videos, Video("never encoded", "e")])
    assert (hits[0].video_id, hits[0].start_s, hits[0].stop_s) == ("c", 20, 26)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    for video, rows in videos.items():
        best, cosines = next(hit for hit in hits if hit.key == video.key), unit(rows) @ wanted
        assert (best.time_s, best.score) == (cosines.argmax(), pytest.approx(cosines.max(), abs=1e-3))

    for copy in search.index.folder.glob("*.npy"):
        copy.write_bytes(copy.read_bytes()[:200])
    assert search("pouring", 20, videos) == hits
    with features_writer(search.features.paths(Video("a", "a"))[0], "float32") as append:
        append(wanted[None])
    assert search("pouring", 1, videos)[0].video_id == "a"


def test_a_project_searches_all_that_it_has_encoded(folder, monkeypatch):
    write_json(MARKER, {"demo": False})
    with pytest.raises(vidcause.UserError, match="Nothing is encoded"):
        vidcause.find("cup.png")
    [hit] = vidcause.find("cup.png", folder[1], top=1)
    vidcause.find("anything", folder[0])
    forbid_videos(monkeypatch)
    assert {found.video_id for found in vidcause.find("cup.png")} == {"a", "b"}
    listed = {"video_id": "as listed", "key": hit.key, "path": str(folder[1]), "url": None}
    write_table(Path("results/changeit/cup/videos.parquet"), pd.DataFrame([listed]))
    assert vidcause.find("cup.png")[0].video_id == "as listed"

    shutil.copy(folder[2], folder[1])
    hits = vidcause.find("cup.png")
    assert (hits[0].time_s, hits[0].path) == (4, None)  # another video has taken its name
    vidcause.save_contact_sheet(hits, "sheet.png")
    assert Image.open("sheet.png").getpixel((20, 20)) == (238, 238, 238)


@pytest.mark.parametrize(
    ("query", "paths", "message"),
    [
        ("pouring", [], "Name the videos or folders"),
        ("videos/", [], "Say what to look for before"),
        ("videos/a.mp4", ["videos"], "Say what to look for before"),
        (" | ", ["videos"], "Say what to look for, such as"),
        ("mug.JPG", ["videos"], "no picture mug.JPG"),
        (Path("config.yaml"), ["videos"], "Cannot read the picture"),
        ("pouring", ["video"], "video does not exist"),
        ("pouring", ["config.yaml"], "None of these files"),
        ("pouring", ["https://example.org/a.mp4"], "is an address"),
    ],
)
def test_bad_input_is_named(folder, query, paths, message):
    with pytest.raises(vidcause.UserError, match=message):
        vidcause.find(query, paths)


def test_the_command_passes_over_a_bad_file_and_draws_the_frames(folder):
    Path("videos/broken.mp4").write_bytes(b"not a video")
    output = command("find", "cup.png", "videos", "--top", 5)
    assert "broken.mp4 is left out" in output
    assert output[output.index("  1 ") :].split()[2:6:3] == ["0:04", "videos/x/b.mp4"]
    tile = Image.open("cup-png.find.jpg").crop((72, 12, 272, 212)).resize((4, 4), Image.Resampling.BOX)
    assert abs(np.asarray(tile, int) - Image.open("cup.png").resize((4, 4), Image.Resampling.BOX)).max() < 30
    listed = json.loads(command("find", "../a/b", "videos/y", "--json"))
    assert listed == list(map(asdict, vidcause.find("../a/b", "videos/y"))) and Path("a-b.find.jpg").exists()
