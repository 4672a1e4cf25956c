"""A converted network in ONNX Runtime."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime

GRAPH = "graph.onnx"


class Unconvertible(Exception):
    """The network has a step that the exporter or the runtime lacks."""


def open_session(folder: Path, threads: int = 1, briefly: bool = False) -> Callable[[np.ndarray], np.ndarray]:
    """Many threads may call the result at once. `briefly` leaves the weights on disk: a quick start, slower calls."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.disable_prepacking", str(int(briefly)))
    session = onnxruntime.InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])
    name = session.get_inputs()[0].name
    return lambda values: session.run(None, {name: values})[0]
