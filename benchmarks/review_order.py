"""Does labelling in the order that `vidcause review` offers teach more than labelling at random?

Each step of a recipe in real/kitchens is a category. A third of the recordings is set aside to be scored, so that every
order is judged on the same ones; they take part without labels. The first label is that of a random recording that
shows the step, as after a search. The others follow in each order.
"""

import argparse
from functools import cache

import numpy as np
import pandas as pd

from real import DESIGN_RECIPES, RECIPES
from timing import cpu_time, test_data
from vidcause.changeit.annotations import ACTION
from vidcause.changeit.labels import read_category_labels
from vidcause.changeit.listing import feature_files
from vidcause.changeit.methods import DEFAULT, METHODS
from vidcause.changeit.methods.base import fit_weights
from vidcause.changeit.predict import predict
from vidcause.changeit.similarity import unit
from vidcause.changeit.training import Material
from vidcause.review.offer import offered_order
from vidcause.tables.arrays import read_array

COUNTS = (1, 2, 3, 5)
ORDERS = ("random", "offered", "coverage")


def step_rows(features: dict, truth: dict, likeness: pd.DataFrame, rng: np.random.Generator) -> list[dict]:
    names, method = rng.permutation(list(features)).tolist(), METHODS[DEFAULT]()
    scored = [name for name in names[: len(names) // 3] if truth[name].spans]
    candidates = names[len(names) // 3 :]
    first = next((name for name in candidates if truth[name].spans), None)

    @cache
    def weights(taught: frozenset):
        material = Material(features, dict.fromkeys(features, 1.0), {name: truth[name] for name in taught})
        return fit_weights(method, material.training_set(method))

    @cache
    def answer(taught: frozenset, name: str):
        return predict(method.score(weights(taught), features[name]))

    def choose(order: str, taught: frozenset) -> str:
        left = [name for name in candidates if name not in taught]
        if order == "offered":
            confidence = [answer(taught, name).confidence for name in left]
            return offered_order(pd.DataFrame({"video_id": left, "confidence": confidence, "given": False}))[0]
        if order == "coverage":  # after which the videos are, on the whole, most like a labelled one
            return max(left, key=lambda name: likeness[[*taught, name]].max(axis=1).sum())
        return left[0]

    rows = []
    for order in ORDERS if first and scored else ():
        taught = frozenset([first])
        for count in range(1, max(COUNTS) + 1):
            taught |= {choose(order, taught)} if count > 1 else set()
            if count in COUNTS:
                right = [truth[name].each_second()[answer(taught, name).action_s] == ACTION for name in scored]
                rows.append({"order": order, "labels": count, "precision": np.mean(right)})
    return rows


def recipe_rows(recipe: str, seeds: int) -> pd.DataFrame:
    data, parts = test_data() / "real/kitchens", []
    features = {name: read_array(file) for name, file in sorted(feature_files(data / recipe).items())}
    means = np.stack([unit(video).mean(0) for video in features.values()])
    means = unit(means - means.mean(0))
    likeness = pd.DataFrame(means @ means.T, list(features), list(features))
    for number, step in enumerate(pd.read_csv(data / "steps.csv").query("recipe == @recipe").category):
        labels = read_category_labels(data / "labels.csv", step)
        truth = {name: own.fitted(len(features[name])) for name, own in labels.items()}
        for seed in range(seeds):
            rows = step_rows(features, truth, likeness, np.random.default_rng([seed, number]))
            parts += [row | {"step": step} for row in rows]
    return pd.DataFrame(parts)


def show(title: str, rows: pd.DataFrame) -> None:
    steps = rows.pivot_table("precision", ["labels", "step"], "order")
    table = steps.groupby("labels").mean()[list(ORDERS)].map("{:.2f}".format)
    for order in ORDERS[1:]:
        gain = (steps[order] - steps.random).groupby("labels")
        table[f"{order} - random"] = gain.mean().map("{:+.2f}".format) + (1.96 * gain.sem()).map(" ± {:.2f}".format)
    print(f"\nAction precision over {rows.step.nunique()} steps of {title}, with 95% intervals\n{table}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--recipes", nargs="+", default=DESIGN_RECIPES, choices=RECIPES)
    parser.add_argument("--seeds", type=int, default=1, help="draws for each step")
    arguments, parts = parser.parse_args(), []
    for recipe in arguments.recipes:
        parts.append(recipe_rows(recipe, arguments.seeds))
        show(", ".join(arguments.recipes[: len(parts)]), pd.concat(parts))
    print(f"\nCPU {cpu_time():.0f} s")


if __name__ == "__main__":
    main()
