"""Stated reasons: `score` on stated.json and BECAUSE, with the speed; `draw` from the test texts; `fit` the weights.

The patterns and weights were made on WhyAct's dev texts, some of its test texts and one BECAUSE transcript, so the
others are scored apart.
statement_labels.json is model-labelled. Its keys are text:verb:reason, the last two as numbers of words.
"""

import json
import random
import re
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from plain.statements import Pair, Questioner, dependency_rule, with_full_stops
from timing import test_data
from vidcause.media.words import Word
from vidcause.models import fetch_model
from vidcause.whyact.statements.asking import BOTH_AGREE, MODEL_ALONE, ask_statements
from vidcause.whyact.statements.find import Ask, find_statements, judge_candidates
from vidcause.whyact.statements.judging import Reading
from vidcause.whyact.statements.opening import open_chat
from vidcause.whyact.statements.reader import Reader
from vidcause.whyact.statements.settings import LanguageModel, Statements

LABELS = Path(__file__).with_name("statement_labels.json")
DESIGN, HELD_OUT = ["CHRG-110hhrg44900-2"], ["CHRG-110hhrg44900-1", "CHRG-111shrg61651"]
STUDIED = 569  # of the shuffled test texts, the first so many shaped the design and are never drawn
SURE = 0.75
WORDS_PER_S = 3  # brisk speech
SETTINGS = Statements()
Method = Callable[[list[str]], list[Pair]]


def timed(texts: list[str]) -> list[Word]:
    return [Word(text, index / WORDS_PER_S, (index + 1) / WORDS_PER_S) for index, text in enumerate(texts)]


@cache
def reader() -> Ask:
    return Reader(fetch_model(SETTINGS.model), "float32")


def pairs_of(statements: list, least: float = SETTINGS.min_confidence) -> list[Pair]:
    return [(round(found.time_s * WORDS_PER_S), found.reason) for found in statements if found.confidence >= least]


def patterns_alone(texts: list[str]) -> list[Pair]:
    return pairs_of(find_statements(timed(texts), lambda queries: [Reading(0, 0, 0)] * len(queries)), 0)


METHODS: dict[str, Method] = {
    "dependency": dependency_rule,
    "punctuation": lambda texts: dependency_rule(with_full_stops(texts)),
    "patterns": patterns_alone,
    "default": lambda texts: pairs_of(find_statements(timed(texts), reader())),
}


def published_texts(split: str) -> dict[str, list[str]]:
    actions = json.loads((test_data() / f"whyact/{split}.json").read_text())
    clips = [clip for clips in actions.values() for clip in clips]
    texts = dict.fromkeys(" ".join([c["sentence_before"], c["sentence"], c["sentence_after"]]) for c in clips)
    return {f"{split}{number}": text.split() for number, text in enumerate(texts)}


def runs(texts: list[str]) -> set[tuple[str, ...]]:
    return {tuple(texts[index : index + 10]) for index in range(len(texts) - 9)}


def shuffled_test_texts() -> list[tuple[str, list[str]]]:
    passages = list(published_texts("test").items())
    random.Random(0).shuffle(passages)
    return passages


def distinct_test_texts() -> list[tuple[str, list[str]]]:
    """Those that share no ten words running with a dev text or with one before them."""
    seen, distinct = set().union(*map(runs, published_texts("dev").values())), []
    for name, texts in shuffled_test_texts():
        if seen.isdisjoint(runs(texts)):
            seen |= runs(texts)
            distinct.append((name, texts))
    return distinct


def word_f1(quote: str, truth: str) -> float:
    ours, theirs = (Counter(re.findall(r"\w+", text.lower())) for text in (quote, truth))
    return 2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())


def stated(method: Method, others: int | None = None) -> str:
    """Of the passages that state a reason for their verb, how many are quoted; and of the others, how many get one."""
    passages = json.loads((test_data() / "whyact/stated.json").read_text())
    reasons, rest = [p for p in passages if p["reason"]], [p for p in passages if not p["reason"]][:others]

    def quotes(passage: dict) -> list[str]:
        texts, verb = passage["text"].split(), len(passage["text"][: passage["verb_offset"] + 1].split()) - 1
        pairs = method(texts, [verb]) if isinstance(method, Questioner) else method(texts)
        return [reason for position, reason in pairs if position == verb]

    right = sum(any(word_f1(quote, passage["reason"]) >= 0.5 for quote in quotes(passage)) for passage in reasons)
    return (
        f"{right} of {len(reasons)} quoted, and {sum(bool(quotes(passage)) for passage in rest)} of {len(rest)} others"
    )


