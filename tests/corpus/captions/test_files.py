import json
import os
import subprocess
from itertools import pairwise
from pathlib import Path

import pysubs2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.videos import noise_video
from vidcause.corpus.captions.files import MAX_MB, find_captions, read_captions
from vidcause.corpus.captions.json_formats import json_cues
from vidcause.corpus.captions.subtitles import subtitle_cues
from vidcause.corpus.captions.table import read_words, write_words
from vidcause.media.video.ffmpeg import find_program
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


def srt(screens, step=1):
    return "".join(f"{n + 1}\n{stamp(n * step)} --> {stamp((n + 1) * step)}\n{s}\n\n" for n, s in enumerate(screens))


@pytest.mark.parametrize("kind", ["ass", "ssa", "ttml"])
def test_other_subtitle_formats_give_the_same_words(kind):
    assert read(pysubs2.SSAFile.from_string(SRT).to_string(kind), f"a.{kind}") == read(SRT)


def test_sbv_and_sami():
    assert read("0:00:01.000,0:00:02.000\nI clean\n\n0:00:02.000,0:00:04.000\nbecause it's dirty\n") == read(SRT)
    assert said(read("<SAMI><BODY><SYNC Start=1000><P>I<br>clean<SYNC Start=2000><P>&nbsp;</BODY></SAMI>")) == "I clean"


def test_only_speech_is_kept_of_ass():
    subtitles = pysubs2.SSAFile()
    texts = [r"{\an8}I\hclean{a note}\Nnow", r"{\bord4}I clean\Nnow", r"{\p1}m 0 0 l 9 9"]
    subtitles.events = [pysubs2.SSAEvent(0, 900, text) for text in texts] + [
        pysubs2.SSAEvent(text="no", type="Comment")
    ]
    assert said(read(subtitles.to_string("ass"))) == "I clean now"


@pytest.mark.parametrize(
    "saved",
    [
        {"text": " I deep-clean", "segments": [{"id": 0, "start": 1, "end": 2, "text": " I deep-clean"}]},
        [{"start": 1, "end": 2, "text": "I deep-clean"}],
        {"text": " I deep-clean", "chunks": [{"timestamp": [1, 2], "text": " I deep-clean"}]},
        {"transcription": [{"offsets": {"from": 1000, "to": 2000}, "text": " I deep-clean"}]},
    ],
)
def test_whispers_json_is_found_and_read(saved):
    assert read(json.dumps(saved, indent=1), "a.json") == read(f"{stamp(1)} --> {stamp(2)}\nI deep-clean", "b.srt")
    assert find_captions(Path("a.mp4")) == Path("a.json")


def test_a_transcript_that_was_cut_short_is_not_passed_over():
    Path("a.json").write_text('{"text": "I eat", "segments": [{"start": 0, "text": "I eat"}, {"sta')
    assert find_captions(Path("a.mp4")) == Path("a.json")


@pytest.mark.parametrize("pieces", [[" I", " deep", "-clean"], ["I", "deep-clean"]])
def test_whispers_word_times_are_used(pieces):
    words = [{"word": piece, "start": 1 + 2 * n} for n, piece in enumerate(pieces)]
    found = read(json.dumps({"segments": [{"start": 1, "end": 9, "text": "I deep-clean", "words": words}]}))
    assert [word[:2] for word in found] == [("I", 1), ("deep-clean", 3)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '{"caption": "a day at home", "status": "success"}'),
        ("a.json", '{"segments": [{"start": 0, "end": 3, "label": "pour"}]}'),
        ("a.json", '{"events": [{"name": "upload"}]}'),
        ("a.json", '{"frame": 1}\n{"frame": 2}\n'),
        ("a.SRT", srt(["FrameCnt: 1, DiffTime: 33ms\n[iso: 100] [shutter: 1/60]"])),
        ("a.vtt", "WEBVTT\n\n00:00.000 --> 00:05.000\nsprite.jpg#xywh=0,0,160,90\n"),
    ],
)
def test_a_file_that_only_looks_like_captions_is_passed_over(name, content):
    Path(name).write_text(content)
    assert find_captions(Path("a.mp4")) is None
    Path("a.ass").touch()
    os.utime(".", ns=(0, 0))  # the folder's clock may not have ticked
    assert find_captions(Path("a.mp4")) == Path("a.ass")


@given(lines, st.sampled_from(["<u>{}</u>", '<font color="#0f0">{}</font>', r"{{\c&H00FF00&}}{}{{\r}}"]), st.booleans())
def test_a_moving_highlight_gives_each_word_once(lines, style, has_gaps):
    screens = []
    for line in lines:
        for n, word in enumerate(line):
            screens += [" ".join([*line[:n], style.format(word), *line[n + 1 :]])]
            screens += [" ".join(line)] * (has_gaps and n + 1 < len(line))
    assert said(read(srt(screens))) == " ".join(map(" ".join, lines))


