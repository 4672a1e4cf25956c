from pathlib import Path

import numpy as np
import pandas as pd

from vidcause.report.parts import STATEMENTS
from vidcause.report.site import Site
from vidcause.report.statements import write_page
from vidcause.tables.parquet import write_table
from vidcause.whyact.jobs.collect_statements import STATEMENT_COLUMNS
from vidcause.whyact.mining.actions import read_actions
from vidcause.whyact.mining.base_forms import check_base_forms
from vidcause.whyact.mining.tables import as_table
from vidcause.whyact.statements import groups

TOPICS = ("dirt", "guest", "sun")


def embed(texts):
    return np.array([[topic in text for topic in TOPICS] for text in texts], float)


def table(*rows):
    fixed = {"time_s": 1, "start_s": 0, "stop_s": 3, "confidence": 0.8, "action": "<b>does it"}
    names = ("video_id", "verb", "particle", "negated", "reason")
    given = as_table([fixed | dict(zip(names, row, strict=True)) for row in rows], STATEMENT_COLUMNS)
    return groups.with_groups(given, embed, 0.6)


SAID = [
    ("a", "clean", None, False, "It is dirty"),
    ("b", "clean", None, False, "to get all the dirt out"),
    ("b", "clean", None, False, "=guests | friends come"),
    ("b", "clean", None, True, "it is dirty anyway"),
    ("a", "put", "on", False, "the sun is out"),
]


def test_like_reasons_of_one_action_are_counted_together_and_make_a_sheet():
    rows = groups.group_rows(table(*SAID))
    assert [(row["action"], row["count"], row["videos"]) for row in rows] == [
        ("clean", 2, 2),
        ("clean", 1, 1),
        ("not clean", 1, 1),
        ("put on", 1, 1),
    ]
    assert rows[0]["quotes"] == ["It is dirty", "to get all the dirt out"]
    groups.write_sheet(Path("a.csv"), rows)
    actions = read_actions(Path("a.csv"))
    assert actions == {"clean": ("it is dirty", "guests / friends come"), "put on": ("the sun is out",)}
    check_base_forms(actions, Path("a.csv"))


def test_past_the_limit_a_reason_joins_its_nearest_group(monkeypatch):
    monkeypatch.setattr(groups, "MAX_CLUSTERED", 2)
    names = groups.name_groups(["dirt", "guest", "much dirt", "a guest came", "the hot sun"], embed, 0.6)
    assert names == ["dirt", "guest", "dirt", "guest", "the hot sun"]


def test_the_page_shows_quotes_as_text_and_copes_with_none():
    site = Site(Path("report"))
    site.templates.globals |= {"is_demo": False, "category_names": [], "has_whyact": False, "has_statements": True}
    for rows, expected in (([], "No speaker was found"), (SAID, "<q>It is dirty</q>")):
        write_table(STATEMENTS, table(*rows))
        assert write_page(site, [STATEMENTS])["count"] == len(pd.read_parquet(STATEMENTS)) == len(rows)
        page = Path("report/statements.html").read_text()
        assert expected in page and "<b>does" not in page
