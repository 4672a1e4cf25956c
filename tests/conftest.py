import os
from pathlib import Path

import pytest
from hypothesis import settings

from support.innertube import made_up_site
from support.models import save_tiny_encoder
from support.youtube import stand_in

# So that the workflows that tests start find the classes in support/.
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(Path(__file__).parent)]))
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def test_data():
    """Real footage and the published datasets, which the repository does not ship."""
    folder = os.environ.get("VIDCAUSE_TEST_DATA")
    if not folder:
        pytest.skip("VIDCAUSE_TEST_DATA is not set")
    return (Path(__file__).parents[1] / folder).resolve()


@pytest.fixture(autouse=True)
def _own_directory(tmp_path, monkeypatch):
    """Results and the store are relative to the working directory."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a SigLIP with random weights, for tests of everything but accuracy."""
    return str(save_tiny_encoder(tmp_path_factory.mktemp("models") / "tiny-siglip"))


@pytest.fixture
def youtube(tmp_path_factory, monkeypatch):
    """A loopback stand-in for YouTube, which yt-dlp uses in this process and in any workflow that the test starts."""
    yield from stand_in(tmp_path_factory.mktemp("youtube"), monkeypatch)


@pytest.fixture
def innertube(tmp_path_factory, monkeypatch):
    """Made-up responses for yt-dlp's real YouTube extractors, here and in any workflow that the test starts."""
    return made_up_site(tmp_path_factory.mktemp("innertube"), monkeypatch)
