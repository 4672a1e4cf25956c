"""Every method on real, untrimmed recordings, beside the plainest baselines. docs/evaluation.md names their sources.

kitchens  Learning from examples, on features alone. For each recipe, k recordings are drawn; each step that they show
          is a category, with their labels as its examples. The other recordings take part without labels, and are
          scored: over those that show the step, then over the draws, then over the steps.
table     Three phrases for each of 16 changes, on 7 videos that take part without labels. Most changes are in one or
          two videos, so the figures are over all pairs of video and change at once. Then, in place of the phrases,
          each video that shows a change is in turn its one example.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from safetensors.numpy import load_file
from threadpoolctl import threadpool_limits

import vidcause
from timing import cpu_time, test_data
from timing import vidcause as command
from vidcause.changeit.annotations import ACTION
from vidcause.changeit.evaluation.bootstrap import summarise
from vidcause.changeit.evaluation.outcomes import judge
from vidcause.changeit.evaluation.tables import format_table
from vidcause.changeit.labels import read_category_labels
from vidcause.changeit.listing import feature_files
from vidcause.changeit.methods import METHODS
from vidcause.changeit.methods.base import NotApplicable, fit_weights
from vidcause.changeit.training import Material, apply
from vidcause.cores import machine_cores
from vidcause.files import write_json
from vidcause.tables.arrays import read_array

DESIGN_RECIPES = ("chutney", "eggs", "pinwheels")  # a method's design may be chosen on these, and on no others
RECIPES = (*DESIGN_RECIPES, "raita", "salad")


def run(name: str, material: Material, seed: int = 0):
    """The method's answers for the videos that are no examples, or None if it cannot run."""
    method = METHODS[name]()
    try:
        weights = fit_weights(method, material.training_set(method), seed)
    except NotApplicable:
        return None
    return apply(method, weights, {k: x for k, x in material.features.items() if k not in material.examples}, {})


def outcomes_of(answers, truth: dict, **fields) -> pd.DataFrame:
    found = answers.predictions.set_index("video_id").found
    shares = [np.mean(labels.each_second() == ACTION) for labels in truth.values()]
    judged = judge(truth, answers.predictions, answers.occurrences)
    return judged.assign(found=found[list(truth)].to_numpy(), chance=shares, **fields)


def recipe_outcomes(data: Path, methods: list[str], sizes: list[int], seeds: int, recipe: str) -> pd.DataFrame:
    features = {name: read_array(file) for name, file in sorted(feature_files(data / recipe).items())}
    steps = pd.read_csv(data / "steps.csv").query("recipe == @recipe").category
    labels = {step: read_category_labels(data / "labels.csv", step) for step in steps}
    pool, parts = dict.fromkeys(features, 1.0), []
    # A method that reads no label gives every step the same answers, so it runs once.
    blind = [
        name
        for name in methods
        if METHODS[name].ignores_labels or (not METHODS[name].needs and METHODS[name].is_trivial)
    ]
    once = {name: run(name, Material(features, pool)) for name in blind}
    for k in sizes:
        for seed in range(seeds):
            drawn = np.random.default_rng([seed, k]).choice(list(features), k, replace=False)
            for step in steps:
                truth = {name: own.fitted(len(features[name])) for name, own in labels[step].items()}
                examples = {name: truth.pop(name) for name in drawn.tolist()}
                if not any(own.spans for own in examples.values()):
                    continue
                for name in methods:
                    if answers := once[name] if name in once else run(name, Material(features, pool, examples), seed):
                        parts.append(outcomes_of(answers, truth, category=step, method=name, seed=seed, k=k))
    return pd.concat(parts).assign(recipe=recipe)


def kitchens(arguments: argparse.Namespace) -> dict:
    work = partial(
        recipe_outcomes, test_data() / "real/kitchens", arguments.methods, arguments.examples, arguments.seeds
    )
    with ProcessPoolExecutor(arguments.jobs, initializer=threadpool_limits, initargs=(1,)) as pool:
        outcomes = pd.concat(pool.map(work, arguments.recipes))
    is_design = outcomes.recipe.isin(DESIGN_RECIPES)
    groups = [outcomes[is_design], outcomes[~is_design], outcomes] if is_design.nunique() > 1 else [outcomes]
    return {
        (title := f"kitchens, {k} example{'s' * (k > 1)}: {', '.join(rows.recipe.unique())}"): show(
            title, rows, arguments
        )
        for group in groups
        for k, rows in group.groupby("k")
    }


