from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from vidcause.files import read_text


def read(content):
    Path("a.txt").write_bytes(content)
    return read_text(Path("a.txt"))


@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff")))
@example("")
@example("€5")
@example("BMabcdefghi\n")  # a video's id that starts like a picture file
@example("<?xml encoding='latin-1'?>é")
def test_utf8_is_never_misread(text):
    assert read(text.encode()) == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16", "utf-32"])
def test_one_letter_beyond_ascii_comes_out_right(encoding):
    for word in ("I’m", "crème", "café", "naïve", "jalapeño", "“a”", "–", "…", "€5", "£5", "½", "180°", "Größe"):
        for text in (word, f"action,reasons\neat,{word}\n"):
            assert read(text.encode(encoding)) == text


def test_line_ends():
    assert read("\ufeffa\r\nb\rc\n".encode("utf-16-be")) == "a\nb\nc\n"
