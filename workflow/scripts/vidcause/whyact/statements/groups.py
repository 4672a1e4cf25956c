"""Like reasons for one action, as groups: why people clean."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from vidcause.tables.sheets import write_rows
from vidcause.whyact.mining.actions import ACTION
from vidcause.whyact.mining.similar import Embed, cluster_reasons
from vidcause.whyact.mining.tagging import base_form

MAX_CLUSTERED = 2000  # of an action's reasons, since clustering takes the square of their number
QUOTES_IN_SHEET, REASONS_IN_SHEET = 3, 10


def name_groups(reasons: Sequence[str], embed: Embed, min_cosine: float) -> list[str]:
    """For each reason, the most central one of its group, in small letters."""
    counts = Counter(reason.lower() for reason in reasons)
    texts = sorted(counts, key=lambda text: (-counts[text], len(text), text))
    if len(texts) < 2:
        return [reason.lower() for reason in reasons]
    vectors = dict(zip(texts, embed(texts), strict=True))

    def known(some: Sequence[str]) -> np.ndarray:
        return np.array([vectors[text] for text in some])

    names: dict[str, str] = {}
    for group in cluster_reasons({text: counts[text] for text in texts[:MAX_CLUSTERED]}, known, min_cosine):
        closeness = known(group) @ (known(group).T @ [counts[text] for text in group])
        names |= dict.fromkeys(group, group[int(closeness.round(4).argmax())])  # of equals, the shortest
    centres = sorted(set(names.values()))
    table = known(centres)
    for text in texts[MAX_CLUSTERED:]:  # the rest join the nearest group, if it is near enough
        cosines = table @ vectors[text]
        names[text] = centres[int(cosines.argmax())] if cosines.max() >= min_cosine else text
    return [names[reason.lower()] for reason in reasons]


def action_names(statements: pd.DataFrame) -> pd.Series:
    """Such as "put on", or "not iron" where the speaker says why they do not."""
    parts = zip(statements.negated, statements.verb, statements.particle.fillna(""), strict=True)
    return pd.Series([f"{'not ' * no}{verb} {word}".strip() for no, verb, word in parts], statements.index, str)


def with_groups(statements: pd.DataFrame, embed: Embed, min_cosine: float) -> pd.DataFrame:
    groups = pd.Series("", statements.index, str)
    for _, reasons in statements.reason.groupby(action_names(statements)):
        groups[reasons.index] = name_groups(reasons.tolist(), embed, min_cosine)
    return statements.assign(group=groups)


def group_rows(statements: pd.DataFrame) -> list[dict]:
    """The most explained action first, and its most given reason. Quotes come surest first, each once."""
    table = statements.assign(name=action_names(statements)).sort_values("confidence", ascending=False, kind="stable")
    rows: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for name, group, video, reason in zip(table["name"], table.group, table.video_id, table.reason, strict=True):
        rows.setdefault((name, group), []).append((video, reason))
    totals = Counter(table["name"])
    return [
        {
            "action": name,
            "group": group,
            "count": len(said),
            "videos": len({video for video, _ in said}),
            "quotes": list(dict.fromkeys(reason for _, reason in said)),
        }
        for (name, group), said in sorted(rows.items(), key=lambda row: (-totals[row[0][0]], row[0][0], -len(row[1])))
    ]


def write_sheet(path: Path, groups: list[dict]) -> None:
    """As `whyact.actions` reads it: each action's commonest reasons, beside quotes from which to word them better."""
    rows: list[list[object]] = [["action", "reasons", "count", "videos", "quotes"]]
    written: Counter[str] = Counter()
    for group in groups:
        action, verb = group["action"], group["action"].partition(" ")[0]
        written[action] += 1
        is_listable = ACTION.fullmatch(action) and verb != "not" and base_form(verb) in (verb, None)
        if is_listable and written[action] <= REASONS_IN_SHEET:
            quotes = " | ".join(map(_cell, group["quotes"][:QUOTES_IN_SHEET]))
            rows.append([action, _cell(group["group"]), group["count"], group["videos"], quotes])
    write_rows(path, rows, "utf-8-sig")


def _cell(text: str) -> str:
    return text.replace("|", "/").lstrip("=+-@ ")  # or a spreadsheet would run it
