from base64 import b64decode
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from report.planted import build_report, plant_category, shade, shaded_video, video
from support.receipts import as_job, is_outdated
from vidcause.files import read_json
from vidcause.report import charts, parts, stills
from vidcause.report.clips import highlighted
from vidcause.report.site import Site
from vidcause.report.videos import TIMELINE_POINTS, timelines
from vidcause.whyact.clip import Clip

MANIFEST = Path("frames.json")


def shades(name):
    return [file and np.asarray(Image.open(file)).mean() for file in read_json(MANIFEST)["frames"][name]]


def test_frames_are_the_chosen_seconds_and_are_decoded_once(monkeypatch):
    Path("bad.mp4").write_text("no video")
    good = stills.Wanted("good", "key", shaded_video(Path("good.mp4")), (0, 5, 11))
    as_job(stills.write_stills, MANIFEST, [good, stills.Wanted("bad", "other", "bad.mp4", (1,))])
    assert shades("good") == pytest.approx([shade(0), shade(5), shade(11)], abs=4)
    assert shades("bad") == [None]

    asked = []
    monkeypatch.setattr("vidcause.media.video.stills.call_each", lambda _, tasks, workers: asked.extend(tasks) or [])
    as_job(stills.write_stills, MANIFEST, [good])
    assert not asked and not is_outdated()

    Path(read_json(MANIFEST)["frames"]["good"][1]).write_bytes(b"cut short")
    assert is_outdated()
    as_job(stills.write_stills, MANIFEST, [good])
    assert [list(files) for _, files, _ in asked] == [[5]]

    Path("good.mp4").unlink()
    assert is_outdated()
    as_job(stills.write_stills, MANIFEST, [good])
    assert shades("good")[2] == pytest.approx(shade(11), abs=4)


def test_a_rebuild_leaves_nothing_of_a_category_that_is_gone():
    plant_category("apple", [video("one")])
    plant_category("egg", [video("one")])
    site = build_report([*parts.stages("apple"), *parts.stages("egg")])
    (site / "notes.txt").touch()
    build_report(parts.stages("egg"))
    assert {file.name for file in site.glob("*.*")} == {"changeit-egg.html", "index.html", "video.html", "notes.txt"}


def test_a_long_timeline_keeps_a_peak_of_one_second():
    seconds = pd.DataFrame({"video_id": "v", "initial": np.zeros(2400), "action": 0.0, "end": 0.0})
    seconds.loc[1205, "action"] = 1e-9
    lanes = np.frombuffer(b64decode(timelines(seconds)["v"]["scores"]), np.uint8).reshape(3, TIMELINE_POINTS)
    assert np.argwhere(lanes).tolist() == [[1, 120]] and lanes.max() == 255


@pytest.mark.parametrize("scores", [[0.2], [0.0, 0.0], np.random.default_rng(0).random(500) / 100])
def test_the_histogram_counts_each_video_on_its_side_of_the_threshold(scores):
    scores = np.array(scores)
    chart = charts.histogram(scores, 0.004)
    assert sum(bar["videos"] for bar in chart["bars"]) == len(scores)
    assert sum(bar["videos"] for bar in chart["bars"] if bar["below"]) == (scores < 0.004).sum()
    assert all(-1e-9 <= bar["x"] <= 1 + 1e-9 - bar["width"] and bar["height"] <= 1 for bar in chart["bars"])


@pytest.mark.parametrize(
    ("sentence", "offset", "marked"),
    [
        ("It broke, so I bought one because I can.", 15, {"marker": "so I", "verb": "bought"}),
        ("Deep-cleaning, because.", 5, {"verb": "cleaning", "marker": "because"}),
        ("I clean.", 1, {"verb": "clean"}),
    ],
)
def test_the_verb_and_its_nearest_marker_are_marked_and_no_word_is_lost(sentence, offset, marked):
    pieces = highlighted(Clip("act", ("reason",), sentence, offset, "Hello."), ["because", "so I"])
    assert "".join(text for text, _ in pieces) == f"Hello. {sentence}"
    assert {role: text for text, role in pieces if role} == marked


def test_links_to_videos_are_relative_unless_results_lie_elsewhere():
    Path("a #1.mp4").touch()
    assert Site(Path("plain/report")).source("a #1.mp4", None)["file"] == "../../a%20%231.mp4"
    Path("disk/deep").mkdir(parents=True)
    Path("linked").symlink_to("disk/deep")
    assert Site(Path("linked/report")).source("a #1.mp4", None)["file"] == Path("a #1.mp4").resolve().as_uri()
