"""A stand-in for YouTube on loopback, for real yt-dlp to talk to. Tests get one from the `youtube` fixture.

apple = youtube.add("apple000001", seconds=8, manual={"en": {"vtt": "WEBVTT …"}})
youtube.add("secret00001", fault="private")
source = youtube.search("how to peel an apple", [apple, "secret00001"])
youtube.block_after(1)
assert youtube.asked("media") == [apple]
"""

import io
import json
import os
import threading
import time
import zlib
from collections import namedtuple
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import av
import numpy as np

from support.server import serve
from support.videos import noise_video

PLUGINS = Path(__file__).with_name("plugins")
QUICK = {"videos_per_hour": 3_600_000, "backoff_s": 0, "retries": 1}  # `download` settings that wait for nothing

# Faults of the watch page, in YouTube's words.
UNPLAYABLE = {
    "private": "Private video. Sign in if you've been granted access to this video",
    "removed": "Video unavailable. This video has been removed by the uploader",
    "unavailable": "Video unavailable",
    "age": "Sign in to confirm your age. This video may be inappropriate for some users.",
    "bot": "Sign in to confirm you’re not a bot. Use --cookies-from-browser or --cookies for the authentication.",
    "rate_limit": "Video unavailable. This content isn't available, try again later.",
    "hidden_429": "Failed to extract any player response",
}
# The others. `cut_off` drops the connection half way, `truncated` sends half a file as if it were all, and `short`
# sends a whole file of half the length. `empty_captions` comes with yt-dlp's warning about a PO token.
FAULTS = {
    "watch": [*UNPLAYABLE, "429", "500"],
    "media": ["403", "media_429", "cut_off", "truncated", "short"],
    "captions": ["captions_429", "empty_captions"],
}
FORMATS = {
    "140": {"ext": "m4a", "vcodec": "none", "acodec": "mp4a.40.2", "filesize_approx": 9000},
    "139": {"ext": "m4a", "vcodec": "none", "acodec": "mp4a.40.5", "filesize_approx": 3000},
    "160": {"ext": "mp4", "vcodec": "avc1.4d400c", "acodec": "none", "width": 256, "height": 144},
    "134": {"ext": "mp4", "vcodec": "avc1.4d401e", "acodec": "none", "width": 640, "height": 360},
    "396": {"ext": "mp4", "vcodec": "av01.0.01M.08", "acodec": "none", "width": 640, "height": 360},
    "137": {"ext": "mp4", "vcodec": "avc1.640028", "acodec": "none", "width": 1920, "height": 1080},
}

# kind: list, watch, media or captions. name: a video's id, or a listing's name. detail: the format or caption track.
Request = namedtuple("Request", "kind name detail time cookie")


@dataclass
class Upload:
    video_id: str
    file: Path | None = None  # its streams are served apart; by default, noise that the id seeds, and a tone
    seconds: int = 6
    title: str = "A video"
    duration: float | None = None  # what YouTube says, if not the truth
    duration_in: tuple = ("list", "watch")  # the pages that say it
    live_status: str = "not_live"
    manual: dict = field(default_factory=dict)  # captions as {language: {extension: text}}
    automatic: dict = field(default_factory=dict)  # the same; `en` beside another language's `-orig` is a translation
    fault: str | None = None
    times: float = float("inf")  # requests that meet the fault before it clears


