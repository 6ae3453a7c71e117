"""The time that plain BART-large's int8 matrix products alone would take on ONNX Runtime."""

import numpy as np
from measuring import seconds
from onnx import TensorProto, helper, numpy_helper

WIDTH, INNER, VOCABULARY, LAYERS = 1024, 4096, 50264, 12
# The weights' shapes and numbers. A source token meets four squares in each encoder layer and two (keys and values)
# in each cross-attention. A written token meets four in each self-attention and the other two.
SOURCE_WEIGHTS = {(WIDTH, WIDTH): 6 * LAYERS, (WIDTH, INNER): LAYERS, (INNER, WIDTH): LAYERS}
STEP_WEIGHTS = SOURCE_WEIGHTS | {(WIDTH, VOCABULARY): 1}
# Enough distinct weights that none is still in the processor's cache when its turn comes again.
WEIGHT_BYTES = 100_000_000


def product_seconds(rows: int, shape: tuple[int, int], threads: int) -> float:
    import onnxruntime

    random, count = np.random.default_rng(0), -(-WEIGHT_BYTES // (shape[0] * shape[1]))
    nodes, weights, outputs = [], [], []
    for n in range(count):
        weights.append(numpy_helper.from_array(random.integers(-64, 64, shape, np.int8), f"weight{n}"))
        # Only the shape comes out, so that the products can reuse one buffer, as they do in a network.
        nodes.append(helper.make_node("MatMulInteger", ["rows", f"weight{n}"], [f"product{n}"]))
        nodes.append(helper.make_node("Shape", [f"product{n}"], [f"shape{n}"]))
        outputs.append(helper.make_tensor_value_info(f"shape{n}", TensorProto.INT64, [2]))
    inputs = [helper.make_tensor_value_info("rows", TensorProto.UINT8, [rows, shape[0]])]
    graph = helper.make_graph(nodes, "products", inputs, outputs, weights)
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 18)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # An optimizer would see that the shapes need no products.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    feed = {"rows": random.integers(0, 256, (rows, shape[0]), np.uint8)}
    return min(seconds(lambda: session.run(None, feed)) for _ in range(3)) / count


def floor(lengths: list[int], written: int, *, beams: int, batch: int, threads: int) -> dict[str, float]:
    """Sources are encoded one by one, at their mean length, and decoded in batches that are always full."""

    def one_pass(rows: int, weights: dict[tuple[int, int], int]) -> float:
        return sum(number * product_seconds(rows, shape, threads) for shape, number in weights.items())

    together = min(batch, len(lengths))
    # Each source takes one more step, for its end mark.
    steps = (written + len(lengths)) / together
    encoding = len(lengths) * one_pass(round(sum(lengths) / len(lengths)), SOURCE_WEIGHTS)
    decoding = steps * one_pass(together * beams, STEP_WEIGHTS)
    return {"batch": together, "seconds": encoding + decoding, "in encoding": encoding, "in decoding": decoding}
