import subprocess
import sys
import time
from pathlib import Path

import pytest

from support.youtube import QUICK
from vidcause.corpus.download import download_videos
from vidcause.corpus.ids import remote_video
from vidcause.corpus.verdicts import Blocked
from vidcause.errors import UserError
from vidcause.files import walk
from vidcause.settings import Download

SECRET = "s3cret-value"
COOKIES = f"#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tSID\t{SECRET} \r\n"
ASK_TWICE = """
from vidcause.settings import Download
from vidcause.corpus.youtube import YouTube

youtube = YouTube(Download(videos_per_hour=7200), extract_flat=True)
print("ready", flush=True)
input()
youtube.call(lambda client: client.extract_info("https://www.youtube.com/watch?v=aaaaaaaaaaa", download=False))
youtube.call(lambda client: client.extract_info("ytsearch5:apple", download=False))
"""


def test_the_pace_holds_across_processes_and_kinds_of_request(youtube):
    youtube.search("apple", [youtube.add("aaaaaaaaaaa")])
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    jobs = [subprocess.Popen([sys.executable, "-c", ASK_TWICE], **pipes) for _ in range(2)]
    for job in jobs:
        job.stdout.readline()
    started = time.time()
    for job in jobs:
        print(file=job.stdin, flush=True)
    for job in jobs:
        job.communicate()
    # Lower bounds, which a busy machine cannot break: the nth request waits for n turns of half a second.
    assert [request.time - started >= 0.5 * n for n, request in enumerate(youtube.requests)] == [True] * 4


def test_cookies_are_sent_and_appear_nowhere_else(youtube, tmp_path, capfd, caplog):
    cookies = Path("cookies.txt")
    cookies.write_bytes(COOKIES.encode())
    videos = [remote_video(youtube.add(f"{n}" * 11, fault=fault)) for n, fault in enumerate([None, "403", "bot"])]
    with pytest.raises(Blocked) as block:
        download_videos(videos, "videos", Download(**QUICK, cookies=cookies, block_waits=0))
    assert {request.cookie for request in youtube.requests} == {f"SID={SECRET}"}
    assert cookies.read_bytes() == COOKIES.encode()
    assert [file.name for file in walk(tmp_path) if SECRET.encode() in file.read_bytes()] == ["cookies.txt"]
    assert SECRET not in f"{block.value}{capfd.readouterr()}{caplog.text}"


@pytest.mark.parametrize("text", [COOKIES.replace("\t", " "), f'[{{"name": "SID", "value": "{SECRET}"}}]', "# None\n"])
def test_a_bad_cookie_file_is_named_but_not_quoted(youtube, text):
    Path("cookies.txt").write_text(text)
    with pytest.raises(UserError, match=r"cookies\.txt") as error:
        download_videos([remote_video(youtube.add("a" * 11))], "videos", Download(**QUICK, cookies="cookies.txt"))
    assert SECRET not in str(error.value) and not youtube.requests
