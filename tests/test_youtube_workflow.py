"""From a search to metrics.json, through Snakemake, the `vidcause` command and real yt-dlp."""

import json
import random
from collections import Counter
from pathlib import Path

import pandas as pd

from support.cli import status, vidcause
from support.innertube import OUTCOMES as REFUSED
from support.workflow import QUICK_ENCODER
from support.youtube import QUICK
from vidcause.files import read_json, walk

GOOD = [f"good{number:07}" for number in range(4)] + ["-rf_dashed_"]
APPLE, METRICS = Path("results/changeit/apple"), Path("results/changeit/metrics.json")
TITLE = "../../$(touch hacked) `touch hacked`; %(id)s"
OUTCOMES = {
    **dict.fromkeys([*GOOD, "cut_once000", "403_once000"], ("kept", "")),
    **dict.fromkeys(["private0000", "removed0000"], ("failed", "gone")),
    **dict.fromkeys(["long_listed", "long_watch0", "long_untold"], ("dropped", "too long")),
    "unavailable": ("failed", "unavailable"),
}


def upload(youtube):
    for video_id in GOOD:
        youtube.add(video_id, seconds=10, title=TITLE)
    youtube.add("cut_once000", fault="cut_off", times=3)  # yt-dlp itself tries three times
    youtube.add("403_once000", fault="403", times=1)
    youtube.add("private0000", fault="private")
    youtube.add("removed0000", fault="removed")
    youtube.add("unavailable", fault="unavailable")
    youtube.add("long_listed", duration=1000)
    youtube.add("long_watch0", duration=1000, duration_in=["watch"])
    youtube.add("long_untold", seconds=25, duration_in=[])
    ids = list(OUTCOMES)
    return [youtube.search("how to peel an apple", ids[:9]), youtube.search("peel it; $(touch hacked)", ids[6:])]


def project(folder, sources, **download):
    """The labels put each class where `position` answers: at 10%, 50% and 90% of the length."""
    (folder / "labels").mkdir(parents=True, exist_ok=True)
    (folder / f"labels/{GOOD[0]}.fps1.csv").write_text("".join(f"{t},{n}\n" for t, n in enumerate("1110222033")))
    sheet = f"category,videos,initial,action,end,annotations\napple,{'|'.join(sources)},whole,peeling,peeled,labels\n"
    (folder / "sheet.csv").write_text(sheet)
    changeit = {"categories": "sheet.csv", "methods": ["position"], "max_duration_s": 20}
    (folder / "config.yaml").write_text(
        json.dumps({"encoder": QUICK_ENCODER, "changeit": changeit, "download": QUICK | download})
    )
    return folder


def run(folder, target=METRICS, **options):
    return vidcause("run", target, "--directory", folder, **options)


def test_from_a_search_to_metrics_through_blocks_and_late_arrivals(youtube, tmp_path):
    """One story, since each of its runs takes seconds and builds on the one before."""
    sources = upload(youtube)
    clean, resumed = (project(tmp_path / name, sources) for name in ("clean", "resumed"))
    check_clean_run(youtube, clean)
    check_blocked_run_resumes(youtube, project(resumed, sources, block_waits=0), clean)
    check_missing_videos_are_reported(youtube, project(clean, sources, block_waits=0))
    check_late_videos_are_taken_in(youtube, project(clean, sources, allow_missing=True, block_waits=0))
    assert not [file for file in walk(tmp_path) if "hacked" in file.name]


def test_300_videos_with_every_refusal_and_two_blocks_reach_the_metrics_with_one_command(innertube, tmp_path):
    """Through yt-dlp's real extractors, with no socket."""
    faults = [*REFUSED, *REFUSED]
    right = {innertube.add(f"odd{n:08}", fault): REFUSED[fault] for n, fault in enumerate(faults)}
    right |= {innertube.add(f"once{n:07}", fault, times=1): ("kept", "") for n, fault in enumerate(["sabr", "429"])}
    right |= {f"good{n:07}": ("kept", "") for n in range(300 - len(right))}
    source = innertube.channel(random.Random(0).sample(list(right), 300))
    innertube.block(after=60, requests=3, fault="rate_limit")
    innertube.block(after=200, requests=20, fault="unavailable")

    output = run(project(tmp_path, [source]))
    videos = pd.read_parquet(APPLE / "videos.parquet")
    assert {row.video_id: (row.status, row.reason.split(":")[0]) for row in videos.itertuples()} == right
    assert read_json(METRICS)["complete"]
    assert "rate-limited by YouTube" in output and "or the network is down (Video unavailable" in output
    assert output.count("This video is age-restricted") == 1
    assert "Videos listed: 300 (252 encoded, 46 failed, 2 dropped)." in output
    assert [status(tmp_path)["apple"][state] for state in ("encoded", "failed", "dropped")] == [252, 46, 2]


