"""How a clip is put to each kind of model."""

import re
from dataclasses import replace

from vidcause.whyact.clip import Clip, Passage

BLANK, BLANK_END = "<extra_id_0>", "<extra_id_1>"
NO_ANSWER = "not enough information"  # how FLAN's training questions word it


def gerund(action: str) -> str:
    """ "shop" gives "shopping", and "wake up" gives "waking up"."""
    verb, space, rest = action.partition(" ")
    if verb.endswith("ie"):
        verb = verb[:-2] + "y"
    elif re.search(r"[aeiouy].*[^eoy]e$|.ue$", verb):
        verb = verb[:-1]
    elif re.fullmatch(r"(qu|[^aeiou])*[aeiou][^aeiouwxy]", verb):
        verb += verb[-1]
    return f"{verb}ing{space}{rest}"


def hypotheses(clip: Clip) -> tuple[str, ...]:
    return tuple(f"The reason for {gerund(clip.action)} is {reason}." for reason in clip.reasons)


def multiple_choice(clip: Clip, passage: Passage) -> str:
    """The options are sorted, so that their order in a sheet changes nothing."""
    options = "".join(f"\n- {option}" for option in (*sorted(clip.reasons), NO_ANSWER))
    return f"{passage}\n\nWhy does the speaker {clip.action}?\nOPTIONS:{options}"


def with_blank(passage: Passage) -> Passage:
    """ "I clean the windows" becomes "I clean because ___ the windows", as in the authors' code."""
    return replace(passage, verb=f"{passage.verb.rstrip('.,;:!?')} because {BLANK}")


def filling(words: str) -> str:
    return f"{BLANK} {words} {BLANK_END}"
