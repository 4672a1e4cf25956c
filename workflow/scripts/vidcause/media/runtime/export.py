"""From a torch module to an ONNX graph."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from onnxruntime.capi import onnxruntime_pybind11_state as failures

from vidcause.errors import first_line
from vidcause.media.runtime.int8 import quantise
from vidcause.media.runtime.session import GRAPH, Unconvertible, in_onnx_runtime

OPSET = 23  # the first with attention as one step


def export(module: torch.nn.Module, example: np.ndarray, folder: Path, int8: bool = False) -> None:
    """The graph takes inputs of the example's shape alone."""
    try:
        with _quiet(), torch.no_grad():
            program = torch.onnx.export(module.eval(), (torch.from_numpy(example),), opset_version=OPSET, verbose=False)
        assert program is not None
        if int8:
            quantise(program.model)
        program.save(folder / GRAPH, external_data=True)
        in_onnx_runtime(folder, briefly=True)
    except (torch.onnx.OnnxExporterError, failures.NotImplemented, failures.InvalidGraph, failures.Fail) as error:
        raise Unconvertible(first_line(error)) from None


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter remarks on its own affairs, such as operators that no network here uses."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
