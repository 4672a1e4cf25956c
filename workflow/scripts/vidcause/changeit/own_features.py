"""A user's own features, brought to a row a second."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from vidcause.errors import UserError
from vidcause.media.video.timeline import count_seconds


def each_second(rows: np.ndarray, fps: float) -> np.ndarray:
    """Row i covers i / fps to (i + 1) / fps. A second is the mean of the rows whose middle lies in it.

    Where there is less than a row a second, it is the row that covers its own middle.
    """
    if fps == 1:
        return rows
    seconds = np.arange(count_seconds(len(rows) / fps))
    if fps < 1 or not len(seconds):
        return rows[((seconds + 0.5) * fps + 1e-9).astype(int).clip(max=len(rows) - 1)]
    edges = np.ceil(np.append(seconds, len(seconds)) * fps - 0.5 - 1e-9).astype(int).clip(max=len(rows))
    sums = np.add.reduceat(rows[: edges[-1]], edges[:-1], dtype=np.float32)
    return (sums / np.diff(edges)[:, None]).astype(rows.dtype)


def refuse_ragged(widths: Mapping[str, int]) -> None:
    """`widths` are by file or video."""
    counts = Counter(widths.values())
    if len(counts) > 1:
        usual, count = counts.most_common(1)[0]
        like, odd = (next(name for name, width in widths.items() if (width == usual) == same) for same in (True, False))
        turned = " If time is their second axis, transpose them." if count <= len(widths) / 2 else ""
        raise UserError(f"{odd} is {widths[odd]} wide, and {like} is {usual}. A category needs one width.{turned}")
