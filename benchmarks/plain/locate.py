"""Zero-shot: the best ordered frames for three phrases, and a picture of them. Arguments: MODEL VIDEO PHRASE × 3"""

import sys

import torch
import transformers

from plain.features import DEVICE, embed, load, read_frames
from vidcause.changeit.ordering import best_triple


@torch.no_grad()
def locate(model, tokenizer, path: str, phrases: list[str]) -> torch.Tensor:
    tokens = tokenizer(phrases, padding="max_length", max_length=64, return_tensors="pt").to(DEVICE)
    frames, texts = read_frames(path), model.get_text_features(tokens["input_ids"]).pooler_output
    cosines = torch.cosine_similarity(embed(model, frames)[:, None], texts[None], dim=2)
    return frames[list(best_triple(cosines.cpu().numpy()))]


if __name__ == "__main__":
    from matplotlib.figure import Figure

    name, path, *phrases = sys.argv[1:]
    figure, found = Figure(), locate(load(name), transformers.AutoTokenizer.from_pretrained(name), path, phrases)
    for axes, frame in zip(figure.subplots(1, 3), found, strict=True):
        axes.imshow(frame)
    figure.savefig("plain.jpg")
