import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import save_file

from vidcause.errors import UserError
from vidcause.tables.arrays import read_array

ROWS = np.arange(12, dtype=np.float32).reshape(4, 3) * 2.0**20  # beyond float16


def bfloat16(path):
    data = (ROWS.view(np.uint32) >> 16).astype("<u2").tobytes()
    header = json.dumps({"x": {"dtype": "BF16", "shape": [4, 3], "data_offsets": [0, len(data)]}}).encode()
    Path(path).write_bytes(len(header).to_bytes(8, "little") + header + data)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.npy", lambda path: np.save(path, np.asfortranarray(ROWS[:, None, :], ">f8"))),
        ("a.npz", lambda path: np.savez_compressed(path, ROWS, fps=1)),
        ("a.npz", lambda path: np.savez(path, boxes=ROWS[:, :2], features=ROWS)),
        ("a.safetensors", lambda path: save_file({"x": ROWS}, path)),
        ("a.safetensors", bfloat16),
        ("a.parquet", lambda path: pd.DataFrame({"time_s": range(4), "x": list(ROWS)})[::-1].to_parquet(path)),
        (
            "a.parquet",
            lambda path: pd.DataFrame(ROWS, [7, 1, 3, 9], list("abc")).assign(time_s=range(4)).to_parquet(path),
        ),
    ],
)
def test_each_format_gives_the_same_rows(name, save):
    save(name)
    np.testing.assert_array_equal(read_array(Path(name)), ROWS, strict=True)


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


@pytest.mark.parametrize(
    ("name", "save", "message"),
    [
        ("a.npy", lambda path: np.save(path, np.array([Trap()])), "pickled"),
        ("a.npz", lambda path: np.savez(path, np.array([Trap()])), "pickled"),
        ("a.npy", lambda path: Path(path).write_bytes(pickle.dumps(Trap())), "pickled"),
        ("a.npy", lambda path: np.save(path, np.where(ROWS[2, 1] == ROWS, np.nan, ROWS)), "NaN.*first in row 2"),
        ("a.npy", lambda path: np.save(path, ROWS[0]), r"shape \(3,\)"),
        ("a.npy", lambda path: np.save(path, ROWS.astype(str)), "not numbers"),
        ("a.npz", lambda path: np.savez(path, rgb=ROWS, flow=ROWS), r"2 arrays \(rgb, flow\)"),
        ("a.parquet", lambda path: pd.DataFrame({"x": [[1, 2], [3]]}).to_parquet(path), "row 1 of 'x' has 1 values"),
        (
            "a.parquet",
            lambda path: pd.DataFrame({"time_s": [0, 4], "x": 1}).to_parquet(path),
            "spans 4 s, but the rows",
        ),
        *((f"a.{kind}", lambda path: Path(path).touch(), "damaged") for kind in ("npy", "safetensors", "parquet")),
    ],
)
def test_what_is_no_array_of_numbers_is_refused_by_name(name, save, message):
    save(name)
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        read_array(Path(name))
    assert not Path("unpickled").exists()


@pytest.mark.parametrize("kind", ["npy", "npz", "safetensors", "parquet"])
def test_a_damaged_file_gives_rows_or_a_message(kind):
    np.save("a.npy", ROWS)
    np.savez_compressed("a.npz", ROWS)
    save_file({"x": ROWS}, "a.safetensors")
    pd.DataFrame({"x": list(ROWS)}).to_parquet("a.parquet")
    path, rng, refused = Path(f"a.{kind}"), np.random.default_rng(0), 0
    whole = np.frombuffer(path.read_bytes(), np.uint8)
    for _ in range(50):
        path.write_bytes(np.where(rng.random(len(whole)) < 3 / len(whole), rng.integers(256, dtype=np.uint8), whole))
        try:
            assert read_array(path).ndim == 2
        except UserError as error:
            refused += str(error).startswith(str(path))
    assert refused > 10
