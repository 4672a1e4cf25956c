"""Which re-uploads of real clips are found, and whether any other take of the same scene is taken for one."""

from pathlib import Path

import pandas as pd

from inputs import ffmpeg, footage
from timing import project, test_data, vidcause

VERSIONS = {
    "remuxed.mkv": ["-c", "copy"],
    "small.mp4": ["-vf", "scale=320:-2", "-crf", 32],
    "trimmed.mp4": ["-ss", 1.5, "-vf", "scale=480:-2", "-crf", 28],
}
SECONDS = 15


def main() -> None:
    scenes = {
        "pouring": footage("pouring")[-40::5],
        "lamp": footage("lamp")[::10],
        "table": sorted((test_data() / "real/table/videos").glob("*.mp4"))[:4],
    }
    with project({"changeit": {"categories": "sheet.csv"}}):
        for scene, takes in scenes.items():
            Path(scene, "labels").mkdir(parents=True)
            Path(scene, "labels/take0.csv").write_text("0,0\n")
            for number, take in enumerate(takes):
                ffmpeg("-i", take, "-t", SECONDS, "-c", "copy", f"{scene}/take{number}.mp4")
            for name, options in VERSIONS.items():
                ffmpeg("-i", f"{scene}/take0.mp4", *options, f"{scene}/{name}")
        rows = "".join(f"{scene},{scene},a,b,c,{scene}/labels\n" for scene in scenes)
        Path("sheet.csv").write_text(f"category,videos,initial,action,end,annotations\n{rows}")
        files = [f"results/changeit/{scene}/videos.parquet" for scene in scenes]
        vidcause("run", *files)
        table = pd.concat(map(pd.read_parquet, files)).query("video_id != 'take0'")
    for kind, rows in table.groupby(table.video_id.str.rstrip("0123456789")):
        print(f"{kind:<8} {rows.held_out.sum()} of {len(rows)} held out")


if __name__ == "__main__":
    main()
