"""Makes the demo's vlogs from resources/demo/vlogs.yaml."""

from pathlib import Path

import yaml

from vidcause import job
from vidcause.whyact.mining.demo import write_vlog


def main(script: Path, out: Path) -> None:
    for seed, (name, vlog) in enumerate(yaml.safe_load(script.read_bytes()).items()):
        write_vlog(out / f"{name}.mp4", seed=seed, **vlog)


if __name__ == "__main__":
    job.run(main)
