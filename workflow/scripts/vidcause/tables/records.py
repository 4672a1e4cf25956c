"""The rows of a user's table, whether it is a CSV file, a parquet file or a data frame."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from vidcause import trace
from vidcause.errors import UserError, first_line
from vidcause.paths import expand_home
from vidcause.tables.sheets import column_name, read_sheet

if TYPE_CHECKING:  # the Snakefile imports this module
    import pandas as pd

Source: TypeAlias = "Path | pd.DataFrame"
MAX_ROWS = 1_000_000


def as_source(table: "str | Source") -> Source:
    return expand_home(table) if isinstance(table, str | Path) else table


def describe_source(source: Source) -> str:
    return str(source) if isinstance(source, Path) else "The data frame"


def read_records(
    source: Source, required: Collection[str], optional: Collection[str], aliases: Mapping[str, str]
) -> list[tuple[str, dict[str, str]]]:
    """Each row as text, with every known column, after the words that say where it is."""
    if not isinstance(source, Path):
        return _frame_records(source, describe_source(source), required, optional, aliases)
    trace.reads(source)
    if not source.exists():
        raise UserError(f"{source} does not exist (relative paths start at {Path.cwd()}).")
    if source.suffix.lower() == ".parquet":
        return _frame_records(_read_parquet(source), str(source), required, optional, aliases)
    rows = read_sheet(source, required, optional, aliases=aliases, max_rows=MAX_ROWS)
    return [(f"{source}, line {line}", row) for line, row in rows]


def _read_parquet(path: Path) -> "pd.DataFrame":
    import pandas as pd
    import pyarrow as pa

    content = pa.BufferReader(path.read_bytes())
    try:
        return pd.read_parquet(content)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise UserError(f"{path} cannot be read as parquet ({first_line(error)}).") from None


def _frame_records(
    frame: "pd.DataFrame", name: str, required: Collection[str], optional: Collection[str], aliases: Mapping[str, str]
) -> list[tuple[str, dict[str, str]]]:
    if len(frame) > MAX_ROWS:
        raise UserError(f"{name} has {len(frame):,} rows; the limit is {MAX_ROWS:,}.")
    known = [*required, *optional]
    frame = frame.reset_index(drop=not any(frame.index.names)).rename(columns=lambda column: column_name(str(column)))
    for alias, column in aliases.items():
        frame = frame.rename(columns={alias: column}) if alias in frame and column not in frame else frame
    for column in known:
        if (count := list(frame.columns).count(column)) > 1 or (not count and column in required):
            raise UserError(
                f"{name} needs one column '{column}', and has {count}. The columns are: {', '.join(known)}."
            )
    rows = frame.loc[:, frame.columns.isin(known)].reindex(columns=known).astype("string").fillna("").to_numpy(object)
    return [
        (f"{name}, row {number}", {column: cell.strip() for column, cell in zip(known, row, strict=True)})
        for number, row in enumerate(rows, 1)
    ]
