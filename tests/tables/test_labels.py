from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidcause.errors import UserError
from vidcause.tables.labels import LabelRow, read_label_table, write_label_table

HEADER = "video_id,label,start_s,stop_s\n"
ROWS = [LabelRow("007", "initial", 0, 61.5), LabelRow("007", "action", 61.5, 1234.5), LabelRow("-Q7", "none")]


def read(text, encoding="utf-8"):
    Path("labels.csv").write_text(text, encoding=encoding)
    return read_label_table(Path("labels.csv"))


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "007,initial,0,61.5\n007,action,61.5,1234.5\n-Q7,none,,\n",
        "My labels\n\nVideo;Label;Start;End\n007;Initial state;0;61,5\n007;ACTION;61,5;1.234,5\n'-Q7;None\n",
        "End (s)\tStart\tby\tclass\tfile\n1:01.5\t0:00\tok\t1\t007\n0:20:34.5\t1:01,5\t\t2\t007\n-\t-\t\tnone\t-Q7",
        HEADER + '007,initial,0 s,61.5s\n007,action,6.15E+01,"1,234.50"\n-Q7,none,NaN,NaN\n',
    ],
)
def test_a_table_is_read_as_people_save_it(text):
    assert read(text) == read(text, "utf-16") == ROWS


def test_the_other_cells_say_what_a_comma_before_three_digits_means():
    assert read("video;label;start;end\na;action;0,5;1,250")[0].stop_s == 1.25
    assert read("video;label;start;end\na;action;0.5;1,250")[0].stop_s == 1250
    assert read("video;label;start;end\na;action;0,5;1.250")[0].stop_s == 1250
    assert read("video;label;start;end\na;action;0;1.250")[0].stop_s == 1.25


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a,action,5,3", "must stop after it starts, but goes from 5 to 3 s"),
        ("a,action,5,", "needs a start and a stop"),
        ("a,acton,1,2", "Did you mean 'action'"),
        ("a,none,1,2", "takes no times"),
        ("a,action,-1,2", "negative"),
        ("a,action,1,inf", "'inf' is no time"),
        ("a,action,1,1:75", "'1:75' is no time"),
        ('a,action,1,"1,250"', "could be 1250 or 1.250"),
        (",action,1,2", "id is empty"),
    ],
)
def test_a_bad_row_is_named_by_its_line(row, message):
    with pytest.raises(UserError, match=f"labels.csv, line 3: .*{message}"):
        read(f"{HEADER}b,action,1,2\n{row}\n")


def test_a_row_without_its_category_is_not_guessed_at():
    with pytest.raises(UserError, match="line 3: the category is empty"):
        read(f"category,{HEADER}pour,a,action,1,2\n,b,action,1,2\n")


def test_a_frame_and_a_parquet_file_read_like_the_text():
    frame = pd.DataFrame(
        [(r.video_id, r.label, r.start_s, r.stop_s) for r in ROWS], columns=["Video", "label", "start", "end"]
    )
    frame.to_parquet("labels.parquet")
    assert read_label_table(frame.set_index("Video")) == read_label_table(Path("labels.parquet")) == ROWS
    with pytest.raises(UserError, match="needs one column 'label'"):
        read_label_table(frame.drop(columns="label"))


@given(
    st.lists(st.tuples(st.text("=-+@'\",;é7a", min_size=1), st.integers(0, 10**7), st.integers(1, 10**6)), max_size=4),
    st.sampled_from(["", "pour"]),
)
def test_what_is_written_is_read_back_and_holds_no_formula(rows, category):
    rows = [LabelRow(name, "action", start / 1000, (start + length) / 1000, category) for name, start, length in rows]
    write_label_table(Path("labels.csv"), rows)
    assert read_label_table(Path("labels.csv")) == rows
    assert not pd.read_csv("labels.csv", dtype=str).video_id.str.match("[-=+@]").any()
