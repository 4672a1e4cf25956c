"""Takes labels such as "Host One:" and "[SPEAKER_00]:" out of cues, and leaves "Here is why:" in."""

import re
from collections import Counter
from itertools import accumulate, pairwise

from vidcause.media.words import Cue

NAME = r"[^\W\d][\w.,'’@&#-]{0,40}(?: [\w.,'’@&#-]{1,40}){0,3}"
ASIDE = r"[(\[][^()\[\]\n]{1,40}[)\]]"  # "(he/him)", "(V.O.)", or the whole label
LABEL = re.compile(rf"(?:^|>>)[ >–—-]{{0,8}}(?P<label>(?:(?P<name>{NAME})(?: ?{ASIDE})?|{ASIDE}) ?:)(?=\s|$)", re.M)
MIN_TURNS = 3  # after which a label need not look like a name
MAIN_SPEAKER_SHARE = 0.2  # of all cues
# Words of a speaker who leads up to something.
LEAD_IN = re.compile(
    r"\b(?:i|we|you|it|this|that|here|there|is|are|was|the|my|our|and|but|so|now|then|next|first|second|third|last"
    r"|finally|also|plus|because|why|reason|remember|note|tip|step|number|rule|day|question|answer|example|update"
    r"|warning|today|look|listen|okay|said|says)\b",
    re.IGNORECASE,
)


def without_speakers(cues: list[Cue]) -> list[Cue]:
    texts = ["".join(text for _, text in cue.pieces) for cue in cues]
    turns = Counter(found["name"] for text in texts if ":" in text for found in LABEL.finditer(text))

    def is_label(found: re.Match[str]) -> bool:
        name = found["name"]
        if name and LEAD_IN.search(name):  # "You:" and "Question:" can still name a speaker
            return turns[name] >= max(MIN_TURNS, MAIN_SPEAKER_SHARE * len(cues))
        return not name or turns[name] >= MIN_TURNS or _opens_a_turn(found)

    def spoken(text: str) -> str:
        return LABEL.sub(lambda found: " " * len(found[0]) if is_label(found) else found[0], text)

    return [_with_text(cue, spoken(text)) if ":" in text else cue for cue, text in zip(cues, texts, strict=True)]


def _opens_a_turn(found: re.Match[str]) -> bool:
    """Whether it is written as a name, and is not a sentence's next line, as in "I bought it in / Paris: a lamp"."""
    before, words = found.string[max(0, found.start() - 20) : found.start()].rstrip(), found["name"].split()
    if found[0] == found["label"] and (before[-1:].isalnum() or before.endswith(",")):
        return False
    in_capitals = found.string[found.start() : found.end() + 20].isupper()  # where any words look like a name
    return len(words) <= 2 if in_capitals else not any(word[0].islower() for word in words)


def _with_text(cue: Cue, text: str) -> Cue:
    """The text has the length of the old one, so each piece keeps its share."""
    edges = pairwise(accumulate((len(old) for _, old in cue.pieces), initial=0))
    return cue._replace(pieces=[(start_s, text[a:b]) for (start_s, _), (a, b) in zip(cue.pieces, edges, strict=True)])
