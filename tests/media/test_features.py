import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from filelock import FileLock

from support.videos import noise_video
from vidcause.corpus.features import Features
from vidcause.corpus.sources import local_video
from vidcause.media.video.augment import Augmentation
from vidcause.models import fetch_model
from vidcause.tables.features import features_writer, read_features, read_precision


@pytest.fixture
def model(tiny_encoder):
    return fetch_model(tiny_encoder)


def videos(*seconds):
    return [local_video(noise_video(Path(f"{n}.mp4"), length, seed=n)) for n, length in enumerate(seconds)]


def test_a_long_file_streams_out_in_groups_and_reads_back_whole():
    rows = np.random.default_rng(0).normal(size=(2500, 4))
    with features_writer(Path("f.parquet"), "bfloat16") as append:
        for batch in np.array_split(rows, 300):
            append(batch)
    assert pq.ParquetFile("f.parquet").num_row_groups == 3
    np.testing.assert_array_equal(read_features(Path("f.parquet")), rows.astype(np.float16))
    assert pd.read_parquet("f.parquet").time_s.tolist() == list(range(2500))
    assert read_precision(Path("f.parquet")) == "bfloat16"


def test_a_bad_video_costs_itself_and_leaves_no_file(model):
    first, bad, last = videos(11, 5, 3)
    Path(bad.path).write_bytes(b"not a video")
    bad = local_video(Path(bad.path))
    features = Features(model)
    assert [(key, reason[:11]) for key, reason in features.encode([first, bad, last])] == [(bad.key, "undecodable")]
    assert [read_features(features.paths(video)[0]).shape for video in (first, last)] == [(11, 32), (3, 32)]
    assert len([path for path in features.store.folder.iterdir() if path.suffix in (".parquet", ".partial")]) == 2


def test_only_what_is_missing_or_damaged_is_encoded(model):
    corpus = videos(4, 4, 4, 4)
    list(Features(model).encode(corpus))
    paths = [Features(model).paths(video)[0] for video in corpus]
    whole, untouched = [path.read_bytes() for path in paths], paths[3].stat().st_mtime_ns
    paths[0].unlink()
    paths[1].write_bytes(whole[1][:300])
    paths[2].write_bytes(whole[2][:200] + bytes(8) + whole[2][208:])

    with_copies = Features(model, copies=2)
    assert [with_copies.missing(video) for video in corpus] == [(0, 1, 2)] * 3 + [(1, 2)]
    list(with_copies.encode(corpus))
    assert [path.read_bytes() for path in paths] == whole and paths[3].stat().st_mtime_ns == untouched
    assert len({read_features(path).tobytes() for path in with_copies.paths(corpus[0])}) == 3


def test_a_video_that_another_job_holds_is_not_encoded_twice(model):
    shared, own = videos(3, 3)
    features = Features(model)
    with FileLock(features.store.folder / "locks" / shared.key):
        job = threading.Thread(target=lambda: list(features.encode([shared, own])))
        job.start()
        while job.is_alive() and not features.paths(own)[0].exists():
            job.join(0.05)
        with features_writer(features.paths(shared)[0], "float32") as append:
            append(np.ones((3, 32)))
    job.join()
    assert (read_features(features.paths(shared)[0]) == 1).all() and not features.missing(own)


def test_augmentation_follows_appendix_b():
    draws = [Augmentation.draw(f"video {n}", 1) for n in range(500)]
    assert draws[0] == Augmentation.draw("video 0", 1) != Augmentation.draw("video 0", 2)
    assert max(abs(draw.degrees) for draw in draws) == pytest.approx(5, abs=0.1)
    assert np.mean([draw.flip for draw in draws]) == pytest.approx(0.5, abs=0.07)
    assert np.mean([draw.enhancer is not None for draw in draws]) == pytest.approx(0.8, abs=0.06)

    ramp = np.tile(np.arange(100, dtype=np.uint8)[None, :, None], (50, 1, 3))
    changed = Augmentation(0, True, (0.1, 0, 0.05, 0.16), "brightness", 2).apply(ramp)
    assert changed.shape == (42, 85, 3) and changed[0, [0, -1], 0].tolist() == [188, 20]
