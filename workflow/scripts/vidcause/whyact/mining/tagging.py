"""spaCy on only the words that matter.

The model's networks are convolutional: a token's tag depends on four tokens each side, and a sentence's start on two.
So a word with that many neighbours is tagged exactly as in the whole transcript, and the rest need never be read.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from vidcause.errors import UserError
from vidcause.prepare import SPACY_MODEL

TAGGING = ("tok2vec", "tagger", "attribute_ruler", "lemmatizer")
TAGGER_REACH = 4
SENTER_REACH = 2
WORDS_AT_ONCE = 256
LETTERS = re.compile(r"[^\W\d_]+")
SENTENCE_END = re.compile(r"(?:(?<!\.)\.|[?!])[^\w.]*$")
PRONOUN_I = re.compile(r"\W*i\b(?!\.\w)")
TITLES = frozenset({"mr.", "mrs.", "ms.", "dr.", "prof.", "st.", "mt.", "sen.", "rep.", "gov."})
ABBREVIATIONS = TITLES | {"e.g.", "i.e.", "vs."}


class Verb(NamedTuple):
    position: int  # of its word
    offset: int  # within that word, as in "deep-cleaning"
    lemma: str


@cache
def english(parser: bool = False) -> Any:
    import spacy

    try:
        return spacy.load(SPACY_MODEL, exclude=["ner"] if parser else ["parser", "ner"])
    except OSError:
        raise UserError(f"The spaCy model {SPACY_MODEL} is missing. Run `python -m vidcause.prepare`.") from None


def recased(words: Sequence[str], index: int) -> str:
    """A word as spaCy is shown it, whatever its own case: small, but for "I", "Dr." and the start of a sentence.

    The model leans on capitals, and captions come in capitals, in Title Case or with none.
    """
    word = words[index].lower().replace("’", "'")
    before = words[index - 1].lower() if index else "."
    opens = SENTENCE_END.search(before) and before not in ABBREVIATIONS
    if opens or word in TITLES or PRONOUN_I.match(word):
        word = LETTERS.sub(lambda letters: letters[0].capitalize(), word, count=1)
    return word if len(word) == len(words[index]) else words[index]  # offsets must hold, and "İ" grows


def read_around(
    words: Sequence[str], wanted: Sequence[int], reach: int, pipes: Sequence[str]
) -> Iterator[tuple[int, Any]]:
    """The tokens of each wanted word (ascending), after these pipes have read it with `reach` words each side."""
    nlp = english()
    components = [dict(nlp.components)[name] for name in pipes]
    for first in range(0, len(wanted), WORDS_AT_ONCE):
        batch = wanted[first : first + WORDS_AT_ONCE]
        near = sorted({n for index in batch for n in range(max(0, index - reach), min(len(words), index + reach + 1))})
        starts = dict(zip(near, accumulate((len(words[n]) + 1 for n in near), initial=0), strict=False))
        doc = nlp.tokenizer(" ".join(recased(words, n) for n in near))
        for component in components:
            doc = component(doc)
        for index in batch:
            yield index, doc.char_span(starts[index], starts[index] + len(words[index]), alignment_mode="expand")


def find_verbs(words: Sequence[str], actions: Collection[str] | None, among: Sequence[int] | None = None) -> list[Verb]:
    """Where these actions (with None, any but auxiliaries) are verbs. `among` limits the search to those words."""
    wanted = range(len(words)) if among is None else among
    if actions is not None:
        forms = inflections(frozenset(actions))
        wanted = [index for index in wanted if not forms.isdisjoint(LETTERS.findall(words[index].lower()))]
    return [
        Verb(index, token.idx - span.start_char, token.lemma_.lower())
        for index, span in read_around(words, wanted, TAGGER_REACH, TAGGING)
        for token in span
        # By the tagger's own tag: the coarser `pos_` also depends on the parser, which reads whole sentences.
        if token.tag_.startswith("VB") and token.is_alpha
        if (token.pos_ == "VERB" if actions is None else token.lemma_.lower() in actions)
    ]


@cache
def inflections(verbs: frozenset[str]) -> frozenset[str]:
    """Every spelling that spaCy could reduce to one of these verbs: its lemmatiser, run backwards."""
    lookups = english().get_pipe("lemmatizer").lookups
    rules, irregular = (lookups.get_table(name)["verb"] for name in ("lemma_rules", "lemma_exc"))
    forms = {verb.removesuffix(base) + ending for verb in verbs for ending, base in rules if verb.endswith(base)}
    forms |= {form for form, lemmas in irregular.items() if not verbs.isdisjoint(lemmas)}
    # The tokeniser splits "gonna" and "cookin'" and the like, and gives their parts a standard spelling.
    for spelling, parts in english().Defaults.tokenizer_exceptions.items():
        if any(value in forms or value in verbs for part in parts for value in part.values()):
            forms.update(LETTERS.findall(spelling.lower()))
    return verbs | forms


def base_form(word: str) -> str | None:
    """The verb that a word is or is a form of, by spaCy's dictionary."""
    lookups = english().get_pipe("lemmatizer").lookups
    rules, irregular = (lookups.get_table(name)["verb"] for name in ("lemma_rules", "lemma_exc"))
    guesses = [word, *irregular.get(word, []), *(word.removesuffix(a) + b for a, b in rules if word.endswith(a))]
    return next((guess for guess in guesses if guess in _known_verbs()), None)


@cache
def _known_verbs() -> frozenset[str]:
    return frozenset(english().get_pipe("lemmatizer").lookups.get_table("lemma_index")["verb"])
