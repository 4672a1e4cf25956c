import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support.cli import read_status
from support.videos import noise_video
from support.youtube import QUICK
from vidcause.changeit.sheet import read_categories
from vidcause.cli import main
from vidcause.config import parse_config
from vidcause.corpus.download import download_videos
from vidcause.corpus.features import Features
from vidcause.corpus.ids import remote_video
from vidcause.corpus.measurements import Failures
from vidcause.corpus.plan import write_plan
from vidcause.corpus.sources import list_videos, local_video
from vidcause.corpus.video import Video, read_videos, write_videos
from vidcause.files import write_json
from vidcause.models import Model, model_slug
from vidcause.paths import BUNDLE
from vidcause.planning.project import mark_results
from vidcause.settings import Download
from vidcause.trace import stamp

DOWNLOAD = Download(**QUICK)
RESULTS = Path("results/changeit")


@pytest.fixture
def vidcause(capsys):
    def call(*words):
        main(list(words))
        return capsys.readouterr().out

    return call


@pytest.fixture
def snakemake_options(monkeypatch):
    """What Snakemake's own parser makes of the command line that `vidcause run` hands over."""

    def call(*words):
        monkeypatch.setattr("snakemake.cli.args_to_api", lambda options, _: sys.exit(options))
        with pytest.raises(SystemExit) as exit:
            main(["run", *words, "--dry-run"])
        return exit.value.code

    return call


def project(**sources):
    rows = "".join(f"{name},{videos},whole,cutting,cut\n" for name, videos in sources.items())
    Path("sheet.csv").write_text(f"category,videos,initial,action,end\n{rows}")
    write_json(Path("config.yaml"), {"encoder": "model", "changeit": {"categories": "sheet.csv"}, "download": QUICK})
    mark_results(is_demo=False)


def test_help_imports_nothing_heavy():
    script = "import sys, atexit, vidcause.cli; atexit.register(lambda: print(*sys.modules)); vidcause.cli.main([])"
    words = set(subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split())
    assert {"init", "run", "status", "refresh", "retry"} <= words
    assert not words & {"pydantic", "numpy", "snakemake", "yt_dlp"}


def test_init_writes_a_project_that_is_valid_with_or_without_its_comments(vidcause):
    assert "cd 'my study' && vidcause run" in vidcause("init", "my study")
    text = Path("my study/config.yaml").read_text()
    sheet = "my study" / parse_config(yaml.safe_load(text)).changeit.categories
    assert read_categories(sheet)["apple"].videos == ("search: how to peel an apple",)
    everything = parse_config(yaml.safe_load(re.sub(r"(?m)^( *)# (?= *\w+:)", r"\1", text)))
    assert everything.download.allow_missing and everything.whyact.vlogs == ("my_vlogs/",)


@pytest.mark.parametrize("name", ["config.yaml", "categories.csv"])
def test_init_overwrites_nothing(name):
    Path(name).write_text("mine")
    with pytest.raises(SystemExit, match=f"{name} exists"):
        main(["init", "."])
    assert [file.read_text() for file in Path().iterdir()] == ["mine"]


def test_run_finds_the_config_and_passes_the_rest_on(vidcause, snakemake_options):
    vidcause("init", "my study")
    options = snakemake_options("fetch", "-n", "--config", "gpus=0", "-d", "my study", "--forcerun", "list_videos")
    assert (options.targets, options.dryrun, options.config) == (["fetch"], True, ["gpus=0"])
    assert [Path(file).read_text() for file in options.configfile] == [Path("my study/config.yaml").read_text()]
    assert (options.directory, options.snakefile) == (Path("my study"), str(BUNDLE / "Snakefile"))
    assert options.cores >= 1 and set(options.forcerun) == {"list_videos"}


def test_run_knows_the_bundled_config_and_profile_anywhere(vidcause, snakemake_options):
    vidcause("init", ".")
    options = snakemake_options("--configfile", "config/changeit.yaml", "--profile", "profiles/slurm", "-j7")
    assert [Path(file).read_text() for file in options.configfile] == [(BUNDLE / "config/changeit.yaml").read_text()]
    assert (options.executor, int(options.jobs), options.cores, options.rerun_incomplete) == ("slurm", 7, None, True)


@pytest.mark.parametrize(
    ("words", "text", "message"),
    [
        (["run"], "a: [", "config.yaml is not valid YAML"),
        (["run"], "- a list", "config.yaml is no config"),
        (["run", "--configfile", "typo.yaml"], "", "typo.yaml: No such file"),
        (["status"], "encodr: x", "config.yaml: unknown key 'encodr'"),
        (["status"], "", "Nothing has been run"),
        (["status", "-d", "nowhere"], "", "nowhere: No such file"),
        (["refresh"], "", "names no search"),
    ],
)
def test_bad_input_gets_a_message(words, text, message):
    Path("config.yaml").write_text(text)
    with pytest.raises(SystemExit, match=message):
        main(words)


