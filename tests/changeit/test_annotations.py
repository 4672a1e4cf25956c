from pathlib import Path

import pytest

from vidcause.changeit.annotations import annotation_files, read_labels
from vidcause.errors import UserError


def read(text):
    Path("a.fps1.csv").write_bytes(text.encode())
    return read_labels(Path("a.fps1.csv"))


@pytest.mark.parametrize(
    "text",
    [
        "0,0\n1,1\n2,3",
        "\ufeff0;0\r\n1;1\r\n\r\n2;3\r\n;\r\n",
        "My labels\n\nSecond\tLabel\n0\t0\n1\t1\n2\t3\n",
        '"2","3"\n"0", "0"\n1.0,1.0\n',
        "label,second\n0,0\n1,1\n3,2\n",
        "0.0e+00,0.0e+00\n1.0e+00,1.0e+00\n2.0e+00,3.0e+00\n",
        "0 0\n1 1\n2 3\n",
        "label second\n0 0\n1 1\n3 2\n",
        "second,annotator,label\n0,2,0\n1,2,1\n2,2,3\n",
        ",Time (s),video,Class\n1,0,egg,0\n2,1,egg,1\n3,2,egg,3\nChecked on 3 May\n",
        "second,background,initial,action,end\n0,1,0,0,0\n1,0,1,0,0\n2,0,0,0,1\n",
        "End state,Initial state,second\n0,0,0\n0,1,1\n1,0,2\n",
        "0,0,note,12\n1,1,,13\n2,3,,14\n",
    ],
)
def test_labels_as_people_save_them(text):
    assert read(text) == [0, 1, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,0\n1,4\n", "line 2: '1,4' is not a second and a label"),
        ("0,0\n1,\n", "line 2"),
        ("0,NaN\n1,0\n", "line 1"),
        ("0,0\n0.5,1\n", "line 2"),
        ("0,0\n0,1\n", "second 0 has two labels"),
        ("0,0\n2,1\n", "second 1 has no label"),
        ("0,2,0\n1,2,1\n", "column 2 or column 3 could hold the labels"),
        ("0,1,0,0,0\n1,0,0,1,0\n", "could hold the labels"),
        ("second,ann,bob\n0,0,1\n1,1,1\n", "could hold the labels"),
        ("second,class,label\n0,0,1\n1,1,1\n", "could hold the labels"),
        ("second,annotator,label\n0,1,initial\n", "line 2"),
        ("second,action,end\n0,0,0\n1,1,1\n", "line 3: '1,1,1' is not a second and a 1 under at most one label"),
        ("", "second 0 has no label"),
    ],
)
def test_bad_labels_name_the_file_and_cause(text, message):
    with pytest.raises(UserError, match=rf"a\.fps1\.csv.*{message}"):
        read(text)


def test_a_column_that_counts_past_the_labels_holds_the_seconds():
    assert read("0,0\n1,1\n2,2\n2,3\n3,4\n") == [0, 1, 2, 2, 3]


def test_ids_stay_text():
    for name in ("007.fps1.csv", "12345678e10.FPS1.CSV", "Title [-Q7G5zfSal8].fps1.csv", "v1.2.csv", "notes.txt"):
        Path(name).touch()
    assert set(annotation_files(Path())) == {"007", "12345678e10", "-Q7G5zfSal8", "v1.2"}
