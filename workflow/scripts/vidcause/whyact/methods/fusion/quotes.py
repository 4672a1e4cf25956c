"""The words in which a clip's speaker says why they do its action, if they do."""

from vidcause.media.words import Word
from vidcause.whyact.clip import Clip
from vidcause.whyact.statements.patterns import find_candidates
from vidcause.whyact.statements.reading import read_passages

CONTEXT_WORDS = 40  # on each side of the verb
WORD_S = 0.3  # a clip has no word times, so none of its words follows a pause
SURE_PATTERNS = ("because", "so_that", "to")  # a bare "so" often only moves on to the next thing


def stated_reasons(clip: Clip) -> list[str]:
    passage = clip.passage(CONTEXT_WORDS)
    words = [Word(text, n * WORD_S, (n + 1) * WORD_S) for n, text in enumerate(str(passage).split())]
    verb = words[len(passage.before.split())]
    return [
        parsed.quote(*candidate.link.reason)
        for parsed in read_passages(words)
        for candidate in find_candidates(parsed.doc)
        if candidate.link.pattern in SURE_PATTERNS and parsed.word(candidate.doing.verb.i) == verb
    ]
