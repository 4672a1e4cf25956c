from pathlib import Path

import pandas as pd

from vidcause.planning.changeit import is_small
from vidcause.tables.parquet import write_table


def test_a_category_of_under_an_hour_is_small_and_so_is_one_not_yet_listed():
    videos = Path("videos.parquet")
    assert is_small(videos)
    for durations, small in (([1800, None, 1799], True), ([None], True), ([], True), ([1800, None, 1800], False)):
        write_table(videos, pd.DataFrame({"duration_s": durations}))
        assert is_small(videos) == small
