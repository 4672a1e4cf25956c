import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from support.videos import noise_video
from support.workflow import jobs_run, snakemake
from support.youtube import QUICK
from vidcause.files import read_json, write_json
from vidcause.models import Model
from vidcause.whyact.clip import NO_REASON
from vidcause.whyact.jobs import evaluate_reasons, gather_clips, predict_reasons, score_reasons
from vidcause.whyact.methods.fusion.coefficients import SHIPPED
from vidcause.whyact.settings import SMALL_FUSION, WhyAct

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


def run_jobs(tiny, settings, methods, annotations, mined=None):
    """The jobs of the rules, in this process and from an empty store."""
    shutil.rmtree("results", ignore_errors=True)
    settings = WhyAct(**settings)
    study, answers, fitted = (Path(f"results/{name}.json") for name in ("study", "answers", "fitted"))
    files = {model.name: Path(f"results/{name}.json") for name, model in vars(tiny).items()}
    for model in vars(tiny).values():
        write_json(files[model.name], Model.model_dump(model))
    gather_clips.main(
        [annotations / "dev.json", annotations / "test.json"] if annotations else [], study, answers, mined
    )
    scores = [Path(f"results/{method}.parquet") for method in methods]
    for method, out in zip(methods, scores, strict=True):
        used = WhyAct.model_validate_json(settings.scoring(method))
        score_reasons.main(method, study, used, [files[name] for name in settings.text_models(method)], [], out)
    predict_reasons.main(
        study, scores, settings.fusion, [files[name] for name in settings.fusion.models], PREDICTIONS, fitted
    )
    evaluate_reasons.main(study, answers, PREDICTIONS, fitted, [], "user", methods, METRICS)
    return pd.read_parquet(PREDICTIONS), read_json(METRICS)


def test_shuffling_the_test_labels_changes_no_prediction(tiny, settings, annotations):
    def swap_answers(clips):
        clips[0]["answers"], clips[1]["answers"] = clips[1]["answers"], clips[0]["answers"]

    def repeat_in_other_videos(clips):
        clips += [clip | {"video": f"{clip['video']}-{copy}"} for copy in range(3) for clip in clips]

    edit(annotations / "dev.json", repeat_in_other_videos)
    del settings["fusion"]["coefficients"]
    methods = ["fusion", "cosine", "cosine_markers", "nli", "fill_blank"]
    predictions, metrics = run_jobs(tiny, settings, methods, annotations)
    edit(annotations / "test.json", swap_answers)
    shuffled_predictions, shuffled_metrics = run_jobs(tiny, settings, methods, annotations)

    pd.testing.assert_frame_equal(predictions, shuffled_predictions, check_exact=True)
    assert set(predictions["method"]) == {*methods, "fusion_unseen_action", "most_frequent", "all_reasons"}
    assert metrics["methods"]["fusion"]["coefficients_from"] == "dev"
    assert any(metrics["methods"][name]["f1"] != shuffled_metrics["methods"][name]["f1"] for name in methods)
    assert predictions.query("method == 'nli' and action == 'read'")["clip"].unique().tolist() == [0, 1]


def test_mined_clips_get_reasons_with_no_annotations(tiny, settings):
    words = {"sentence": "I knit a lot", "verb_offset": 2, "sentence_before": "", "sentence_after": ""}
    row = words | {"action": "knit", "reasons": ["habit", "relax"], "video_id": "v", "start_s": 0.0, "end_s": 12.0}
    rows = [row | {"clip_id": status, "status": status, "path": None} for status in ("kept", "dropped")]
    pd.DataFrame(rows).to_parquet("clips.parquet")
    predictions, metrics = run_jobs(tiny, settings, ["fusion"], None, Path("clips.parquet"))
    fusion = predictions.query("method == 'fusion'")
    assert fusion[["clip_id", "reason"]].to_numpy().tolist() == [["kept", r] for r in ("habit", "relax", NO_REASON)]
    assert fusion["clip"].isna().all() and fusion["predicted"].any()
    assert (metrics["methods"]["fusion"]["f1"], metrics["clips"]["mined"]) == (None, 1)

    pd.DataFrame(rows[1:]).to_parquet("clips.parquet")
    predictions, metrics = run_jobs(tiny, settings, ["fusion"], None, Path("clips.parquet"))
    assert predictions.empty and metrics["clips"]["mined"] == 0


def test_only_settings_that_change_a_methods_scores_rerun_it():
    plain = WhyAct()
    edited = WhyAct(fusion={"accuracy_weight": 2}, nli={"window_words": 3}, visual={"min_confidence": 0.5})
    changed = [method for method in score_reasons.SCORERS if plain.scoring(method) != edited.scoring(method)]
    assert changed == ["nli", "nli_objects", "nli_captions", "nli_objects_captions"]
    assert plain.for_demo().fusion == SMALL_FUSION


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
