"""A project of drawn videos, in which a picture goes from red through yellow to green, and blue comes later."""

from pathlib import Path

import numpy as np
import yaml

from support.quick_encoder import QuickEncoder
from vidcause.media.video.drawing import write_video

COLOURS = {"red": (220, 30, 30), "yellow": (230, 220, 30), "green": (30, 200, 30), "blue": (30, 30, 230)}
HTML = "<img src=x onerror=window.hacked=1>"
# When yellow starts. It lasts 4 s, with 3 s of red before it and of green after it, and 4 s of blue come 12 s later.
STARTS = {"a": 5, "b": 9, "c": 7, f"={HTML}": 11, "scored": 6, "plain": None}
SECONDS = 30
SHEET = "category,videos,initial,action,end,annotations,notes\nripen,videos,red,yellow,green,truth.csv,mine\n"


class ColourEncoder(QuickEncoder):
    """A phrase that names a colour is like a picture of it."""

    def embed_texts(self, texts):
        rows = super().embed_texts(texts)
        for row, text in zip(rows, texts, strict=True):
            for colour in COLOURS.keys() & set(text.lstrip("=").split()):
                row[:] = self.embed_pictures(np.full((1, 16, 16, 3), COLOURS[colour]))[0]
        return rows


def draw(path, start, seed):
    rng = np.random.default_rng(seed)
    pictures = rng.integers(70, 186, (SECONDS, 4, 4, 3))
    if start is not None:
        for colour, (first, stop) in zip(COLOURS.values(), [(-3, 0), (0, 4), (4, 7), (12, 16)], strict=True):
            pictures[start + first : start + stop] = 0.2 * pictures[start + first : start + stop] + 0.8 * np.array(
                colour
            )
    write_video(path, pictures.astype(np.uint8).repeat(16, 1).repeat(16, 2).repeat(2, 0), 2)


def write_project(folder: Path):
    for seed, (name, start) in enumerate(STARTS.items()):
        draw(folder / f"videos/{name}.mp4", start, seed)
    (folder / "sheet.csv").write_text(SHEET)
    (folder / "truth.csv").write_text("video_id,label,start_s,stop_s\nscored,action,6,10\n")
    changeit = {"categories": "sheet.csv", "methods": ["guided"], "training": {"seeds": 1}}
    (folder / "config.yaml").write_text(yaml.safe_dump({"encoder": "review.drawn:ColourEncoder", "changeit": changeit}))
