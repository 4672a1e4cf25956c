import shutil
from pathlib import Path

import av
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file
from transformers import AutoModel
from transformers.models.auto.image_processing_auto import AutoImageProcessor

from support.models import save_tiny_encoder
from vidcause.changeit.scenes import Scene, draw_apple, draw_juice
from vidcause.changeit.similarity import unit
from vidcause.device import find_device
from vidcause.errors import UserError
from vidcause.media.encoders import int8
from vidcause.media.encoders.clip import Clip
from vidcause.media.encoders.families import open_encoder
from vidcause.media.geometry import read_geometry
from vidcause.media.video.drawing import write_video
from vidcause.media.video.seconds import Request, sample_seconds
from vidcause.models import fetch_model

needs_int8 = pytest.mark.skipif(torch.cuda.is_available() or not int8.is_supported(), reason="int8 needs an x86 CPU")


@pytest.fixture(scope="module")
def pictures():
    scenes = [Scene(0), Scene(1)]
    draw_apple(scenes[0], 1, 0), draw_juice(scenes[1], 3, 0)
    return [scene.picture() for scene in scenes]


def from_video(encoder, pictures):
    write_video(Path("video.mp4"), pictures, 1)
    request = Request(Path("video.mp4"), "key", (0,), encoder.geometry, encoder.batch_size)
    return np.concatenate([encoder.embed(batch) for _, batch in sample_seconds(request)])


@pytest.mark.parametrize("name", ["google/siglip2-base-patch16-224", "facebook/dinov2-small", "clip"])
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
    pixels = (torch.from_numpy(frames[:8]).to(encoder.device).permute(0, 3, 1, 2) - encoder.mean) / encoder.std
    with torch.no_grad():
        clip = (
            AutoModel.from_pretrained(model.folder).get_video_features(pixel_values=pixels[None].cpu()).pooler_output[0]
        )
    assert rows.shape == (9, 512)
    np.testing.assert_allclose(rows[:8].mean(0), clip, atol=1e-3)


def test_bfloat16_stays_close_to_float32(pictures):
    model = fetch_model("facebook/dinov2-small")
    exact, fast = (from_video(open_encoder(model, precision), pictures[:1]) for precision in ("float32", "bfloat16"))
    assert (unit(exact) * unit(fast)).sum() >= 0.99 and not np.array_equal(exact, fast)


@needs_int8
@pytest.mark.parametrize("name", ["google/siglip2-base-patch16-224", "facebook/dinov2-small"])
def test_int8_stays_close_to_float32(name, pictures):
    model = fetch_model(name)
    blank = np.zeros_like(pictures[0])
    exact, fast = (from_video(open_encoder(model, precision), [*pictures, blank]) for precision in ("float32", "int8"))
    assert (unit(exact) * unit(fast)).sum(1).min() >= 0.99 and not np.array_equal(exact, fast)


@needs_int8
@given(st.integers(1, 70), st.integers(0, 99), st.sampled_from([1e-6, 1, 1e4]))
def test_an_int8_layer_follows_float32_at_any_width_and_scale(width, seed, scale):
    torch.manual_seed(seed)
    weight, bias, rows = torch.randn(9, 16 * width), scale * torch.randn(9), scale * torch.randn(2, 5, 16 * width)
    rows[0, 0], rows[0, 1], weight[0], rows[1, :, 3] = 0, scale, 1, 60 * scale  # blank, flat, and an outlier
    error = (int8.Int8Linear(weight, bias)(rows) - torch.nn.functional.linear(rows, weight, bias)).abs()
    assert (error <= 0.03 * rows.norm(dim=2, keepdim=True) * weight.norm(dim=1) + 1e-6 * scale).all()


@needs_int8
def test_auto_takes_int8_only_for_a_base_siglip_without_bfloat16(tiny_encoder, monkeypatch):
    base, clip = fetch_model(tiny_encoder), fetch_model(str(save_tiny_encoder(Path("clip"), "clip")))
    monkeypatch.setattr("vidcause.media.encoders.pretrained.fast_dtype", lambda: torch.float32)
    assert [open_encoder(model).precision for model in (base, clip)] == ["int8", "float32"]
    monkeypatch.setattr("vidcause.media.encoders.pretrained.fast_dtype", lambda: torch.bfloat16)
    assert open_encoder(base).precision == "bfloat16"
    monkeypatch.setattr(int8, "is_supported", lambda: False)
    with pytest.raises(UserError, match="int8` needs an x86"):
        open_encoder(base, "int8")


@pytest.mark.parametrize("name", ["tiny", "google/siglip2-base-patch16-224"])
def test_our_siglip_equals_transformers(name, tiny_encoder):
    model = fetch_model(tiny_encoder if name == "tiny" else name)
    side, texts = read_geometry(model).width, ["it's a crème brûlée (peeled)!", "word " * 100]
    pixels = torch.randn(2, 3, side, side, generator=torch.Generator().manual_seed(0)).to(find_device())
    with torch.inference_mode():
        ways = open_encoder(model, "float32"), Clip(model, "float32")
        ways[1].padding = "max_length"
        ours, theirs = (torch.cat([way.image_tower(pixels), way.read(texts)]) for way in ways)
        rounded = open_encoder(model, "bfloat16").image_tower(pixels[:1].bfloat16())
    torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=1e-3)
    assert torch.cosine_similarity(rounded.float(), ours[:1]) >= 0.99


def test_features_do_not_depend_on_the_number_of_cores(tiny_encoder, monkeypatch):
    encoder = open_encoder(fetch_model(tiny_encoder))
    frames, threads = np.random.default_rng(0).integers(0, 256, (37, 32, 32, 3), np.uint8), torch.get_num_threads()
    together = encoder.embed(frames)
    encoder.streams = 1
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    np.testing.assert_allclose(encoder.embed(frames), together, atol=0 if encoder.precision != "bfloat16" else 0.05)
    assert len(np.unique(together, axis=0)) == 37 and torch.get_num_threads() == threads


def test_a_model_is_known_by_its_weights(tiny_encoder):
    copy, other = shutil.copytree(tiny_encoder, "copy"), save_tiny_encoder(Path("other"), seed=1)
    assert fetch_model(tiny_encoder).revision == fetch_model(copy).revision != fetch_model(str(other)).revision
    hub = fetch_model("facebook/dinov2-small")
    assert hub.revision == fetch_model(str(shutil.copytree(hub.folder, "from the hub"))).revision


def test_a_damaged_or_missing_model_is_a_clear_error(tiny_encoder):
    Path(shutil.copytree(tiny_encoder, "damaged"), "model.safetensors").write_bytes(b"half")
    with pytest.raises(UserError, match="Cannot load damaged"):
        open_encoder(fetch_model("damaged")).embed_each([])
    weights = Path(shutil.copytree(tiny_encoder, "partial"), "model.safetensors")
    save_file({name: x.clone() for name, x in load_file(weights).items() if "fc2" not in name}, weights)
    with pytest.raises(UserError, match=r"partial lacks weights, such as vision_model\..*fc2"):
        open_encoder(fetch_model("partial")).embed_each([])
    with pytest.raises(UserError, match=r"'\./no/such/folder' is not a folder"):
        fetch_model("./no/such/folder")
