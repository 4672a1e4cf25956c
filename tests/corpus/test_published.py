import hashlib
from pathlib import Path

import pytest

from support.server import serve
from vidcause.corpus.published import fetch_file
from vidcause.errors import UserError

BODY = b"published" * 20_000
SHA256 = hashlib.sha256(BODY).hexdigest()
TARGET = Path("published/test.json")


def test_a_good_copy_costs_no_request_and_a_damaged_one_is_replaced():
    asked = []
    with serve(lambda path, _: asked.append(path) or (200, BODY)) as url:
        fetch_file(f"{url}/first", SHA256, TARGET)
        fetch_file(f"{url}/second", SHA256, TARGET)
        TARGET.write_bytes(BODY[:-1])
        fetch_file(f"{url}/third", SHA256, TARGET)
    assert asked == ["/first", "/third"] and TARGET.read_bytes() == BODY


@pytest.mark.parametrize(
    ("answer", "message"),
    [((200, b"other"), "not the published file"), ((404, b""), "404"), ((200, BODY[:99], len(BODY)), "closed early")],
)
def test_a_bad_download_names_its_cause_and_leaves_nothing(answer, message):
    with serve(lambda *_: answer) as url, pytest.raises(UserError, match=f"{url}.*{message}"):
        fetch_file(url, SHA256, TARGET)
    assert not list(TARGET.parent.iterdir())


def test_an_endless_download_is_stopped(monkeypatch):
    monkeypatch.setattr("vidcause.corpus.published.MAX_BYTES", 1000)
    with serve(lambda *_: (200, BODY)) as url, pytest.raises(UserError, match="larger than"):
        fetch_file(url, SHA256, TARGET)
