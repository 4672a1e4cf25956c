"""Makes the demo's vlogs from resources/demo/vlogs.yaml."""

from pathlib import Path

import yaml

from vidcause.files import write_json
from vidcause.whyact.mining.demo import write_vlog


def main(script: Path, folder: Path, out: Path) -> None:
    vlogs = yaml.safe_load(script.read_bytes())
    for seed, (name, vlog) in enumerate(vlogs.items()):
        write_vlog(folder / f"{name}.mp4", seed=seed, **vlog)
    write_json(out, list(vlogs))
