"""Draws the demo: short untrimmed videos of two changes amid clutter, with the labels that they were drawn from."""

from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from vidcause import trace
from vidcause.changeit.annotations import ACTION, BACKGROUND, END, INITIAL
from vidcause.changeit.scenes import Scene, draw_apple, draw_clutter, draw_juice
from vidcause.files import write_json
from vidcause.media.video.drawing import write_video
from vidcause.tables.sheets import write_rows

CHANGES: dict[str, Callable[[Scene, int, float], None]] = {"apple": draw_apple, "juice": draw_juice}
VIDEOS = {"test": 5, "train": 5, "unrelated": 2}  # the encoder's time for these decides how long the demo takes
FPS = 5
Shot = tuple[int, int]  # label, seconds


def script(rng: np.random.Generator, relevant: bool) -> list[Shot]:
    """Most of the clutter comes first or last, so that a guess by position fails."""
    if not relevant:
        return [(BACKGROUND, 3)] * 3
    shots = [(label, int(rng.integers(2, 4))) for label in (INITIAL, ACTION, END)]
    shots = [(BACKGROUND, 1), *shots] if rng.random() < 0.5 else [*shots, (BACKGROUND, 1)]
    at = 0 if shots[0][0] != BACKGROUND else len(shots)
    return [*shots[:at], (BACKGROUND, 3), (BACKGROUND, int(rng.integers(2, 4))), *shots[at:]]


def pictures(category: str, shots: list[Shot], rng: np.random.Generator) -> Iterator[np.ndarray]:
    setting = int(rng.integers(2**32))
    for label, seconds in shots:
        seed = setting if label != BACKGROUND else int(rng.integers(2**32))
        for frame in range(seconds * FPS):
            scene = Scene(seed)
            (draw_clutter if label == BACKGROUND else CHANGES[category])(scene, label, (frame + 0.5) / (seconds * FPS))
            shake = np.array([[1, 0, rng.normal(0, 0.7)], [0, 1, rng.normal(0, 0.7)]])
            picture = scene.picture()
            yield cv2.warpAffine(picture, shake, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def main(record: Path) -> None:
    for seed, category in enumerate(CHANGES):
        rng, folder = np.random.default_rng(seed), record.with_suffix("") / category
        for kind, count in VIDEOS.items():
            for number in range(1, count + 1):
                shots = script(rng, relevant=kind != "unrelated")
                write_video(trace.makes(folder / f"videos/{kind}-{number}.mp4"), pictures(category, shots, rng), FPS)
                file = folder / f"annotations/{kind}-{number}.fps1.csv"
                if kind == "test" and not trace.makes(file, editable=True).exists():
                    write_rows(file, enumerate(label for label, seconds in shots for _ in range(seconds)))
    write_json(record, {"categories": list(CHANGES)})
