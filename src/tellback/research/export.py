"""Export a network's method as an ONNX graph without weights, for the runtime to fill."""

import io
import json
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from tellback.research.networks.layers import Embedding, Linear
from tellback.runtime.build import WEIGHT_PREFIX

_OPSET = 20


class _Entry(nn.Module):
    def __init__(self, network: nn.Module, method: Callable[..., object]) -> None:
        super().__init__()
        self.network, self.method = network, method

    def forward(self, *inputs: Tensor) -> object:
        return self.method(*inputs)


def export_graph(
    network: nn.Module,
    method: Callable[..., object],
    inputs: Mapping[str, Tensor],
    outputs: Sequence[str],
    path: Path,
    *,
    outliers: Mapping[str, list[int]] | None = None,
) -> None:
    """Trace `method(*inputs.values())`, which may use any part of `network`. Every axis is free to vary.

    Give the example inputs sizes above 1. Inputs that the method does not use are not in the graph.
    """
    axes = {name: {axis: f"{name}_{axis}" for axis in range(value.dim())} for name, value in inputs.items()}
    traced = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad():
        # The tracing exporter is deprecated, but it takes seconds and handles recurrent layers of any length.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _Entry(network, method).eval(),
            tuple(inputs.values()),
            traced,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=axes,
            opset_version=_OPSET,
            export_params=False,
            do_constant_folding=False,
            dynamo=False,
        )
    model = onnx.load_from_string(traced.getvalue())
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    _shorten_names(model.graph)
    int8 = [
        f"{WEIGHT_PREFIX}{name}.weight" for name, part in network.named_modules() if type(part) in (Linear, Embedding)
    ]
    model.metadata_props.add(key="int8", value=json.dumps(int8))
    if outliers:
        by_weight = {f"{WEIGHT_PREFIX}{name}.weight": channels for name, channels in outliers.items()}
        model.metadata_props.add(key="outliers", value=json.dumps(by_weight))
    path.write_bytes(model.SerializeToString())


def _shorten_names(graph: onnx.GraphProto) -> None:
    """Traced names spell out the module path, and would make up most of the file."""
    kept = {value.name for value in (*graph.input, *graph.output)} | {""}
    short: dict[str, str] = {}
    for node in graph.node:
        node.ClearField("name")
        node.ClearField("doc_string")
        for names in (node.input, node.output):
            names[:] = [name if name in kept else short.setdefault(name, f"t{len(short)}") for name in names]
    graph.ClearField("value_info")
