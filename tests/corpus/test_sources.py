import shutil
from pathlib import Path

import pytest

from support.videos import noise_video
from support.youtube import QUICK
from vidcause.corpus.listing import listing_path, save_listing
from vidcause.corpus.sources import list_videos
from vidcause.corpus.verdicts import Blocked
from vidcause.errors import UserError
from vidcause.settings import Download

A, B, C, D, E = (letter * 11 for letter in "abcde")
DOWNLOAD = Download(**QUICK)


def listed(*sources, **options):
    return [video.video_id for video in list_videos(sources, Download(**QUICK | options))]


def test_wordings_take_turns_and_are_capped_together(youtube):
    sources = [youtube.search("peel: apple & 'pear'; $(x)", [A, B, C]), youtube.search("äpfel schälen", [D, A, E])]
    assert listed(*sources) == [A, D, B, C, E]
    assert listed(*sources, search_results=3) == [A, D, B]


def test_a_search_gives_2000_results_at_most(youtube):
    assert len(listed(youtube.search("apple", [f"{number:011}" for number in range(2001)]))) == 2000


def test_every_kind_of_source_joins_one_list(youtube):
    Path("ids.txt").write_text(f"{D}\n{A}\n")
    channel, playlist = youtube.channel("cook", [A, B]), youtube.playlist("PL1", [B, C])
    assert listed(channel, playlist, "ids.txt", f"youtu.be/{E}") == [A, B, C, D, E]
    assert listed("youtube.com/@cook/featured", "https://www.youtube.com/@cook/videos") == [A, B]
    assert youtube.asked("list") == ["@cook/videos", "playlist?list=PL1"] and not youtube.asked("watch")


def test_a_listing_keeps_titles_and_lengths_and_leaves_out_live_videos(youtube):
    youtube.add(A, title="Long", duration=1000)
    youtube.add(B, title="Unknown", duration_in=())
    youtube.add(C, live_status="is_live")
    youtube.add(D, live_status="is_upcoming")
    videos = list_videos([youtube.search("apple", [A, B, C, D])], DOWNLOAD)
    assert [(video.title, video.duration_s) for video in videos] == [("Long", 1000), ("Unknown", None)]


def test_a_listing_changes_only_when_it_is_refreshed(youtube):
    source = youtube.search("apple", [A, B])
    assert listed(source) == [A, B]
    youtube.search("apple", [C])
    assert listed(source) == [A, B]
    save_listing(source, DOWNLOAD)
    assert listed(source) == [C]
    (earlier,) = DOWNLOAD.folder.glob("listings/*.until-*")
    assert A in earlier.read_text()


def test_a_listing_that_is_blocked_or_empty_is_not_saved(youtube):
    source = youtube.search("apple", [A, B])
    with pytest.raises(UserError, match="lists no videos"):
        listed(youtube.search("nothing", []))
    with pytest.raises(UserError, match=r"@nobody.*404"):
        listed("youtube.com/@nobody")
    youtube.block_after(0)
    with pytest.raises(Blocked):
        listed(source)
    assert not list(DOWNLOAD.folder.glob("listings/*"))


def test_a_damaged_listing_is_not_replaced_silently(youtube):
    source = youtube.search("apple", [A])
    listed(source)
    listing_path(source, DOWNLOAD).write_text("{")
    with pytest.raises(UserError, match="vidcause refresh"):
        listed(source)


def test_a_folder_gives_its_videos_and_a_file_wins_over_a_download():
    file = noise_video(Path(f"videos/deep/Apples [{A}].mp4"), 1)
    shutil.copy(file, "videos/007.MOV")
    Path("videos/notes.txt").write_text("no video")
    Path("ids.txt").write_text(A)
    videos = list_videos(["ids.txt", "videos"], DOWNLOAD)
    assert [(video.video_id, video.path) for video in videos] == [(A, str(file)), ("007", "videos/007.MOV")]

    shutil.copy(file, "videos/007.mp4")
    with pytest.raises(UserError, match=r"007\.MOV and videos/007\.mp4"):
        listed("videos")
    with pytest.raises(UserError, match="vidoes does not exist"):
        listed("vidoes")


def test_people_who_hold_the_videos_download_nothing():
    noise_video(Path(f"held/apple/{A}.mp4"), 1)
    Path("ids.txt").write_text(f"{A}\n{B}\n")
    held, missing = list_videos(["ids.txt"], DOWNLOAD, Path("held"))
    assert (held.path, missing.status, missing.reason) == (f"held/apple/{A}.mp4", "dropped", "not in folder: held")
