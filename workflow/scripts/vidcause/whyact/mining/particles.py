"""Actions of a verb and a small word, such as "put on" and "look after"."""

from collections.abc import Collection, Sequence

from vidcause.whyact.mining.tagging import LETTERS, Verb, find_verbs

MAX_OBJECT_WORDS = 3
NOUN_OPENERS = frozenset(["a", "an", "the", "my", "your", "his", "her", "our", "their", "some", "top", "it", "them"])
CLAUSE_OPENERS = frozenset(["and", "but", "because", "so", "when", "to", "i", "we"])


def find_actions(words: Sequence[str], actions: Collection[str] | None, among: Sequence[int] | None) -> list[Verb]:
    """As `find_verbs`, with the action in place of the lemma. Of "put" and "put on", the longer that is said wins."""
    if actions is None:
        return find_verbs(words, None, among)
    endings: dict[str, list[list[str]]] = {}
    for lemma, *rest in sorted(map(str.split, actions), key=len, reverse=True):
        endings.setdefault(lemma, []).append(rest)
    found = []
    for verb in find_verbs(words, endings, among):
        said = (rest for rest in endings[verb.lemma] if not rest or _follows(words, verb.position, rest))
        if (ending := next(said, None)) is not None:
            found.append(verb._replace(lemma=" ".join([verb.lemma, *ending])))
    return found


def _follows(words: Sequence[str], position: int, ending: list[str]) -> bool:
    """As in "put on a hat" and "put my hat on", but not "put it on the table"."""
    after = [" ".join(LETTERS.findall(word.lower())) for word in words[position + 1 : position + 8]]
    for skipped in range(min(MAX_OBJECT_WORDS + 1, len(after))):
        if not words[position + skipped][-1].isalnum() or after[skipped] in CLAUSE_OPENERS - {ending[0]}:
            return False
        stop = skipped + len(ending)
        if after[skipped:stop] == ending:
            ends_phrase = not words[position + stop][-1].isalnum() or NOUN_OPENERS.isdisjoint(after[stop : stop + 1])
            return not skipped or ends_phrase
    return False
