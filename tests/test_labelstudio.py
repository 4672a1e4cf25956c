import json
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from vidcause.errors import UserError
from vidcause.tables.labelstudio import media_address, read_exports


def answer(text, user, day=1, **fields):
    result = [{"from_name": "note", "value": {"text": [text]}}, {"type": "relation"}]
    return {"result": result, "completed_by": user, "unique_id": text, "updated_at": f"2024-01-0{day}", **fields}


def export(name, *annotations):
    Path(name).write_text(json.dumps([{"data": {"id": "x"}, "annotations": annotations}]))
    return Path(name)


def notes(*paths):
    (task,) = read_exports(paths, "id")
    return sorted(annotation.values("note")[0]["text"][0] for annotation in task.annotations)


def test_each_person_counts_once_and_skips_not_at_all():
    answers = [answer("new", 1, day=2), answer("old", {"id": 1}), answer("skip", 2, was_cancelled=True), answer("b", 3)]
    assert notes(export("a.json", *answers)) == ["b", "new"]


def test_exports_of_two_servers_add_up_and_two_of_one_server_do_not():
    first = export("a.json", answer("a", 1))
    assert notes(first, export("b.json", answer("b", 1))) == ["a", "b"]
    assert notes(first, export("later.json", answer("a", 1), answer("c", 2))) == ["a", "c"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,reasons\n1,a\n", "no Label Studio export"),
        ('[{"id": 1, "reasons": "a"}]', "item 1, 'data'.*not JSON-MIN"),
        ('[{"data": {"id": 1}}]', "item 1, 'annotations'"),
        ('[{"data": {"image": 1}, "annotations": []}]', "task 1 has no 'id'"),
    ],
)
def test_other_files_are_refused(text, message):
    Path("a.json").write_text(text)
    with pytest.raises(UserError, match=f"a.json.*{message}"):
        read_exports([Path("a.json")], "id")


def test_an_address_carries_any_file_name():
    address = media_address(Path("results/a b/#1&d=+é.mp4"), Path("results"), "/data/local-files/?d=")
    assert parse_qs(urlsplit(address).query) == {"d": ["a b/#1&d=+é.mp4"]}
    assert (
        media_address(Path("results/a.mp4"), Path("results"), "https://example.org/v") == "https://example.org/v/a.mp4"
    )
    with pytest.raises(UserError, match="outside"):
        media_address(Path("a.mp4"), Path("results"), "/")
