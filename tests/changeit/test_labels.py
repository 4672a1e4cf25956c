import unicodedata
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidcause.changeit.labels import by_video, from_rows, plain_id, read_category_labels, refuse_shared
from vidcause.errors import UserError
from vidcause.tables.labels import NAMES, LabelRow


def read(rows, category="pour", header="video_id,label,start_s,stop_s"):
    Path("labels.csv").write_text("\n".join([header, *rows.split()]))
    return read_category_labels(Path("labels.csv"), category)


@given(st.lists(st.integers(0, 120), min_size=2, unique=True), st.randoms())
def test_a_second_has_the_label_of_its_middle(edges, random):
    edges = sorted(edge / 10 for edge in edges)
    rows = [LabelRow("a", random.choice(NAMES[1:]), *pair) for pair in pairwise(edges)][::2]
    expected = [next((NAMES.index(r.label) for r in rows if r.start_s <= t + 0.5 < r.stop_s), 0) for t in range(13)]
    assert from_rows(random.sample(rows, len(rows)))["a"].fitted(13).each_second().tolist() == expected


def test_a_video_knows_the_classes_that_it_labels_and_none_those_of_its_table():
    labels = read("a,action,1,2 b,initial,0,1 b,action,1,2 c,none,,")
    assert {name: set(found.known) for name, found in labels.items()} == {"a": {2}, "b": {1, 2}, "c": {1, 2}}


def test_categories_share_a_file():
    assert list(read("Pour.,a,ａction,1,2 stir,b,none,,", header="category,video,label,start,end")) == ["a"]


def test_overlapping_intervals_are_one_and_touching_ones_two():
    spans = read("a,action,1,4 a,action,1,4 a,action,3,6 a,action,6,8")["a"].spans
    assert [(span.start_s, span.stop_s) for span in spans] == [(1, 6), (6, 8)]


def test_an_interval_between_two_middles_still_teaches():
    labels = read("a,initial,0,1.6 a,action,1.6,2.2")["a"].fitted(4)
    assert (labels.each_second().tolist(), labels.widened().each_second().tolist()) == ([1, 1, 0, 0], [1, 2, 0, 0])


@pytest.mark.parametrize(
    "text",
    [
        "-Q7G5zfSal8",
        "-Q7G5zfSal8.MP4",
        r"C:\videos\-Q7G5zfSal8.mov",
        "x/Tea [-Q7G5zfSal8].mp4.npy",
        "youtu.be/-Q7G5zfSal8",
    ],
)
def test_a_video_is_named_by_its_id_file_or_address(text):
    assert plain_id(text) == "-Q7G5zfSal8"


def test_ids_match_whatever_their_unicode_form():
    on_disk = unicodedata.normalize("NFD", "café.v2")
    assert list(by_video(read("café.v2.mp4,action,1,2"), [on_disk])) == [on_disk]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("007,action,1,2 7,action,1,2", "line 3: the category has no video '7'. Did you mean '007'"),
        ("007,action,1,2 007,action,8,12.5", "line 3: the interval stops at 12.5 s, but the video has 10 s"),
        ("007,action,10.5,11", "line 2: the interval starts after the video"),
        ("007,action,1,2 007,none,,", "line 3: '007' is labelled `none`, but has an interval in labels.csv, line 2"),
        ("007,initial,0,5 007,action,4,6", "line 3: second 4 is `action` here, and `initial` in labels.csv, line 2"),
    ],
)
def test_labels_that_cannot_be_right_are_named_by_their_line(rows, message):
    with pytest.raises(UserError, match=f"labels.csv, {message}"):
        by_video(read(rows), ["007"])["007"].fitted(10)


def test_a_video_cannot_both_teach_and_score():
    Path("seconds").mkdir()
    Path("seconds/a.fps1.csv").write_text("0,0\n1,2\n2,2\n")
    annotations = read_category_labels(Path("seconds"), "pour")
    assert (annotations["a"].each_second().tolist(), annotations["a"].known) == ([0, 2, 2], {2})
    with pytest.raises(UserError, match=r"'a' is an example \(labels.csv, line 2\) and is annotated \(seconds/a.fps1"):
        refuse_shared(read("a.mp4,action,1,2"), annotations)
