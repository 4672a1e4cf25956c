import shutil

import pytest

from review.drawn import write_project
from support.cli import vidcause


@pytest.fixture(scope="session")
def finished_run(tmp_path_factory):
    write_project(folder := tmp_path_factory.mktemp("review"))
    vidcause("run", "--directory", folder)
    return folder


@pytest.fixture
def project(finished_run, tmp_path, tmp_path_factory, monkeypatch):
    """A copy of it, as the working directory."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    shutil.copytree(finished_run, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".snakemake"))
    return tmp_path
