"""Every annotation here is simulated."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from label_studio_sdk.label_interface import LabelInterface

from support.workflow import jobs_run, snakemake
from vidcause.errors import UserError
from vidcause.whyact.annotations import read_annotations
from vidcause.whyact.clip import NO_REASON
from vidcause.whyact.labelling.agreement import fleiss_kappa
from vidcause.whyact.labelling.answers import Annotated, Answer
from vidcause.whyact.labelling.dataset import dev_videos, import_exports, published
from vidcause.whyact.labelling.tasks import CONFIG, task_data
from vidcause.whyact.mining.settings import ClipLabelling

REASONS = ["dirty", "guests", "<b>saves</b> $5"]


def data(number):
    clip = {"clip_id": f"c{number}", "video_id": f"v{number}", "action": "clean", "path": "results/a.mp4"}
    clip |= {"sentence_before": "", "sentence": "I clean", "sentence_after": "now", "verb_offset": 2}
    return task_data(clip | {"start_s": 4.4, "end_s": 3723.0, "reasons": REASONS}, ClipLabelling().media_url)


def annotation(user, reasons, *write_ins):
    choices = {"reasons": reasons, "modality": ["both"], "confidence": ["high" if user < 3 else "low"]}
    result = [{"from_name": name, "type": "choices", "value": {"choices": value}} for name, value in choices.items()]
    result += [{"from_name": "other_reasons", "type": "textarea", "value": {"text": list(write_ins)}}] * bool(write_ins)
    return {"completed_by": user, "result": [region | {"to_name": "clip"} for region in result]}


def write_export(*clips):
    """Each clip is a list of annotators; each of those, the chosen reasons and then any write-ins."""
    tasks = [
        {"data": data(number), "annotations": [annotation(user, *said) for user, said in enumerate(people, 1)]}
        for number, people in enumerate(clips)
    ]
    Path("export.json").write_text(json.dumps(tasks))


def run(*clips):
    """The figures, and the clips by video. Texts are alike if they share their first letter."""
    write_export(*clips)
    figures = import_exports(ClipLabelling(exports="export.json"), lambda ts: np.eye(128)[[ord(t[0]) for t in ts]], 0.6)
    files = sorted(ClipLabelling().folder.iterdir())
    return figures, {clip["video"]: clip for file in files for clip in json.loads(file.read_bytes())["clean"]}


AGREED = [(["dirty"],)] * 3


def test_label_studios_sdk_accepts_the_config_the_tasks_and_these_tests_annotations():
    interface = LabelInterface(CONFIG.read_text())
    interface.validate()
    assert [control.name for control in interface.controls] == ["reasons", "modality", "other_reasons", "confidence"]
    assert interface.validate_task({"data": data(0)})
    assert not interface.validate_task({"data": data(0) | {"clip": None}})
    assert interface.validate_prediction(annotation(1, ["dirty"], "fun"), return_errors=True) == []


def test_no_option_holds_what_label_studio_would_read_as_a_variable():
    assert "$" not in json.dumps(data(0)["options"])


def test_the_majority_decides():
    figures, clips = run(
        [(["dirty", "guests"],), (["guests", data(0)["options"][2]["value"]],), (["dirty", "guests"],)],
        [([NO_REASON],), ([NO_REASON],), (["dirty"],)],
        [(["dirty"],), (["dirty"],), (["guests"],), (["guests"],)],
        [(["dirty"],), (["dirty"],)],
    )
    answers = {video: clip["answers"] for video, clip in clips.items()}
    assert answers == {"v0": ["dirty", "guests"], "v1": [NO_REASON], "v2": [NO_REASON]}
    assert figures["clips"] == {"dev": 1, "test": 2, "too_few_annotators": 1, "without_majority": 1}
    assert figures["confidence"] == {"high": 2, "no majority": 1}
    kappas = figures["actions"]["clean"]["reasons"]
    assert kappas["guests"] == pytest.approx(fleiss_kappa([[3, 0], [0, 3], [2, 2]]))
    assert figures["fleiss_kappa"] == pytest.approx(np.mean(list(kappas.values())))
    assert (clips["v0"]["time_s"], clips["v0"]["time_e"]) == ("0:00:04.400000", "1:02:03")


def test_a_write_in_needs_three_votes_and_must_be_new():
    figures, clips = run(
        [(["dirty"], "To relax.", "dust", "none"), (["dirty"], "relax", "dust", "None"), (["dirty"], "fun", "Fun")],
        [(["dirty"], "RELAX", "dust", "none"), (["dirty"], "fun", "Guests"), (["dirty", "guests"],)],
    )
    assert figures["added_reasons"] == {"clean": ["relax"]}
    assert figures["write_ins"] == {"clean": {"dust": 3, "relax": 3, "fun": 2, "guests": 1}}
    assert clips["v0"]["reasons"] == clips["v1"]["reasons"] == [*REASONS, "relax", NO_REASON]
    assert (clips["v0"]["answers"], clips["v1"]["answers"]) == (["dirty", "relax"], ["dirty", "guests"])


def test_existing_annotations_are_never_replaced():
    assert run(AGREED, AGREED) == run(AGREED, AGREED)
    dev, test = sorted(ClipLabelling().folder.iterdir())
    dev.unlink()
    test.write_text("my own")
    with pytest.raises(UserError, match=r"test\.json exists"):
        run(AGREED, AGREED)
    assert test.read_text() == "my own" and not dev.exists()


@pytest.mark.parametrize(
    ("clip", "message"), [([(["soap"],)], "task 2: the answer 'soap'"), (AGREED[:2], "1 of 2 clips have 3 annotators")]
)
def test_unusable_exports(clip, message):
    with pytest.raises(UserError, match=message):
        run(AGREED, clip)


def test_kappa_of_the_textbook_example():
    """Fourteen raters and ten subjects, as in Wikipedia's article on Fleiss' kappa."""
    table = [[0, 0, 0, 0, 14], [0, 2, 6, 4, 2], [0, 0, 3, 5, 6], [0, 3, 9, 2, 0], [2, 2, 8, 1, 1]]
    table += [[7, 7, 0, 0, 0], [3, 2, 6, 3, 0], [2, 5, 3, 2, 2], [6, 5, 2, 1, 0], [0, 2, 2, 3, 7]]
    assert fleiss_kappa(table) == pytest.approx(0.210, abs=5e-4)


@given(st.lists(st.lists(st.booleans(), min_size=2, max_size=5), min_size=1, max_size=8))
def test_kappa_equals_a_count_of_agreeing_pairs(votes):
    observed = np.mean([np.mean([a == b for a, b in combinations(item, 2)]) for item in votes])
    pooled = [vote for item in votes for vote in item]
    chance = np.mean([a == b for a in pooled for b in pooled])
    expected = None if chance == 1 else (observed - chance) / (1 - chance)
    assert fleiss_kappa([(sum(item), len(item) - sum(item)) for item in votes]) == pytest.approx(expected)


@given(st.dictionaries(st.text(max_size=3), st.integers(1, 6), min_size=2, max_size=40))
def test_dev_is_a_fifth_of_the_clips_to_within_one_video(clips):
    dev = dev_videos(clips, 0.2)
    assert set() < dev < set(clips)
    assert abs(sum(clips[video] for video in dev) - 0.2 * sum(clips.values())) <= max(clips.values())
    assert dev == dev_videos(dict(reversed(clips.items())), 0.2)


def test_the_published_file_is_written_back_as_it_is(test_data):
    path = test_data / "whyact/dev.json"
    labelled = read_annotations(path)
    items = [
        Annotated(clip, (Answer(frozenset(np.array(clip.labels)[right].tolist())),))
        for clip, right in zip(labelled.clips, labelled.answers, strict=True)
    ]

    def unordered(actions):
        return {name: [clip | {"answers": set(clip["answers"])} for clip in clips] for name, clips in actions.items()}

    assert unordered(published(items)) == unordered(json.loads(path.read_bytes()))


def test_the_rule_imports_again_only_when_the_files_were_moved_away(tmp_path):
    write_export(*[AGREED] * 5)
    config = {"whyact": {"annotations": "labels", "labelling": {"exports": ["export.json"], "folder": "labels"}}}
    target = "results/whyact/labelling/agreement.json"
    snakemake(tmp_path, config, target)
    assert [len(read_annotations(Path(f"labels/{name}.json")).clips) for name in ("dev", "test")] == [1, 4]
    assert jobs_run(snakemake(tmp_path, config, target, "--dry-run")) == []
    Path("labels").rename("old")
    assert jobs_run(snakemake(tmp_path, config, target, "--dry-run")) == ["import_clip_labels"]
