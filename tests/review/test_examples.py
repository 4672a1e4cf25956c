"""Edits of a label table that a person keeps too."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidcause.changeit.labels import read_category_labels
from vidcause.errors import UserError
from vidcause.review import sheet_file
from vidcause.review.examples import Conflict, marks_of, save_marks

TABLE, HEADER = Path("labels.csv"), "video_id,label,start_s,stop_s\n"
OLD, NEW = [("action", 1.5, 3.0)], [("action", 2.0, 4.5)]


def test_a_spreadsheet_keeps_its_form_its_notes_and_its_other_rows():
    typed = "My labels\r\n\r\nVideo;Label;Start (s);End;Notes\r\n"
    typed += 'a.mp4;Action;1,5;3;déjà vu\r\nb;action;0:07;9;"two\r\nlines"\r\n'
    TABLE.write_bytes(typed.encode("cp1252"))
    save_marks(TABLE, "pour", "a", OLD, [*NEW, ("end", 4.5, 6.125)])
    changed = typed.replace("Action;1,5;3", "action;2;4,5") + "a.mp4;end;4,5;6,1250;\r\n"
    assert TABLE.read_bytes() == changed.encode("utf-8-sig")


def test_an_undo_brings_back_the_notes_of_a_removed_row():
    TABLE.write_text(typed := 'video_id,label,start_s,stop_s,notes\na,action,1.5,3,"slow,\nbut fine"\n')
    save_marks(TABLE, "pour", "a", OLD, [])
    assert TABLE.read_text().splitlines()[1:] == ["a,none,,,"]
    save_marks(TABLE, "pour", "a", [], OLD)
    assert TABLE.read_text() == typed


def test_a_shared_table_changes_for_one_category_and_a_link_stays_one():
    Path("kept.csv").write_text(f"category,{HEADER}stir,a,action,1.5,3\nPour,a,action,1.5,3\n")
    Path("kept.csv").chmod(0o640)
    TABLE.symlink_to("kept.csv")
    save_marks(TABLE, "Pour", "a", OLD, NEW)
    save_marks(TABLE, "Pour", "=1+1", None, [])
    assert TABLE.read_text().splitlines()[1:] == ["stir,a,action,1.5,3", "pour,a,action,2,4.5", "pour,'=1+1,none,,"]
    assert TABLE.is_symlink() and TABLE.stat().st_mode & 0o777 == 0o640


def test_an_edit_of_labels_that_have_changed_is_refused_and_a_repeated_one_is_not():
    TABLE.write_text(typed := f"{HEADER}a,action,1.5,3\n")
    with pytest.raises(Conflict) as conflict:
        save_marks(TABLE, "pour", "a", None, NEW)
    save_marks(TABLE, "pour", "a", None, OLD)
    assert conflict.value.current == OLD and TABLE.read_text() == typed


def test_a_crash_or_a_save_by_hand_during_the_write_loses_nothing(monkeypatch):
    def crash(_):
        raise KeyboardInterrupt

    TABLE.write_text(typed := f"{HEADER}a,action,1.5,3\n")
    monkeypatch.setattr(sheet_file.os, "fsync", crash)
    with pytest.raises(KeyboardInterrupt):
        save_marks(TABLE, "pour", "a", OLD, NEW)
    assert TABLE.read_text() == typed
    monkeypatch.setattr(sheet_file.os, "fsync", lambda _: TABLE.write_text(f"{typed}b,none,,\n"))
    with pytest.raises(UserError, match="another program"):
        save_marks(TABLE, "pour", "a", OLD, NEW)
    assert TABLE.read_text() == f"{typed}b,none,,\n" and list(Path().iterdir()) == [TABLE]


@st.composite
def some_marks(draw):
    times = sorted(draw(st.sets(st.integers(0, 3_000_000).map(lambda n: n / 1000), max_size=7)))
    labels = st.sampled_from(["initial", "action", "end"])
    return [(draw(labels), start, stop) for start, stop in zip(times[::2], times[1::2], strict=False)]


@given(
    st.sampled_from([HEADER, f"category,{HEADER}", "label;video;to;from;notes\nend;z;2,5;1;x"]),
    st.lists(st.tuples(st.sampled_from(["a", "007", "-b", "'c", 'd, "e"; f']), st.none() | some_marks()), max_size=6),
)
def test_any_edits_read_back(typed, edits):
    TABLE.write_text(typed)
    expected = {name: marks_of(labels) for name, labels in read_category_labels(TABLE, "pour").items()}
    for video, marks in edits:
        save_marks(TABLE, "pour", video, expected.get(video), marks)
        expected[video] = marks
    found = {name: marks_of(labels) for name, labels in read_category_labels(TABLE, "pour").items()}
    assert found == {name: marks for name, marks in expected.items() if marks is not None}
