"""Tables of predictions that were made anywhere."""

import pandas as pd

from vidcause.changeit.labels import PHASES, TIMES, plain_id
from vidcause.errors import UserError
from vidcause.tables import labels
from vidcause.tables.numbers import Numbers
from vidcause.tables.records import Source, describe_source, read_records

WORDS = ["category", "method", "seed", "label", "given"]
OTHER_NAMES = {
    "video_id": labels.OTHER_NAMES["video_id"],
    "method": "model",
    "initial_s": "initial",
    "action_s": "action time_s time second",
    "end_s": "end",
    "action_start_s": f"action_start start_s {labels.OTHER_NAMES['start_s']}",
    "action_stop_s": "action_stop action_end_s action_end stop_s stop stop_time end_time end_sec to t_end",
    "confidence": "score probability",
}
ALIASES = {alias: column for column, aliases in OTHER_NAMES.items() for alias in aliases.split()}


def read_predictions(source: Source) -> pd.DataFrame:
    """With every column of WORDS and TIMES, and `confidence`. A second that is not given is its interval's middle."""
    records = read_records(source, ["video_id"], [*WORDS, *TIMES, "confidence"], ALIASES)
    numbers = Numbers(cells[column] for _, cells in records for column in (*TIMES, "confidence"))
    # Beside a start alone, `end` is where the interval ends, and not the end state.
    ends_interval = not any(cells["action_stop_s"] for _, cells in records) and any(
        cells["action_start_s"] for _, cells in records
    )
    rows = []
    for where, cells in records:
        if ends_interval:
            cells |= {"action_stop_s": cells["end_s"], "end_s": ""}
        try:
            rows.append(_read_row(cells, numbers))
        except ValueError as error:
            raise labels.problem(where, error) from None
    table = pd.DataFrame(rows, columns=["video_id", *WORDS, *TIMES, "confidence"])
    table = table.astype(dict.fromkeys([*TIMES, "confidence"], float))
    if records and table[[*TIMES, "confidence"]].isna().all(axis=None):
        raise UserError(
            f"{describe_source(source)} has nothing to score. Give `action_s`, `action_start_s` and `action_stop_s`, "
            "`initial_s`, `end_s` or `confidence`."
        )
    return table


def best_answers(predictions: pd.DataFrame) -> pd.DataFrame:
    """Each video's most confident row, with the columns that the table fills. In a label table, a row is one phase."""
    ranked = predictions.sort_values("confidence", ascending=False, kind="stable").groupby("video_id", as_index=False)
    return ranked.first(skipna=(predictions.label != "").any()).dropna(axis="columns", how="all")


def _read_row(cells: dict[str, str], numbers: Numbers) -> dict[str, object]:
    times = {column: numbers.seconds(cells[column]) for column in TIMES}
    for phase in PHASES:
        start, stop = times[f"{phase}_start_s"], times[f"{phase}_stop_s"]
        if start is None and stop is None:
            continue
        if start is None or stop is None or stop < start:
            raise ValueError("an interval needs a start, and a stop that is not before it")
        if times[f"{phase}_s"] is None:
            times[f"{phase}_s"] = (start + stop) / 2
    if cells["label"]:
        label = labels.read_label(cells["label"])
        times = {column.replace("action", label): time for column, time in times.items() if "action" in column}
    given = cells["given"].lower() in ("true", "1")
    ids = {"video_id": plain_id(labels.unguarded(cells["video_id"])), "category": labels.plain_word(cells["category"])}
    return (
        cells | dict.fromkeys(TIMES) | times | ids | {"given": given, "confidence": numbers.number(cells["confidence"])}
    )
