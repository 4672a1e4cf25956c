"""The code and the config of docs/extending.md, as a user would paste them into a project."""

import re
from functools import reduce
from pathlib import Path

import numpy as np
import pytest
import yaml
from PIL import Image

from support.cli import vidcause
from support.project import METRICS, REPORT, Project
from support.workflow import ROOT, jobs_run
from vidcause.config import merge, parse_config
from vidcause.errors import UserError
from vidcause.media.video.drawing import write_video

PAGE = (ROOT / "docs/extending.md").read_text()
DRIFT, SHARED_WORDS = "my_method:Drift", "my_reasons:SharedWords"


def brightening(path, seed):
    """Two seconds each of a dark, a middling and a bright wall."""
    wall = np.random.default_rng(seed).integers(0, 90, (2, 2, 1), np.uint8).repeat(32, 0).repeat(32, 1).repeat(3, 2)
    write_video(path, (wall + level for level in np.repeat(np.uint8([20, 90, 160]), 2)), 1)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("extending"))
    for name, code in re.findall(r"(?s)```python\n# (\w+\.py)\n(.*?)```", PAGE):
        (project.folder / name).write_text(code)
    for seed in range(4):
        brightening(project.folder / f"lamp/{seed}.mp4", seed)
    write_video(project.folder / "lamp/night.mp4", [np.full((64, 64, 3), 20, np.uint8)] * 6, 1)
    project.annotate("labels/0.csv", "112233")
    for state, level in (("initial", 40), ("end", 200)):
        (project.folder / "pictures" / state).mkdir(parents=True)
        Image.new("RGB", (64, 64), (level,) * 3).save(project.folder / "pictures" / state / "1.png")
    (project.folder / "own.csv").write_text("category,videos,exemplars,annotations\nlamp,lamp,pictures,labels\n")
    whyact = {"annotations": str(ROOT / "resources/demo/whyact_annotations"), "methods": [SHARED_WORDS]}
    ours = {"changeit": {"categories": "own.csv"}, "whyact": whyact}
    pasted = map(yaml.safe_load, re.findall(r"(?s)```yaml\n(.*?)```", PAGE))
    project.config = reduce(merge, [project.config, *pasted, ours])
    project.run("all")
    return project


def test_both_methods_are_in_the_metrics_and_the_report(project):
    drift = project.read()["methods"][DRIFT]
    assert (drift["state_precision"], drift["action_precision"]) == (1, 1)
    assert 0 < project.read("results/whyact/metrics.json")["methods"][SHARED_WORDS]["f1"] <= 1
    page = (project.folder / REPORT).read_text()
    for text in (DRIFT, "in which videos drift", SHARED_WORDS, "words that are said near the verb"):
        assert text in page


def test_the_filter_drops_and_the_encoder_encodes(project):
    videos = project.videos("lamp")
    assert videos.reason["night"].startswith("too dark") and (videos.status == "kept").sum() == 4
    assert "1 too dark" in vidcause("status", "-d", project.folder)
    words = ("lamp/1.mp4", "--category", "lamp", "--method", DRIFT, "--no-picture")
    assert re.search(r"Action +at +[23] s", vidcause("locate", *words, cwd=project.folder))


def test_an_edit_reruns_what_the_file_made(project):
    with (project.folder / "my_method.py").open("a") as file:
        file.write("\n# edited\n")
    assert jobs_run(project.run(METRICS, "--dry-run")) == ["train_method", "evaluate_category", "average_categories"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"methods": ["guidd"]}, "unknown method 'guidd'. Did you mean 'guided'"),
        ({"methods": ["nowhere:Drift"]}, "Cannot import 'nowhere'"),
        ({"methods": ["faulty:Other"]}, r"faulty\.py has no class 'Other'"),
        ({"faulty:Drift": {"edge": 1}}, "at 'changeit.faulty:Drift': unknown key 'edge'. Did you mean 'edge_s'"),
        ({"papr": {}}, "unknown key 'papr'. Did you mean 'paper'"),
        ({"paper": {"epochs": 0}}, r"at 'changeit\.paper\.epochs'"),
    ],
)
def test_a_mistake_in_the_config_is_named(settings, message):
    Path("faulty.py").write_text(re.search(r"(?s)# my_method.py\n(.*?)```", PAGE)[1])
    with pytest.raises(UserError, match=message):
        parse_config({"changeit": settings})
