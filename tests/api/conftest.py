import shutil

import pytest

from support.videos import noise_video
from support.workflow import snakemake

SHEET = """category,videos,initial,action,end,annotations
apple,videos,a whole apple | an uncut apple,=peeling,a peeled apple,labels
"""
TARGETS = ("results/export/triplets", "results/export/changeit", "results/labelling/changeit/tasks.json")


@pytest.fixture(scope="session")
def finished(tmp_path_factory, tiny_encoder):
    """A folder in which the workflow has trained one category and exported it. Tests only read it."""
    folder = tmp_path_factory.mktemp("a project's folder")
    for seed, name in enumerate(["001", "-Q7G5zfSal8", "=1+1", "test, again", "labelled"]):
        noise_video(folder / f"videos/{name}.mp4", 6 + seed, seed)
    noise_video(folder / "videos/brief.mp4", 2, seed=9)
    (folder / "labels").mkdir()
    for name in ("labelled", "stray"):
        lines = "".join(f"{second};{label}\n" for second, label in enumerate("0111222300"))
        (folder / f"labels/{name}.csv").write_text(f"second;label\n{lines}")
    (folder / "sheet.csv").write_text(SHEET)
    config = {"encoder": tiny_encoder, "changeit": {"categories": "sheet.csv", "methods": ["guided"]}}
    config["changeit"]["export_not_found"] = True  # noise shows no change
    snakemake(folder, config, "results/changeit/metrics.json", *TARGETS)
    return folder


@pytest.fixture
def project(finished, tmp_path):
    """A copy of it as the working directory."""
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    return tmp_path
