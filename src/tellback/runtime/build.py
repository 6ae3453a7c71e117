"""Fill an exported graph with its weights, turning its large matrix products into int8."""

import errno
import json
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from tellback.runtime.tensors import MergedWeights, round_rows

WEIGHT_PREFIX = "network."
_PAGE = 4096


def round_for_product(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Round a weight to int8 so that no processor's product can overflow.

    Without VNNI, x86 adds each two neighbouring uint8 × int8 products in 16 bits. Keeping every
    such pair's sum within 128 avoids saturation for half a bit, where 7-bit weights cost a whole one.
    """
    even = weight.shape[1] // 2 * 2
    pairs = np.abs(weight[:, 0:even:2] + weight[:, 1:even:2]).max(axis=1)
    return round_rows(weight, np.maximum(np.abs(weight).max(axis=1), pairs))


class _Filler:
    """Rewrites one graph, node by node, and streams its weights into a data file."""

    def __init__(self, graph: onnx.GraphProto, weights: MergedWeights, data: BinaryIO, location: str) -> None:
        self.graph, self.weights, self.data, self.location = graph, weights, data, location
        self.nodes: list[onnx.NodeProto] = []
        self.known: set[str] = set()
        self.excerpts = _excerpts(graph)

    def weight(self, name: str) -> np.ndarray:
        if name in self.excerpts:
            whole, rows = self.excerpts[name]
            return self.weight(whole)[rows]
        return self.weights[name.removeprefix(WEIGHT_PREFIX)]

    def store(self, name: str, array: np.ndarray) -> str:
        if name in self.known:
            return name
        self.known.add(name)
        if array.nbytes < _PAGE // 4:
            self.graph.initializer.append(numpy_helper.from_array(array, name))
            return name
        offset = self.data.seek(-(-self.data.tell() // _PAGE) * _PAGE)
        self.data.write(np.ascontiguousarray(array).data)
        tensor = self.graph.initializer.add(name=name, dims=array.shape, data_location=onnx.TensorProto.EXTERNAL)
        tensor.data_type = helper.np_dtype_to_tensor_dtype(array.dtype)
        for key, value in (("location", self.location), ("offset", offset), ("length", array.nbytes)):
            tensor.external_data.add(key=key, value=str(value))
        return name

    def add(self, operator: str, inputs: list[str], output: str, **options: Any) -> str:
        if output not in self.known:
            self.known.add(output)
            self.nodes.append(helper.make_node(operator, inputs, [output], **options))
        return output

    def keep(self, node: onnx.NodeProto) -> None:
        for name in node.input:
            if name.startswith(WEIGHT_PREFIX) and name not in self.known:
                self.store(name, self.weight(name))
        self.nodes.append(node)

    def multiply(self, rows: str, name: str, output: str, outliers: list[int]) -> None:
        """A few channels of some inputs are tens of times the rest, and would take up all of int8. Those stay float."""
        weight = self.weight(name)
        if not outliers:
            self._multiply_rounded(rows, name, weight, output)
            return
        usual, key = np.ones(weight.shape[1], np.float32), f"{rows}:{outliers}"
        usual[outliers] = 0
        picked = self.add("Gather", [rows, self.store(f"{key}:channels", np.array(outliers))], f"{key}:picked", axis=-1)
        exact = self.add("MatMul", [picked, self.store(f"{name}:outliers", weight[:, outliers].T)], f"{output}:exact")
        rest = self.add("Mul", [rows, self.store(f"{key}:mask", usual)], f"{key}:rest")
        self._multiply_rounded(rest, name, weight * usual, f"{output}:rounded")
        self.add("Add", [f"{output}:rounded", exact], output)

    def _multiply_rounded(self, rows: str, name: str, weight: np.ndarray, output: str) -> None:
        """One activation scale a row: a scale a tensor costs several ROUGE points and ties a result to its batch."""
        step, zero = self.store("step", np.array(1 / 127, np.float32)), self.store("zero", np.array(128, np.uint8))
        last_axis = self.store("last_axis", np.array([-1], np.int64))
        peaks = self.add("ReduceMax", [self.add("Abs", [rows], f"{rows}:abs"), last_axis], f"{rows}:peaks")
        # A row of zeros divides to NaN, rounds to some integer and is multiplied back to zero.
        scaled = self.add("Div", [rows, peaks], f"{rows}:scaled")
        rounded = self.add("QuantizeLinear", [scaled, step, zero], f"{rows}:uint8")
        matrix, scales = f"{name}:columns", f"{name}:column_scales"
        if matrix not in self.known:
            values, row_scales = round_for_product(weight)
            self.store(matrix, values.T)
            self.store(scales, row_scales)
        inputs = [rounded, matrix, step, scales, zero]
        product = self.add("MatMulIntegerToFloat", inputs, f"{output}:unscaled", domain="com.microsoft")
        self.add("Mul", [product, peaks], output)

    def look_up(self, name: str, indices: str, output: str) -> None:
        table, scales = f"{name}:rows", f"{name}:row_scales"
        if table not in self.known:
            values, row_scales = round_rows(self.weight(name))
            self.store(table, values)
            self.store(scales, row_scales[:, None])
        rows = self.add("Gather", [table, indices], f"{output}:int8")
        row_scales_of = self.add("Gather", [scales, indices], f"{output}:scales")
        self.add("Mul", [self.add("CastLike", [rows, scales], f"{output}:float"), row_scales_of], output)


def _varying(graph: onnx.GraphProto) -> set[str]:
    """The values that depend on an input."""
    varying = {value.name for value in graph.input if not value.name.startswith(WEIGHT_PREFIX)}
    for node in graph.node:
        varying.update(node.output if varying.intersection(node.input) else ())
    return varying


def _excerpts(graph: onnx.GraphProto) -> dict[str, tuple[str, np.ndarray]]:
    """The fixed choices of a weight's rows that go into a product, each with that weight and those rows."""
    constants = {node.output[0]: node.attribute[0].t for node in graph.node if node.op_type == "Constant"}
    transposed = {node.input[0] for node in graph.node if node.op_type == "Transpose"}
    gathers = (node for node in graph.node if node.op_type == "Gather" and node.output[0] in transposed)
    return {
        node.output[0]: (node.input[0], numpy_helper.to_array(constants[node.input[1]]))
        for node in gathers
        if node.input[0].startswith(WEIGHT_PREFIX) and node.input[1] in constants
    }


def build_graph(
    source: Path, target: Path, weights: MergedWeights, *, int8: bool, on_node: Callable[[], object]
) -> None:
    """Write `source` with its weights as `target`, beside one data file, optimized so that no start has to do that."""
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        filled = Path(scratch, target.name)
        _fill(source, filled, weights, int8, on_node)
        # ONNX Runtime would not say why its writing failed.
        if shutil.disk_usage(scratch).free < 1.5 * filled.with_suffix(".data").stat().st_size:
            raise OSError(errno.ENOSPC, "No space left on device")
        options = onnxruntime.SessionOptions()
        # The next level would tie the result to this processor.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
        options.optimized_model_filepath, options.log_severity_level = str(target), 3
        options.add_session_config_entry(
            "session.optimized_model_external_initializers_file_name", f"{target.stem}.data"
        )
        options.add_session_config_entry("session.disable_prepacking", "1")
        # That fused operator is several times slower than the two that it replaces.
        onnxruntime.InferenceSession(
            filled, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )


def _fill(source: Path, target: Path, weights: MergedWeights, int8: bool, on_node: Callable[[], object]) -> None:
    model = onnx.load(source, load_external_data=False)
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    lowered = set(json.loads(metadata["int8"])) if int8 else set()
    outliers = json.loads(metadata.get("outliers", "{}"))
    original, varying = model.graph.node, _varying(model.graph)
    lowered |= {name for name, (whole, _) in _excerpts(model.graph).items() if whole in lowered}
    transposes = {n.output[0]: n.input[0] for n in original if n.op_type == "Transpose" and n.input[0] in lowered}
    # A product of weights alone stays in float, which ONNX Runtime then computes once, on optimizing.
    still_needed = {node.input[1] for node in original if node.op_type == "MatMul" and node.input[0] not in varying}
    with target.with_suffix(".data").open("wb") as data:
        filler = _Filler(model.graph, weights, data, target.with_suffix(".data").name)
        for node in model.graph.node:
            if node.op_type == "MatMul" and node.input[1] in transposes and node.input[0] in varying:
                name = transposes[node.input[1]]
                filler.multiply(node.input[0], name, node.output[0], outliers.get(name, []))
            elif node.output[0] in lowered:
                pass
            elif node.op_type == "Gather" and node.input[0] in lowered:
                filler.look_up(node.input[0], node.input[1], node.output[0])
            elif node.output[0] not in transposes or node.output[0] in still_needed:
                filler.keep(node)
            on_node()
    nodes = [onnx.NodeProto.FromString(node.SerializeToString()) for node in filler.nodes]
    inputs = [value for value in model.graph.input if not value.name.startswith(WEIGHT_PREFIX)]
    model.graph.CopyFrom(helper.make_graph(nodes, source.stem, inputs, model.graph.output, model.graph.initializer))
    if all(opset.domain != "com.microsoft" for opset in model.opset_import):
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    target.write_bytes(model.SerializeToString())


def count_nodes(source: Path) -> int:
    return len(onnx.load(source, load_external_data=False).graph.node)
