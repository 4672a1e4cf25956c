from pathlib import Path

import numpy as np

from support.videos import noise_video
from support.workflow import QUICK_ENCODER
from vidcause.changeit.encoding import Stages
from vidcause.changeit.options import EncodeOptions
from vidcause.corpus.sources import local_video
from vidcause.media.video.drawing import write_video
from vidcause.models import fetch_model


def test_the_motion_filter_drops_static_videos_and_a_new_threshold_needs_no_file(tiny_encoder):
    def stages(threshold):
        motion = {"frame_step": 4, "max_correlation": threshold}
        options = EncodeOptions(precision="auto", copies=0, max_duration_s=None, motion=motion)
        return Stages([fetch_model(tiny_encoder)], options)

    write_video(Path("still.mp4"), [np.full((64, 64, 3), 90, np.uint8)] * 24, 4)
    videos = [local_video(Path("still.mp4")), local_video(noise_video(Path("moving.mp4")))]
    assert [(video.status, video.reason[:6]) for video in stages(0.8).run(videos)] == [
        ("dropped", "static"),
        ("kept", ""),
    ]
    for video in videos:
        Path(video.path).unlink()
    assert [video.status for video in stages(-0.99).run(videos)] == ["dropped", "dropped"]


def test_a_video_that_the_listing_drops_shows_nothing_of_an_earlier_run():
    options = EncodeOptions(precision="auto", copies=0, max_duration_s=None, motion=None)
    stages, video = Stages([fetch_model(QUICK_ENCODER)], options), local_video(noise_video(Path("a.mp4")))
    assert stages.run([video])[0].duration_s == 6
    assert stages.run([dropped := video.marked("dropped", "over max_videos")]) == [dropped]
