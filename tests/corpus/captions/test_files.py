import json
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidcause.corpus.captions.files import MAX_MB, find_captions, read_captions
from vidcause.corpus.captions.json_formats import json_cues
from vidcause.corpus.captions.subtitles import subtitle_cues
from vidcause.corpus.captions.table import read_words, write_words
from vidcause.media.words import BadTranscript, Cue, timed_words

REAL = {
    "plain.json3": 515,
    "plain_api_compact.json": 2040,
    "plain_manifesto.srt": 206,
    "plain_manifesto.vtt": 206,
    "plain_old_colour.vtt": 8,
    "plain_overlap.srt": 289,
    "punct.json3": 401,
    "punct.vtt": 593,
}
SRT = "1\n00:00:01,000 --> 00:00:02,000\nI clean\n\n2\n00:00:02,000 --> 00:00:04,000\nbecause it's dirty\n"
lines = st.lists(st.lists(st.sampled_from(["no", "yes", "7"]), min_size=1, max_size=3), min_size=1, max_size=8)


def read(content, name="a.vtt"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_captions(Path(name))


def said(words):
    return " ".join(word.text for word in words)


def in_order(words):
    return all(a <= b for a, b in pairwise(time for word in words for time in word[1:]))


def stamp(seconds):
    return f"00:{seconds // 60:02.0f}:{seconds % 60:06.3f}"


def rolling(lines):
    """YouTube's automatic VTT, with word n of line k at 4k + n seconds."""
    cues, above = ["WEBVTT\nKind: captions\n"], " "
    for k, line in enumerate(lines):
        tagged = line[0] + "".join(f"<{stamp(4 * k + n)}><c> {word}</c>" for n, word in enumerate(line[1:], 1))
        cues.append(f"{stamp(4 * k)} --> {stamp(4 * k + 3.99)} align:start position:0%\n{above}\n{tagged}\n")
        above = " ".join(line)
        cues.append(f"{stamp(4 * k + 3.99)} --> {stamp(4 * k + 4)} align:start position:0%\n{above}\n \n")
    return "\n".join(cues)


@pytest.mark.parametrize(("name", "count"), REAL.items())
def test_real_files_give_each_word_once_and_in_order(test_data, name, count):
    words = read_captions(test_data / "captions" / name)
    assert len(words) == count
    assert in_order(words)
    assert not set("[]<>") & set(said(words))


def test_two_real_formats_of_one_video_agree(test_data):
    srt, vtt = (read_captions(test_data / f"captions/plain_manifesto.{kind}") for kind in ("srt", "vtt"))
    assert said(srt) == said(vtt)
    assert max(abs(a.start_s - b.start_s) for a, b in zip(srt, vtt, strict=True)) < 2


@given(lines)
def test_rolling_captions_give_the_planted_words_and_times_even_when_speech_repeats(lines):
    planted = [(word, 4 * k + n) for k, line in enumerate(lines) for n, word in enumerate(line)]
    assert [word[:2] for word in timed_words(subtitle_cues(rolling(lines)))] == planted


@given(lines)
def test_plain_subtitles_keep_what_is_said_twice(lines):
    text = "\n".join(f"{k + 1}\n{stamp(k)} --> {stamp(k + 1)}\n{' '.join(line)}\n" for k, line in enumerate(lines))
    for prefix in ("", "WEBVTT\n\n"):
        assert said(timed_words(subtitle_cues(prefix + text))) == " ".join(map(" ".join, lines))


def test_srt_converted_from_rolling_captions():
    screens = ["one two", "one two", "one two\nthree", "three", "three\nfour five", "four five"]
    edges = [0, 1.99, 2, 3.99, 4, 5.99, 6]
    text = "\n".join(f"{n + 1}\n{stamp(edges[n])} --> {stamp(edges[n + 1])}\n{s}\n" for n, s in enumerate(screens))
    assert said(read(text, "a.srt")) == "one two three four five"


@given(st.lists(st.tuples(st.lists(st.floats(0, 9), min_size=1, max_size=3), st.floats(0, 9)), max_size=8))
def test_any_cue_times_give_every_word_with_times_that_never_go_back(times):
    words = timed_words(Cue([(start, " a bc") for start in starts], end) for starts, end in times)
    assert len(words) == 2 * sum(len(starts) for starts, _ in times)
    assert in_order(words)


def test_json3_times_are_start_plus_offset():
    segs = [{"utf8": ">> I"}, {"utf8": " [", "tOffsetMs": 100}, {"utf8": " __ ]"}, {"utf8": " eat", "tOffsetMs": 500}]
    events = [{"tStartMs": 0}, {"tStartMs": 2000, "dDurationMs": 4000, "segs": segs}, {"segs": [{"utf8": "\n"}]}]
    assert [word[:2] for word in timed_words(json_cues(json.dumps({"events": events})))] == [("I", 2), ("eat", 2.5)]


def test_overlapping_snippets_end_where_the_next_starts():
    snippets = [{"text": "it&#39;s hot", "start": 1, "duration": 9}, {"text": "today", "start": 2, "duration": 1}]
    words = read(json.dumps(snippets), "a.json")
    assert said(words) == "it's hot today"
    assert words[1].end_s == words[2].start_s == 2
    write_words(Path("words.parquet"), words)
    assert read_words(Path("words.parquet")) == words


def test_only_speech_is_kept_of_manual_vtt():
    text = (
        "WEBVTT - a title\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:03.000 line:0\n"
        "<v Host>- <i>Salt</i> &amp; pepper. (laughs)\n-Yes ♪\n\nNOTE not\nspoken\n\n"
        "second cue\n00:03.000 --> 00:05.000\n(door closes)\n&gt;&gt; [upbeat\nmusic] {\\an8}Done (as I said).\n"
    )
    assert said(read(text)) == "Salt & pepper. Yes Done (as I said)."


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SRT.replace("\n", "\r\n"),
        SRT.replace("\n", "\r"),
        SRT.replace("\n", "\n\n"),
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n", " \n"),
        SRT.replace(",000", ".0").replace("00:00:0", "0:0:"),
        "\n\n".join(SRT.split("\n\n")[::-1]),
    ],
)
def test_srt_as_editors_save_it(text):
    assert read(text, "b.srt") == read(SRT, "a.srt")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "empty captions"),
        ("WEBVTT\n", "empty captions"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\n[Music]\n", "empty captions"),
        ("[]", "empty captions"),
        ("<html>Too many requests</html>", "malformed captions"),
        (SRT.replace("00:00:04,000", "soon"), "malformed captions: a.vtt: line 6"),
        ('{"events": [{"tStartMs": 0, "segs": [{"utf8": "cut', "malformed captions"),
        ('[{"text": "a", "start": NaN}]', "malformed captions.*item 1, 'start'"),
        ('{"title": "other JSON"}', "malformed captions.*events"),
        ("[" * 100_000, "malformed captions"),
        (bytes(range(256)), "malformed captions"),
    ],
    ids=range(11),
)
def test_bad_files_give_a_reason(content, reason):
    with pytest.raises(BadTranscript, match=f"^{reason}"):
        read(content)


