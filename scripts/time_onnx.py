"""Reads a list of layers as JSON, and prints the seconds that ONNX Runtime takes for one image."""

from __future__ import annotations

import json
import sys
import timeit
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

Layer = dict[str, Any]

RNG = np.random.default_rng(1)
MICROSOFT = "com.microsoft"


def float_node(layer: Layer, constants: dict[str, Any]) -> onnx.NodeProto:
    inputs, outputs = layer["inputs"], [layer["output"]]
    if layer["op"] == "conv":
        shape = layer["weights"]
        bound = np.sqrt(3 / np.prod(shape[1:]))
        weights, bias = f"{outputs[0]}.weights", f"{outputs[0]}.bias"
        constants[weights] = RNG.uniform(-bound, bound, shape).astype(np.float32)
        constants[bias] = np.zeros(shape[0], np.float32)
        return helper.make_node("Conv", [*inputs, weights, bias], outputs, **window(layer))
    if layer["op"] == "max_pool":
        return helper.make_node(
            "MaxPool", inputs, outputs, kernel_shape=[3, 3], strides=[2, 2], pads=[0, 0, 1, 1]
        )
    op = {"rectify": "Relu", "add": "Add", "mean": "GlobalAveragePool"}[layer["op"]]
    return helper.make_node(op, inputs, outputs)


def quantized_node(layer: Layer, constants: dict[str, Any]) -> onnx.NodeProto:
    outputs = [layer["output"]]
    scale = ["scale", "zero"]
    constants.update(scale=np.array(0.02, np.float32), zero=np.array(128, np.uint8))
    inputs = [part for name in layer["inputs"] for part in (name, *scale)]
    if layer["op"] == "conv":
        shape = layer["weights"]
        own = [f"{outputs[0]}.{part}" for part in ("weights", "scales", "zeros", "bias")]
        constants[own[0]] = RNG.integers(-127, 128, shape, np.int8)
        constants[own[1]] = np.full(shape[0], 0.014 / np.sqrt(np.prod(shape[1:])), np.float32)
        constants[own[2]] = np.zeros(shape[0], np.int8)
        constants[own[3]] = np.zeros(shape[0], np.int32)
        inputs += [*own[:3], *scale, own[3]]
        return helper.make_node("QLinearConv", inputs, outputs, **window(layer))
    if layer["op"] == "rectify":
        # A quantized convolution saturates by itself, so converters leave the clamp out.
        return helper.make_node("Identity", layer["inputs"], outputs)
    op = {"add": "QLinearAdd", "mean": "QLinearGlobalAveragePool"}[layer["op"]]
    return helper.make_node(op, inputs + scale, outputs, domain=MICROSOFT)


def window(layer: Layer) -> dict[str, Any]:
    return {"strides": [layer["stride"]] * 2, "pads": layer["pads"], "group": layer["groups"]}


def main() -> None:
    network = json.load(sys.stdin)
    constants: dict[str, Any] = {}
    make_node = float_node if network["float"] else quantized_node
    nodes = [make_node(layer, constants) for layer in network["layers"]]
    image = RNG.integers(0, 256, (1, 3, 224, 224)).astype("f4" if network["float"] else "u1")
    element = helper.np_dtype_to_tensor_dtype(image.dtype)
    graph = helper.make_graph(
        nodes,
        "network",
        [helper.make_tensor_value_info(network["input"], element, image.shape)],
        [helper.make_tensor_value_info(nodes[-1].output[0], element, None)],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(MICROSOFT, 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
    session = onnxruntime.InferenceSession(model.SerializeToString())
    feed = {network["input"]: image}
    print(min(timeit.repeat(lambda: session.run(None, feed), number=1, repeat=20)))


if __name__ == "__main__":
    main()
