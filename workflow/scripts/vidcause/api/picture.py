"""Draws a located change: its three frames above a timeline of the evidence."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from vidcause.changeit.sheet import STATE_NAMES
from vidcause.errors import UserError
from vidcause.files import atomic

FORMATS = ("jpg", "jpeg", "png", "webp", "svg", "pdf")
COLOURS = {"initial": "#0072b2", "action": "#e69f00", "end": "#009e73"}  # Okabe and Ito's, safe for colour blindness
WIDTH = 10  # inches


class Panel(NamedTuple):
    """Of one phase."""

    frame: np.ndarray
    time_s: int
    spans: list[tuple[int, int]]  # one for each occurrence that shows the phase
    evidence: np.ndarray


def picture_format(path: Path) -> str:
    if (name := path.suffix.lower().removeprefix(".")) not in FORMATS:
        raise UserError(f"{path}: a picture's name ends in one of {', '.join(FORMATS)}.")
    return name


def save_picture(title: str, panels: dict[str, Panel], path: Path) -> None:
    from matplotlib.figure import Figure  # slow to import, and many calls draw nothing

    height, width = panels["action"].frame.shape[:2]
    heights = [min(4.5, WIDTH / 3 * height / width) + 0.3, 1.85]
    figure = Figure((WIDTH, sum(heights) + 0.4), layout="constrained")
    grid = figure.add_gridspec(2, height_ratios=heights)
    above, below = map(figure.add_subfigure, (grid[0], grid[1]))
    for (state, panel), frame, row in zip(panels.items(), above.subplots(1, 3), below.subplots(3), strict=True):
        shown = any(start <= panel.time_s < stop for start, stop in panel.spans)
        frame.imshow(panel.frame)
        frame.set_title(f"{STATE_NAMES[state]} {'at' if shown else 'not shown; closest at'} {panel.time_s} s")
        frame.set_axis_off()
        for start, stop in panel.spans:
            row.axvspan(start, stop, color=COLOURS[state], alpha=0.18, linewidth=0)
        # Some methods' scores differ only in the third decimal, so each row spans its own range.
        shape = (panel.evidence - panel.evidence.min()) / (np.ptp(panel.evidence) or 1)
        row.stairs(shape, fill=True, color=COLOURS[state])
        row.axvline(panel.time_s + 0.5, color="black", linewidth=1.5)
        row.set(xlim=(0, len(shape)), ylim=(0, 1.1), yticks=[], xlabel="Seconds")
        row.set_ylabel(STATE_NAMES[state], rotation=0, ha="right", va="center")
        row.spines[["top", "left", "right"]].set_visible(False)
        row.label_outer()
    figure.suptitle(title, parse_math=False)
    with atomic(path) as partial:
        figure.savefig(partial, format=picture_format(path), dpi=120)
