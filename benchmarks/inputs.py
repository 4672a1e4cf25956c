"""What the benchmarks run on. Each function writes into the working directory."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from simulation import WIDTH, changeit_lengths, make_world, simulate
from timing import test_data, vidcause
from vidcause.changeit.encoding import Stages
from vidcause.config.reading import enter_workdir
from vidcause.corpus.sources import local_video
from vidcause.corpus.video import Video
from vidcause.files import write_json
from vidcause.media.video.timeline import video_duration
from vidcause.media.words import Word
from vidcause.models import fetch_model
from vidcause.planning.changeit import Study
from vidcause.tables.features import features_writer
from vidcause.whyact.mining.demo import as_json3

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.models import save_tiny_encoder
from support.videos import noise_video

CATEGORY = Path("results/changeit/all")
CHANGEIT = {"categories": "sheet.csv"}
SIMULATED = "simulation:SimulatedEncoder"  # the encoder of `simulated_category`
TINY = "tiny"  # an encoder with random weights, which lets the other stages show


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, arguments)], check=True, capture_output=True)


def footage(kind: str) -> list[Path]:
    """The shortest first."""
    return sorted(sorted((test_data() / "footage" / kind).glob("*.mp4")), key=video_duration)


def looped(source: Path, seconds: float, target: Path) -> Path:
    """Copied, not encoded again."""
    target.parent.mkdir(exist_ok=True)
    ffmpeg("-stream_loop", -1, "-i", source, "-t", seconds, "-c", "copy", target)
    return target


def category(files: Iterable[Path] = (), tiny: bool = False) -> list[Path]:
    """A sheet with one category, whose folder `videos` gets a link to each file."""
    Path("sheet.csv").write_text("category,videos,initial,action,end\nall,videos,whole,cutting,cut\n")
    Path("videos").mkdir(exist_ok=True)
    for file in files:
        Path("videos", file.name).symlink_to(file)
    if tiny:
        save_tiny_encoder(Path(TINY))
    return sorted(Path("videos").iterdir())


def quick_encoder() -> str:
    """The name of an encoder that costs nothing, 32 wide."""
    shutil.copy(Path(__file__).parents[1] / "tests/support/quick_encoder.py", ".")
    return "quick_encoder:QuickEncoder"


def noise_videos(count: int, seconds: int) -> None:
    for seed in range(count):
        noise_video(Path(f"videos/{seed}.mp4"), seconds, seed, fps=1)


def plant_features(videos: Iterable[tuple[Video, np.ndarray]]) -> None:
    """Put these in the store, as if they had been encoded."""
    config = enter_workdir(Path(), None)
    stages = Stages([fetch_model(config.encoder)], Study(config).encoding())
    for video, rows in videos:
        write_json(stages.duration.store.path(video.key), {"value": len(rows)})
        with features_writer(stages.streams[0].paths(video)[0], "float32") as append:
            append(rows)


def simulated_category(count: int) -> int:
    """Videos of ChangeIt's lengths, half of them unrelated, as features and guides. Returns their seconds."""
    rng = np.random.default_rng(0)
    world, lengths = make_world(rng, WIDTH), changeit_lengths(count, rng)
    category()

    def video(number: int, length: int) -> tuple[Video, np.ndarray]:
        (file := Path(f"videos/{number}.mp4")).write_text(f"stands for video {number}")
        labels = np.repeat([0, 1, 2, 3, 0], rng.multinomial(length, rng.dirichlet([2, 1, 3, 1, 2]))) * (number % 2)
        return local_video(file), simulate(world, labels, rng)

    plant_features(map(video, range(count), lengths.tolist()))
    vidcause("run", CATEGORY / "guides.safetensors")
    return int(lengths.sum())


def published_transcripts(words_each: int) -> list[list[Word]]:
    """WhyAct's dev texts, joined. Each was picked for its hit, so little of them can be skipped."""
    clips = [clip for clips in json.loads((test_data() / "whyact/dev.json").read_bytes()).values() for clip in clips]
    rng = np.random.default_rng(0)
    parts = ("sentence_before", "sentence", "sentence_after")
    texts = " ".join(clip[part] for clip in rng.permutation(clips) for part in parts).split()
    starts = rng.exponential(0.35, words_each + 1).cumsum().tolist()
    return [list(map(Word, texts[n : n + words_each], starts, starts[1:])) for n in range(0, len(texts), words_each)]


def vlogs(count: int, words_each: int) -> list[Path]:
    """Real vlog footage in a loop, under captions of the published texts."""
    sources, transcripts = footage("vlogs")[::-1], published_transcripts(words_each)
    for number, words in enumerate(transcripts[:count]):
        video = looped(sources[number], words[-1].end_s + 1, Path(f"vlogs/{number}.mp4"))
        video.with_suffix(".json3").write_text(as_json3([words]))
    return sorted(Path("vlogs").glob("*.mp4"))
