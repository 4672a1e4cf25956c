"""Reasons that annotators wrote in. One that recurs, and is unlike those offered, joins its action's list."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from vidcause.whyact.labelling.answers import Annotated, Answer
from vidcause.whyact.mining.similar import Embed

NOTHING = frozenset({"", "no", "none", "nope", "n a", "na", "nothing", "no other reason", "no other reasons"})


def tidy(text: str) -> str:
    """So that "To relax." and "relax" count as one."""
    words = " ".join(re.findall(r"\w+(?:'\w+)*", text.lower().replace("’", "'")))
    return re.sub(r"^(because (of )?|in order to |to )", "", words)


def written(answer: Answer) -> set[str]:
    return {tidy(line) for text in answer.write_ins for line in text.splitlines()} - NOTHING


def count_write_ins(items: Sequence[Annotated]) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = {}
    for item in items:
        for answer in item.answers:
            counts.setdefault(item.clip.action, Counter()).update(sorted(written(answer)))
    return {action: texts for action, texts in counts.items() if texts}


def new_reasons(items: Sequence[Annotated], min_count: int, embed: Embed, min_cosine: float) -> dict[str, list[str]]:
    """For each action, the commonest first. Each must also be unlike those that were added before it."""
    added: dict[str, list[str]] = {}
    for action, counts in count_write_ins(items).items():
        known = sorted({tidy(label) for item in items if item.clip.action == action for label in item.clip.labels})
        for text, count in counts.most_common():
            if count >= min_count and text not in known and (embed(known) @ embed([text])[0]).max() < min_cosine:
                added.setdefault(action, []).append(text)
                known.append(text)
    return added


def with_reasons(item: Annotated, added: Sequence[str]) -> Annotated:
    """Writing a listed reason in is a vote for it."""
    clip = replace(item.clip, reasons=(*item.clip.reasons, *added))

    def votes(answer: Answer) -> Answer:
        return replace(answer, reasons=answer.reasons | {r for r in clip.reasons if tidy(r) in written(answer)})

    return Annotated(clip, tuple(map(votes, item.answers)))
