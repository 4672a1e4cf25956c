"""Made-up responses of YouTube's own pages and API, for yt-dlp's real extractors. No socket is opened.

Tests get a Site from the `innertube` fixture. Its state is in files, so that the jobs of a workflow share it.

innertube.add("secret00001", "private")
innertube.block(after=20, requests=3, fault="bot")
assert innertube.asked("media") == []
"""

import io
import json
import os
import socket
import zlib
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from yt_dlp import YoutubeDL
from yt_dlp.extractor import import_extractors, youtube
from yt_dlp.globals import extractors
from yt_dlp.networking import Request, Response
from yt_dlp.networking.exceptions import HTTPError, TransportError

SECONDS, PAGE_SIZE = 3, 20
CONFIG = {"PLAYER_JS_URL": "/s/player/0123abcd/player_ias.vflset/en_US/base.js", "VISITOR_DATA": "visitor"}
UNAVAILABLE = "Video unavailable"
# The status, reason and subreason of a player response that has no streams.
REFUSALS = {
    "private": ("LOGIN_REQUIRED", "Private video", "Sign in if you've been granted access to this video"),
    "removed": ("ERROR", UNAVAILABLE, "This video has been removed by the uploader"),
    "recording": ("UNPLAYABLE", "This live stream recording is not available.", None),
    "age": ("LOGIN_REQUIRED", "Sign in to confirm your age", "This video may be inappropriate for some users."),
    "age_restricted": ("UNPLAYABLE", "Sorry, this content is age-restricted", None),
    "members": ("UNPLAYABLE", "This video is available to this channel's members on level: Fan", None),
    "country": ("UNPLAYABLE", UNAVAILABLE, "The uploader has not made this video available in your country"),
    "payment": ("UNPLAYABLE", "This video requires payment to watch.", None),
    "music": ("UNPLAYABLE", "This video is only available to Music Premium members", None),
    "sign_in": ("LOGIN_REQUIRED", "Please sign in", None),
    "premiere": ("LIVE_STREAM_OFFLINE", "Premieres in 3 days", None),
    "unavailable": ("ERROR", UNAVAILABLE, None),
    "content": ("UNPLAYABLE", UNAVAILABLE, "This content isn’t available."),
    "reload": ("UNPLAYABLE", "The page needs to be reloaded.", None),
    "novel": ("UNPLAYABLE", "Words that nobody has seen before", None),
    "bot": ("LOGIN_REQUIRED", "Sign in to confirm you’re not a bot", "This helps protect our community. Learn more"),
    "rate_limit": ("UNPLAYABLE", UNAVAILABLE, "This content isn't available, try again later."),
}
# The others. `sabr` has streams with no address, `garbled` trips the extractor, and `trailer` offers another video.
OTHER_FAULTS = ("429", "offline", "media_403", "sabr", "drm", "garbled", "trailer", "logged_out", "po_token")
TRAILER = "trailer0000"
# The right status and reason for a video that always meets the fault, while others arrive.
OUTCOMES = {
    fault: (status, reason)
    for status, reason, faults in [
        ("failed", "gone", "private removed recording"),
        ("failed", "closed", "age age_restricted members country payment music sign_in trailer"),
        ("dropped", "live", "premiere"),
        ("failed", "unavailable", "unavailable content"),
        ("failed", "no usable format", "sabr drm reload"),
        ("failed", "retries exhausted", "novel garbled media_403 offline"),
        ("failed", "refused", "bot rate_limit 429"),
    ]
    for fault in faults.split()
}


