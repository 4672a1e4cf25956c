"""What reaches a method, and whose answers are scored."""

import json
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vidcause
from vidcause.changeit.given import given_answer
from vidcause.changeit.jobs import import_features
from vidcause.changeit.labels import from_rows, from_seconds, read_category_labels
from vidcause.changeit.methods.base import ChangeMethod, Scores
from vidcause.changeit.options import ImportOptions, MethodOptions
from vidcause.changeit.runs import LoadedCategory
from vidcause.changeit.sheet import read_categories
from vidcause.media.video.drawing import write_video
from vidcause.tables.labels import LabelRow

FEATURES = {f"v{number}": np.full((12, 2), number, np.float32) for number in range(8)}
FOLDER = Path("results/changeit/pour")


class Spy(ChangeMethod):
    """A video's features are its number, and its confidence has a bit for each video whose labels taught."""

    seen: ClassVar[list] = []

    def fit(self, data, seed):
        self.seen.append(data)
        return {"teachers": np.array([sum({2 ** int(example.features[0, 0]) for example in data.examples})])}

    def score(self, weights, features):
        return Scores(np.zeros((len(features), 3)), np.zeros(len(features), int), weights["teachers"][0] / 256)


class Blind(Spy):
    ignores_labels = True


def table(*rows):
    return pd.DataFrame(rows, columns=["video", "label", "start", "end"])


def test_examples_and_none_reach_the_method_and_leave_its_unlabelled_videos():
    labels = table(("v1", "action", 2, 4), ("v2", "none", None, None))
    for method, unlabelled in ((Spy(), [0, 3, 4, 5, 6, 7]), (Blind(), [0, 1, 3, 4, 5, 6, 7])):
        vidcause.fit(FEATURES, labels, method=method)
        data = method.seen[-1]
        assert [video[0, 0] for video in data.videos] == unlabelled
        assert [(e.features[0, 0], e.labels.tolist(), e.known) for e in data.examples] == [
            (1, [0, 0, 2, 2] + [0] * 8, {2}),
            (2, [0] * 12, {2}),
        ]


def test_another_video_under_an_examples_name_is_not_given_its_labels():
    model = vidcause.fit(FEATURES, table(("v1", "action", 2, 4)), method="example_position")
    assert model.apply({"v1": FEATURES["v1"]}).predictions.given.item()
    [answer] = model.apply({"v1": np.ones((24, 2))}).predictions.itertuples()
    assert (answer.given, answer.action_start_s, answer.action_stop_s) == (False, 4, 8)
    assert (answer.initial_s, answer.end_s) == (3, 8)


def test_the_action_phrase_picks_its_likest_second():
    video = np.tile([1.0, 0], (10, 1))
    video[6] = 0.5, 1
    guides = {"action": [0, 1]}
    [answer] = (
        vidcause.fit({"a": video}, method="action_phrase", guides=guides).apply({"a": video}).predictions.itertuples()
    )
    assert (answer.initial_s, answer.action_s, answer.end_s) == (5, 6, 7)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "`guided` cannot run, since it has no phrases"),
        ({"labels": table(("v9", "action", 1, 2))}, "The data frame, row 1: the category has no video 'v9'"),
        ({"features": FEATURES | {"odd": np.ones((9, 3))}}, "'odd' is 3 wide"),
        ({"features": {"a": [[1, 2], [3]]}}, "'a': the rows differ in width"),
        ({"features": {"a": np.ones((2, 2))}}, "'a' is too short"),
        ({"method": "paper", "settings": {"epochs": 0}}, "The settings of `paper`: 'epochs'"),
        ({"guides": {"end": [1, 0]}}, "Give all of the guides"),
        ({"guides": {"action": [1, 0]}}, "`guided` cannot run"),
    ],
)
def test_bad_input_to_fit_gets_a_message(options, message):
    with pytest.raises(vidcause.UserError, match=message):
        vidcause.fit(**{"features": FEATURES} | options)


@given(st.lists(st.integers(0, 3), min_size=3, max_size=12), st.integers(0, 99))
def test_a_given_answer_lies_in_the_labels_whatever_the_method_says(labels, seed):
    rng, own = np.random.default_rng(seed), from_seconds(labels)
    answer, occurrences = given_answer(
        own, Scores(-50 * rng.random((len(labels), 3)), rng.integers(4, size=len(labels)))
    )
    assert answer["found"] == bool(occurrences) == any(labels)
    assert [(row["action_start_s"], row["action_stop_s"]) for row in occurrences if row["action_s"] is not None] == [
        (span.start_s, span.stop_s) for span in own.of(2)
    ]
    assert not occurrences or any(all(answer[k] == v for k, v in row.items() if v is not None) for row in occurrences)
    for row in occurrences:
        for label, phase in enumerate(("initial", "action", "end"), 1):
            assert row[f"{phase}_s"] is None or set(labels[row[f"{phase}_start_s"] : row[f"{phase}_stop_s"]]) == {label}


