"""One ffmpeg call for each predicted frame. Arguments: the folder of a category's results"""

import subprocess
import sys

import pandas as pd

if __name__ == "__main__":
    videos = pd.read_parquet(f"{sys.argv[1]}/videos.parquet")
    for row in videos.merge(pd.read_parquet(f"{sys.argv[1]}/guided/predictions.parquet")).itertuples():
        for second in (row.initial_s, row.action_s, row.end_s):
            seek = ["-ss", str(second), "-i", row.path, "-frames:v", "1", f"./{row.video_id}.{second}.jpg"]
            subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *seek], check=True)
