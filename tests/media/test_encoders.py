import shutil
import uuid
from pathlib import Path

import av
import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel
from transformers.models.auto.image_processing_auto import AutoImageProcessor

from support.models import save_tiny_encoder
from support.quick_encoder import QuickEncoder
from vidcause.changeit.scenes import Scene, draw_apple, draw_juice
from vidcause.changeit.similarity import unit
from vidcause.errors import UserError
from vidcause.media.encoders import pretrained
from vidcause.media.encoders.clip import ClipEncoder
from vidcause.media.encoders.families import open_encoder
from vidcause.media.encoders.siglip import Siglip
from vidcause.media.encoders.towers import ImageTower
from vidcause.media.video.drawing import write_video
from vidcause.media.video.seconds import Request, sample_seconds
from vidcause.models import fetch_model

SIGLIP = "google/siglip2-base-patch16-224"


@pytest.fixture(scope="module")
def pictures():
    scenes = [Scene(0), Scene(1)]
    draw_apple(scenes[0], 1, 0), draw_juice(scenes[1], 3, 0)
    return [scene.picture() for scene in scenes]


def from_video(encoder, pictures):
    write_video(Path("video.mp4"), pictures, 1)
    request = Request(Path("video.mp4"), "key", (0,), encoder.geometry, encoder.batch_size)
    return np.concatenate([encoder.embed(batch) for _, batch in sample_seconds(request)])


@pytest.mark.parametrize("name", [SIGLIP, "facebook/dinov2-small", "clip"])
def test_features_of_a_video_match_the_models_own_pipeline(name, pictures):
    model = fetch_model(str(save_tiny_encoder(Path("clip"), "clip")) if name == "clip" else name)
    encoder = open_encoder(model)
    ours = from_video(encoder, pictures)

    network, processor = AutoModel.from_pretrained(model.folder), AutoImageProcessor.from_pretrained(model.folder)
    with av.open("video.mp4") as video:
        pixels = processor([frame.to_image() for frame in video.decode(video=0)], return_tensors="pt")
    with torch.no_grad():
        theirs = getattr(network, "get_image_features", network)(**pixels).pooler_output.numpy()
    assert (unit(ours) * unit(theirs)).sum(1).min() > 0.98  # the two scale pictures differently
    assert encoder.reads_text == ("dinov2" not in name)
    if name == "clip":
        assert len({row.tobytes() for row in encoder.embed_texts(["an apple", "an egg"])}) == 2
    if "siglip" in name:
        assert (unit(ours) @ unit(encoder.embed_texts(["A red apple", "Orange juice"])).T).argmax(1).tolist() == [0, 1]


