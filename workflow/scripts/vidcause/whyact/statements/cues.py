"""The signs that a candidate is right or wrong, which `judging` weighs."""

from typing import Any

from vidcause.whyact.statements.clauses import PERSONS
from vidcause.whyact.statements.doings import NEGATIONS
from vidcause.whyact.statements.judging import Reading
from vidcause.whyact.statements.reading import word_set
from vidcause.whyact.statements.spans import Pairing

MERITS = word_set("love like help good great keep make")
TROUBLES = word_set(
    "want need too problem issue trouble mess messy dirty dusty gross disgusting filthy greasy sticky smell stain wet "
    "dry cold hot dark loud noisy empty full low dead broken break leak squeak stuck loose expensive pricey heavy hard "
    "difficult bad late busy rain tired exhausted hungry thirsty sick sore hurt pain stress scared afraid nervous "
    "bored boring crazy annoy annoying bother hate uncomfortable"
)
INTENTS = word_set("go will want like try decide have need love should recommend")
MEANS = word_set("use add put buy")
AIMS = word_set("help make keep get give add prevent avoid protect create remove ensure reduce clean")
AGENTS = PERSONS | {"you"}
OBJECTS = word_set("dobj attr acomp pobj ccomp xcomp prep")
GAINERS = word_set("me my you your us our")
ENDS = word_set("and so but because")


def cues(doc: Any, candidate: Pairing, opinion: Reading) -> dict[str, float]:
    pattern, margin = candidate.link.pattern, max(opinion.margin, -15) / 5
    return {
        pattern: 1,
        "margin": margin,
        "because_margin": margin * (pattern == "because"),
        "log_share": max(opinion.log_share, -5) / 2,
        **_of_action(doc, candidate),
        **_of_reason(doc, candidate),
    }


def _of_action(doc: Any, candidate: Pairing) -> dict[str, float]:
    """Whether someone chooses to do it, and whether it is the verb that the marker explains."""
    doing, clause, reason = candidate.doing, candidate.clause, doc[slice(*candidate.link.reason)]
    subject = doc[clause.body : doing.first]
    is_aim = "so" in clause.opener and doc[doing.first].lower_ in ("can", "could")  # "… so I can rest because …"
    chain, rest = doc[doing.first : doing.verb.i], doc[doing.verb.i + 1 : candidate.action[1]]
    return {
        "other_subject": bool(subject) and AGENTS.isdisjoint(token.lower_ for token in subject),
        "get": doing.lemma == "get",  # as often "receive" or "become"
        "intent": any(token.lemma_ in INTENTS and token.nbor().tag_ != "VBN" for token in chain),
        "means": doing.lemma in MEANS,
        "bare_verb": not rest,
        "side_clause": clause.kind != "main" and "because" not in clause.opener,
        "within_reason": "because" in clause.opener and candidate.link.pattern == "because",
        "within_aim": is_aim and reason.start > doing.verb.i,
        "punctuated": any(token.text == "," for token in doc[max(0, clause.first - 40) : reason.end + 40]),
        "verbs_between": min(3, sum(token.pos_ in ("VERB", "AUX") for token in doc[doing.verb.i + 1 : reason.start])),
        "parser_agrees": any(t.dep_ == "advcl" and doing.first <= t.head.i <= doing.verb.i for t in reason),
    }


def _of_reason(doc: Any, candidate: Pairing) -> dict[str, float]:
    """Whether its quote ends where it should, and whether it is the kind of thing that moves someone to act."""
    action, reason = doc[slice(*candidate.action)], doc[slice(*candidate.link.reason)]
    pattern, is_past = candidate.link.pattern, doc[candidate.doing.first].tag_ == "VBD"
    to, so, troubled = pattern == "to", pattern == "so", any(token.lemma_ in TROUBLES for token in reason)
    return {
        "clear_end": all(token.is_punct or token.lower_ in ENDS for token in doc[reason.end : reason.end + 1]),
        "cut_short": any(child.i >= reason.end and child.dep_ in OBJECTS for child in reason.rights),
        "other_tense": pattern in ("because", "so") and is_past != any(token.tag_ == "VBD" for token in reason),
        "to_the_viewer": pattern == "because" and reason[0].lower_ == "you",
        "trouble": troubled and not so,
        "long_reason": len(reason) > 20,
        "common_aim": to and any(token.lemma_ in AIMS and token.pos_ == "VERB" for token in reason[:3]),
        "so_trouble": so and (troubled or any(token.norm_ in NEGATIONS for token in reason)),
        "so_merit": so and any(token.lemma_ in MERITS for token in reason[:6]),
        "so_clear_start": so and all(t.is_punct or t.lower_ in ("and", "but") for t in doc[: reason.start][-1:]),
        "for_someone": pattern == "benefit" and any(t.lower_ in GAINERS for t in reason),
        "so_quality": so and any(token.dep_ == "acomp" for token in reason),
        "refers_back": reason.start < action.start and _refers_to(action, reason),
    }


def _refers_to(action: Any, reason: Any) -> bool:
    """As "so I wash it" and "so I wash the mat" do to "the mat is dirty"."""
    nouns = {token.lemma_ for token in reason if token.pos_ == "NOUN"}
    return any(token.lemma_ in nouns or token.lower_ in ("it", "them", "this", "those", "these") for token in action)
