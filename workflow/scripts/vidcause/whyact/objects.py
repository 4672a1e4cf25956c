"""What the actions are done to: each verb's most frequent direct objects, laid out by t-SNE (section 6)."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from vidcause.files import digest, read_record, write_json
from vidcause.store.stages import Store
from vidcause.whyact.clip import Clip
from vidcause.whyact.mining.similar import Embed
from vidcause.whyact.mining.tagging import english

OBJECTS_PER_VERB = 5


def direct_objects(clips: Sequence[Clip]) -> list[list[str]]:
    """The nouns that each clip's verb takes. Pronouns say nothing of the action, so they are left out."""
    found = []
    for clip, doc in zip(clips, english(parser=True).pipe(clip.sentence for clip in clips), strict=True):
        # The published offsets can be a little off.
        verbs = [token for token in doc if token.lemma_.lower() == clip.action.split()[0]] or doc
        verb = min(verbs, key=lambda token: abs(token.idx - clip.verb_offset))
        nouns = [noun for child in verb.children if child.dep_ == "dobj" for noun in (child, *child.conjuncts)]
        found.append([noun.lemma_.lower() for noun in nouns if noun.pos_ in ("NOUN", "PROPN")])
    return found


def frequent_objects(clips: Sequence[Clip]) -> list[dict[str, Any]]:
    """A sentence counts once, even if it is both mined and annotated, and is parsed once for all runs."""
    store = Store("direct_objects")
    files = {store.path(digest(clip.action, clip.sentence, clip.verb_offset)): clip for clip in clips}
    if missing := {file: clip for file, clip in files.items() if not read_record(file)}:
        for file, nouns in zip(missing, direct_objects(list(missing.values())), strict=True):
            write_json(file, {"objects": nouns}, indent=None)
    counts: dict[str, Counter[str]] = {}
    for file, clip in files.items():
        counts.setdefault(clip.action, Counter()).update(read_record(file)["objects"])
    return [
        {"action": action, "object": noun, "count": count}
        for action in sorted(counts)
        for noun, count in sorted(counts[action].items(), key=lambda pair: (-pair[1], pair[0]))[:OBJECTS_PER_VERB]
    ]


def lay_out(phrases: Sequence[str], embed: Embed) -> list[list[float]]:
    """A point in the unit square for each phrase."""
    if len(phrases) < 3:  # any two points are a true picture of two phrases
        return [[(n + 1) / (len(phrases) + 1), 0.5] for n in range(len(phrases))]
    from sklearn.manifold import TSNE

    tsne = TSNE(perplexity=min(15, max(1, (len(phrases) - 1) / 3)), metric="cosine", random_state=0, method="exact")
    points = tsne.fit_transform(embed(phrases))
    return ((points - points.min(0)) / np.maximum(np.ptp(points, axis=0), 1e-9)).tolist()
