"""What the server gives, takes and refuses."""

import io
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import av
import pandas as pd
import pytest

from review.drawn import SECONDS, SHEET, STARTS
from support.cli import vidcause
from vidcause.config.reading import enter_workdir
from vidcause.media.video.ffmpeg import find_program
from vidcause.planning.changeit import Study
from vidcause.review import answers
from vidcause.review.app import create_app
from vidcause.tables.sheets import write_rows

LABELS, TABLE = "/review/ripen/labels", Path("examples/ripen.csv")
OWN_PAGE = {"Origin": "http://localhost"}
MARKS = [["action", 5, 9]]


@pytest.fixture
def app(project, monkeypatch):
    monkeypatch.setattr(answers, "_warm_up", lambda _: None)  # its thread would outlive the test's directory
    return create_app(enter_workdir(project, None), "secret")


def visit(app):
    client = app.test_client()
    assert client.get("/review/?key=secret").status_code == 200
    return client


def put(client, video="a", before=None, after=MARKS, headers=OWN_PAGE):
    return client.put(LABELS, json={"video": video, "before": before, "after": after}, headers=headers)


def test_only_its_own_page_is_answered_on_any_port(app):
    assert app.test_client().get("/index.html").status_code == 403
    assert app.test_client().get("/index.html?key=é").status_code == 403
    client = visit(app)
    assert client.get("/index.html?key=secret", headers={"Host": "other.example"}).status_code == 400
    for origin in ({}, {"Origin": "null"}, {"Origin": "http://other.example"}, {"Origin": "http://localhost:3000"}):
        assert put(client, headers=origin).status_code == 403
    assert Path("sheet.csv").read_text() == SHEET
    assert put(client, headers={"Host": "localhost:9999", "Origin": "http://localhost:9999"}).status_code == 200


def test_it_serves_the_report_and_its_videos_in_ranges_and_nothing_else(app):
    client = visit(app)
    page = client.get("/changeit-ripen.html").text
    assert 'href="/review/ripen"' in page and "/review" not in Path("results/report/changeit-ripen.html").read_text()
    linked = {client.get(link).data for link in re.findall(r'"file":"([^"]*)"', page)}
    assert linked == {file.read_bytes() for file in Path("videos").iterdir()}
    part = client.get("/review/ripen/video?video=a", headers={"Range": "bytes=10-19"})
    assert (part.status_code, part.data) == (206, Path("videos/a.mp4").read_bytes()[10:20])
    Path("private.html").write_text("private")
    others = ["/config.yaml", "/../../config.yaml", "/..%2f..%2fprivate.html", "/videos/a.mp4", "/linked/config.yaml"]
    for address in [*others, "/review/ripen/video?video=../config.yaml", "/review/report-static/..%2fsite.py"]:
        assert client.get(address).status_code in (404, 422), address


def test_a_format_that_no_browser_plays_is_converted_once(app):
    subprocess.run([find_program(), "-v", "error", "-i", "videos/b.mp4", "-c:v", "mpeg4", "old.mp4"], check=True)
    Path("old.mp4").replace("videos/b.mp4")
    client = visit(app)
    assert client.get("/review/ripen/playback?video=b").json == {"start": 0, "needsCopy": True}
    first, second = (client.get("/review/ripen/video?video=b") for _ in range(2))
    assert first.headers["ETag"] == second.headers["ETag"]
    with av.open(io.BytesIO(first.data)) as copy:
        assert copy.streams.video[0].codec_context.name == "h264" and copy.duration == SECONDS * 1e6
        yellow = [f.time for f in copy.decode(video=0) if (f.to_ndarray(format="rgb24").mean((0, 1)) > 180).sum() == 2]
    assert (yellow[0], yellow[-1]) == pytest.approx((STARTS["b"], STARTS["b"] + 3.9))


def test_bad_edits_and_those_of_annotated_videos_change_nothing(app):
    with Path("truth.csv").open("a") as file:
        file.write("c,none,,\n")  # since the run
    client = visit(app)
    overlap = [*MARKS, ["end", 7, 12]]
    for marks in ([["action", 9, 5]], [["action", -1, 5]], [["action", 5, 99]], [["none", 1, 2]], overlap, "text"):
        assert put(client, after=marks).status_code == 422
    assert all("annotated" in put(client, video).json["problem"] for video in ("scored", "c"))
    assert put(client, "nobody").status_code == 422
    for name in ("../up", "Ripen"):
        sent = {"name": name, "phrase": "blue", "video": "a", "marks": MARKS}
        assert client.post("/review/ripen/categories", json=sent, headers=OWN_PAGE).status_code == 422
    assert Path("sheet.csv").read_text() == SHEET and not TABLE.parent.exists()
    assert set(client.get("/review/ripen/answers").json["offered"]) == STARTS.keys() - {"scored", "c"}


def test_edits_at_the_same_moment_all_arrive_and_an_older_file_is_left_alone(app):
    TABLE.parent.mkdir()
    TABLE.write_text("something else")
    videos = [name for name in STARTS if name != "scored"]
    with ThreadPoolExecutor(len(videos)) as pool:
        assert set(pool.map(lambda video: put(visit(app), video).status_code, videos)) == {200}
    given = {video["id"]: video["given"] for video in visit(app).get(LABELS).json["videos"]}
    assert given == dict.fromkeys(videos, MARKS) | {"scored": None}
    assert TABLE.read_text() == "something else"
    assert Path("sheet.csv").read_text() == SHEET.replace("notes", "notes,examples").replace(
        "mine", "mine,examples/ripen-2.csv"
    )


def test_answers_are_those_of_the_run_until_phrases_or_videos_change(app, monkeypatch):
    client = visit(app)
    stored = pd.read_parquet("results/changeit/ripen/guided/predictions.parquet").set_index("video_id").confidence
    with monkeypatch.context() as patch:
        patch.delattr(answers, "embed_guides")  # the stored phrases serve, so no encoder is loaded
        first = client.get("/review/ripen/answers").json
    assert {name: video["confidence"] for name, video in first["videos"].items()} == pytest.approx(stored.to_dict())
    assert "note" not in first

    Path("sheet.csv").write_text(SHEET.replace("red,yellow,green", "green,blue,red"))
    Path("videos/new.mp4").touch()
    second = client.get("/review/ripen/answers").json
    assert second["videos"]["a"]["guess"] != first["videos"]["a"]["guess"] and "videos have changed" in second["note"]


def test_the_demo_takes_edits_in_a_copy_of_its_sheet(project):
    Path("config.yaml").write_text("encoder: review.drawn:ColourEncoder")
    Path("results/changeit/ripen").rename("results/changeit/apple")
    write_rows(Path("results/demo/changeit/apple/annotations/scored.fps1.csv"), [(0, 1)])
    client = visit(create_app(config := enter_workdir(project, None), "secret"))
    edit = {"video": "a", "before": None, "after": MARKS}
    assert client.put("/review/apple/labels", json=edit, headers=OWN_PAGE).status_code == 200
    assert list(Study(config).examples("apple")) == ["a"] and Study(config).categories == ["apple", "juice"]


def test_before_any_run_the_command_says_what_to_do():
    assert "Start with `vidcause run`" in vidcause("review", fails=True)
