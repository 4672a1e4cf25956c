"""A converted network, in the runtime that is faster on this processor."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import numpy as np

from vidcause.files import digest
from vidcause.media.runtime.cache import filled_once

GRAPH, COMPILED = "graph.onnx", "compiled.blob"
Session = Callable[[np.ndarray], np.ndarray]


class Unconvertible(Exception):
    """The network has a step that the exporter or the runtime lacks."""


def suits_openvino() -> bool:
    """With AVX-512, OpenVINO's int8 is half again as fast as ONNX Runtime's. With AVX2 alone it is half as fast."""
    return sys.platform == "linux" and any(name.startswith(("AVX512", "X86_V4")) for name in _instructions())


def open_session(folder: Path, precision: str, threads: int = 1, streams: int = 1) -> Session:
    """`streams` threads may call the result at once, and each call takes `threads` cores."""
    if precision != "float32" and suits_openvino():
        return in_openvino(folder, threads, streams)
    return in_onnx_runtime(folder, threads)


def in_onnx_runtime(folder: Path, threads: int = 1, briefly: bool = False) -> Session:
    """`briefly` leaves the weights on disk: a quick start, and slower calls."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.disable_prepacking", str(int(briefly)))
    session = onnxruntime.InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])
    name = session.get_inputs()[0].name
    return lambda values: session.run(None, {name: values})[0]


def in_openvino(folder: Path, threads: int = 1, streams: int = 1) -> Session:
    """What is not in int8 runs in bfloat16, where the processor has it. It loads while the caller goes on."""
    sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]  # or importing it reports to Intel
    import openvino

    core = openvino.Core()
    settings = {
        "NUM_STREAMS": streams,
        "INFERENCE_NUM_THREADS": threads * streams,
        "ENABLE_HYPER_THREADING": True,  # the job's cores count them too
        "ENABLE_CPU_PINNING": False,  # or the jobs that share a machine would all take its first cores
    }

    def compile_into(target: Path) -> None:
        try:
            compiled = core.compile_model(folder / GRAPH, "CPU", settings)
        except RuntimeError as error:
            raise Unconvertible(str(error).strip().splitlines()[-1]) from None
        (target / COMPILED).write_bytes(compiled.export_model().getbuffer())

    # A cluster's nodes share the cache, and may have different processors.
    processor = [core.get_property("CPU", name) for name in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")]
    kept = folder.with_name(f"{folder.name}-{digest(openvino.__version__, processor, _instructions())}")
    stored = openvino.Tensor(np.memmap(filled_once(kept, compile_into) / COMPILED, mode="c"), shared_memory=True)
    idle: SimpleQueue[Any] = SimpleQueue()

    def load() -> None:
        network = core.import_model(stored, "CPU", settings)
        for _ in range(streams):  # made later, each would wait for a stream to finish its work
            idle.put(network.create_infer_request())

    loading = ThreadPoolExecutor(1).submit(load)

    def run(values: np.ndarray, _mapped: object = stored) -> np.ndarray:  # the network reads its weights from there
        loading.result()
        request = idle.get()
        try:
            request.start_async(values)  # a blocking call would not be given a free stream
            request.wait()
            return np.array(request.get_output_tensor().data)
        finally:
            idle.put(request)

    return run


def _instructions() -> list[str]:
    return list(np.show_config("dicts").get("SIMD Extensions", {}).get("found", []))
