"""Draws a located change: its three frames above a timeline of the evidence."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from vidcause.changeit.sheet import STATE_NAMES
from vidcause.errors import UserError
from vidcause.files import atomic

if TYPE_CHECKING:
    from vidcause.api.changes import Change

FORMATS = ("jpg", "jpeg", "png", "webp", "svg", "pdf")
COLOURS = {"initial": "#0072b2", "action": "#e69f00", "end": "#009e73"}  # Okabe and Ito's, safe for colour blindness
WIDTH = 10  # inches


def picture_format(path: Path) -> str:
    if (name := path.suffix.lower().removeprefix(".")) not in FORMATS:
        raise UserError(f"{path}: a picture's name ends in one of {', '.join(FORMATS)}.")
    return name


def save_picture(change: "Change", path: Path) -> None:
    from matplotlib.figure import Figure  # slow to import, and many calls draw nothing

    height, width = change.action.frame.shape[:2]
    heights = [min(4.5, WIDTH / 3 * height / width) + 0.3, 1.85]
    figure = Figure((WIDTH, sum(heights) + 0.4), layout="constrained")
    grid = figure.add_gridspec(2, height_ratios=heights)
    above, below = map(figure.add_subfigure, (grid[0], grid[1]))
    edges = np.arange(len(change.scores) + 1)
    columns = zip(change.moments.items(), change.evidence.T, above.subplots(1, 3), below.subplots(3), strict=True)
    for (state, moment), scores, frame, row in columns:
        frame.imshow(moment.frame)
        spans = [span for occurrence in change.occurrences if (span := getattr(occurrence, state))]
        shown = any(span.time_s == moment.time_s for span in spans)
        frame.set_title(f"{STATE_NAMES[state]} {'at' if shown else 'not seen; closest at'} {moment.time_s} s")
        frame.set_axis_off()
        # Some methods' scores differ only in the third decimal, so each row spans its own range.
        shape = (scores - scores.min()) / (np.ptp(scores) or 1)
        for span in spans:
            row.axvspan(span.start_s, span.stop_s, color=COLOURS[state], alpha=0.18, linewidth=0)
        row.stairs(shape, edges, fill=True, color=COLOURS[state])
        row.axvline(moment.time_s + 0.5, color="black", linewidth=1.5)
        row.set(xlim=(0, edges[-1]), ylim=(0, 1.1), yticks=[], xlabel="Seconds")
        row.set_ylabel(STATE_NAMES[state], rotation=0, ha="right", va="center")
        row.spines[["top", "left", "right"]].set_visible(False)
        row.label_outer()
    verdict = (
        "not found, " if not change.found else f"{count} times, " if (count := len(change.occurrences)) > 1 else ""
    )
    figure.suptitle(f"{change.video_id[:80]}  ({verdict}confidence {change.confidence:.2f})", parse_math=False)
    with atomic(path) as partial:
        figure.savefig(partial, format=picture_format(path), dpi=120)
