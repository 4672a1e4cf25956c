from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.videos import noise_video
from vidcause.errors import BadVideo
from vidcause.files import read_json, write_json
from vidcause.media.geometry import Geometry
from vidcause.models import fetch_model
from vidcause.whyact.clip import Clip
from vidcause.whyact.methods.base import Context
from vidcause.whyact.methods.nli import NliObjectsCaptions
from vidcause.whyact.visual.descriptions import Description, read_sights
from vidcause.whyact.visual.sampling import Cut, Sampling, Uncropped, sample_cut
from vidcause.whyact.visual.slots import HEAVY_OVERLAP, Slot, merge_slots
from vidcause.whyact.visual.viewers import Captioner, Detector


def pictures(video, span_s, sampling):
    return np.concatenate(list(sample_cut(Cut(video, span_s, sampling, Path()))))


def premise(files, min_confidence):
    sights = read_sights([Description("c", kind, file) for kind, file in files.items()], min_confidence)
    return str(NliObjectsCaptions().premise(Clip("eat", ("hunger",), "I eat", 2, clip_id="c"), Context(sights=sights)))


def test_a_clip_is_cut_at_its_annotated_times():
    video, each_second = noise_video(Path("video.mp4"), seconds=10), Sampling(Geometry(16, 16), 1, 3)
    whole = pictures(video, None, each_second)
    assert len(whole) == 10
    for span_s, seconds in [((3, 7), [3, 4, 5, 6]), ((8, 12), [8, 9]), ((2.1, 2.2), [2])]:
        found = pictures(video, span_s, each_second).astype(int)
        assert [np.abs(whole - picture).sum((1, 2, 3)).argmin() for picture in found] == seconds
    with pytest.raises(BadVideo, match="video too short: it has 10 s, and the clip ends at 40 s"):
        pictures(video, (5, 40), each_second)


def test_captions_that_repeat_or_are_covered_are_merged():
    slots = [(0, 10, "A woman chops an onion."), (5, 15, "A woman chops the onion."), (6, 12, "A knife.")]
    slots += [(10, 20, "A dog barks."), (15, 25, "")]
    assert merge_slots(Slot(*slot) for slot in slots) == [(0, 15, "A woman chops an onion."), (10, 20, "A dog barks.")]


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 15)), max_size=8))
def test_a_slot_is_dropped_just_when_a_kept_one_covers_it(spans):
    slots = [Slot(start, start + length, f"word{number}") for number, (start, length) in enumerate(spans)]
    kept = merge_slots(slots)
    for slot in slots:
        rivals = [other for other in kept if other != slot and other.length_s >= slot.length_s]
        assert (slot not in kept) == any(slot.overlap_s(other) >= HEAVY_OVERLAP * slot.length_s for other in rivals)


def test_the_premise_applies_the_confidence_to_stored_scores():
    write_json(Path("o.json"), {"objects": {"cup": 0.75, "dog": 0.2, "person": 0.99}})
    write_json(Path("c.json"), {"captions": [[0, 10, "A man drinks."]]})
    assert premise({"objects": "o.json", "captions": "c.json"}, 0.7) == "person, cup. A man drinks."
    assert premise({"objects": "o.json"}, 0.8) == "person."
    assert premise({"objects": "o.json"}, 1) == "Nothing is seen."


def test_real_models_see_what_a_real_vlog_shows(test_data):
    video = test_data / "footage/vlogs/2_mO_koCxgE_0-04-31_0-04-44.mp4"  # vegetables on a wooden table
    detector = Detector(fetch_model("facebook/detr-resnet-50"))
    detector.save(detector.look(pictures(video, (5, 6), detector.sampling)), Path("objects.json"))
    assert read_json(Path("objects.json"))["objects"]["dining table"] > 0.7
    captioner = Captioner(fetch_model("HuggingFaceTB/SmolVLM2-256M-Video-Instruct"))
    captioner.save(captioner.look(pictures(video, (5, 6), captioner.sampling)), Path("captions.json"))
    assert read_json(Path("captions.json"))["precision"] in ("float32", "bfloat16")
    assert "vegetables" in premise({"captions": "captions.json"}, 0.7)


def test_slots_captioned_together_keep_their_own_pictures(test_data):
    captioner = Captioner(fetch_model("HuggingFaceTB/SmolVLM2-256M-Video-Instruct"))
    video = test_data / "footage/vlogs/2_mO_koCxgE_0-04-31_0-04-44.mp4"
    shown = pictures(video, (5, 6), captioner.sampling)
    table, black = captioner.look(np.concatenate([shown, 0 * shown]))
    captioner.save([table, table, black, black], Path("captions.json"))
    slots = read_json(Path("captions.json"))["captions"]
    assert [slot[:2] for slot in slots] == [[0, 10], [5, 15], [10, 20]]
    assert "vegetables" in slots[0][2] and "vegetables" not in slots[2][2]


@pytest.mark.parametrize(
    ("size", "seen"), [((398, 224), (853, 480)), ((960, 540), (960, 540)), ((1440, 1080), (1067, 800))]
)
def test_a_detector_sees_a_picture_at_its_own_size_within_limits(size, seen):
    assert Uncropped(800, 1333).scaled(*size) == seen
