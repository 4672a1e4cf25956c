"""Rewrites a transformer's matrix products in 8-bit integers, which are at least twice as fast as float32's.

Each token and each column of the weights has its own scale, so nothing is calibrated on any data.
"""

import math
import re
from functools import cache
from itertools import count

import numpy as np
import onnx_ir as ir
from onnx_ir.passes.common import RemoveUnusedNodesPass
from scipy.linalg import hadamard

# A few channels of a transformer are many times larger than the rest, and would leave those no bits. Rotating each
# block of channels by a Hadamard matrix spreads them out; the weights are rotated alike, so the product is the same.
BLOCK = 32
LARGEST, ZERO = 127, 128  # inputs are unsigned bytes around ZERO
# The first block stays out of int8: its rounding alone can move a frame's features by 1%. Heads cost little.
IN_BLOCKS = re.compile(r"\.[1-9]\d*\.")


def quantise(model: ir.Model) -> None:
    graph, steps = model.graph, _Steps(model.graph)
    levels = cache(steps.levels)  # queries, keys and values read the same tokens
    for node in list(graph):
        if node.op_type != "MatMul" or not IN_BLOCKS.search(node.metadata_props.get("namespace", "")):
            continue
        tokens, weights = node.inputs
        assert tokens and weights
        if weights.const_value is None or len(weights.const_value.shape) != 2:
            continue
        steps.before = node
        (rows, row_scales), (columns, scales) = levels(tokens), round_weights(weights.const_value.numpy())
        # Both runtimes see that this product's sides are integers, and multiply them as such.
        product = steps.add("MatMul", rows, steps.add("DequantizeLinear", columns, scales, axis=1))
        node.outputs[0].replace_all_uses_with(steps.add("Mul", product, row_scales), replace_graph_outputs=True)
    RemoveUnusedNodesPass()(model)


def round_weights(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Inputs × outputs, rotated and in int8, and the scale of each output.

    AVX2 adds two neighbouring products in 16 bits. That cannot overflow while the sum of their weights fits in 8.
    """
    rotation = _rotation(len(weights))
    columns = (weights.T.reshape(-1, len(rotation)) @ rotation).reshape(weights.T.shape)
    pairs = columns[:, :-1:2] + columns[:, 1::2]
    scales = np.maximum(abs(columns).max(1), abs(pairs).max(1, initial=1e-12)) / LARGEST
    return np.ascontiguousarray(np.rint(columns / scales[:, None]).astype(np.int8).T), scales


class _Steps:
    """Adds nodes to a graph, in front of `before`."""

    before: ir.Node

    def __init__(self, graph: ir.Graph) -> None:
        self.graph, self.names = graph, (f"int8_{number}" for number in count())

    def add(self, operator: str, *inputs: ir.Value | np.ndarray | np.generic, **how: int) -> ir.Value:
        values = [value if isinstance(value, ir.Value) else self._constant(value) for value in inputs]
        node = ir.node(operator, values, how)
        self.graph.insert_before(self.before, node)
        node.outputs[0].name = next(self.names)
        return node.outputs[0]

    def levels(self, tokens: ir.Value) -> tuple[ir.Value, ir.Value]:
        """Each token, rotated and rounded to whole numbers that fit a byte, and its scale."""
        assert tokens.shape is not None
        shape, one, zero = tokens.shape.numpy(), np.float32(1), np.uint8(ZERO)
        rotation = _rotation(shape[-1])
        blocks = self.add("MatMul", self.add("Reshape", tokens, np.array([-1, len(rotation)])), rotation)
        rows = self.add("Reshape", blocks, np.array(shape))
        largest = self.add("Max", self.add("ReduceMax", self.add("Abs", rows), np.array([-1])), np.float32(1e-12))
        scales = self.add("Div", largest, np.float32(LARGEST))
        levels = self.add("QuantizeLinear", self.add("Div", rows, scales), one, zero)
        return self.add("DequantizeLinear", levels, one, zero), scales

    def _constant(self, array: np.ndarray | np.generic) -> ir.Value:
        value = ir.val(next(self.names), const_value=ir.tensor(np.asarray(array)))
        self.graph.register_initializer(value)
        return value


def _rotation(width: int) -> np.ndarray:
    size = math.gcd(BLOCK, width)
    return (hadamard(size) / math.sqrt(size)).astype(np.float32)
