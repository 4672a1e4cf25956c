"""The usual script on OpenVINO with its defaults, and without torch. Arguments: MODEL VIDEO …

With no video, it converts the model into the working directory.
"""

import sys

import numpy as np

from plain.pipe import pipe_frames

sys.modules["openvino_telemetry"] = None  # OpenVINO then does without it
import openvino  # noqa: E402


def convert(name: str) -> None:
    import torch

    from plain.features import load

    tower = load(name).vision_model.cpu()
    example = {"pixel_values": torch.zeros(2, 3, 224, 224)}
    openvino.save_model(openvino.convert_model(tower, example_input=example, input=[-1, 3, 224, 224]), "tower.xml")


if __name__ == "__main__":
    name, *paths = sys.argv[1:]
    if not paths:
        convert(name)
    model = openvino.compile_model("tower.xml", "CPU")
    for path in paths:
        pixels = pipe_frames(path).transpose(0, 3, 1, 2)
        batches = np.split(pixels, range(16, len(pixels), 16))
        np.save(f"{path}.npy", np.concatenate([model(batch.astype(np.float32) / 127.5 - 1)[1] for batch in batches]))
