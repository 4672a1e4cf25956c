"""Whether a video's words are fit to mine."""

import re
from collections.abc import Sequence

from vidcause.media.words import BadTranscript, Word
from vidcause.whyact.mining.tagging import LETTERS

# Function words make up over half of English speech, and under a fifth of that in related languages.
MIN_ENGLISH_SHARE = 0.25
MIN_WORDS_TO_JUDGE = 20
OVERRUN_S = 5  # captions often outlast the last frame a little
NO_SPEECH_MODEL = "no captions: and whyact.speech_model is null"


def check_words(words: Sequence[Word], duration_s: float | None) -> None:
    if not is_english(" ".join(word.text for word in words)):
        raise BadTranscript(f"not English: '{' '.join(word.text for word in words[:8])[:60]} …'")
    if duration_s and words[-1].start_s > duration_s + OVERRUN_S:
        raise BadTranscript(
            f"captions longer than the video: they run to {words[-1].end_s:.0f} s, and it ends at {duration_s:.0f} s"
        )


def is_english(text: str) -> bool:
    from spacy.lang.en.stop_words import STOP_WORDS

    spoken = LETTERS.findall(text.lower())
    letters = "".join(spoken)
    if 2 * len(re.findall("[a-z]", letters)) < len(letters):
        return False
    share = sum(word in STOP_WORDS for word in spoken) / max(1, len(spoken))
    return len(spoken) < MIN_WORDS_TO_JUDGE or share >= MIN_ENGLISH_SHARE
