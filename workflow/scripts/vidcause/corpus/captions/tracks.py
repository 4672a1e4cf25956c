"""Captions that are a track of the video file."""

from collections.abc import Iterator
from pathlib import Path

import av
from av.stream import Discard, Disposition
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

from vidcause.corpus.captions.names import ENGLISH
from vidcause.corpus.captions.screens import Screen
from vidcause.corpus.captions.subtitles import substation_lines
from vidcause.media.video.container import open_media

CONTAINERS = frozenset({".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm"})
TEXT_CODECS = ("mov_text", "subrip", "srt", "ass", "ssa", "webvtt", "text")  # the others are pictures


def track_screens(video: Path) -> Iterator[Screen]:
    """Of the best track that may be English, if there is one. Raises BadVideo if the file is damaged."""
    # No picture or sound decoder may open: it is they that crash, and this runs in the job's own process.
    with open_media(video, {"codec_whitelist": ",".join(TEXT_CODECS)}) as container:
        track = min(filter(_holds_the_speech, container.streams.subtitles), key=_rank, default=None)
        if track is None:
            return
        for stream in container.streams:
            stream.discard = Discard.default if stream is track else Discard.all
        zero_s = (container.start_time or 0) / av.time_base
        for packet in container.demux(track):
            if packet.pts is not None and packet.time_base:
                start_s = float(packet.pts * packet.time_base) - zero_s
                end_s = start_s + float((packet.duration or 0) * packet.time_base)
                for event in (event for event in packet.decode() if isinstance(event, AssSubtitle)):
                    text = event.ass.decode(errors="replace").split(",", 8)[-1]  # after its style and margins
                    yield Screen(max(start_s, 0), end_s, substation_lines(text))


def _holds_the_speech(track: SubtitleStream) -> bool:
    is_text = track.codec_context is not None and track.codec_context.name in TEXT_CODECS
    is_partial = track.disposition & (Disposition.forced | Disposition.comment)
    return is_text and not is_partial and (track.language in (None, "und") or _is_english(track))


def _is_english(track: SubtitleStream) -> bool:
    return bool(ENGLISH.fullmatch(track.language or ""))


def _rank(track: SubtitleStream) -> tuple[bool, bool]:
    return not _is_english(track), not track.disposition & Disposition.default
