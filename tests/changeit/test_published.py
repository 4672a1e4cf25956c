import io
import tarfile
from pathlib import Path

import pytest
import yaml

from support.server import serve
from support.workflow import ROOT, snakemake
from vidcause.changeit.jobs.fetch_changeit import COMMIT, content_sha256, main
from vidcause.errors import UserError
from vidcause.files import walk
from vidcause.tables.sheets import read_sheet, split_cell

FILES = {"videos/apple.csv": b"-aaaaaaaaaa,0.5\n", "annotations/apple/-aaaaaaaaaa.fps1.csv": b"0,1\n1,2\n2,3\n"}
SHEET = read_sheet(ROOT / "resources/sheets/changeit.csv", ["category", "initial", "action", "end"])
DOWNLOADS, OUT = Path("resources/downloads"), Path("out")


def archive(files):
    """As GitHub packs a commit: under one folder that is named after it."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(f"ChangeIt-{COMMIT}/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in walk(folder)}


def test_the_archive_is_fetched_once_and_again_only_if_damaged():
    asked, body = [], archive(FILES | {"README.md": b"About", "videos/../../outside.csv": b"x"})
    with serve(lambda path, _: asked.append(path) or (200, body)) as url:
        main(DOWNLOADS, Path("out.json"), url, content_sha256(FILES))
        main(DOWNLOADS, Path("again.json"), url, content_sha256(FILES))
        assert contents(OUT) == contents(Path("again")) == FILES
        assert len(asked) == 1 and not Path("outside.csv").exists()

        (saved,) = DOWNLOADS.glob("published/*")
        saved.write_bytes(body[:100])
        main(DOWNLOADS, Path("out.json"), url, content_sha256(FILES))
        assert len(asked) == 2 and saved.read_bytes() == body


@pytest.mark.parametrize(
    "body",
    [archive(FILES | {"videos/apple.csv": b"-aaaaaaaaaa,0.6\n"}), archive({}), b"<html>Sign in to the Wi-Fi</html>"],
    ids=["edited", "empty", "web page"],
)
def test_other_content_is_refused_and_not_kept(body):
    with serve(lambda *_: (200, body)) as url, pytest.raises(UserError, match="does not hold the published ChangeIt"):
        main(DOWNLOADS, Path("out.json"), url, content_sha256(FILES))
    assert not OUT.exists() and not list(DOWNLOADS.glob("published/*"))


def test_the_rule_accepts_the_published_files_by_the_pinned_digest(test_data, tmp_path):
    published = contents(test_data / "changeit")
    (DOWNLOADS / "published").mkdir(parents=True)
    (DOWNLOADS / f"published/ChangeIt-{COMMIT}.tar.gz").write_bytes(archive(published))
    # A wrong digest would start a download, which this closed loopback port ends.
    offline = {"https_proxy": "http://127.0.0.1:0"}
    config = yaml.safe_load((ROOT / "config/changeit.yaml").read_text())
    snakemake(tmp_path, config, "results/published/changeit", env=offline)
    written = contents(Path("results/published/changeit"))
    assert len(written) == 44 + 667 and written.items() <= published.items()
    assert [row["category"] for _, row in SHEET] == sorted(file.stem for file in test_data.glob("changeit/videos/*"))


def test_the_sheet_has_five_descriptions_of_each_state_and_action():
    assert len({row["category"] for _, row in SHEET}) == 44
    for _, row in SHEET:
        groups = [split_cell(row[column]) for column in ("initial", "action", "end")]
        assert [len(group) for group in groups] == [5, 5, 5] and len(set().union(*groups)) == 15
