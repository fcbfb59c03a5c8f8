"""Checks a saved model against what ML-Agents and Unity's ONNX importers accept."""

import re
from collections.abc import Iterator
from pathlib import Path

import onnx

OPSETS = range(7, 16)

EMITTED_OPERATORS = frozenset(
    """
    Abs Add ArgMax Cast Clip Concat Constant ConstantOfShape Conv Div Equal Exp Expand Flatten
    Floor Gather Gemm Greater Identity LeakyRelu Less Log MatMul Mul Neg Not Pow RandomNormalLike
    RandomUniformLike ReduceMax ReduceMean ReduceSum Relu Reshape Shape Sigmoid Sign Slice Softmax
    Split Sqrt Squeeze Sub Tanh Transpose Unsqueeze Where
    """.split()  # noqa: SIM905 - a paragraph is easier to read than fifty lines
)
"""Every operator that our exports may hold. Unity imports each of them."""

_INPUT = re.compile(r"obs_\d+|action_masks|recurrent_in")
_CONSTANTS = (
    "version_number",
    "memory_size",
    "continuous_action_output_shape",
    "discrete_action_output_shape",
)
_INTEGERS = (onnx.TensorProto.INT32, onnx.TensorProto.INT64)


def contract_problems(path: Path) -> list[str]:
    """Why ML-Agents would refuse or misread this file; empty if it follows the contract."""
    model = onnx.load(path, load_external_data=False)
    return [*_file_problems(model), *_input_problems(model.graph), *_output_problems(model.graph)]


def foreign_operators(path: Path) -> list[str]:
    """Operators in the file that are not on our list."""
    return sorted({node.op_type for node in onnx.load(path).graph.node} - EMITTED_OPERATORS)


def _file_problems(model: onnx.ModelProto) -> Iterator[str]:
    for opset in model.opset_import:
        if opset.domain in ("", "ai.onnx") and opset.version not in OPSETS:
            yield f"it has opset {opset.version}, and Unity imports {OPSETS[0]} to {OPSETS[-1]}"
    if any(tensor.data_location == onnx.TensorProto.EXTERNAL for tensor in model.graph.initializer):
        yield "its weights are in a separate file"
    for node in model.graph.node:
        attributes = {attribute.name for attribute in node.attribute}
        if node.op_type == "Constant" and attributes != {"value"}:
            yield f"the Constant {node.output[0]} does not use the attribute `value`"
        if node.op_type == "Softmax" and "axis" not in attributes:
            yield f"the Softmax {node.output[0]} does not state its axis"


def _input_problems(graph: onnx.GraphProto) -> Iterator[str]:
    weights = {tensor.name for tensor in graph.initializer}
    for entry in (entry for entry in graph.input if entry.name not in weights):
        tensor = entry.type.tensor_type
        symbolic = [not dimension.HasField("dim_value") for dimension in tensor.shape.dim]
        if not _INPUT.fullmatch(entry.name):
            yield f"ML-Agents cannot feed the input {entry.name}"
        elif tensor.elem_type != onnx.TensorProto.FLOAT:
            yield f"the input {entry.name} is not float"
        elif symbolic[:1] != [True] or any(symbolic[1:]):
            yield f"the input {entry.name} must leave its batch size open, and only that"


def _output_problems(graph: onnx.GraphProto) -> Iterator[str]:
    types = {entry.name: entry.type.tensor_type.elem_type for entry in graph.output}
    inputs = {entry.name for entry in graph.input}
    required = ["version_number", "memory_size"]
    required += [
        f"{kind}_action_output_shape"
        for kind in ("continuous", "discrete")
        if f"{kind}_actions" in types
    ]
    required += ["recurrent_out"] if "recurrent_in" in inputs else []
    yield from (f"the output {name} is missing" for name in required if name not in types)
    if not types.keys() & {"continuous_actions", "discrete_actions"}:
        yield "it has no action output"
    if "discrete_actions" in types and "action_masks" not in inputs:
        yield "it has discrete actions and no input action_masks"
    for name, kind in types.items():
        if name.endswith("discrete_actions") and kind not in _INTEGERS:
            yield f"the output {name} is not an integer"
        if name in _CONSTANTS and kind != onnx.TensorProto.FLOAT:
            yield f"the output {name} is not float"
