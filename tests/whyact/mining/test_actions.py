import json
from pathlib import Path

import pytest

from vidcause.errors import UserError
from vidcause.whyact.mining.actions import read_actions
from vidcause.whyact.mining.base_forms import check_base_forms
from vidcause.whyact.mining.particles import find_actions


def read(text):
    Path("a.csv").write_text(text)
    return read_actions(Path("a.csv"))


def test_the_default_sheet_is_the_published_one(test_data):
    published = json.loads((test_data / "whyact/test.json").read_bytes())
    assert read_actions() == {action: tuple(clips[0]["reasons"][:-1]) for action, clips in published.items()}


def test_reasons_may_share_a_cell_or_take_a_row_each():
    text = "Action;Reasons;notes\nClean;dirty | guests, soon;x\nto run;late\nclean;Dirty | habit\n"
    assert read(text) == {"clean": ("dirty", "guests, soon", "habit"), "run": ("late",)}


def test_full_width_letters_and_padding_name_the_same_action():
    assert read("action,reasons\nｒｕｎ,late\0\nrun\xa0,exercise\n") == {"run": ("late", "exercise")}


@pytest.mark.parametrize(
    ("rows", "message"),
    [("clean house,guests", "line 2: an action is one verb"), ("", "no actions")],
)
def test_bad_sheets(rows, message):
    with pytest.raises(UserError, match=f"a.csv.*{message}"):
        read(f"action,reasons\n{rows}\n")


def test_an_inflected_action_is_an_error_and_a_new_verb_is_not():
    check_base_forms([*read_actions(), "declutter", "vlog"], Path("a.csv"))
    with pytest.raises(UserError, match=r"'cleaning' would match nothing\. Write 'clean'"):
        check_base_forms(["cleaning"], Path("a.csv"))


def test_an_action_may_have_a_particle_and_no_reasons_yet():
    assert read("action,reasons\nTo put  on,cold\nclean, | \nsweep\n") == {
        "put on": ("cold",),
        "clean": (),
        "sweep": (),
    }
    with pytest.raises(UserError, match="Write 'put on'"):
        check_base_forms(["putting on"], Path("a.csv"))


def test_a_particle_is_found_before_or_after_the_object():
    words = "I put on a coat. I put my hat on. Then I put it on the table.".split()  # noqa: SIM905
    assert [verb.lemma for verb in find_actions(words, ["put on"], None)] == ["put on", "put on"]
    assert [verb.lemma for verb in find_actions(words, ["put", "put on"], None)] == ["put on", "put on", "put"]
