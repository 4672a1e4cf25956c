import gzip
import json
from pathlib import Path

import numpy as np
import pytest

from vidcause.errors import UserError
from vidcause.models import fetch_model
from vidcause.whyact.mining.actions import read_actions
from vidcause.whyact.mining.conceptnet import read_motives
from vidcause.whyact.mining.propose import propose, write_sheet
from vidcause.whyact.mining.settings import Proposal, Similarity
from vidcause.whyact.mining.similar import cluster_reasons, embedder


def edge(start, end, weight=1.0, relation="MotivatedByGoal"):
    facts = json.dumps({"weight": weight})
    return f"/a/[/r/{relation}/,/c/{start}/,/c/{end}/]\t/r/{relation}\t/c/{start}\t/c/{end}\t{facts}\n"


def by_first_letter(texts):
    return np.eye(128)[[ord(text[0]) for text in texts]]


def test_only_english_motives_are_read():
    edges = [
        edge("en/clean/v", "en/dirty/a", 2),
        edge("en/clean_house", "en/dirty"),
        edge("en/clean", "en/company_was_coming"),
        edge("en/clean", "en/soap", relation="HasPrerequisite"),
        edge("fr/nettoyer", "en/dirty"),
        edge("en/clean", "fr/sale"),
    ]
    Path("a.csv.gz").write_bytes(gzip.compress("".join(edges).encode()))
    assert read_motives(Path("a.csv.gz")) == {"clean": {"dirty": 3, "company was coming": 1}}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.gz", gzip.compress(edge("en/a", "en/b").encode())[:-12], "damaged or incomplete"),
        ("a.csv", b"action,reasons\n", "no English"),
        ("a.csv", b"\nedge\t/r/MotivatedByGoal\t/c/en/a\n", "line 2"),
    ],
    ids=["cut short", "another file", "bad line"],
)
def test_bad_files(name, content, message):
    Path(name).write_bytes(content)
    with pytest.raises(UserError, match=message):
        read_motives(Path(name))


def test_each_filter_of_table_1_removes_its_planted_action():
    three = {"a": 1, "b": 1, "c": 1}
    motives = {
        "clean": {"dust": 1, "dirt": 3, "=habit": 1},
        "cleaning": {"guests": 2},
        "eat": {"hungry": 1, "hunger": 1, "taste": 1},  # two, once merged
        "paint": three,
        "yawn": three,  # never spoken
    }
    clips = {"clean": 25, "eat": 99, "paint": 24, "go": 99, "see": 0}
    actions, counts = propose(clips, motives, by_first_letter, 0.6, Proposal())
    assert counts == {"initial": 5, "with_reasons": 3, "with_enough_reasons": 2, "with_enough_clips": 1}
    assert actions == {"clean": [["dirt", "dust"], ["guests"], ["=habit"]]}
    write_sheet(Path("a.csv"), actions, clips)
    assert read_actions(Path("a.csv")) == {"clean": ("dirt", "guests", "habit")}


def test_the_default_model_merges_the_papers_example():
    reasons = ["dirty", "remove dirt", "don't like dirtiness", "there dust", "dirtiness unpleasant"]
    reasons += ["dirt can make ill", "things cleaner", "messy", "company was coming"]
    settings = Similarity()
    groups = cluster_reasons(dict.fromkeys(reasons, 1), embedder(fetch_model(settings.model)), settings.min_cosine)
    print(groups)
    assert ["company was coming"] in groups
    assert any({"don't like dirtiness", "dirtiness unpleasant"} <= set(group) for group in groups)
