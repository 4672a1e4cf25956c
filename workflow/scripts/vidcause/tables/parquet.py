"""Parquet tables of our own."""

from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

from vidcause.files import atomic

if TYPE_CHECKING:  # every decoding worker imports this module
    import pandas as pd


def write_table(path: Path, table: "pd.DataFrame") -> None:
    with atomic(path) as partial:
        table.to_parquet(partial, index=False, write_page_checksum=True)


def is_whole(path: Path) -> bool:
    """Whether a parquet file exists and every page of it passes its checksum."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            return sum(len(batch) for batch in file.iter_batches(1024, use_threads=False)) == file.metadata.num_rows
    except (OSError, pa.ArrowException):
        return False