class Site:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(exist_ok=True)
        (self.folder / "requests").touch()

    def add(self, video_id, fault=None, times=1e9, dubbed=False):
        """Upload a video, which meets the fault this many times. Any other id is a good video too."""
        assert len(video_id) == 11 and fault in (None, *REFUSALS, *OTHER_FAULTS)
        self._write(video_id, {"fault": fault, "times": times, "dubbed": dubbed})
        return video_id

    def block(self, after, requests=1e9, fault="bot"):
        """After this many watch pages in all, the next so many videos meet the fault, whichever they are."""
        self._write("blocks", [*self._read("blocks", []), [after, after + requests, fault]])

    def channel(self, ids, bad_page=None, times=1e9):
        """Return the source. The bad page, counted from 0, comes with no videos this many times."""
        self._write("channel", {"ids": ids, "bad_page": bad_page, "times": times})
        return "https://www.youtube.com/@cook"

    def asked(self, kind):
        """What each request of this kind (watch, media, captions, script, browse) was for, in order."""
        lines = (self.folder / "requests").read_text().splitlines()
        return [line.partition(" ")[2] for line in lines if line.startswith(f"{kind} ")]

    def answer(self, client, request):
        parts = urlsplit(request.url)
        query = dict(parse_qsl(parts.query)) | json.loads(request.data or "{}")
        video_id = query.get("v") or query.get("videoId")
        config = f"<script>ytcfg.set({json.dumps(CONFIG)});</script>"
        if parts.path == "/watch":
            self._note("watch", video_id)
        fault = video_id and self._fault(video_id)
        if fault == "offline":
            raise TransportError("Temporary failure in name resolution")
        if fault == "429" or (fault == "media_403" and parts.path == "/videoplayback"):
            raise HTTPError(Response(io.BytesIO(), request.url, {}, int(fault[-3:])))
        if fault == "logged_out":
            client.cookiejar.clear()
        match parts.path:
            case "/watch":
                player = _player(video_id, fault, dubbed=False)
                return config + _script(ytInitialData={"contents": {"results": {}}}, ytInitialPlayerResponse=player)
            case "/youtubei/v1/player":
                return json.dumps(_player(video_id, fault, self._read(video_id, {}).get("dubbed")))
            case "/videoplayback":
                self._note("media", f"{video_id} {query['track']}")
                return self._media(video_id, query["track"])
            case "/api/timedtext":
                self._note("captions", video_id)
                return json.dumps({"events": [{"tStartMs": 0, "segs": [{"utf8": "hello"}]}]})
            case "/@cook/videos":
                tab = {
                    "selected": True,
                    "title": "Videos",
                    "content": {"richGridRenderer": {"contents": self._page(0)}},
                }
                tab["endpoint"] = {"commandMetadata": {"webCommandMetadata": {"url": parts.path}}}
                data = {"contents": {"twoColumnBrowseResultsRenderer": {"tabs": [{"tabRenderer": tab}]}}}
                return config + _script(ytInitialData=data)
            case "/youtubei/v1/browse":
                items = self._page(int(query["continuation"]))
                actions = [{"appendContinuationItemsAction": {"continuationItems": items}}]
                return json.dumps({"onResponseReceivedActions": actions} if items else {})
            case path if path.endswith(".js"):
                self._note("script", path)
                return "var config = {signatureTimestamp: 20000};"
            case path if path.startswith("/embed/"):
                context = {"INNERTUBE_CONTEXT": {"client": {"clientName": "WEB_EMBEDDED_PLAYER"}}}
                return f"<script>ytcfg.set({json.dumps(CONFIG | context)});</script>"
        return config

    def _fault(self, video_id):
        pages, upload = self.asked("watch"), self._read(video_id, {})
        blocks = [fault for start, stop, fault in self._read("blocks", []) if start < len(pages) <= stop]
        return blocks[0] if blocks else upload["fault"] if upload and pages.count(video_id) <= upload["times"] else None

    def _page(self, number):
        self._note("browse", number)
        channel = self._read("channel", {})
        if number == channel["bad_page"] and self.asked("browse").count(str(number)) <= channel["times"]:
            return []
        rest = channel["ids"][number * PAGE_SIZE :]
        items = [{"richItemRenderer": {"content": {"videoRenderer": {"videoId": name}}}} for name in rest[:PAGE_SIZE]]
        more = {"continuationEndpoint": {"continuationCommand": {"token": str(number + 1)}}}
        return items + [{"continuationItemRenderer": more}] * (len(rest) > PAGE_SIZE)

    def _media(self, video_id, track):
        from support.videos import noise_video
        from support.youtube import tone

        if track != "picture":
            return tone(SECONDS)
        return noise_video(self.folder / "noise.mp4", SECONDS, zlib.crc32(video_id.encode()), fps=1).read_bytes()

    def _note(self, kind, name):
        with (self.folder / "requests").open("a") as file:
            print(kind, name, file=file)

    def _write(self, name, value):
        (self.folder / f"{name}.json").write_text(json.dumps(value))

    def _read(self, name, default):
        file = self.folder / f"{name}.json"
        return json.loads(file.read_text()) if file.exists() else default


def _script(**variables):
    return "".join(f"<script>var {name} = {json.dumps(value)};</script>" for name, value in variables.items())


