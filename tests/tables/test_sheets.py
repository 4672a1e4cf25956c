import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidcause.errors import UserError
from vidcause.tables.sheets import read_sheet, split_phrases

HEADER = "name,initial,end,notes\n"


def read(text, **options):
    Path("a.csv").write_bytes(text.encode())
    return [tuple(row.values()) for _, row in read_sheet(Path("a.csv"), ["name"], ["initial", "end"], **options)]


@given(st.lists(st.lists(st.text('a ,;|"\né', min_size=1).map("x{}x".format), min_size=4, max_size=4), max_size=4))
def test_what_a_spreadsheet_writes_is_read_back(rows):
    for separator in ",;\t":
        file = io.StringIO()
        csv.writer(file, delimiter=separator).writerows([HEADER.strip().split(","), *rows])
        assert read(file.getvalue()) == [tuple(row[:3]) for row in rows]


@pytest.mark.parametrize(
    "rows",
    [
        "egg,a raw, whole egg,a cracked egg",
        "egg,a raw, whole egg,a cracked egg,",
        "egg,a raw,whole egg,a cracked egg,\nmilk,a,b,",
        "egg, a raw, whole egg, a cracked egg,",
        "egg,a raw egg,a cracked, open egg",
        "egg,“a raw, whole egg”,a cracked egg",
        'egg,a,b,"5 inches\nmilk,a,b,',
    ],
)
def test_a_row_that_would_lose_words_to_the_notes_is_refused(rows):
    with pytest.raises(UserError, match=r"a\.csv, line 2: .*quote"):
        read(HEADER + rows)


@pytest.mark.parametrize(
    "rows",
    [
        "egg,a,b,note",
        "egg, a, b, note",
        "egg, a,b",
        'egg, a,"b", note',
        "egg, a ,b,note",
        'egg,a,b,"raw, whole"',
        'egg,a,b, "note"',
        "egg,a,b,,,",
        "egg,a,b,note,\negg,a,b,,",
    ],
)
def test_a_row_with_one_meaning_is_read(rows):
    assert set(read(HEADER + rows)) == {("egg", "a", "b")}


def test_aliases_yield_to_the_column_and_may_not_compete():
    aliases = {"stop_s": "end", "stop_time": "end"}
    assert read("Name,Stop (s)\negg,1", aliases=aliases) == [("egg", "", "1")]
    assert read("name,stopTime,end\negg,1,2", aliases=aliases) == [("egg", "", "2")]
    with pytest.raises(UserError, match="column 2 or column 3 could be 'end'"):
        read("name,stopTime,stop_s\negg,1,2", aliases=aliases)


def test_the_limit_on_rows():
    assert len(read("A title\nname\n" + "egg\n" * 3, max_rows=3)) == 3
    with pytest.raises(UserError, match="the limit is 3"):
        read("A title\nname\n" + "egg\n" * 4, max_rows=3)


def test_a_workbook_gets_the_remedy():
    with pytest.raises(UserError, match=r"a\.xlsx is a workbook\. Save it as CSV"):
        read_sheet(Path("a.xlsx"), ["name"])


def test_phrases_do_not_depend_on_how_they_are_stored():
    assert split_phrases("cre\u0300me  fraîche |crème\nfraîche| ") == ("crème fraîche",)
