"""A features file: `time_s` and an `embedding` for each second, in float16 unless it is a user's own."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import DTypeLike

from vidcause import trace
from vidcause.errors import UserError
from vidcause.files import atomic

ROWS_A_GROUP = 1024


def copy_path(features: Path, copy: int) -> Path:
    """Augmented copies, counted from 1, lie beside the plain file."""
    return features.with_suffix(f".copy{copy}.parquet") if copy else features


@contextmanager
def features_writer(
    path: Path, precision: str, dtype: DTypeLike = np.float16
) -> Iterator[Callable[[np.ndarray], None]]:
    """Yield a function that appends rows. The file appears only if the block succeeds."""
    held: list[np.ndarray] = []
    writer, written = None, 0

    def flush() -> None:
        nonlocal writer, written
        rows = np.concatenate(held).astype(dtype)
        if not np.isfinite(rows).all():
            raise UserError("The encoder gave values that are not finite in float16. Try `precision: float32`.")
        columns = {
            "time_s": np.arange(written, written + len(rows), dtype=np.int32),
            "embedding": pa.FixedSizeListArray.from_arrays(rows.ravel(), rows.shape[1]),
        }
        table = pa.table(columns, metadata={"precision": precision})
        # Embeddings neither repeat nor compress.
        options = {"use_dictionary": False, "compression": "none", "write_page_checksum": True}
        writer = writer or stack.enter_context(pq.ParquetWriter(partial, table.schema, **options))
        writer.write_table(table)
        written += len(rows)
        held.clear()

    def append(rows: np.ndarray) -> None:
        held.append(rows)
        if sum(map(len, held)) >= ROWS_A_GROUP:
            flush()

    with atomic(path) as partial, ExitStack() as stack:
        yield append
        if held:
            flush()


def read_features(path: Path) -> np.ndarray:
    """Seconds × width."""
    trace.relies_on([path])
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            column = file.read(["embedding"], use_threads=False)["embedding"].combine_chunks()
    except (OSError, pa.ArrowException):
        raise UserError(f"{path} is missing or damaged. Delete it if it is there; the next run rebuilds it.") from None
    return np.asarray(column.flatten()).reshape(len(column), -1)


def read_precision(path: Path) -> str:
    return str(pq.read_schema(path).metadata[b"precision"].decode())


def read_shape(path: Path) -> tuple[int, int]:
    return pq.read_metadata(path).num_rows, pq.read_schema(path).field("embedding").type.list_size
