import numpy as np
import pytest

from vidcause.whyact import objects
from vidcause.whyact.clip import Clip


def clip(action, sentence):
    return Clip(action, ("reason",), sentence, sentence.index(action))


def test_a_verbs_five_most_frequent_nouns_are_found_and_parsed_once(monkeypatch):
    nouns = ["windows", "window", "table", "oven", "floor", "bathroom", "sofa"]
    clips = [clip("clean", f"Today I clean the {noun} because I need a break.") for noun in nouns]
    clips += [clip("drink", "I drink it."), *[clip("buy", "I clean the car and then we buy apples and pears.")] * 2]
    found = objects.frequent_objects(clips)
    assert [tuple(pair.values()) for pair in found] == [
        *[("buy", "apple", 1), ("buy", "pear", 1), ("clean", "window", 2)],
        *[("clean", noun, 1) for noun in ("bathroom", "floor", "oven", "sofa")],
    ]
    monkeypatch.delattr(objects, "direct_objects")
    assert objects.frequent_objects(clips) == found


def test_alike_phrases_lie_together():
    groups = np.arange(18) % 3
    vectors = np.eye(8)[groups] + np.random.default_rng(0).normal(0, 0.05, (18, 8))
    points = np.array(objects.lay_out(["phrase"] * 18, lambda _: vectors))
    distances = np.linalg.norm(points[:, None] - points, axis=2) + np.diag([np.inf] * 18)
    assert (groups[distances.argmin(1)] == groups).all()
    assert (points.min(), points.max()) == (0, 1)


@pytest.mark.parametrize("count", range(4))
def test_a_few_phrases_still_get_a_place_each(count):
    points = objects.lay_out(["phrase"] * count, lambda _: np.eye(count))
    assert len(set(map(tuple, points))) == count
