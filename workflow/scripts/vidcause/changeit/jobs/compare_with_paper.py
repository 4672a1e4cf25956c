"""Writes the paper's tables 2 and 4 with our figures beside the published ones, the coverage and each deviation."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from vidcause.changeit.methods import METHODS
from vidcause.changeit.paper_figures import table_2, table_4
from vidcause.changeit.settings import ChangeIt
from vidcause.files import atomic, read_json

PUBLISHED = {"categories": 44, "videos": 34_428, "annotated": 667, "copies": 10}
TABLE_2, TABLE_4 = table_2(), table_4()
TABLE_4_METHODS = list(next(iter(TABLE_4.values())))


def pair(state: float | None, action: float | None) -> str:
    return " / ".join("–" if value is None else f"{value:.2f}" for value in (state, action))


def ours(scores: dict[str, Any] | None) -> str:
    return pair(scores["state_precision"], scores["action_precision"]) if scores else "not run"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in [header, ["---"] * len(header), *rows])


def table_2_rows(methods: dict[str, Any]) -> Iterator[list[str]]:
    for name in dict.fromkeys([*TABLE_2, *methods]):
        label = f"`{name}`" + (f", for {other}" if (other := METHODS[name].stands_in_for) else "")
        published = pair(*TABLE_2[name]) if name in TABLE_2 else ""
        yield [label, published, ours(methods.get(name))]
        if best := methods.get(name, {}).get("best_checkpoint_on_test"):
            yield [f"`{name}`, best epoch on the test videos (optimistic; selects no weights)", published, ours(best)]


def table_4_rows(metrics: dict[str, Any]) -> Iterator[list[object]]:
    published = TABLE_4 if metrics["dataset"] == "ChangeIt" else {}
    for name, category in metrics["categories"].items():
        row = [name, category["annotated"]["scored"]]
        for method in TABLE_4_METHODS:
            row += [pair(*published[name][method]) if name in published else "", ours(category["methods"].get(method))]
        yield [*row, ours(category["methods"][metrics["default_method"]])]


def deviations(metrics: dict[str, Any], encoder: str, settings: ChangeIt) -> Iterator[str]:
    if metrics["dataset"] != "ChangeIt":
        yield f"**These figures come from {metrics['dataset']} data, so they do not compare with the paper.**"
    yield f"Image features come from `{encoder}`, not ResNeXT, and are standardised."
    video = settings.video_encoder
    yield (
        f"Video features come from `{video}` at 1 fps, not TSM at 25 fps." if video else "There are no video features."
    )
    if settings.augmented_copies != PUBLISHED["copies"]:
        yield f"There are {settings.augmented_copies} augmented copies, not {PUBLISHED['copies']}."
    if "exemplars" not in metrics["methods"]:
        yield "The paper's exemplar images are not published, so relevance comes from descriptions, with τ rescaled."
    yield "θ is Otsu's, as the published thresholds are; equation 11 is printed without the class sizes."
    yield "Action negatives follow equation 6, where the authors' code keeps only the outer half."
    yield "Our figures are of the last epoch and of all descriptions together. The paper's are the best on test."
    yield "`clustering` sees whole frames, with no object detector or tracklets."
    yield "Table 1 needs Alayrac et al.'s tracklets, and is not covered."
    groups = {name: settings.method(name).settings for name in TABLE_2} | {"training": settings.training}
    for group, chosen in groups.items():
        default = type(chosen)()
        for name, value in chosen:
            if value != getattr(default, name) and name != "best_checkpoint":
                yield f"`{group}.{name}` is {value}, not {getattr(default, name)}."


def main(metrics: Path, encoder: str, settings: ChangeIt, tables: Path) -> None:
    found = read_json(metrics)
    videos = found["videos"]
    coverage: list[list[object]] = [
        ["Categories", PUBLISHED["categories"], len(found["categories"])],
        ["Videos used", PUBLISHED["videos"], videos["kept"]],
        ["Videos dropped, failed, pending", "", f"{videos['dropped']}, {videos['failed']}, {videos['pending']}"],
        ["Annotated videos scored", PUBLISHED["annotated"], found["annotated"]["scored"]],
        ["Annotated videos missing", "", found["annotated"]["missing"]],
    ]
    columns = [f"`{method}`, {side}" for method in TABLE_4_METHODS for side in ("published", "ours")]
    sections = [
        f'# Beside "Look for the Change": {found["dataset"]} data',
        "Figures are state / action precision.",
        "## Table 2",
        table(["Method", "Published", "Ours"], table_2_rows(found["methods"])),
        "## Table 4",
        table(["Category", "Scored", *columns, f"Default (`{found['default_method']}`)"], table_4_rows(found)),
        "## Coverage",
        table(["", "Published", "Ours"], coverage),
        "## Deviations",
        "\n".join(f"- {line}" for line in deviations(found, encoder, settings)),
    ]
    with atomic(tables) as partial:
        partial.write_text("\n\n".join(sections) + "\n", encoding="utf-8")