def hearing(name: str) -> tuple[list[str], list[tuple[str, set[int], str]]]:
    """Its words, and each Motivation and Purpose that has both parts: the type, the action's words and the reason."""
    text = (test_data() / f"because/{name}.txt").read_text()
    words = list(re.finditer(r"\S+", text))
    lines = [line.split("\t") for line in (test_data() / f"because/{name}.ann").read_text().splitlines()]
    spans = {line[0]: line[1:] for line in lines if line[0].startswith("T")}
    relations = []
    for parts in (dict(part.split(":") for part in line[1].split()) for line in lines if line[0].startswith("E")):
        kind = next(iter(parts))
        if kind in ("Motivation", "Purpose") and {"Cause", "Effect"} <= parts.keys():
            pieces = [tuple(map(int, pair)) for pair in re.findall(r"(\d+) (\d+)", spans[parts["Effect"]][0])]
            action = {n for n, word in enumerate(words) for a, b in pieces if word.start() < b and word.end() > a}
            relations.append((kind, action, spans[parts["Cause"]][1]))
    return [word[0] for word in words], relations


def because(method: Method, names: list[str], punctuated: bool = True) -> str:
    """A pair is right if its verb is in an annotated action and its quote has a word F1 of 0.5 with that reason."""
    given = right = 0
    found, annotated = Counter(), Counter()
    for name in names:
        texts, relations = hearing(name)
        pairs = method(texts if punctuated else [re.sub(r"^\W+|\W+$", "", text.lower()) or text for text in texts])
        matches = np.array(
            [[v in action and word_f1(q, reason) >= 0.5 for _, action, reason in relations] for v, q in pairs]
        )
        given, right = given + len(pairs), right + int(matches.any(1).sum() if pairs else 0)
        annotated.update(kind for kind, _, _ in relations)
        found.update(kind for (kind, _, _), hit in zip(relations, matches.any(0) if pairs else (), strict=False) if hit)
    precision, recall = right / max(1, given), found.total() / annotated.total()
    by_kind = ", ".join(f"{kind} {found[kind]}/{annotated[kind]}" for kind in sorted(annotated))
    f1 = 2 * precision * recall / (precision + recall or 1)
    return f"precision {precision:.2f} of {given}, recall {recall:.2f} ({by_kind}), F1 {f1:.2f}"


def speed(method: Method, words: int) -> str:
    """On test texts, which all have a marker and so more candidates than most speech, with the models loaded."""
    texts = [word for text in published_texts("test").values() for word in text][:words]
    method(texts[-150:])
    start = time.process_time()
    method(texts)
    return f"{len(texts) / WORDS_PER_S / (time.process_time() - start):.0f} s of speech a CPU second"


def score(name: str, method: Method) -> None:
    print(f"{name}\n  stated.json: {stated(method)}\n  BECAUSE, design: {because(method, DESIGN)}")
    print(f"  BECAUSE, held out: {because(method, HELD_OUT)}")
    print(f"  the same, no punctuation: {because(method, HELD_OUT, False)}\n  {speed(method, 3000)}", flush=True)


def design_candidates() -> Iterator[tuple[str, dict[str, float]]]:
    studied = dict(distinct_test_texts()[:STUDIED])
    for name, texts in {**published_texts("dev"), DESIGN[0]: hearing(DESIGN[0])[0], **studied}.items():
        for judged in judge_candidates(timed(texts), reader()):
            tokens = judged.candidate.doing.verb.i, judged.candidate.link.reason[0]
            verb, reason = (round(judged.passage.word(token).start_s * WORDS_PER_S) for token in tokens)
            yield f"{name}:{verb}:{reason}", judged.features


