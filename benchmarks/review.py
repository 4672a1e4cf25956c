"""From an edit in `vidcause review` to the new answers of 50 simulated videos of ten minutes. The aim is 3 s.

It times the three requests that a page makes. The baseline is the plainest way to the same answers: `vidcause run`.
"""

import argparse
import threading
import time
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from simulation import make_world, simulate
from timing import compare, project, vidcause
from vidcause.changeit.dataset import write_video_table
from vidcause.changeit.relevance import UNSCORED
from vidcause.config.reading import enter_workdir
from vidcause.review.app import create_app
from vidcause.tables.features import features_writer
from vidcause.tables.parquet import write_table

VIDEOS, SECONDS, WIDTH = 50, 600, 768
SHEET = """category,videos,initial,action,end,examples,features
phrases,videos,before,during,after,,
examples,videos,,,,examples.csv,
own,,,,,examples.csv,features
"""


def plant() -> list[list]:
    """The results up to training, for the first two categories. Returns each video's true intervals."""
    rng = np.random.default_rng(0)
    world, rows, truth = make_world(rng, WIDTH), [], []
    Path("sheet.csv").write_text(SHEET)
    Path("examples.csv").write_text("video_id,label,start_s,stop_s\n")
    Path("features").mkdir()
    for number in range(VIDEOS):
        lengths = 5 + rng.multinomial(SECONDS - 25, rng.dirichlet([8, 1, 3, 1, 8]))
        features, edges = simulate(world, np.repeat([0, 1, 2, 3, 0], lengths), rng), lengths.cumsum().tolist()
        truth.append(list(zip(("initial", "action", "end"), edges, edges[1:], strict=False)))
        np.save(f"features/{number}.npy", features.astype(np.float16))
        with features_writer(path := Path(f"results/planted/{number}.parquet"), "float32") as append:
            append(features)
        about = {"video_id": str(number), "key": str(number), "status": "kept", "duration_s": SECONDS}
        rows.append(about | {"features": str(path)})
    for name, guides in {"phrases": world.guides, "examples": {}}.items():
        folder = Path("results/changeit", name)
        table = write_video_table(folder / "videos.parquet", rows, {})
        write_table(folder / "relevance.parquet", table[["video_id"]].assign(**UNSCORED))
        save_file(guides, folder / "guides.safetensors")
    return truth


def edit_times(client, category: str, truth: list[list]) -> list[float]:
    """Of each edit, after the page has been opened. Each labels one more video."""
    times, address = [], f"/review/{category}"
    opened = time.perf_counter()
    client.get(f"{address}/answers?key=key")
    for thread in threading.enumerate():
        if "_warm_up" in thread.name:
            thread.join()
    print(f"{category}: ready {time.perf_counter() - opened:.2f} s after the page is opened")
    for number, marks in enumerate(truth):
        wall, cpu = time.perf_counter(), time.process_time()
        edit = {"video": str(number), "before": None, "after": marks}
        client.put(f"{address}/labels", json=edit, headers={"Origin": "http://localhost"})
        assert client.get(f"{address}/labels").json["videos"][0]["given"]
        assert len(client.get(f"{address}/answers").json["offered"]) == VIDEOS - number - 1
        times.append(time.perf_counter() - wall)
        print(f"{category}, edit {number + 1}: {times[-1]:5.2f} s   CPU {time.process_time() - cpu:5.2f} s", flush=True)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-baseline", action="store_true")
    parser.add_argument("--edits", type=int, default=5)
    arguments = parser.parse_args()
    with project({"changeit": {"categories": "sheet.csv", "methods": ["guided"]}}):
        truth = plant()[: arguments.edits]
        client = create_app(enter_workdir(Path(), None), "key").test_client()
        times = {category: edit_times(client, category, truth) for category in ("examples", "phrases")}
        print(f"The slowest edit took {max(map(max, times.values())):.2f} s.")
        if not arguments.no_baseline:
            target = "results/changeit/own/guided/predictions.parquet"
            vidcause("run", target)
            with Path("examples.csv").open("a") as table:
                table.write(f"{arguments.edits},none,,\n")
            compare("New answers after an edit, from examples", vidcause("run", target).wall_s, times["examples"][-1])


if __name__ == "__main__":
    main()
