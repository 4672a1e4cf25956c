"""Score tables of predictions, made anywhere, against labels, and compare their methods."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from vidcause.errors import UserError
from vidcause.files import atomic
from vidcause.progress import start_logging

SUFFIXES = (".md", ".tex", ".json")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "predictions",
        type=Path,
        nargs="+",
        metavar="PREDICTIONS",
        help="CSV or parquet, with video_id and any of action_s, action_start_s, action_stop_s, initial_s, end_s and "
        "confidence; also method, seed and category where there are several",
    )
    parser.add_argument(
        "--labels", type=Path, required=True, metavar="PATH", help="a label table, or a folder of <id>.fps1.csv"
    )
    parser.add_argument("--category", metavar="NAME", help="score this one alone")
    parser.add_argument("--default", metavar="METHOD", help="the method to set against the others (default: the first)")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    parser.add_argument(
        "-o", "--out", type=Path, action="append", default=[], metavar="FILE", help="also write a .md, .tex or .json"
    )


def main(arguments: Namespace) -> None:
    from vidcause.api.evaluation import evaluate
    from vidcause.changeit.evaluation.tables import HEADLINES, TITLES, format_table

    start_logging()
    if odd := next((file for file in arguments.out if file.suffix.lower() not in SUFFIXES), None):
        raise UserError(f"{odd}: the name must end in one of {', '.join(SUFFIXES)}.")
    metrics = evaluate(arguments.predictions, arguments.labels, default=arguments.default, category=arguments.category)
    texts = {
        ".md": format_table(metrics, list(TITLES), "pipe"),
        ".tex": format_table(metrics, list(TITLES), "latex_booktabs"),
        ".json": json.dumps(metrics, indent=1),
    }
    if not texts[".md"]:
        raise UserError(f"The predictions give no class that {arguments.labels} labels, so there is nothing to score.")
    if arguments.json:
        print(texts[".json"])
    else:
        others = [name for name in TITLES if name not in HEADLINES]
        tables = (format_table(metrics, names) for names in (HEADLINES, others))
        over = f" A figure is the mean of {count} categories." if (count := len(metrics["categories"])) > 1 else ""
        print(*filter(None, tables), f"In brackets: the 95% interval over videos.{over}", sep="\n\n")
    for file in arguments.out:
        with atomic(file) as partial:
            partial.write_text(texts[file.suffix.lower()] + "\n", encoding="utf-8")
