import sys
import sysconfig
from pathlib import Path

import pytest

from vidcause import prepare
from vidcause.errors import UserError
from vidcause.media.video.ffmpeg import find_program

CONDA = """#!/bin/sh
export PATH=/usr/bin:/bin
echo "$@" >> calls
mkdir -p "$4/bin" "$4/site-packages/en_core_web_sm" "$4/site-packages/en_core_web_sm-3.8.0.dist-info"
touch "$4/bin/ffmpeg"
chmod +x "$4/bin/ffmpeg"
"""


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """An environment that has neither the model nor ffmpeg, with an empty folder for its PATH."""
    for name in ("purelib", "scripts", "path"):
        Path(name).mkdir()
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(tmp_path / name))
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "path/python"))
    monkeypatch.setattr(prepare, "has_model", Path("purelib/en_core_web_sm").is_dir)
    monkeypatch.setenv("PATH", str(tmp_path / "path"))


def program(name, script):
    Path("path", name).write_text(script)
    Path("path", name).chmod(0o755)


def test_both_come_from_conda_and_only_once(bare, tmp_path):
    program("mamba", CONDA)
    prepare.main()
    prepare.main()
    assert len(Path("calls").read_text().splitlines()) == 2
    assert sorted(p.name for p in Path("purelib").iterdir()) == ["en_core_web_sm", "en_core_web_sm-3.8.0.dist-info"]
    assert find_program() == str(tmp_path / "scripts/ffmpeg")


def test_without_conda_spacy_fetches_its_own_model(bare):
    program("python", '#!/bin/sh\n/bin/mkdir "purelib/$4"')
    program("ffmpeg", "")
    prepare.main()
    assert prepare.has_model()


def test_a_failure_names_each_way_that_was_tried(bare):
    program("python", "#!/bin/sh\necho 'no route to host' >&2; exit 1")
    with pytest.raises(UserError, match=r"(?s)en_core_web_sm.*micromamba.*spacy download: no route to host"):
        prepare.main()
