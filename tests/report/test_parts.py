from pathlib import Path

import pytest

from report.planted import plant_category, shaded_video, video
from support.workflow import jobs_run, snakemake
from vidcause.config import parse_config
from vidcause.files import read_json, write_json
from vidcause.paths import MARKER
from vidcause.planning.report import Parts
from vidcause.report.parts import ABLATIONS, CHANGEIT, CLIPS, OBJECTS, REASONS, REPORT, STATEMENTS, frames_of, stages
from vidcause.store.receipts import Order, receipted

BOTH = {"changeit": {"categories": "sheet.csv"}, "whyact": {"vlogs": ["vlogs"]}}
WHAT_CHANGED = [*stages("apple"), *stages("egg"), CHANGEIT]


def vouch_for(file):
    with receipted(Order("planted", [], [str(file)], {})):
        pass


def decide(computed, targets=(REPORT,), config=BOTH):
    Path("sheet.csv").write_text("category,videos,initial,action,end\napple,a,whole,cut,halves\negg,e,raw,fry,fried\n")
    for file in computed:
        write_json(file, {})
        vouch_for(file)
    return Parts(parse_config(config), map(str, targets))


@pytest.mark.parametrize(
    ("computed", "targets", "shown"),
    [
        ([], [REPORT], [*WHAT_CHANGED, CLIPS, REASONS, STATEMENTS]),
        ([CLIPS], [], [*WHAT_CHANGED, CLIPS, REASONS, STATEMENTS]),
        ([CLIPS], ["all"], [*WHAT_CHANGED, CLIPS, REASONS, STATEMENTS]),
        ([CLIPS], [REPORT], [CLIPS]),
        ([], ["statements"], [STATEMENTS]),
        (stages("apple")[:1], [REPORT], stages("apple")[:1]),
        ([CHANGEIT, *stages("apple")], [REPORT], WHAT_CHANGED),  # the mean is about to take in a new category
        ([], [f"./{REASONS}", REPORT], [CLIPS, REASONS]),
    ],
)
def test_the_report_waits_for_what_exists_or_is_being_made(computed, targets, shown):
    parts = decide(computed, targets)
    assert parts.shown == parts.inputs(parts.shown) == shown
    assert (REASONS in parts.waiting) == (REASONS not in shown)
    assert (OBJECTS in parts.pictures) == (CLIPS in shown)
    assert (frames_of("egg") in parts.pictures) == (CHANGEIT in shown)


def test_ablations_and_another_configs_results_are_shown_and_never_rerun():
    parts = decide([*WHAT_CHANGED, ABLATIONS, REASONS], config={"changeit": BOTH["changeit"]})
    assert parts.shown == [*WHAT_CHANGED, ABLATIONS, REASONS]
    assert parts.inputs(parts.shown) == WHAT_CHANGED
    write_json(REASONS, {"edited": True})
    assert REASONS not in decide([], config={"changeit": BOTH["changeit"]}).shown


def test_the_demos_results_do_not_count_as_the_users():
    write_json(MARKER, {"demo": True})
    assert REASONS in decide([CLIPS]).shown


def test_a_fresh_folder_builds_the_demo(tmp_path):
    jobs = jobs_run(snakemake(tmp_path, {}, REPORT, "--dry-run"))
    assert {"average_categories", "evaluate_reasons", "extract_frames", "map_objects", "build_report"} <= set(jobs)


def test_the_report_follows_its_results_and_starts_no_other_paper(tmp_path):
    config = {"whyact": {"annotations": "download"}}
    plant_category("apple", [video("one", path=shaded_video(Path("one.mp4")))])
    for file in (*stages("apple"), CHANGEIT):
        vouch_for(file)
    assert jobs_run(snakemake(tmp_path, config, REPORT)) == ["extract_frames", "build_report"]
    assert jobs_run(snakemake(tmp_path, config, REPORT)) == []
    write_json(CHANGEIT, read_json(CHANGEIT) | {"annotated": {"scored": 4321, "missing": 0}})
    vouch_for(CHANGEIT)
    assert jobs_run(snakemake(tmp_path, config, REPORT)) == ["build_report"]
    assert "4,321 annotated videos" in REPORT.read_text()