@pytest.mark.parametrize(
    "screens",
    [
        ["I", "I clean", "I clean it", "I clean it now", "and", "and rest"],
        ["I", "I\nclean", "I\nclean\nit", "clean\nit\nnow", "it\nnow\nand rest"],
    ],
)
def test_live_captions_that_grow_or_roll_up_give_each_word_once(screens):
    assert said(read(srt(screens))) == "I clean it now and rest"


@pytest.mark.parametrize(
    "label",
    ["Host One: ", "ANN:\n", "&gt;&gt; Ann: ", "- Dr. Lee: ", "[SPEAKER_00]: ", "Lee, Ann (she/her): ", "<b>Zoë:</b> "],
)
def test_a_speakers_label_changes_no_word_or_time(label):
    assert read(srt([f"{label}I clean.", "It is dirty."])) == read(srt(["I clean.", "It is dirty."]))


@pytest.mark.parametrize("name", ["ann lee", "You"])
def test_a_label_that_is_unlike_a_name_is_known_by_coming_back(name):
    screens = [f"{name}: One.", f"{name}: Two.\nBob: Hm.", f"{name}: Three."]
    assert said(read(srt(screens))) == "One. Two. Hm. Three."


@pytest.mark.parametrize(
    "text",
    [
        "Here is why: dust.",
        "HERE IS WHY: DUST.",
        "Remember: dust.",
        "Step 2: dust.",
        "At 10:30 sharp.",
        "I bought it in\nParis: a lamp.",
        "Two things matter: dust.",
        "TWO THINGS MATTER: DUST.",
    ],
)
def test_speech_before_a_colon_stays(text):
    assert said(read(srt([text]))) == " ".join(text.split())


def with_tracks(name, *tracks):
    """A video with a subtitle track for each (SRT, codec, language, disposition)."""
    inputs, options = ["-i", noise_video(Path("plain.mp4"))], ["-map", "0", "-c:v", "copy"]
    for n, (text, codec, language, disposition) in enumerate(tracks):
        Path(f"track{n}.srt").write_text(text)
        inputs += ["-i", f"track{n}.srt"]
        options += ["-map", str(n + 1), f"-c:s:{n}", codec, f"-metadata:s:s:{n}", f"language={language}"]
        options += [f"-disposition:s:{n}", disposition]
    subprocess.run([find_program(), "-v", "error", *inputs, *options, "-output_ts_offset", "10", name], check=True)
    return Path(name)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "mov_text"), ("a.mkv", "srt"), ("a.mkv", "ass")])
def test_the_english_track_inside_a_video_is_read(name, codec):
    other = srt(["Not these"])
    video = with_tracks(
        name, (other, codec, "ger", "default"), (other, codec, "eng", "forced"), (SRT, codec, "eng", "0")
    )
    Path("a.de.srt").write_text(other)
    assert find_captions(video) == video
    assert read_captions(video) == read(SRT, "b.srt")
    Path("a.srt").write_text(other)
    assert find_captions(video) == Path("a.srt")


def test_tracks_without_speech_and_damaged_videos_have_no_captions():
    video = with_tracks("a.mkv", (srt(["F/2.8, SS 60, ISO 100, EV 0, GPS (8.5, 47.3, 19)"]), "srt", "und", "0"))
    assert find_captions(video) is None
    video.write_bytes(video.read_bytes()[:300])
    Path("empty.mp4").touch()
    assert find_captions(video) is find_captions(Path("empty.mp4")) is None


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
        ("a.mp4", ["a.srt", "a.en.forced.srt", "a.en.sdh.srt"], "a.en.sdh.srt"),
        ("a.mp4", ["a.hi.srt", "a.default.eng.hi.ass"], "a.default.eng.hi.ass"),
        ("a.mp4", ["a.en.cc.srt", "a.en.srt"], "a.en.srt"),
        ("a.mp4", ["a.de.srt", "a.transcript.vtt"], "a.transcript.vtt"),
        ("a.mp4", ["a_en.srt"], "a_en.srt"),
        ("a.mp4", ["a [English (auto-generated)].srt"], "a [English (auto-generated)].srt"),
        ("a.mp4", ["Subs/a.en.srt"], "Subs/a.en.srt"),
        ("cre\u0300me.mp4", ["crème.srt"], "crème.srt"),
        ("day.mp4", ["day.one.mp4", "day.one.srt", "day.one.en.srt", "day.forced.srt"], None),
    ],
)
def test_the_captions_beside_a_video(video, files, chosen):
    for name in files:
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).touch()
    assert find_captions(Path(video)) == (chosen and Path(chosen))