def _player(video_id, fault, dubbed):
    details = {"videoId": video_id, "title": "A video", "lengthSeconds": str(SECONDS), "isLiveContent": False}
    response = {"videoDetails": details, "playabilityStatus": {"status": "OK"}}
    if fault in REFUSALS:
        status, reason, subreason = REFUSALS[fault]
        message = {"reason": {"simpleText": reason}, "subreason": {"simpleText": subreason}}
        screen = {"playerErrorMessageRenderer": message}
        return response | {"playabilityStatus": {"status": status, "reason": reason, "errorScreen": screen}}
    if fault == "trailer":
        screen = {"playerLegacyDesktopYpcTrailerRenderer": {"trailerVideoId": TRAILER}}
        return response | {"playabilityStatus": {"status": "UNPLAYABLE", "errorScreen": screen}}
    if fault == "drm":
        return response | {"streamingData": {"licenseInfos": [{"drmFamily": "WIDEVINE"}]}}

    def stream(itag, track, mime, size, **more):
        url = f"https://media.googlevideo.com/videoplayback?v={video_id}&track={track}&sig=t0ken"
        return {"itag": itag, "mimeType": mime, "contentLength": size, "url": None if fault == "sabr" else url, **more}

    sound = 'audio/mp4; codecs="mp4a.40.2"'
    tracks = {"en": ("English original", 9000, "LOW")}
    if dubbed:  # the smallest, and the best, are dubs
        tracks |= {"de": ("German", 3000, "LOW"), "fr": ("French", 20000, "MEDIUM")}
    streams = [stream(134, "picture", 'video/mp4; codecs="avc1.4d401e"', 9000, width=640, height=360)]
    for code, (name, size, quality) in tracks.items():
        track = {"id": f"{code}.4", "displayName": name, "audioIsDefault": code == "de"}
        streams.append(stream(140, code, sound, size, audioTrack=track, audioQuality=f"AUDIO_QUALITY_{quality}"))
    if fault == "garbled":
        streams[0]["mimeType"] = 7
    url = f"https://www.youtube.com/api/timedtext?v={video_id}&lang=en" + "&exp=xpe" * (fault == "po_token")
    captions = [{"baseUrl": url, "vssId": ".en", "languageCode": "en", "name": {"simpleText": "English"}}]
    board = {"spec": "https://i.ytimg.com/sb/$L/$N.jpg|48#27#100#10#10#0#default#sigh"}
    return response | {
        "streamingData": {"adaptiveFormats": streams},
        "captions": {"playerCaptionsTracklistRenderer": {"captionTracks": captions}},
        "storyboards": {"playerStoryboardSpecRenderer": board},
    }


@cache
def _real_extractors():
    """YouTube's alone: sorting 1,700 others would be most of the cost of a test."""
    import_extractors()
    return {name: getattr(youtube, name) for name in ("YoutubeIE", "YoutubeTabIE", "YoutubeSearchIE")}


def connect(patch):
    """Send every request of yt-dlp to the Site that INNERTUBE names. `patch` is `setattr` or pytest's."""

    def urlopen(client, request):
        request = Request(request) if isinstance(request, str) else request
        body = Site(os.environ["INNERTUBE"]).answer(client, request)
        body = body.encode() if isinstance(body, str) else body
        return Response(io.BytesIO(body), request.url, {"Content-Length": str(len(body))})

    def refuse(*_):
        raise SystemExit("A socket was opened.")

    patch(extractors, "value", _real_extractors())
    patch(YoutubeDL, "urlopen", urlopen)
    patch(socket.socket, "connect", refuse)
    patch(socket, "getaddrinfo", refuse)


def made_up_site(folder, monkeypatch):
    """A Site that yt-dlp uses in this process and in any that it starts."""
    here = Path(__file__).parent
    monkeypatch.setenv("INNERTUBE", str(folder))
    monkeypatch.setenv("PYTHONPATH", f"{here / 'offline'}{os.pathsep}{here.parent}", prepend=os.pathsep)
    monkeypatch.delenv("YTDLP_NO_PLUGINS", raising=False)
    # Should the plugin fail to load, yt-dlp would only say so and go on. It then meets this proxy, which is no address.
    for variable in ("all_proxy", "https_proxy", "http_proxy"):
        monkeypatch.setenv(variable, "unusable://none")
    connect(monkeypatch.setattr)
    return Site(folder)
