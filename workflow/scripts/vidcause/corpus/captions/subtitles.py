"""WebVTT and SRT, including YouTube's automatic captions, which show each line three times."""

import html
import re
from itertools import pairwise
from typing import NamedTuple

from vidcause.media.words import Cue

TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,6})?"
TIMING = re.compile(rf"\s*({TIME})\s*-->\s*({TIME})(?!\S)")
TIME_TAG = re.compile(rf"<({TIME})>")
STYLE = re.compile(r"</?[a-zA-Z][^<>]*>|\{\\[^{}]*\}")
COMMENT = re.compile(r"(?<=\n\n)(?:NOTE|STYLE|REGION)(?:[ \t].*)?(?:\n.+)*$", re.MULTILINE)
FLASH_S = 0.05  # nobody could read a cue this short; it only redraws the screen


class Block(NamedTuple):
    start_s: float
    end_s: float
    lines: list[str]


def subtitle_cues(text: str) -> list[Cue]:
    """Raises ValueError if the text is neither format."""
    blocks = _blocks(text)
    if _is_rolling(blocks):
        blocks = _unrolled(blocks)
    return [_cue(block) for block in blocks]


def _blocks(text: str) -> list[Block]:
    """Cues end at the next timing, not at a blank line: YouTube's have blank lines, and some files have none."""
    is_vtt = text.lstrip().startswith("WEBVTT")
    if is_vtt:
        text = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    blocks: list[Block] = []
    for number, line in enumerate(text.split("\n"), 1):
        if timing := TIMING.match(line):
            if blocks:
                _drop_label(blocks[-1].lines, is_vtt)
            blocks.append(Block(_seconds(timing[1]), _seconds(timing[2]), []))
        elif re.match(r"\s*-?\d[\d:.,\s]*(?:-+>|→)|\s*\d+:\d+:\d+[.,]\d", line):
            raise ValueError(f"line {number} is no valid timing")
        elif blocks:
            blocks[-1].lines.append(line)
    if not blocks and not is_vtt:
        raise ValueError("no cue of WebVTT or SRT in it")
    return blocks


def _drop_label(lines: list[str], is_vtt: bool) -> None:
    """Take the next cue's number or name off the end of this cue."""
    while not is_vtt and lines and not lines[-1].strip():
        lines.pop()
    is_name = is_vtt and len(lines) > 1 and not lines[-2]
    is_number = not is_vtt and lines and lines[-1].strip().isdigit()
    if is_name or is_number:
        lines.pop()


def _shown(line: str) -> str:
    return " ".join(STYLE.sub("", TIME_TAG.sub("", line)).split())


def _is_rolling(blocks: list[Block]) -> bool:
    """Whether most cues open with the line that closed the one before. People repeat themselves far less."""
    screens = [(block, lines) for block in blocks if (lines := [*filter(None, map(_shown, block.lines))])]
    repeats = [(block, lines) for (_, before), (block, lines) in pairwise(screens) if lines[0] == before[-1]]
    scrolls = any(len(lines) > 1 or block.end_s - block.start_s < FLASH_S for block, lines in repeats)
    return scrolls and 2 * len(repeats) >= len(screens) - 1


def _unrolled(blocks: list[Block]) -> list[Block]:
    """A cue's top line is old if it was the last one shown. New words come on the line below, even under a blank."""
    fresh, last = [], None
    for block in blocks:
        lines = block.lines
        if lines and _shown(lines[0]) == last and not TIME_TAG.search(lines[0]):
            lines = lines[1:]
        last = next(filter(None, map(_shown, reversed(block.lines))), None)
        fresh.append(block._replace(lines=lines))
    return fresh


def _cue(block: Block) -> Cue:
    parts = TIME_TAG.split(STYLE.sub("", re.sub(r"<br ?/?>|\\N", " ", "\n".join(block.lines))))
    starts = [block.start_s, *map(_seconds, parts[1::2])]
    return Cue(list(zip(starts, map(html.unescape, parts[::2]), strict=True)), block.end_s)


def _seconds(stamp: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(stamp.replace(",", ".").split(":"))))
