import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from transformers import AutoModel
from transformers.models.auto.image_processing_auto import AutoImageProcessor

from support.models import save_tiny_encoder
from vidcause.changeit.scenes import Scene, draw_apple, draw_juice
from vidcause.changeit.similarity import unit
from vidcause.errors import UserError
from vidcause.media.drawing import write_video
from vidcause.media.encoders import ImageEncoder, embed_texts
from vidcause.media.seconds import Request, sample_seconds
from vidcause.models import fetch_model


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
    ours = from_video(ImageEncoder(model), pictures)

    network, processor = AutoModel.from_pretrained(model.folder), AutoImageProcessor.from_pretrained(model.folder)
    pixels = processor([Image.fromarray(picture) for picture in pictures], return_tensors="pt")
    with torch.no_grad():
        theirs = getattr(network, "get_image_features", network)(**pixels).pooler_output.numpy()
    assert (unit(ours) * unit(theirs)).sum(1).min() > 0.97  # the video's compression is in this gap
    assert model.reads_text == ("dinov2" not in name)
    if name == "clip":
        assert len({row.tobytes() for row in embed_texts(model, ["an apple", "an egg"])}) == 2
    if "siglip" in name:
        assert (unit(ours) @ unit(embed_texts(model, ["A red apple", "Orange juice"])).T).argmax(1).tolist() == [0, 1]


def test_xclip_gives_a_row_a_second_whose_mean_is_the_clips_embedding(pictures):
    encoder = ImageEncoder(fetch_model("microsoft/xclip-base-patch32"), "float32")
    frames = np.stack([encoder.geometry.fit(pictures[second // 4 % 2]) for second in range(9)])
    rows = encoder.embed(frames)
    pixels = (torch.from_numpy(frames[:8]).to(encoder.device).permute(0, 3, 1, 2) - encoder.mean) / encoder.std
    with torch.no_grad():
        clip = encoder.network.get_video_features(pixel_values=pixels[None]).pooler_output[0].cpu()
    assert rows.shape == (9, 512)
    np.testing.assert_allclose(rows[:8].mean(0), clip, atol=1e-3)


def test_bfloat16_stays_close_to_float32(pictures):
    model = fetch_model("facebook/dinov2-small")
    exact, fast = (from_video(ImageEncoder(model, precision), pictures[:1]) for precision in ("float32", "bfloat16"))
    assert (unit(exact) * unit(fast)).sum() >= 0.99 and not np.array_equal(exact, fast)


def test_a_model_is_known_by_its_weights(tiny_encoder):
    copy, other = shutil.copytree(tiny_encoder, "copy"), save_tiny_encoder(Path("other"), seed=1)
    assert fetch_model(tiny_encoder).revision == fetch_model(copy).revision != fetch_model(str(other)).revision


def test_a_damaged_or_missing_model_is_a_clear_error(tiny_encoder):
    Path(shutil.copytree(tiny_encoder, "damaged"), "model.safetensors").write_bytes(b"half")
    with pytest.raises(UserError, match="Cannot load damaged"):
        ImageEncoder(fetch_model("damaged"))
    with pytest.raises(UserError, match=r"'\./no/such/folder' is not a folder"):
        fetch_model("./no/such/folder")