def fit() -> None:
    labels = json.loads(LABELS.read_text())["design"]
    rows = {key: values for key, values in design_candidates() if key in labels}
    table, truth = DictVectorizer(sparse=False), np.array([labels[key] for key in rows], bool)
    values = table.fit_transform([{name: float(value) for name, value in row.items()} for row in rows.values()])
    regression = LogisticRegression(fit_intercept=False, max_iter=300)
    groups = [f"{key.split(':')[0]} {int(key.split(':')[1]) // 500}" for key in rows]
    chance = cross_val_predict(regression, values, truth, groups=groups, cv=GroupKFold(10), method="predict_proba")[
        :, 1
    ]
    print(f"{truth.sum()} of {len(truth)} candidates are right. Cross-validated:")
    for least in (0.5, 0.6, 0.65, 0.7, 0.75, 0.8):
        kept = chance >= least
        print(f"  from {least:.2f}: precision {truth[kept].mean():.2f}, recall {kept[truth].mean():.2f}")
    print(dict(zip(table.feature_names_, regression.fit(values, truth).coef_[0].round(2).tolist(), strict=True)))


def drawn(least: float) -> Iterator[tuple[str, str]]:
    """The statements of the test texts that were not studied, each as a key and a line to judge.

    Those are too few, so the texts that overlap another follow, with the statements outside the overlap.
    """
    distinct = dict(distinct_test_texts())
    seen = set().union(*map(runs, [*published_texts("dev").values(), *distinct.values()]))
    overlapping = [(name, texts) for name, texts in shuffled_test_texts() if name not in distinct]
    for name, texts in [*list(distinct.items())[STUDIED:], *overlapping]:
        for found in find_statements(timed(texts), reader()):
            first, verb, stop = (round(s * WORDS_PER_S) for s in (found.start_s, found.time_s, found.stop_s))
            context = " ".join(texts[max(0, first - 8) : stop + 6])
            line = f"{found.confidence:.2f} [{found.action}] [{found.reason}] in: {context}"
            if found.confidence >= least and (name in distinct or seen.isdisjoint(runs(context.split()))):
                yield f"{name}:{verb}:{first}-{stop}", line
        seen |= runs(texts)


def draw(count: int = 100) -> None:
    labels, verdicts, surest = json.loads(LABELS.read_text())["test"], Counter(), Counter()
    for key, line in islice(drawn(SETTINGS.min_confidence), count):
        verdicts[labels.get(key)] += 1
        surest[labels.get(key)] += float(line.split()[0]) >= SURE
        print(key, labels.get(key), line)
    print(f"{verdicts[True]} right, {verdicts[False]} wrong, {verdicts[None]} not labelled")
    print(f"Of the {surest.total()} with a confidence of {SURE} or more, {surest[True]} are right")


def language(settings: LanguageModel, others: int | None) -> None:
    """The model alone, and where the patterns agree with it."""
    chat, seconds = open_chat(settings, *map(fetch_model, settings.local_models)), Counter()

    @cache
    def ask(*texts: str) -> list:
        proposed, start = find_statements(timed(list(texts)), reader()), time.perf_counter()
        found = ask_statements(timed(list(texts)), chat, proposed)
        seconds.update(wall=time.perf_counter() - start, speech=len(texts) / WORDS_PER_S)
        return found

    for name, least in (("alone", MODEL_ALONE), ("with the patterns' consent", BOTH_AGREE)):
        print(name, stated(lambda texts, least=least: pairs_of(ask(*texts), least), others), flush=True)
    print(f"{chat.unusable} unusable replies; {seconds['speech']:.0f} s of speech in {seconds['wall']:.0f} s")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("task", nargs="?", default="score", choices=["score", "draw", "fit", "questions", "language"])
    parser.add_argument("--model", help="for `questions` and `language`")
    parser.add_argument("--address", help="of a server, for `language`")
    parser.add_argument("--others", type=int, help="for those two, take only so many passages that state no reason")
    arguments = parser.parse_args()
    if arguments.task == "score":
        for name, method in METHODS.items():
            score(name, method)
    elif arguments.task == "questions":
        questioner = Questioner(arguments.model or SETTINGS.model)
        print(stated(questioner, arguments.others), speed(questioner, 200), sep="\n")
    elif arguments.task == "language":
        language(LanguageModel(name=arguments.model, address=arguments.address), arguments.others)
    else:
        {"draw": draw, "fit": fit}[arguments.task]()


if __name__ == "__main__":
    main()