class StandIn:
    def __init__(self, folder):
        self.folder, self.uploads, self.lists, self.requests = folder, {}, {}, []
        self._left, self._block, self._lock = float("inf"), None, threading.Lock()

    def add(self, video_id, file=None, **facts):
        """Upload a video with these fields of `Upload`, and return its id."""
        upload = self.uploads[video_id] = Upload(video_id, file and Path(file).absolute(), **facts)
        assert len(video_id) == 11 and upload.fault in sum(FAULTS.values(), [None])
        if file:
            with av.open(str(upload.file)) as container:
                upload.seconds = round(container.duration / av.time_base)
        return video_id

    def search(self, words, ids):
        """Like `channel` and `playlist`, it returns the source as users write it."""
        self.lists[f"search: {words}"] = list(ids)
        return f"search: {words}"

    def channel(self, name, ids):
        self.lists[f"@{name}/videos"] = list(ids)
        return f"https://www.youtube.com/@{name}"

    def playlist(self, name, ids):
        self.lists[f"playlist?list={name}"] = list(ids)
        return f"https://www.youtube.com/playlist?list={name}"

    def block_after(self, pages, fault="bot"):
        """Serve this many more watch pages, then meet all with this fault. Listings get a 429."""
        self._left, self._block = pages, fault

    def unblock(self):
        self._left = float("inf")

    def asked(self, kind):
        """The name in each request of this kind, in order."""
        return [request.name for request in self.requests if request.kind == kind]

    def answer(self, path, headers):
        parts = urlsplit(path)
        query = dict(parse_qsl(parts.query))
        kind, name, detail = [*parts.path.split("/"), query.get("name"), None, None][1:4]
        with self._lock:
            self.requests.append(Request(kind, name, detail, time.time(), headers.get("Cookie")))
            if kind == "list":
                return self._list(name)
            upload, fault = self.uploads.get(name) or Upload(name, fault="unavailable"), None
            self._left -= kind == "watch"
            if kind == "watch" and self._left < 0:
                fault = self._block
            elif upload.fault in FAULTS[kind] and upload.times > 0:
                fault, upload.times = upload.fault, upload.times - 1
            if fault and fault[-3:].isdigit() and fault not in UNPLAYABLE:
                return int(fault[-3:]), b""
            if kind == "captions":
                return 200, b"" if fault else getattr(upload, query["kind"])[detail][query["fmt"]].encode()
            return self._watch(upload, fault) if kind == "watch" else self._media(upload, detail, fault)

    def _list(self, name):
        if self._left <= 0 or name not in self.lists:
            return 429 if self._left <= 0 else 404, b""
        entries = [_facts(self.uploads.get(video_id) or Upload(video_id), "list") for video_id in self.lists[name]]
        return 200, json.dumps({"entries": entries}).encode()

    def _watch(self, upload, fault):
        page = _facts(upload, "watch") | {
            "unplayable": UNPLAYABLE.get(fault),
            "formats": [
                {"format_id": name, "url": f"{self.url}/media/{upload.video_id}/{name}", **facts}
                for name, facts in FORMATS.items()
            ],
            "subtitles": self._tracks(upload, "manual"),
            "automatic_captions": self._tracks(upload, "automatic"),
        }
        if fault == "hidden_429":
            page["warning"] = "Unable to download API page: HTTP Error 429: Too Many Requests"
        if upload.fault == "empty_captions" and upload.times > 0:
            page["warning"] = (
                f"{upload.video_id}: There are missing subtitles languages because a PO token was not provided."
            )
        return 200, json.dumps(page).encode()

    def _tracks(self, upload, kind):
        tracks = getattr(upload, kind)

        def url(language, extension):
            translated = any(name.endswith("-orig") for name in tracks) and not (
                language.endswith("-orig") or f"{language}-orig" in tracks
            )
            query = f"kind={kind}&fmt={extension}" + (f"&tlang={language}" if translated else "")
            return f"{self.url}/captions/{upload.video_id}/{language}?{query}"

        return {name: [{"ext": ext, "url": url(name, ext)} for ext in texts] for name, texts in tracks.items()}

    def _media(self, upload, format_id, fault):
        seconds = upload.seconds // 2 if fault == "short" else upload.seconds
        file = upload.file if fault != "short" else None
        if FORMATS[format_id]["vcodec"] == "none":
            body = (file and _one_stream(file, "audio")) or tone(seconds)
        else:
            file = file or noise_video(self.folder / "noise.mp4", seconds, zlib.crc32(upload.video_id.encode()))
            body = _one_stream(file, "video")
        half = body[: len(body) // 2]
        return {"cut_off": (200, half, len(body)), "truncated": (200, half)}.get(fault, (200, body))


def stand_in(folder, monkeypatch):
    """Yield a running stand-in, which yt-dlp uses in this process and in any that it starts."""
    from yt_dlp.plugins import load_all_plugins

    youtube = StandIn(folder)
    with serve(youtube.answer) as youtube.url:
        monkeypatch.setenv("YOUTUBE_STAND_IN", youtube.url)
        monkeypatch.setenv("PYTHONPATH", str(PLUGINS), prepend=os.pathsep)
        monkeypatch.delenv("YTDLP_NO_PLUGINS", raising=False)
        monkeypatch.syspath_prepend(PLUGINS)
        load_all_plugins()
        _check_plugin()
        yield youtube


def _check_plugin():
    """yt-dlp only prints a plugin's errors, and would then go to the real YouTube."""
    from yt_dlp.globals import plugin_ies

    assert {"YoutubeIE", "YoutubeSearchIE", "YoutubeTabIE"} <= set(plugin_ies.value)


def _facts(upload, page):
    duration = (upload.duration or upload.seconds) if page in upload.duration_in else None
    return {"id": upload.video_id, "title": upload.title, "duration": duration, "live_status": upload.live_status}


def _one_stream(file, kind):
    target = io.BytesIO()
    with av.open(str(file)) as source:
        if not getattr(source.streams, kind):
            return None
        with av.open(target, "w", "mp4") as out:
            stream = getattr(source.streams, kind)[0]
            copy = out.add_stream_from_template(stream)
            for packet in source.demux(stream):
                if packet.size:
                    packet.stream = copy
                    out.mux(packet)
    return target.getvalue()


def tone(seconds, rate=8000):
    samples = np.sin(np.arange(seconds * rate) * 2 * np.pi * 440 / rate, dtype=np.float32)[None] / 4
    frame = av.AudioFrame.from_ndarray(samples, format="fltp", layout="mono")
    frame.sample_rate, target = rate, io.BytesIO()
    with av.open(target, "w", "mp4") as out:
        stream = out.add_stream("aac", rate=rate, layout="mono")
        out.mux(stream.encode(frame) + stream.encode())
    return target.getvalue()
