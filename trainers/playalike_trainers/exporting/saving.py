"""Writes a policy as one ONNX file, which takes its place only after passing every check."""

import copy
import io
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor

from playalike.arrays import Floats
from playalike.errors import RunError
from playalike.runtime.contract import contract_problems, foreign_operators
from playalike.runtime.metadata import METADATA_KEY, ModelMetadata
from playalike.runtime.model import Model
from playalike.storage import write_whole, writing
from playalike_trainers.exporting.graph import ContractGraph
from playalike_trainers.networks.policy import Policy

OPSET = 9
"""What the stock trainer writes, and so what every version of Unity's importer has seen most."""

TOLERANCE = 1e-4


def save_model(
    path: Path,
    policy: Policy,
    metadata: ModelMetadata,
    observations: Sequence[Tensor],
    fixed_mix: Floats | None = None,
) -> None:
    """`observations` are recorded rows on which the file must answer as torch does."""
    graph = ContractGraph(copy.deepcopy(policy).cpu().eval(), metadata, fixed_mix)
    if fixed_mix is not None:
        shares = dict(zip(metadata.personas, fixed_mix.tolist(), strict=True))
        metadata = metadata.model_copy(update={"fixed_mix": shares})
    # Exporting draws random numbers, and must not change what a seeded run does next.
    with (
        torch.no_grad(),
        torch.random.fork_rng(devices=[]),
        tempfile.TemporaryDirectory() as folder,
    ):
        content = _serialise(graph, metadata)
        draft = Path(folder) / "draft.onnx"
        with writing(draft):
            draft.write_bytes(content)
        problems = contract_problems(draft)
        problems += [f"it uses the operator {name}" for name in foreign_operators(draft)]
        problems = problems or _disagreements(Model(draft), graph, observations)
    if problems:
        raise RunError(
            f"{path} was not written, because {'; '.join(problems)}. This is a fault in Playalike "
            f"with torch {torch.__version__} and onnx {onnx.__version__}: please report it."
        )
    write_whole(path, content)


def _serialise(graph: ContractGraph, metadata: ModelMetadata) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor ignores the opset asked for.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            graph,
            tuple(torch.ones(2, *shape) for shape in graph.inputs.values()),
            buffer,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=OPSET,
            input_names=list(graph.inputs),
            output_names=list(graph.outputs),
            dynamic_axes={name: {0: "batch"} for name in graph.inputs | graph.outputs},
        )
    model = onnx.load_from_string(buffer.getvalue())
    _declare_interface(model.graph, graph)
    model.producer_name = "playalike"
    onnx.helper.set_model_props(model, {METADATA_KEY: metadata.model_dump_json()})
    onnx.checker.check_model(model)
    content: bytes = model.SerializeToString()
    return content


def _declare_interface(saved: onnx.GraphProto, graph: ContractGraph) -> None:
    """State every shape, keep inputs that the network ignores, and add the constant outputs."""
    declare, real = onnx.helper.make_tensor_value_info, onnx.TensorProto.FLOAT
    del saved.input[:], saved.output[:]
    saved.input.extend(
        declare(name, real, ["batch", *shape]) for name, shape in graph.inputs.items()
    )
    for name, value in graph.constants.items():
        # Barracuda looks these up among the weights, as the stock trainer stores them.
        stored = onnx.numpy_helper.from_array(np.array(value, np.float32), f"{name}.value")
        saved.initializer.append(stored)
        saved.node.append(onnx.helper.make_node("Identity", [stored.name], [name]))
        saved.output.append(declare(name, real, stored.dims))
    for name, shape in graph.outputs.items():
        kind = onnx.TensorProto.INT64 if name.endswith("discrete_actions") else real
        saved.output.append(declare(name, kind, ["batch", *shape]))


def _disagreements(model: Model, graph: ContractGraph, observations: Sequence[Tensor]) -> list[str]:
    rows = [observation.cpu() for observation in observations]
    count = len(rows[0])
    weights = torch.rand(count, len(model.personas))
    memory = torch.rand(count, model.memory_size)
    given = dict(zip(graph.read, rows, strict=True))
    given |= {graph.slider: weights, "recurrent_in": memory[:, None]}
    given["action_masks"] = torch.ones(count, sum(graph.spec.branches))
    outputs = graph(*(given.get(name, torch.empty(0)) for name in graph.inputs))
    expected = dict(zip(graph.outputs, outputs, strict=True))
    answer = model.run([row.numpy() for row in rows], weights.numpy(), memory.numpy(), None, True)
    problems = []
    if graph.spec.continuous:
        gap = np.abs(
            answer.actions.continuous - expected["deterministic_continuous_actions"].numpy()
        )
        if not gap.max() <= TOLERANCE * max(1.0, np.abs(answer.actions.continuous).max()):
            problems.append(f"its continuous actions differ from torch's by {gap.max():.2g}")
    if graph.spec.branches:
        differing = answer.actions.discrete != expected["deterministic_discrete_actions"].numpy()
        # Two choices can tie to the last bit, and then rounding decides: once is no fault.
        if differing.sum() > 1:
            problems.append(f"{differing.sum()} of its discrete actions differ from torch's")
    return problems
