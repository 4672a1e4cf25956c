"""A row of statements.parquet."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Statement:
    time_s: float  # when the verb is said
    verb: str  # its base form
    particle: str | None  # the "on" of "put it on"
    negated: bool  # the speaker says why they do not do it
    action: str  # the speaker's words, as is `reason`
    reason: str
    marker: str | None  # the words that tie the two, if any do
    confidence: float
    start_s: float  # of the action and the reason together
    stop_s: float

    @property
    def name(self) -> str:
        """The action as a sheet names it."""
        return " ".join(filter(None, [self.verb, self.particle]))


def without_repeats(found: list[Statement]) -> list[Statement]:
    """In order of time. Where one of a verb's reasons holds another, the surer one stays."""
    kept: dict[tuple[float, str], list[Statement]] = {}
    for statement in sorted(found, key=lambda statement: -statement.confidence):
        others = kept.setdefault((statement.time_s, statement.verb), [])
        if not any(statement.reason in other.reason or other.reason in statement.reason for other in others):
            others.append(statement)
    return [statement for key in sorted(kept) for statement in kept[key]]