def table(arguments: argparse.Namespace) -> dict:
    data, project = test_data() / "real/table", arguments.project
    categories = pd.read_csv(data / "categories.csv").assign(videos=str(data / "videos"))
    folders = {name: Path("results/changeit", name) for name in categories.category}
    if not arguments.stored:  # the run is given no label
        write_json(project / "config.yaml", {"changeit": {"categories": "categories.csv"}})
        categories.to_csv(project / "categories.csv", index=False)
        command("run", *(folder / "relevance.parquet" for folder in folders.values()), "--directory", project)
    parts, taught = [], []
    for category, folder in folders.items():
        pool = vidcause.load_videos(category, directory=project).set_index("video_id").weight.to_dict()
        features = {name: vidcause.load_features(category, name, directory=project) for name in pool}
        labels = read_category_labels(data / "labels.csv", category)
        truth = {name: own.fitted(len(features[name])) for name, own in labels.items()}
        material = Material(features, pool, guides=load_file(project / folder / "guides.safetensors"))
        for name in arguments.methods:
            for seed in range(arguments.seeds if METHODS[name].seeded and not METHODS[name].learns else 1):
                if answers := run(name, material, seed):
                    parts.append(outcomes_of(answers, truth, category=category, method=name, seed=seed))
        for example in (name for name in truth if truth[name].spans):
            material, others = Material(features, pool, {example: truth[example]}), truth.copy()
            del others[example]
            for name in (name for name in arguments.methods if not METHODS[name].ignores_labels):
                if answers := run(name, material):
                    taught.append(outcomes_of(answers, others, category=category, method=name, seed=0))
    outcomes = pd.concat(parts)
    views = {
        "table, phrases: all pairs": pooled(outcomes),
        "table, phrases: the mean of the changes, as in metrics.json": outcomes,
        **({"table, one example: all pairs": pooled(pd.concat(taught))} if taught else {}),
    }
    return {title: show(title, rows, arguments) for title, rows in views.items()}


def pooled(outcomes: pd.DataFrame) -> pd.DataFrame:
    # mAP and the ceiling need one row for each video of a category.
    return outcomes.assign(category="all").drop(columns=outcomes.filter(regex="^(best_|actions$)").columns)


def show(title: str, outcomes: pd.DataFrame, arguments: argparse.Namespace) -> dict:
    methods = [name for name in arguments.methods if name in set(outcomes.method)]
    metrics = {"default_method": methods[0], **summarise(outcomes, methods)}
    own = outcomes[outcomes.method == methods[0]]
    shown = own[own.present].sort_values("confidence", kind="stable")
    less, more = (half.mean() for half in np.array_split(shown.action_precision.to_numpy(), 2))
    metrics["chance"] = shown.groupby("category").chance.mean().mean()
    print(f"\n## {title}\n\n{format_table(metrics, style=arguments.style, differences=not arguments.brief)}\n")
    print(
        f"Chance {metrics['chance']:.2f}. {methods[0]} finds {shown.found.mean():.0%} of the present and "
        f"{own[~own.present].found.mean():.0%} of the absent; its more confident half has an action precision of "
        f"{more:.2f}, and the other {less:.2f}.",
        flush=True,
    )
    return metrics


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--set", choices=("kitchens", "table"), help="this one alone")
    parser.add_argument("--methods", nargs="+", default=list(METHODS), help="also module:Class; the first is compared")
    parser.add_argument("--recipes", nargs="+", default=RECIPES, choices=RECIPES)
    parser.add_argument("--examples", nargs="+", type=int, default=[1, 3], metavar="K")
    parser.add_argument("--seeds", type=int, default=3, help="draws of the examples")
    parser.add_argument(
        "--project", type=Path, default=Path("results/benchmarks/table"), help="keeps the table's features"
    )
    parser.add_argument("--stored", action="store_true", help="take those features as they are, with no run")
    parser.add_argument("--jobs", type=int, default=min(len(RECIPES), machine_cores()), help="recipes at once")
    parser.add_argument("--brief", action="store_true", help="leave out the differences")
    parser.add_argument("--markdown", dest="style", action="store_const", const="pipe", default="simple")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write every figure")
    arguments, started, figures = parser.parse_args(), time.perf_counter(), {}
    for protocol in (kitchens, table):
        if arguments.set in (None, protocol.__name__):
            figures |= protocol(arguments)
    if arguments.json:
        write_json(arguments.json, figures)
    print(f"\n{time.perf_counter() - started:.0f} s, of CPU {cpu_time():.0f} s")


if __name__ == "__main__":
    main()
