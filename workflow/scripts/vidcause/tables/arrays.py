"""Features that users bring: one array of rows × width in a .npy, .npz, .safetensors or .parquet file."""

import io
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from vidcause.errors import UserError, first_line

SUFFIXES = frozenset({".npy", ".npz", ".parquet", ".safetensors"})
USUAL_NAMES = ("features", "feature", "feats", "embeddings", "embedding")
CLOCKS, IDS = ("time_s", "time", "timestamp", "second", "frame"), ("index", "video_id")  # columns that are no features
TENSOR_TYPES = {
    "F64": "<f8",
    "F32": "<f4",
    "F16": "<f2",
    "BF16": "<u2",
    "I64": "<i8",
    "I32": "<i4",
    "I8": "i1",
    "U8": "u1",
}
MAX_GB = 4


def read_array(path: Path, fps: float = 1) -> np.ndarray:
    """Nothing is ever unpickled. A file that has times must agree with `fps`."""
    if path.stat().st_size > MAX_GB * 1e9:
        raise UserError(f"{path} is larger than the limit of {MAX_GB} GB for one video's features.")
    readers: dict[str, Callable[..., Any]] = {".safetensors": _tensors, ".parquet": partial(_columns, fps=fps)}
    content = path.read_bytes()
    try:
        arrays = readers.get(path.suffix.lower(), _numpy_arrays)(content)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    except Exception as error:  # it is all in memory, and these readers meet damage with errors of a dozen kinds
        if "pickle" in str(error):
            raise UserError(
                f"{path} holds pickled objects or no array at all, and a pickle can run code when it is loaded. "
                "Save one array of numbers: np.save(file, np.stack(rows))."
            ) from None
        raise UserError(f"{path} cannot be read as {path.suffix}, and may be damaged ({first_line(error)}).") from None
    return checked_array(_choose(path, arrays), str(path))


def checked_array(values: Any, name: str) -> np.ndarray:
    """Rows × width, finite, in float16 if it is that already and else in float32."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise UserError(f"{name}: the rows differ in width.") from None
    if array.dtype.kind not in "fiub":
        raise UserError(f"{name} holds {array.dtype.name} values, not numbers.")
    rows = array.squeeze() if array.ndim > 2 else array  # batches of one, and pooled grids of 1 × 1
    if rows.ndim != 2 or not rows.shape[1]:
        raise UserError(f"{name} has the shape {array.shape}. Features need two axes: time, then width.")
    with np.errstate(over="ignore"):
        rows = np.ascontiguousarray(rows, np.float16 if rows.dtype == np.float16 else np.float32)
    if not (finite := np.isfinite(rows).all(1)).all():
        raise UserError(
            f"{name} has NaN or infinite values in {np.sum(~finite):,} rows, first in row {finite.argmin()}."
        )
    return rows


def _choose(path: Path, arrays: Mapping[str, np.ndarray]) -> np.ndarray:
    """The only array, the only matrix, or the one that is named as features usually are."""
    matrices = [name for name, array in arrays.items() if array.ndim > 1]
    for names in (list(arrays), matrices, [name for name in matrices if name.lower() in USUAL_NAMES]):
        if len(names) == 1:
            return arrays[names[0]]
    raise UserError(f"{path} holds {len(arrays)} arrays ({', '.join(arrays)[:200]}). Name one of them `features`.")


def _numpy_arrays(content: bytes) -> dict[str, np.ndarray]:
    loaded = np.load(io.BytesIO(content), allow_pickle=False)
    return {"": loaded} if isinstance(loaded, np.ndarray) else {name: np.asarray(x) for name, x in loaded.items()}


def _tensors(content: bytes) -> dict[str, np.ndarray]:
    """Read from their bytes, since NumPy has no bfloat16: it is the upper half of a float32."""
    from safetensors import deserialize

    arrays = {}
    for name, tensor in deserialize(content):
        if tensor["dtype"] in TENSOR_TYPES:
            array = np.frombuffer(tensor["data"], TENSOR_TYPES[tensor["dtype"]]).reshape(tensor["shape"])
            arrays[name] = (array.astype(np.uint32) << 16).view(np.float32) if tensor["dtype"] == "BF16" else array
    return arrays


def _columns(content: bytes, fps: float) -> dict[str, np.ndarray]:
    """Each column of lists, or else the columns of numbers side by side."""
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    table = pq.read_table(pa.BufferReader(content), use_threads=False)
    numeric = [
        field.name for field in table.schema if pa.types.is_floating(field.type) or pa.types.is_integer(field.type)
    ]
    if clock := next((name for name in numeric if name.lower() in CLOCKS), None):
        table = table.sort_by(clock)
    if "time_s" in numeric and len(times := table["time_s"].to_numpy()) > 1:
        lasts, covers = float(times[-1] - times[0]), (len(times) - 1) / fps
        if abs(lasts - covers) > 1:
            raise UserError(
                f"`time_s` spans {lasts:g} s, but the rows span {covers:g} s at {fps:g} a second. "
                "Set `changeit.features_fps` to their rate, and leave no row out."
            )
    arrays = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        if isinstance(column.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
            widths = pc.list_value_length(column).fill_null(0).to_numpy()
            if len(odd := np.flatnonzero(widths != widths[:1])):
                raise UserError(f"row {odd[0]} of '{name}' has {widths[odd[0]]} values, and row 0 {widths[0]}.")
            arrays[name] = pc.list_flatten(column).to_numpy().reshape(len(widths), widths.max(initial=1))
    plain = [name for name in numeric if name.lower() not in (*CLOCKS, *IDS) and not name.startswith("__index_level_")]
    return arrays or ({"": np.column_stack([table[name].to_numpy() for name in plain])} if plain else {})
