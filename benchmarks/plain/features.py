"""An ffmpeg pipe at 1 fps, then the model in float32 and batches of 16. Arguments: MODEL VIDEO …"""

import sys

import numpy as np
import torch
import transformers

from plain.pipe import pipe_frames

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def load(name: str):
    return transformers.AutoModel.from_pretrained(name).eval().to(DEVICE)


def read_frames(path: str) -> torch.Tensor:
    return torch.from_numpy(pipe_frames(path))


@torch.no_grad()
def embed(model, frames: torch.Tensor) -> torch.Tensor:
    batches = frames.permute(0, 3, 1, 2).split(16)
    return torch.cat([model.get_image_features(batch.to(DEVICE) / 127.5 - 1).pooler_output for batch in batches])


if __name__ == "__main__":
    model = load(sys.argv[1])
    for path in sys.argv[2:]:
        np.save(f"{path}.npy", embed(model, read_frames(path)).cpu().numpy())