def check_clean_run(youtube, folder):
    run(folder)
    videos = pd.read_parquet(folder / APPLE / "videos.parquet").set_index("video_id")
    assert {row.Index: (row.status, row.reason.split(":")[0]) for row in videos.itertuples()} == OUTCOMES
    assert videos.title[GOOD[0]] == TITLE
    assert "long_listed" not in youtube.asked("watch") and "long_watch0" not in youtube.asked("media")
    assert [youtube.asked("media").count(video_id) for video_id in GOOD] == [1] * len(GOOD)
    metrics = read_json(folder / METRICS)
    assert metrics["complete"] and metrics["annotated"] == {"scored": 1, "missing": 0}
    assert [metrics["methods"]["position"][f"{kind}_precision"] for kind in ("state", "action")] == [1, 1]
    counts = {"listed": 13, "pending": 0, "dropped": 3, "failed": 3, "ready": 0, "encoded": 7, "trained": 6}
    assert status(folder)["apple"] == counts


def check_blocked_run_resumes(youtube, folder, clean):
    fetched_in_clean_run = Counter(youtube.asked("media"))
    upload(youtube)
    youtube.requests.clear()
    for fault, ready, pending in (("bot", 2, 10), ("429", 4, 8)):
        youtube.block_after(3, fault)
        output = run(folder, fails=True)
        during, _, closing = output.partition("\n\nError: ")
        assert during.count("YouTube is blocking") == closing.count("YouTube is blocking") == 1
        assert "Not done: apple.\nOnce the cause is mended, run: vidcause run results/" in closing
        assert not (folder / METRICS).exists()
        row = status(folder)["apple"]
        assert (row["ready"], row["pending"], row["dropped"], row["failed"]) == (ready, pending, 1, 0)
    youtube.unblock()
    run(folder)
    for name in ("videos", "relevance", "predictions"):
        pd.testing.assert_frame_equal(*(pd.read_parquet(side / APPLE / f"{name}.parquet") for side in (clean, folder)))
    assert read_json(folder / METRICS) == read_json(clean / METRICS)
    assert Counter(youtube.asked("media")) == fetched_in_clean_run and len(youtube.asked("list")) == 2


def check_missing_videos_are_reported(youtube, folder):
    youtube.requests.clear()
    youtube.search("how to peel an apple", [*list(OUTCOMES)[:9], youtube.add("late0000000", fault="bot")])
    assert "10 videos, 1 new, 0 no longer listed" in vidcause("refresh", "--directory", folder)
    assert "Videos listed: 14 (7 encoded, 3 dropped, 3 failed, 1 pending)." in run(folder, "fetch", fails=True)
    assert youtube.asked("watch") == ["late0000000"]


def check_late_videos_are_taken_in(youtube, folder):
    run(folder)
    metrics = read_json(folder / METRICS)
    assert not metrics["complete"]
    assert metrics["videos"] == {"listed": 14, "kept": 7, "dropped": 3, "failed": 3, "pending": 1}

    late = [youtube.add("late0000000"), youtube.add("private0000")]
    assert "tries again: 2 gone" in vidcause("retry", "gone", "--directory", folder)
    youtube.requests.clear()
    run(folder, "fetch")
    assert youtube.asked("watch") == [*late, "removed0000"] and youtube.asked("media") == late

    youtube.requests.clear()
    run(folder)
    metrics = read_json(folder / METRICS)
    assert metrics["complete"] and metrics["videos"]["kept"] == 9 and not youtube.requests
    assert set(late) < set(pd.read_parquet(folder / APPLE / "predictions.parquet").video_id)