def test_xclip_gives_a_row_a_second_whose_mean_is_the_clips_embedding(pictures):
    model = fetch_model("microsoft/xclip-base-patch32")
    encoder = open_encoder(model, "float32")
    frames = np.stack([encoder.geometry.fit(pictures[second // 4 % 2]) for second in range(9)])
    rows = encoder.embed(frames)
    tower = ImageTower(model, encoder.look)
    pixels = (torch.from_numpy(frames[:8]).permute(0, 3, 1, 2) - tower.mean) / tower.std
    with torch.no_grad():
        clip = AutoModel.from_pretrained(model.folder).get_video_features(pixel_values=pixels[None]).pooler_output[0]
    assert rows.shape == (9, 512)
    np.testing.assert_allclose(rows[:8].mean(0), clip, atol=1e-3)


@pytest.mark.parametrize("precision", ["auto", "bfloat16"])
def test_the_default_encoder_stays_close_to_float32(precision, pictures):
    encoder = open_encoder(fetch_model(SIGLIP), precision)
    frames = np.stack([encoder.geometry.fit(picture) for picture in (pictures[0], 0 * pictures[0])])
    frames = frames[:1] if precision == "bfloat16" else frames  # which is slow where it is emulated
    exact, fast = ImageTower(encoder.model, encoder.look).run(frames), encoder.embed(frames)
    assert (unit(exact) * unit(fast)).sum(1).min() >= 0.99 and not np.array_equal(exact, fast)


def test_auto_takes_int8_only_for_a_base_siglip_on_the_cpu(tiny_encoder, monkeypatch):
    base, clip = fetch_model(tiny_encoder), fetch_model(str(save_tiny_encoder(Path("clip"), "clip")))
    monkeypatch.setattr(pretrained, "encoder_device", lambda: "cpu")
    for dtype in ("float32", "bfloat16"):
        monkeypatch.setattr(pretrained, "fast_dtype", lambda name=dtype: getattr(torch, name))
        assert [open_encoder(model).precision for model in (base, clip)] == ["int8", dtype]
    monkeypatch.setattr(pretrained, "encoder_device", lambda: "cuda:1")
    assert open_encoder(base).precision == "bfloat16"
    with pytest.raises(UserError, match="int8` is for CPUs"):
        open_encoder(base, "int8")


@pytest.mark.parametrize("name", ["tiny", SIGLIP])
def test_the_converted_text_tower_equals_transformers(name, tiny_encoder):
    encoder = open_encoder(fetch_model(tiny_encoder if name == "tiny" else name))
    ours, theirs = encoder.open_text_tower(), ClipEncoder.open_text_tower(encoder)
    for text in ("it's a  crème brûlée (peeled)! 🍎", "word " * 100):
        np.testing.assert_allclose(ours(text), theirs(text), atol=1e-3, rtol=1e-3)


def test_a_phrase_is_read_once_whatever_stands_beside_it(tiny_encoder, monkeypatch):
    new, model = uuid.uuid4().hex, fetch_model(tiny_encoder)
    together = open_encoder(model).embed_phrases(["a much longer phrase", new.upper()])
    np.testing.assert_array_equal(together[1], open_encoder(model).open_text_tower()(new))
    monkeypatch.setattr(Siglip, "open_text_tower", None)
    np.testing.assert_array_equal(open_encoder(model).embed_phrases([new]), together[1:])


def test_a_pictures_row_depends_on_neither_its_neighbours_nor_the_cores(tiny_encoder, monkeypatch):
    encoder = open_encoder(fetch_model(tiny_encoder))
    frames = np.random.default_rng(0).integers(0, 256, (37, 32, 32, 3), np.uint8)
    together = encoder.embed(frames)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    alone = open_encoder(encoder.model).embed(frames[::-1])[::-1]
    np.testing.assert_allclose(alone, together, atol=0 if encoder.device == "cpu" else 0.05)
    assert len(np.unique(together, axis=0)) == 37


def test_a_picture_that_stands_still_is_encoded_once():
    class Counting(QuickEncoder):
        batch_size, calls = 1, 0

        def embed_pictures(self, pictures):
            self.calls += 1
            return super().embed_pictures(pictures)

    frames, encoder = np.zeros((6, 16, 16, 3), np.uint8), Counting()
    frames[3:5, 0, 0, 0] = 1
    np.testing.assert_allclose(encoder.embed(frames), QuickEncoder().embed_pictures(frames), rtol=1e-6)
    assert encoder.calls == 3


def test_a_model_that_cannot_be_converted_runs_in_torch(tiny_encoder, monkeypatch, caplog):
    def look(self, network, pixels):
        return pixels.flatten(1)[:, :4] if pixels.sum() > 0 else -pixels.flatten(1)[:, :4]  # no graph has both ways

    monkeypatch.setattr(Siglip, "look", look)
    monkeypatch.setattr(pretrained, "encoder_device", lambda: "cpu")
    monkeypatch.setattr("vidcause.media.runtime.cache.model_cache", lambda model: Path.cwd())
    model, frames = fetch_model(tiny_encoder), np.zeros((1, 32, 32, 3), np.uint8)
    assert open_encoder(model, "float32").embed(frames).tolist() == [[1, 1, 1, 1]] and "runs in torch" in caplog.text
    with pytest.raises(UserError, match="cannot be converted to int8"):
        open_encoder(model, "int8").embed(frames)


def test_a_model_is_known_by_its_weights(tiny_encoder):
    copy, other = shutil.copytree(tiny_encoder, "copy"), save_tiny_encoder(Path("other"), seed=1)
    assert fetch_model(tiny_encoder).revision == fetch_model(copy).revision != fetch_model(str(other)).revision
    hub = fetch_model("facebook/dinov2-small")
    assert hub.revision == fetch_model(str(shutil.copytree(hub.folder, "from the hub"))).revision


def test_a_damaged_or_missing_model_is_a_clear_error(tiny_encoder):
    Path(shutil.copytree(tiny_encoder, "damaged"), "model.safetensors").write_bytes(b"half")
    with pytest.raises(UserError, match="Cannot load damaged"):
        open_encoder(fetch_model("damaged")).prepare()
    weights = Path(shutil.copytree(tiny_encoder, "partial"), "model.safetensors")
    save_file({name: x.clone() for name, x in load_file(weights).items() if "fc2" not in name}, weights)
    with pytest.raises(UserError, match=r"partial lacks weights, such as .*fc2"):
        open_encoder(fetch_model("partial")).prepare()
    with pytest.raises(UserError, match=r"'\./no/such/folder' is not a folder"):
        fetch_model("./no/such/folder")
