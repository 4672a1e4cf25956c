import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from support.reasons import run_reason_jobs
from support.videos import noise_video
from support.workflow import jobs_run, snakemake
from support.youtube import QUICK
from vidcause.files import read_json, write_json
from vidcause.planning.reasons import scoring_settings
from vidcause.whyact.clip import NO_REASON
from vidcause.whyact.methods import METHODS
from vidcause.whyact.methods.fusion.coefficients import SHIPPED
from vidcause.whyact.settings import WhyAct

METRICS, PREDICTIONS = Path("results/whyact/metrics.json"), Path("results/whyact/predictions.parquet")


@pytest.fixture
def settings(tiny):
    """Tiny models everywhere. Fusion joins their noise with real coefficients."""
    models = {"choice_model": tiny.t5.name, "entailment_model": tiny.nli.name, "sentence_model": tiny.sentence.name}
    write_json(Path("fusion.json"), read_json(SHIPPED / "small.json") | {"models": list(models.values())})
    return {
        "fusion": models | {"coefficients": "fusion.json"},
        "cosine": {"model": tiny.sentence.name},
        "nli": {"model": tiny.nli.name},
        "fill_blank": {"model": tiny.t5.name, "unlabelled_epochs": 1, "dev_epochs": 1},
    }


def edit(file, change):
    actions = read_json(file)
    for clips in actions.values():
        change(clips)
    file.write_text(json.dumps(actions))


def run_jobs(settings, methods, annotations, mined=None):
    """From an empty store."""
    shutil.rmtree("results", ignore_errors=True)
    return run_reason_jobs(WhyAct(**settings, methods=methods), annotations, mined)


def test_shuffling_the_test_labels_changes_no_prediction(settings, annotations):
    def swap_answers(clips):
        clips[0]["answers"], clips[1]["answers"] = clips[1]["answers"], clips[0]["answers"]

    def repeat_in_other_videos(clips):
        clips += [clip | {"video": f"{clip['video']}-{copy}"} for copy in range(3) for clip in clips]

    edit(annotations / "dev.json", repeat_in_other_videos)
    del settings["fusion"]["coefficients"]
    methods = ["fusion", "cosine", "cosine_markers", "nli", "fill_blank"]
    predictions, metrics = run_jobs(settings, methods, annotations)
    edit(annotations / "test.json", swap_answers)
    shuffled_predictions, shuffled_metrics = run_jobs(settings, methods, annotations)

    pd.testing.assert_frame_equal(predictions, shuffled_predictions, check_exact=True)
    assert set(predictions["method"]) == {
        *methods,
        "fusion_unseen_action",
        "fusion_new_list",
        "most_frequent",
        "all_reasons",
    }
    assert metrics["methods"]["fusion"]["coefficients_from"] == "dev"
    assert any(metrics["methods"][name]["f1"] != shuffled_metrics["methods"][name]["f1"] for name in methods)
    assert predictions.query("method == 'nli' and action == 'read'")["clip"].unique().tolist() == [0, 1]


def test_mined_clips_get_reasons_with_no_annotations(settings):
    words = {"sentence": "I knit a lot", "verb_offset": 2, "sentence_before": "", "sentence_after": ""}
    row = words | {"action": "knit", "reasons": ["habit", "relax"], "video_id": "v", "start_s": 0.0, "end_s": 12.0}
    rows = [row | {"clip_id": status, "status": status, "path": None} for status in ("kept", "dropped")]
    pd.DataFrame(rows).to_parquet("clips.parquet")
    predictions, metrics = run_jobs(settings, ["fusion"], None, Path("clips.parquet"))
    fusion = predictions.query("method == 'fusion'")
    assert fusion[["clip_id", "reason"]].to_numpy().tolist() == [["kept", r] for r in ("habit", "relax", NO_REASON)]
    assert fusion["clip"].isna().all() and fusion["predicted"].any()
    assert (metrics["methods"]["fusion"]["f1"], metrics["clips"]["mined"]) == (None, 1)

    pd.DataFrame(rows[1:]).to_parquet("clips.parquet")
    predictions, metrics = run_jobs(settings, ["fusion"], None, Path("clips.parquet"))
    assert predictions.empty and metrics["clips"]["mined"] == 0


def test_only_settings_that_change_a_methods_scores_rerun_it():
    plain = WhyAct()
    edited = WhyAct(fusion={"accuracy_weight": 2}, nli={"window_words": 3})
    changed = [
        name for name in METHODS if scoring_settings(plain.method(name)) != scoring_settings(edited.method(name))
    ]
    assert changed == ["nli", "nli_objects", "nli_captions", "nli_objects_captions"]
    small = edited.for_demo().method("fusion").settings
    assert (small.choice_model, small.accuracy_weight) == ("google/flan-t5-small", 2)


def test_a_visual_method_fetches_videos_and_is_compared_on_the_clips_that_have_one(
    tmp_path, tiny, settings, annotations, youtube
):
    def give_videos(clips):
        for clip, video in zip(clips, ["whole000000", "removed0000", "whole000000"], strict=False):
            clip |= {"video": video, "time_s": 1, "time_e": 30 if clip["answers"] == ["learn"] else 4}

    for name in ("dev.json", "test.json"):
        edit(annotations / name, give_videos)
    youtube.add("whole000000", noise_video(tmp_path / "video.mp4"))
    youtube.add("removed0000", fault="private")
    visual = {"objects_model": tiny.objects.name, "min_confidence": 0.1}
    whyact = settings | {"annotations": str(annotations), "methods": ["fusion", "nli_objects"], "visual": visual}
    config = {"whyact": whyact, "download": QUICK}
    snakemake(tmp_path, config, METRICS)

    metrics = read_json(METRICS)
    assert (metrics["dataset"], metrics["default_method"]) == ("user", "fusion")
    assert [metrics["methods"][name]["clips"] for name in ("fusion", "nli_objects")] == [8, 3]
    assert metrics["with_video"]["missing_reasons"] == {"gone": 4, "video too short": 1}
    assert {figures["clips"] for figures in metrics["with_video"]["methods"].values()} == {3}

    whyact["fusion"]["accuracy_weight"] = 2
    shutil.rmtree("resources/downloads/videos")
    assert jobs_run(snakemake(tmp_path, config, METRICS)) == ["predict_reasons", "evaluate_reasons"]
