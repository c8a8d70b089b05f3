"""`prepare MODEL` writes an int8 model as graph.mlir, with a seeded input.npy and the expected.npy
of LiteRT's reference kernels. `time MODEL COUNT` prints the seconds that one of COUNT inferences
takes with XNNPACK on one thread."""

from __future__ import annotations

import subprocess
import sys
import timeit
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType


def load(model: str, kernels: Any) -> Any:
    """An interpreter that has run once."""
    interpreter = Interpreter(model, num_threads=1, experimental_op_resolver_type=kernels)
    interpreter.allocate_tensors()
    argument = interpreter.get_input_details()[0]
    values = np.random.default_rng(1).integers(-128, 128, argument["shape"], np.int8)
    np.save("input.npy", values)
    interpreter.set_tensor(argument["index"], values)
    interpreter.invoke()
    return interpreter


def main(action: str, model: str, count: str = "1") -> None:
    if action == "prepare":
        convert = ["tosa-converter-for-tflite", model, "--text", "-o", "graph.mlir"]
        subprocess.run(convert, check=True, stdout=sys.stderr)
        reference = load(model, OpResolverType.BUILTIN_REF)
        np.save("expected.npy", reference.get_tensor(reference.get_output_details()[0]["index"]))
    else:
        print(timeit.timeit(load(model, OpResolverType.AUTO).invoke, number=int(count)) / int(count))


if __name__ == "__main__":
    main(*sys.argv[1:])
