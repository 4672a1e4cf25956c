"""The package as users install it: in a new environment, far from the checkout."""

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from support.cli import demo_encoder, read_status, vidcause
from support.workflow import ROOT
from vidcause.files import read_json

pytestmark = pytest.mark.install
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}


def call(*words):
    return subprocess.run([*map(str, words)], check=True, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT).stdout


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Shared, since the dependencies take minutes. It starts with the release of torch that the other tests use."""
    folder = tmp_path_factory.mktemp("environment")
    call(sys.executable, "-m", "venv", folder)
    call(folder / "bin/python", "-m", "pip", "install", "--no-compile", f"torch=={version('torch').split('+')[0]}")
    return folder / "bin/python"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_vidcause_runs_the_demo(python, source, tmp_path):
    if source == "wheel":
        call(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", ROOT)  # by way of the source archive
    package = next(tmp_path.glob("dist/*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    call(python, "-m", "pip", "uninstall", "--yes", "vidcause")
    call(python, "-m", "pip", "install", "--no-compile", package)
    bundle = Path(call(python, "-c", "from vidcause.paths import BUNDLE; print(BUNDLE)").strip())
    assert bundle.is_relative_to(python.parents[1]) and not (bundle / "resources/downloads").exists()

    installed = {"program": [python.with_name("vidcause")], "env": ENVIRONMENT}
    output = vidcause("run", "results/changeit/metrics.json", *demo_encoder(), **installed)
    assert len(output.splitlines()) <= 30, output
    metrics = read_json(Path("results/changeit/metrics.json"))
    assert metrics["dataset"] == "demo" and metrics["complete"] and metrics["annotated"]["scored"] > 0
    assert read_status(vidcause("status", **installed))["total"]["encoded"] == metrics["videos"]["kept"]

    published = ["--configfile", "config/changeit.yaml", "--profile", "profiles/slurm", "--directory", "published"]
    assert "fetch_changeit" in vidcause("run", "fetch", "--dry-run", *published, **installed)
