from pathlib import Path

import pytest

from vidcause.changeit.sheet import Category, read_categories
from vidcause.errors import UserError

HEADER = "category,videos,initial,action,end\n"
APPLE = Category(
    name="007",
    videos=("my  videos", "search: peel"),
    descriptions={"initial": ("whole, red", "NA"), "action": ("peeling",), "end": ("peeled",)},
    exemplars=None,
    annotations=None,
)


def read(text, encoding="utf-8"):
    Path("sheet.csv").write_bytes(text.encode(encoding))
    return read_categories(Path("sheet.csv"))


@pytest.mark.parametrize(
    "text",
    [
        HEADER + '007,my  videos|search: peel,"whole, red|NA",peeling,peeled',
        "\ufeffCategory;VIDEOS; Initial ;Action;End;\r\n;;;;;\r\n"
        "007;my  videos | search: peel;whole, red|NA;peeling;peeled;\r\n",
        "My categories\n\nend\taction\tinitial\tremarks\tvideos\tcategory\n"
        "peeled\tpeeling\twhole, red|NA\thm\tmy  videos|search: peel|\t007",
    ],
)
def test_sheets_as_people_save_them(text):
    assert read(text) == {"007": APPLE}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "../up,v,a,b,c", "line 2: the category '../up'"),
        (HEADER + "egg,v,a,b,c\nEgg,v,a,b,c", "line 3: the category 'Egg' is on line 2 too"),
        (HEADER + "egg,v,a,,c", "'egg' lacks `action`"),
        (HEADER + "egg,,a,b,c", "'egg' has no `videos`"),
        (HEADER + "egg,v,a raw, whole egg,b,c", "line 2: more cells than columns"),
        (HEADER.replace("\n", ",anotations\n"), "Did you mean 'annotations'"),
        (HEADER, "no category"),
        ("egg,v,a,b,c", "no header row"),
        pytest.param(HEADER + "egg,v,a,b,c\n" * 10_001, "the limit is 10,000", id="too many rows"),
    ],
)
def test_bad_sheets_name_the_file_and_cause(text, message):
    with pytest.raises(UserError, match=rf"sheet\.csv.*{message}"):
        read(text)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_sheets_as_excel_saves_them(encoding):
    assert read(HEADER + "egg,v,a hen’s egg,b,c", encoding)["egg"].descriptions["initial"] == ("a hen’s egg",)


def test_exemplars_can_stand_in_for_descriptions():
    assert read("category,videos,exemplars\negg,v,pictures")["egg"].exemplars == Path("pictures")


def test_a_huge_file_is_refused_unread():
    with Path("sheet.csv").open("wb") as file:
        file.truncate(50_000_000_000)
    with pytest.raises(UserError, match=r"sheet\.csv.*50 MB"):
        read_categories(Path("sheet.csv"))
