"""Ordinary accidents, one after another in one project, through real Snakemake."""

import json
import shutil
from pathlib import Path

import pytest

from support.cli import vidcause
from support.project import EXPORTS, METRICS, REPORT, Project, assert_as_clean
from support.workflow import jobs_run

EVERYTHING = (METRICS, REPORT, *EXPORTS)
LABELS = "results/my_labels/1.csv"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("accidents") / "a user's project")
    for seed in range(4):
        project.add_video(f"apple/{seed}.mp4", seed=seed)
    project.annotate(LABELS, "112233")
    project.add_category("apple", annotations="results/my_labels")
    (project.folder / "junk").mkdir()
    (project.folder / "junk/broken.mp4").write_text("no video")
    project.add_category("junk")
    project.first_output = project.run(*EVERYTHING)
    return project


def test_a_category_with_no_usable_video_costs_only_itself(project):
    why = "none of its 1 videos can be used (1 undecodable)"
    assert project.read()["problems"] == {"junk": why}
    assert project.read()["methods"]["position"]["action_precision"] == 1
    for text in (project.first_output, (project.folder / REPORT).read_text()):
        assert why in text


def test_the_jobs_are_worked_out_once_for_all_listings(project):
    assert jobs_run(project.first_output).count("list_videos") == 2
    assert project.first_output.count("Updating checkpoint dependencies") == 1


def test_what_is_deleted_is_rebuilt_and_what_the_user_put_there_stays(project):
    results = project.folder / "results"
    before = project.results()
    mine = [results / name for name in ("report/frames/mine.jpg", "report/thesis.pdf", "export/changeit/videos/a.txt")]
    shutil.rmtree(results / "report/frames")
    shutil.rmtree(results / "export/triplets/train")
    (results / "report/changeit-apple.html").unlink()
    (results / "export/changeit/categories.csv").write_text("")
    (results / "changeit/junk/plan.json").write_text("")
    for file in mine:
        file.parent.mkdir(exist_ok=True)
        file.write_text("mine")
    assert "category=apple" not in project.run(*EVERYTHING)
    assert project.results() == before | {file.relative_to(results) for file in mine}
    assert "apple" in (results / "export/changeit/categories.csv").read_text()


def test_annotations_under_results_are_followed(project):
    project.annotate(LABELS, "112333")
    assert jobs_run(project.run()) == ["evaluate_category", "average_categories"]
    assert project.read()["methods"]["position"]["action_precision"] == 0


def test_a_copy_needs_no_work_and_follows_edits_without_snakemakes_records(project, tmp_path):
    copy = project.copy(tmp_path / "copy")
    assert "Nothing to be done" in copy.run()
    shutil.move(copy.folder / "results/my_labels", copy.folder / "labels")
    shutil.rmtree(copy.folder / ".snakemake")
    copy.add_video("apple/new.mp4", seed=9)
    copy.rows = {}
    copy.add_category("apple", phrases=("raw", "frying", "fried"), annotations="labels")
    assert "Encoding 1 videos" in copy.run(*EVERYTHING)
    left = assert_as_clean(copy, tmp_path / "clean", *EVERYTHING)
    assert {file.name for file in left} == {"mine.jpg", "thesis.pdf", "a.txt", "junk.json"}


def test_clean_removes_only_what_can_be_made_again(project, tmp_path):
    copy = project.copy(tmp_path / "copy")
    features = {name: copy.folder / path for name, path in copy.videos("apple").features.items()}
    other_encoder = features["0"].parent.with_name("other")
    shutil.copytree(features["0"].parent, other_encoder)
    (copy.folder / "apple/0.mp4").unlink()
    copy.add_video("apple/1.mp4", seed=77)  # the name is there, but that video is gone too
    everything = set(copy.folder.rglob("*"))

    def removed(*options):
        output = vidcause("clean", "-d", copy.folder, *options, stdin=-3)
        assert "store/features" in output
        return everything - set(copy.folder.rglob("*"))

    assert not removed()
    assert removed("--yes") == {other_encoder / features[name].name for name in "23"}
    gone = removed("--all", "--yes")
    assert {name for name, file in features.items() if file in gone} == {"2", "3"}
    assert {file.relative_to(copy.folder).parts[:3] for file in gone} == {
        ("results", "store", "features"),
        ("results", "store", "stills"),
    }


def test_an_export_comes_back_with_its_downloads(tmp_path):
    project, key = Project(tmp_path, methods=["zero_shot"]), "youtube-aB3dE5fG7hI"
    file = project.add_video(f"resources/downloads/videos/{key}.mp4")
    file.with_suffix(".json").write_text(json.dumps({"file": file.name, "size": file.stat().st_size}))
    project.add_category("apple", videos="youtu.be/aB3dE5fG7hI")
    project.run("results/changeit/apple/videos.parquet")
    shutil.move("resources/downloads", "away")
    project.config["changeit"]["max_duration_s"] = 100  # so that the shard's jobs, too, see them gone
    assert "Put the videos back" in project.run(f"{EXPORTS[0]}/", fails=True)
    shutil.rmtree("resources/downloads", ignore_errors=True)
    shutil.move("away", "resources/downloads")
    assert "Encoding" not in project.run(EXPORTS[0])
    assert len(list(Path(EXPORTS[0]).rglob("*.jpg"))) == 3


def test_no_list_is_too_long_for_a_job(tmp_path):
    project = Project(tmp_path)
    for folder in ("apple", "labels"):
        Path(folder).mkdir()
    for number in range(3000):
        name = f"{'a long name ' * 15}{number}"
        Path(f"apple/{name}.mp4").touch()
        Path(f"labels/{name}.csv").write_text("0,0\n")
    project.add_category("apple", annotations="labels")
    project.run("results/changeit/apple/videos.parquet")
    assert project.videos("apple").held_out.sum() == 3000
