"""Video files to stored features, as whole processes: Snakemake against the usual script.

python benchmarks/features.py [NUMBER_OF_VLOG_CLIPS]
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from timing import best_of, compare, snakemake, test_data
from vidcause.changeit.similarity import unit
from vidcause.config import Config
from vidcause.media.feature_files import read_features

USUAL_SCRIPT = """
import subprocess, sys, numpy, torch, transformers
device = "cuda" if torch.cuda.is_available() else "cpu"
model = transformers.AutoModel.from_pretrained(sys.argv[1]).eval().to(device)
for path in sys.argv[2:]:
    options = "-vf fps=1,scale=224:224 -f rawvideo -pix_fmt rgb24 -".split()
    raw = subprocess.check_output(["ffmpeg", "-nostdin", "-v", "error", "-i", path, *options])
    frames = torch.frombuffer(bytearray(raw), dtype=torch.uint8).view(-1, 224, 224, 3).permute(0, 3, 1, 2)
    with torch.no_grad():
        rows = [model.get_image_features(b.to(device) / 127.5 - 1).pooler_output.cpu() for b in frames.split(16)]
    numpy.save(path + ".npy", torch.cat(rows).numpy())
"""


def race(name: str, files: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "videos").mkdir()
        links = [folder / "videos" / file.name for file in files]
        for link, file in zip(links, files, strict=True):
            link.symlink_to(file)
        (folder / "sheet.csv").write_text("category,videos,initial,action,end\nall,videos,a,b,c\n")
        config = {"changeit": {"categories": "sheet.csv"}}
        usual = [sys.executable, "-c", USUAL_SCRIPT, Config().encoder, *links]
        baseline_s = best_of(partial(subprocess.run, usual, check=True, capture_output=True), 1)
        ours_s = best_of(partial(snakemake, folder, config, "results/changeit/all/videos.parquet"), 1)

        table = pd.read_parquet(folder / "results/changeit/all/videos.parquet").query("status == 'kept'")
        pairs = [
            (read_features(folder / row.features), np.load(folder / f"{row.path}.npy")) for row in table.itertuples()
        ]
        cosines = np.concatenate(
            [(unit(ours[: len(theirs)]) * unit(theirs[: len(ours)])).sum(1) for ours, theirs in pairs]
        )
        compare(
            f"{name}: {len(cosines)} s, {table.precision.iloc[0]}, median cosine {np.median(cosines):.3f}",
            baseline_s,
            ours_s,
        )


if __name__ == "__main__":
    footage, clips = test_data() / "footage", int(sys.argv[1]) if len(sys.argv) > 1 else 70
    youtube = sorted(footage.glob("youtube/*.mp4"))
    race("One file", youtube[-1:])
    race("Many files", youtube + sorted(footage.glob("vlogs/*.mp4"))[:clips])
