import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidcause.corpus.ids import file_id, read_id_list, remote_video, youtube_id
from vidcause.errors import UserError

FORMS = [
    "{}",
    "https://www.youtube.com/watch?v={}",
    "http://m.youtube.com/watch?feature=share&v={}&t=42s&list=PLx",
    "youtube.com/watch?v={}#t=5",
    "https://youtu.be/{}?si=token",
    "www.youtube.com/shorts/{}/",
    "https://www.youtube.com/live/{}",
    "https://www.youtube-nocookie.com/embed/{}",
]
IDS = ["-gOU6laeDog", "01234567890", "4__D0XdFT9Q"]


def read(text):
    Path("ids.csv").write_text(text.format(*IDS), encoding="utf-8", newline="")
    return [video.video_id for video in read_id_list(Path("ids.csv"))]


@given(st.text("avZ09_-", min_size=11, max_size=11), st.sampled_from(FORMS))
def test_every_form_of_address_gives_the_id(video_id, form):
    assert youtube_id(form.format(video_id)) == video_id


@pytest.mark.parametrize(
    "text",
    [
        "https://www.youtube.com/@elevenchars",
        "https://www.youtube.com/playlist?list=PL123456789",
        "https://www.youtube.com/embed/videoseries?list=PL123456789",
        "https://notyoutube.example/watch?v=4__D0XdFT9Q",
        "https://youtu.be/4__D0XdFT9Qx",
        "../../../ab",
    ],
)
def test_other_text_gives_no_id(text):
    assert youtube_id(text) is None


@given(
    st.sampled_from(["", "https://", "https://example.org/", "youtu.be/", "youtube.com/watch?v="]),
    st.text("./\\[]$;a-%@: "),
)
def test_no_text_gives_an_id_or_key_that_is_unsafe_in_a_path(prefix, text):
    video = remote_video(prefix + text)
    assert video is None or re.fullmatch(r"[\w-]+", video.video_id + video.key)


def test_a_local_file_is_named_by_its_stem_or_by_the_id_that_yt_dlp_appends():
    assert file_id(Path("007.final.mp4")) == ("007.final", None)
    assert file_id(Path("Peel [HD] [-gOU6laeDog].webm")) == (IDS[0], f"https://www.youtube.com/watch?v={IDS[0]}")


@pytest.mark.parametrize(
    "text",
    [
        "{}\n{}\n{}",
        "{},0.554\n{},0.553\n{},0.532\n",
        "\ufeff{};0,554\r\n\r\n{};0,553\r\n{};0,532\r\n",
        "# apples\n'{}\nhttps://youtu.be/{} # the best\n{}\n",
        "My list\n\ntitle,video_id\nWatermelons,{}\nPeel it,{}\nCut it,{}\n",
        "category,video_id\nwatermelons,{}\nwatermelons,{}\nwatermelons,{}\n",
        "video_title\turl\nWatermelons\tyoutu.be/{}\nPomegranate\tyoutu.be/{}\nGrapefruits\tyoutu.be/{}\n",
        "watermelons,{}\nwatermelons,{}\nwatermelons,{}\n",
        "Watermelons\nid\n{}\n{}\n{}\n",
        "{} 0.554\n{} 0.553\n{} 0.532\n",
        "youtube {}\nyoutube {}\nyoutube {}\n",
    ],
)
def test_lists_are_read_as_people_save_them(text):
    assert read(text) == IDS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no YouTube id"),
        ("#NAME?\n{1}\n", "line 1: '#NAME"),
        ("{}\n{}\n4__D0XdFT9\n", "line 3: '4__D0XdFT9'"),
        ("{}\nhttps://www.youtube.com/@cook\n", "line 2"),
        ("lost,0.554\n{},0.553\n", "line 1: 'lost"),
        ("{} {} {}\n", "line 1.*one video a line"),
        ("{},{},{}\n", "line 1.*one video a line"),
    ],
)
def test_a_line_that_would_be_lost_is_named(text, message):
    with pytest.raises(UserError, match=f"ids.csv.*{message}"):
        read(text)


def test_the_published_lists_are_read_whole(test_data):
    ids = [video.video_id for file in test_data.glob("changeit/videos/*.csv") for video in read_id_list(file)]
    assert (len(ids), len(set(ids))) == (34_428, 32_416)
