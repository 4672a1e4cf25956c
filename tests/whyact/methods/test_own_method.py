from pathlib import Path

import numpy as np
import pytest

from support.videos import noise_video
from support.workflow import jobs_run, snakemake
from vidcause import Clip, ReasonMethod, UserError, load_metrics, load_reasons, predict_reasons, why
from vidcause.whyact.methods.base import Context, measure
from vidcause.whyact.mining.demo import as_vtt, speak
from vidcause.whyact.settings import WhyAct

NAME = "longest_reason:Longest"
SOURCE = """
from vidcause import ReasonMethod


class Longest(ReasonMethod):
    about = "Long reasons"

    class Settings(ReasonMethod.Settings):
        scale: float = 1

    def score(self, clips, context):
        return [[self.settings.scale * len(reason) for reason in clip.reasons] for clip in clips]
"""
CLIP = Clip("knit", ("fun", "warmth"), "I knit", 2, clip_id="one")


def test_a_users_method_is_scored_explains_a_video_and_reruns_when_edited(tmp_path, annotations):
    Path("longest_reason.py").write_text(SOURCE)
    config = {"whyact": {"annotations": str(annotations), "methods": [NAME], NAME: {"scale": 2}}}
    snakemake(tmp_path, config, "results/whyact/metrics.json")
    metrics = load_metrics("whyact")
    assert list(metrics["methods"]) == [NAME, "most_frequent", "all_reasons"]
    row = metrics["methods"][NAME]
    assert (metrics["default_method"], row["about"], row["clips"]) == (NAME, "Long reasons", 8)
    first = load_reasons().iloc[0]
    assert first.score == 2 * len(first.reason)

    video = noise_video(Path("day.mp4"), 4)
    video.with_suffix(".vtt").write_text(as_vtt(speak(["I clean because of mud."])))
    [found] = why(video)
    assert [(reason.probability, reason.predicted) for reason in found.reasons] == [
        (2 * len(reason.text), 2 * len(reason.text) > row["threshold"]) for reason in found.reasons
    ]

    Path("longest_reason.py").write_text(SOURCE.replace("len(reason)", "-len(reason)"))
    rerun = jobs_run(snakemake(tmp_path, config, "results/whyact/metrics.json", "--dry-run"))
    assert rerun == ["score_reasons", "predict_reasons", "evaluate_reasons"]


@pytest.mark.parametrize(
    ("scores", "message"),
    [([], "0 results for 1 clips"), ([[1]], "each of its 2 reasons"), ([[1, np.nan]], r"gave \[1.0, nan\]")],
)
def test_scores_of_the_wrong_shape_are_refused(scores, message):
    class Slip(ReasonMethod):
        def score(self, clips, context):
            return scores

    with pytest.raises(UserError, match=f"Slip.score .*{message}"):
        measure(Slip(), [CLIP], Context())


def test_outside_the_workflow_a_method_that_lacks_its_needs_is_passed_over_or_refused():
    [decision] = predict_reasons([CLIP], WhyAct(methods=["nli_objects", "cosine", "all_reasons"]))
    assert decision.chosen.tolist() == [True, True, False]
    for name, message in [("nli_objects", "looks at the video"), ("cosine", "needs dev clips")]:
        with pytest.raises(UserError, match=f"'{name}' {message}"):
            predict_reasons([CLIP], method=name)
