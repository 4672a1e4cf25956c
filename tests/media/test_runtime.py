import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx_ir as ir
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidcause.media.runtime import cache
from vidcause.media.runtime.int8 import quantise
from vidcause.media.runtime.session import GRAPH, in_onnx_runtime, in_openvino, suits_openvino
from vidcause.models import fetch_model

WATCHED = """
import os, sys
def watch(event, details):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        os._exit(3)  # before anything is sent
sys.addaudithook(watch)
import numpy as np
from vidcause.media.encoders.families import open_encoder
from vidcause.models import fetch_model
encoder = open_encoder(fetch_model(sys.argv[1]), "int8")
encoder.embed(np.zeros((2, 32, 32, 3), np.uint8)), encoder.embed_phrases([sys.argv[2]])
files = [os.path.realpath(entry) for entry in os.scandir("/proc/self/fd")]  # those of compiled code too
print("torch" in sys.modules, any("socket:" in file for file in files))
"""


RUNTIMES = [in_onnx_runtime, *[in_openvino] * suits_openvino()]


def in_int8(weights, shape):
    tokens = ir.val("tokens", ir.DataType.FLOAT, shape)
    stored = ir.val("weights", const_value=ir.tensor(weights))
    node = ir.node("MatMul", [tokens, stored], metadata_props={"namespace": "layers.1.fc1"})
    node.outputs[0].dtype = ir.DataType.FLOAT
    graph = ir.Graph([tokens], node.outputs, nodes=[node], initializers=[stored], opset_imports={"": 23}, name="one")
    quantise(model := ir.Model(graph, ir_version=10))
    assert "weights" not in graph.initializers
    folder = Path(tempfile.mkdtemp(dir="."))
    ir.save(model, folder / GRAPH)
    return folder


@given(st.sampled_from(RUNTIMES), st.integers(1, 300), st.integers(0, 99), st.sampled_from([1e-6, 1, 1e4]))
def test_an_int8_product_follows_float32_at_any_width_and_scale(runtime, width, seed, scale):
    rng = np.random.default_rng(seed)
    weights, tokens = rng.normal(size=(4 * width, 9)).astype("f4"), scale * rng.normal(size=(2, 5, 4 * width))
    tokens[0, 0], tokens[0, 1], tokens[1, :, 3] = 0, scale, 60 * scale  # blank, flat, and an outlier
    # Once rotated, these are as large as can be in every channel, which overflows AVX2 if anything does.
    tokens[0, 2], weights[:, :3] = 0, 0
    tokens[0, 2, ::32], weights[::32, 1], weights[::32, 2] = scale, 1, -1
    error = abs(runtime(in_int8(weights, tokens.shape))(tokens.astype("f4")) - tokens @ weights)
    limit = np.linalg.norm(tokens, axis=2, keepdims=True) * np.linalg.norm(weights, axis=0)
    assert (error <= 0.02 * limit + 1e-6 * scale).all()


@pytest.mark.skipif(not suits_openvino(), reason="the processor lacks AVX-512")
def test_streams_keep_their_answers_apart_and_a_cut_compilation_is_made_again():
    rng = np.random.default_rng(0)
    folder, tokens = in_int8(rng.normal(size=(64, 9)).astype("f4"), (1, 5, 64)), rng.normal(size=(40, 1, 5, 64))
    alone = list(map(in_openvino(folder), tokens.astype("f4")))
    [compiled] = Path().glob("*/compiled.blob")
    compiled.write_bytes(b"cut")
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(list(pool.map(in_openvino(folder, streams=4), tokens.astype("f4"))), alone)


def test_of_many_jobs_one_converts_and_a_broken_conversion_is_made_again(tiny_encoder, monkeypatch):
    monkeypatch.setattr(cache, "model_cache", lambda model: Path.cwd())
    model, calls = fetch_model(tiny_encoder), []

    def convert(folder):
        calls.append(folder)
        (folder / "first").write_text("whole")
        time.sleep(0.05)
        if len(calls) == 1:
            raise OSError("No space left on device")
        (folder / "second").write_text("whole")

    def read(_=None):
        return (cache.converted(model, "tower", convert) / "second").read_text()

    with pytest.raises(OSError, match="No space"):
        read()
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(read, range(8))) == {"whole"} and len(calls) == 2
    Path("tower/second").write_text("cut")
    assert read() == "whole" and len(calls) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_converting_and_encoding_open_no_socket_and_later_calls_need_no_torch(tiny_encoder, tmp_path):
    """With none of the variables by which the libraries know that they are being tested."""
    env = {name: os.environ[name] for name in ("PATH", "PYTHONPATH")} | {
        "HOME": str(tmp_path),
        "CUDA_VISIBLE_DEVICES": "",
    }
    command = [sys.executable, "-c", WATCHED, tiny_encoder]
    said = [subprocess.check_output([*command, phrase], env=env, stdin=subprocess.DEVNULL) for phrase in "ab"]
    assert said == [b"True False\n", b"False False\n"]
    # Telemetry keeps an id and a queue in the home folder.
    kept = tmp_path / ".cache/huggingface/assets/vidcause"
    assert [file for file in tmp_path.rglob("*") if file.is_file() and not file.is_relative_to(kept)] == []
