"""From timed words to tagged tokens. The parser reads tidied speech, and quotes come from the words as spoken."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from string import ascii_lowercase
from typing import Any

import numpy as np

from vidcause.media.words import Word
from vidcause.whyact.mining.sentences import pauses, split_long
from vidcause.whyact.mining.tagging import base_form, english, recased

Token = Any  # spaCy's
SILENCE_S = 8  # nothing is explained across a longer one
MAX_WORDS = 3000  # parsed at once, which bounds the memory
EDGES = "\"'“”‘’()[],.;:!?…-–— "


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILLERS = word_set("um uh umm uhm er ah hmm just actually basically literally definitely honestly obviously really")
SPELLINGS = {
    **dict.fromkeys(["cuz", "coz", "cos", "'cause"], "because"),
    **{"gonna": "going to", "wanna": "want to", "gotta": "have to", "kinda": ""},
    # Transcripts that were stripped of punctuation have "we ll", "wo not", "I m" and "don t".
    **{"re": "are", "ve": "have", "ll": "will", "d": "would", "wo": "will", "ca": "can"},
    **dict.fromkeys(FILLERS, ""),
}
LOST_APOSTROPHE = re.compile(
    r"(?<=n) t\b|(?<=\bI) m\b|(?:(?<=\bit)|(?<=\bthat)|(?<=\bthere)|(?<=he)|(?<=\blet)|(?<=\bwhat)) s\b", re.I
)
ADVERBS = word_set(
    "also always never usually often sometimes still currently kind of only already then now even highly"
)
BEFORE_NOUN = word_set("a the this that what any some every which same different one another")
SENTENCE_OPENERS = word_set(
    "and but so because the a an my our it it's this that that's these there they we you he she if when what how now "
    "then also next first here sometimes today anyway alright okay basically honestly lastly plus please"
)


@dataclass(frozen=True)
class ParsedPassage:
    words: Sequence[Word]
    doc: Any
    word_at: list[int]  # for each token

    def quote(self, first: int, stop: int) -> str:
        """The speaker's words for these tokens."""
        spoken = self.words[self.word_at[first] : self.word_at[stop - 1] + 1]
        return " ".join(word.text for word in spoken).strip(EDGES)

    def word(self, token: int) -> Word:
        return self.words[self.word_at[token]]


def split_at_silences(words: Sequence[Word]) -> list[Sequence[Word]]:
    if not words:
        return []
    gaps_s = pauses(words)
    starts = split_long([0, *np.flatnonzero(gaps_s > SILENCE_S).tolist(), len(words)], gaps_s, MAX_WORDS)
    return [words[first:stop] for first, stop in pairwise(starts)]


def read_passages(words: Sequence[Word]) -> Iterator[ParsedPassage]:
    for part in split_at_silences(words):
        kept = {index: text for index, text in enumerate(tidy([word.text for word in part])) if text}
        places, texts = list(kept), list(kept.values())
        starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
        text = " ".join(recased(texts, index) for index in range(len(texts)))
        doc = english(parser=True)(LOST_APOSTROPHE.sub(lambda ending: "'" + ending[0][1], text))
        yield ParsedPassage(part, doc, [places[bisect_right(starts, token.idx) - 1] for token in doc])


def tidy(texts: Sequence[str]) -> list[str]:
    """Each word as a writer would put it, or "" if they would leave it out."""
    lower = [text.lower().replace("’", "'") for text in texts]
    plain = [text.strip(EDGES) for text in lower]
    tidied, subjects = list(map(_respelt, lower)), {}
    for index, word in enumerate(plain):
        before, after = plain[index - 1] if index else "", plain[index + 1 : index + 9]
        if word == before and lower[index - 1] == word and word not in ("that", "is", "do", "it", "you", "in"):
            tidied[index - 1] = ""  # a stutter
        elif _is_padding(before, word, after):
            tidied[index : index + 2] = "", lower[index + 1].lstrip(ascii_lowercase).strip(",")
        elif word == "cause" and after[:1] and after[0].partition("'")[0] in ("i", "we", "it", "they", "she", "he"):
            tidied[index] = "cause" if before in ("to", "can", "will", "might", "may", "could") else "because"
        elif word == "so" and after[:3] == ["that", "is", "why"] and (subject := _lost_subject(after[3:])):
            tidied[index + 1 : index + 4], subjects[index + 4] = ("", "", ""), subject
    for index, subject in subjects.items():  # with the word after it, at which a quote then starts
        tidied[index] = f"{subject} {tidied[index]}".strip()
    # Some transcripts keep a sentence's capital and lose the full stop before it.
    if 2 * sum(text[0].isupper() for text in texts) < len(texts):
        for index in range(1, len(texts)):
            if texts[index].istitle() and plain[index] in SENTENCE_OPENERS and texts[index - 1][-1].isalnum():
                tidied[index - 1] += "."
    return tidied


def _respelt(text: str) -> str:
    bare = text.rstrip(",.;:!?")
    spelling = SPELLINGS.get(bare, bare)
    return spelling + (text[len(bare) :] if spelling else text[len(bare) :].strip(","))


def _is_padding(before: str, word: str, after: list[str]) -> bool:
    """Whether this word and the next are an "of course", "kind of" or "you know" that says nothing."""
    pair = " ".join([word, *after[:1]])
    if pair == "you know":
        asks = before in ("do", "did", "if", "as", "let", "so", "that", "when", "don't", "letting")
        return not asks and after[1:2] not in (["how"], ["what"], ["where"], ["when"], ["me"])
    return pair == "of course" or (pair in ("kind of", "sort of") and before not in BEFORE_NOUN)


def _lost_subject(following: list[str]) -> str | None:
    """The published WhyAct texts have "so that is why" for "so I" and "so you", with the subject gone."""
    word = next((word for word in following if word not in FILLERS and word not in ADVERBS), "")
    if word in ("can", "could", "will", "would", "should", "might", "wo", "ca", "may", "am", "was"):
        return "I"
    verb = base_form(word)
    if not verb or word == "people" or word.endswith("ing"):
        return None
    return "it" if word.endswith("s") and word != verb else "we" if verb == "be" else "I"
