"""Which frames show a category's predictions."""

import pandas as pd

from vidcause.media.video.stills import Wanted

NOT_FOUND = "change not found"  # why a video has no frames in an export


def predicted_stills(videos: pd.DataFrame, answers: pd.DataFrame) -> list[Wanted]:
    """From videos.parquet and one prediction for each video."""
    return [
        Wanted(
            row.video_id,
            row.key,
            row.path if isinstance(row.path, str) else None,
            (row.initial_s, row.action_s, row.end_s),
        )
        for row in videos.merge(answers, on="video_id").itertuples()
    ]
