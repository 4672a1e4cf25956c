"""Every WhyAct method with its default models, on the shortest of the published clips whose video is at hand."""

import argparse
import json
from contextlib import chdir
from pathlib import Path

from timing import test_data, vidcause
from vidcause import load_metrics
from vidcause.files import read_json, write_json
from vidcause.whyact.annotations import Record
from vidcause.whyact.methods import METHODS


def shortest(file: Path, count: int | None) -> dict[str, list[dict]]:
    clips = [(action, fields) for action, listed in read_json(file).items() for fields in listed]
    clips.sort(key=lambda pair: (record := Record.model_validate(pair[1])).time_e - record.time_s)
    chosen: dict[str, list[dict]] = {}
    for action, fields in clips[:count]:
        chosen.setdefault(action, []).append(fields)
    return chosen


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the project. A later run with more clips reuses its store")
    parser.add_argument("--dev", type=int, help="clips (default: all 30)")
    parser.add_argument("--test", type=int, help="clips (default: all 81)")
    parser.add_argument("--cores", default="all")
    options, data = parser.parse_args(), test_data() / "whyact/with_video"
    for part in ("dev", "test"):
        write_json(options.folder / f"labels/{part}.json", shortest(data / f"{part}.json", getattr(options, part)))
    with chdir(options.folder):
        whyact = {"annotations": "labels", "video_folder": str(data / "videos"), "methods": list(METHODS)}
        Path("config.yaml").write_text(json.dumps({"whyact": whyact}))
        print(vidcause("run", "results/whyact/metrics.json", "--cores", options.cores))
        for name, row in load_metrics("whyact")["methods"].items():
            low, high = (100 * bound for bound in row["interval"]["f1"])
            figures = f"accuracy {100 * row['accuracy']:5.1f}   F1 {100 * row['f1']:5.1f} ({low:.0f}–{high:.0f})"
            print(f"{name:<22} {row['clips']:3} clips   {figures}   mAP {100 * row['map']:5.1f}")