def test_status_accounts_for_every_video_in_the_middle_of_a_run(vidcause, youtube, tmp_path):
    faults = {"encoded0000": None, "ready000000": None, "private0000": "private", "refused0000": "403"}
    ids = [youtube.add(video_id, fault=fault) for video_id, fault in faults.items()]
    ids += [youtube.add("long_watch0", duration=901, duration_in=["watch"])]
    source = youtube.search("apple", [*ids, youtube.add("long_listed", duration=901), "untried0000"])
    project(apple=source, pear="videos", plum="later")
    videos = list_videos([source], DOWNLOAD)
    write_plan(RESULTS / "apple/plan.json", videos, [], 3)
    download_videos(videos[3:4], "videos", DOWNLOAD, 900)  # alone, so that it stays pending
    download_videos([*videos[:3], videos[4]], "videos", DOWNLOAD, 900)
    local = local_video(noise_video(Path("videos/a.mp4")))
    write_plan(RESULTS / "pear/plan.json", [local, videos[0], Video("b", "b").marked("dropped", "over")], [], 9)

    model = Model(name="model", folder=Path("model"), revision="mine")
    write_json(Path(f"results/models/{model_slug('model')}.json"), model.model_dump())
    Features(model).paths(videos[0])[0].write_bytes(bytes(3_000_000))
    Features(model.model_copy(update={"revision": "another"})).paths(videos[1])[0].touch()

    before = {file: stamp(file) for file in tmp_path.rglob("*")}
    output = vidcause("status")
    assert {name: list(row.values()) for name, row in read_status(output).items()} == {
        "apple": [7, 2, 2, 1, 1, 1, None],
        "pear": [3, 0, 1, 0, 1, 1, None],
        "plum": [None] * 7,
        "total": [10, 2, 3, 1, 2, 2],
    }
    assert re.findall(r"\S+ MB", output) == ["3.0 MB", "3.0 MB", "0.0 MB", "3.0 MB"]
    for text in (
        "1 retries exhausted",
        "1 not downloaded yet",
        "dropped  2 too long",
        "failed   1 gone",
        "2 videos are",
    ):
        assert text in output
    assert {file: stamp(file) for file in tmp_path.rglob("*")} == before


def test_status_names_the_demo_and_counts_vlogs(vidcause):
    mark_results(is_demo=True)
    videos = [Video("a", "a"), Video("b", "b")]
    write_plan(Path("results/whyact/plan.json"), videos, [], 9)
    write_videos(Path("results/whyact/shards/0.clips.json"), [videos[0], videos[1].marked("dropped", "no captions")])
    output = vidcause("status")
    assert "DEMO" in output and re.search(r"vlogs +2 +0 +1 +0 +0 +1\n", output) and "1 no captions" in output


def test_retry_clears_both_kinds_of_failure_and_reopens_their_shards(vidcause, youtube):
    project(apple="ids.txt")
    remote = [remote_video(youtube.add(f"{fault:0<11}", fault=fault, times=1)) for fault in ("private", "age")]
    broken, failures = Video("broken", "broken"), Failures("features")
    failures.add("broken", "undecodable: no frames")
    videos = [*download_videos(remote, "videos", DOWNLOAD), failures.applied(broken)]
    manifests = [RESULTS / f"apple/shards/{shard}.encode.json" for shard in range(3)]
    for manifest, video in zip(manifests, videos, strict=True):
        write_videos(manifest, [video])

    assert "No video has failed for that reason" in vidcause("retry", "static")
    assert "again: 1 closed\n" in vidcause("retry", "closed")
    assert [read_videos(file)[0].status for file in manifests] == ["failed", "pending", "failed"]
    assert [video.status for video in download_videos(remote, "videos", DOWNLOAD)] == ["failed", "kept"]

    assert "again: 1 gone, 1 undecodable\n" in vidcause("retry")
    assert {read_videos(file)[0].status for file in manifests} == {"pending"} and failures.applied(broken) == broken
    assert [video.status for video in download_videos(remote, "videos", DOWNLOAD)] == ["kept", "kept"]


def test_refresh_lists_the_named_category_alone(vidcause, youtube):
    first, second, third = (letter * 11 for letter in "abc")
    sources = {"apple": youtube.search("apple", [first, second]), "pear": youtube.channel("pears", [first])}
    project(**sources)
    assert vidcause("refresh").count("0 no longer listed") == 2
    youtube.search("apple", [second, third])
    youtube.channel("pears", [third])
    assert vidcause("refresh", "apple") == "search: apple: 2 videos, 1 new, 1 no longer listed\n"
    listed = [[video.video_id for video in list_videos([source], DOWNLOAD)] for source in sources.values()]
    assert listed == [[second, third], [first]]
    with pytest.raises(SystemExit, match="Did you mean 'apple'"):
        main(["refresh", "aple"])
