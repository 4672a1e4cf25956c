"""Subtitle files. pysubs2 reads those that have markup, but would take WebVTT's notes and broken times for speech."""

import re
import warnings

from pysubs2 import SSAFile
from pysubs2.formats import get_format_class

from vidcause.corpus.captions.screens import TIME, Screen, seconds, spoken_cues
from vidcause.errors import first_line
from vidcause.media.words import Cue

# Of WebVTT and SRT, or with a comma, of SBV.
TIMING = re.compile(rf"^[ \t]*({TIME})(?:[ \t]*-->[ \t]*|(?<=\.\d{{3}}),)({TIME})(?!\S)", re.MULTILINE)
BROKEN_TIMING = re.compile(r"\s*(?:-?\d[\d:.,\s]*(?:-+>|→)|\d+:\d+:\d+[.,]\d)")
COMMENT = re.compile(r"(?<=\n\n)(?:NOTE|STYLE|REGION)(?:[ \t].*)?(?:\n.+)*$", re.MULTILINE)


def subtitle_cues(text: str) -> list[Cue]:
    """Raises ValueError if the text is of no known format."""
    is_vtt = text.lstrip().startswith("WEBVTT")
    return spoken_cues(_plain_screens(text, is_vtt) if is_vtt or TIMING.search(text) else _marked_up_screens(text))


def substation_lines(text: str) -> list[str]:
    """The lines of an event in the markup of ASS, into which pysubs2 and FFmpeg turn every format."""
    if re.search(r"\\p[1-9]", text):  # a drawing
        return []
    return re.split(r"\\[nN]", re.sub(r"\{(?!\\)[^{}]*\}", "", text).replace(r"\h", " "))


def _marked_up_screens(text: str) -> list[Screen]:
    kind = next(filter(None, (get_format_class(name).guess_format(text) for name in ("ass", "ttml", "sami"))), None)
    if not kind:
        raise ValueError("no cue of any known format in it")
    try:
        with warnings.catch_warnings(action="ignore"):  # about fonts and margins
            events = SSAFile.from_string(text, kind).events
        spoken = [event for event in events if not event.is_comment]
        return [Screen(max(event.start, 0) / 1000, event.end / 1000, substation_lines(event.text)) for event in spoken]
    except Exception as error:  # each of its parsers fails in its own way
        raise ValueError(first_line(error)) from None


def _plain_screens(text: str, is_vtt: bool) -> list[Screen]:
    """Cues end at the next timing, not at a blank line: YouTube's have blank lines, and some files have none."""
    if is_vtt:
        text = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    screens: list[Screen] = []
    for number, line in enumerate(text.split("\n"), 1):
        if timing := TIMING.match(line):
            if screens:
                _drop_label(screens[-1].lines, is_vtt)
            screens.append(Screen(seconds(timing[1]), seconds(timing[2]), []))
        elif BROKEN_TIMING.match(line):
            raise ValueError(f"line {number} is no valid timing")
        elif screens:
            screens[-1].lines.append(line)
    return screens


def _drop_label(lines: list[str], is_vtt: bool) -> None:
    """Take the next cue's number or name off the end of this cue."""
    while not is_vtt and lines and not lines[-1].strip():
        lines.pop()
    is_name = is_vtt and len(lines) > 1 and not lines[-2]
    is_number = not is_vtt and lines and lines[-1].strip().isdigit()
    if is_name or is_number:
        lines.pop()