def load(held_out=None, features=FEATURES, **options):
    Path("mine").mkdir(exist_ok=True)
    for name, rows in features.items():
        np.save(f"mine/{name}.npy", rows)
    blank = {"fps": 1, "sources": (), "spared": []} | dict.fromkeys(
        ("video_folder", "examples", "annotations", "max_videos")
    )
    files = [FOLDER / name for name in ("plan.json", "videos.parquet", "guides.safetensors", "relevance.parquet")]
    import_features.main("pour", ImportOptions(features="mine", **blank | options), held_out or {}, *files)
    return pd.read_parquet(files[1]).set_index("video_id")


def train(**options):
    options = MethodOptions(name="spy", **options)
    files = (FOLDER / name for name in ("videos.parquet", "relevance.parquet", "guides.safetensors"))
    LoadedCategory(*files, options).run(options, [], FOLDER / "spy")
    return pd.read_parquet(FOLDER / "spy/predictions.parquet")


@pytest.fixture(autouse=True)
def _spy(monkeypatch):
    monkeypatch.setattr(MethodOptions, "method", lambda self: Spy())


@pytest.mark.parametrize(("teachers", "repeats", "size"), [("other_folds", 1, 4), ("one_fold", 2, 2)])
def test_no_score_comes_from_a_model_that_saw_the_videos_labels(teachers, repeats, size):
    names = [*list(FEATURES)[:6], "copy_of_v0"]
    table(*((name, "action", 2, 4) for name in names)).to_csv("labels.csv")
    load(dict.fromkeys(names, "annotated"), FEATURES | {"copy_of_v0": FEATURES["v0"]})
    answers = train(annotations="labels.csv", cross_validation={"folds": 3, "teachers": teachers})
    assert answers.groupby("seed").video_id.agg(sorted).tolist() == [sorted([*FEATURES, "copy_of_v0"])] * repeats
    assert not answers.given.any()
    for answer in answers.itertuples():
        bits, number = round(answer.confidence * 256), int(answer.video_id[-1])
        taught = {n for n in range(6) if bits >> n & 1}
        assert taught == set(range(6)) if number >= 6 else number not in taught and len(taught) == size
    assert all({video[0, 0] for video in data.videos} == {6, 7} for data in Spy.seen[-4:])


def test_an_example_that_is_a_test_video_is_refused_unless_another_category_scores_it():
    examples = from_rows([LabelRow("v1", "action", 2, 4, where="examples.csv, line 2")])
    for why in ("annotated", "the same file as pour/v2"):
        load({"v1": why})
        with pytest.raises(vidcause.UserError, match=f"examples.csv, line 2: the example 'v1' is {why}"):
            train(examples=examples)
    load({"v1": "the same file as stir/v1"})
    assert train(examples=examples).query("given").video_id.tolist() == ["v1"]


def test_max_videos_spares_examples_and_one_that_is_dropped_is_named():
    table(("v7", "action", 1, 2), ("brief", "action", 0, 1)).to_csv("examples.csv")
    videos = load(features=FEATURES | {"brief": np.ones((2, 2))}, max_videos=2, spared=["v7", "brief"])
    assert list(videos.index[videos.status == "kept"]) == ["v0", "v1", "v7"]
    train(examples=read_category_labels(Path("examples.csv"), "pour"))
    assert "too short" in json.loads((FOLDER / "spy/training.json").read_text())["unused_examples"]["brief"]


def test_videos_choose_among_the_features_and_show_a_wrong_rate():
    Path("videos").mkdir()
    for name in ("v1", "other"):
        write_video(Path(f"videos/{name}.mp4"), (np.full((16, 16, 3), len(name), np.uint8) for _ in range(12)), 1)
    videos = load(sources=["videos"])
    assert (videos.reason.to_dict(), videos.path["v1"]) == (
        {"other": "no features: none in mine", "v1": ""},
        "videos/v1.mp4",
    )
    with pytest.raises(vidcause.UserError, match=r"mine/v1.npy covers 3 s .* lasts 12 s.* about 1\.$"):
        load(sources=["videos"], fps=4)


@pytest.mark.parametrize(
    ("row", "guided", "message"),
    [
        ("v,,,e.csv", True, None),
        (",f,,e.csv", True, None),
        ("v,,,", False, None),
        ("v,,,,pouring", False, None),
        ("v,,,,pouring", True, "lacks `initial`, `end`"),
        (",f,,", False, None),
        ("v,,,", True, "lacks `initial`, `action`, `end`"),
        (",f,,", True, "needs `examples`"),
        ("search: tea,f,,e.csv", True, "no search or channel"),
    ],
)
def test_phrases_are_asked_for_only_where_nothing_else_guides_a_method_that_needs_it(row, guided, message):
    Path("sheet.csv").write_text(f"category,videos,features,exemplars,examples,action\npour,{row}\n")
    if message:
        with pytest.raises(vidcause.UserError, match=f"line 2: 'pour' .*{message}"):
            read_categories(Path("sheet.csv"), guided=guided)
    else:
        assert list(read_categories(Path("sheet.csv"), guided=guided)) == ["pour"]