def test_a_huge_file_is_refused_unread():
    with Path("a.vtt").open("wb") as file:
        file.truncate(1000 * MAX_MB * 1_000_000)
    with pytest.raises(BadTranscript, match=f"too large.*{MAX_MB} MB"):
        read_captions(Path("a.vtt"))


@pytest.mark.parametrize(
    ("video", "files", "chosen"),
    [
        ("a.mp4", ["a.de.json3", "a.srt", "a.en.srt", "a.en-US.vtt"], "a.en-US.vtt"),
        ("a.mp4", ["a.de.json3", "a.SRT"], "a.SRT"),
        ("a.mp4", ["a.mp4.srt"], "a.mp4.srt"),
        ("a.mp4", ["ab.vtt", "a.part2.vtt", "a.info.json", "a.live_chat.json"], None),
        ("day 1.5.mp4", ["day 1.5.en.vtt", "day 1.vtt"], "day 1.5.en.vtt"),
        ("Tea [abcdefghijk].mp4", ["Tea [abcdefghijk].en-orig.json3"], "Tea [abcdefghijk].en-orig.json3"),
        ("Tea [abcdefghijk].mp4", ["abcdefghijk.vtt"], "abcdefghijk.vtt"),
    ],
)
def test_the_captions_beside_a_video(video, files, chosen):
    for name in files:
        Path(name).touch()
    assert find_captions(Path(video)) == (chosen and Path(chosen))
