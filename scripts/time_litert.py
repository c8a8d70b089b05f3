"""`prepare MODEL` writes an int8 model as model.mlir, with a seeded input.npy. `time MODEL COUNT`
prints the seconds that one of COUNT inferences takes with XNNPACK on one thread."""

from __future__ import annotations

import subprocess
import sys
import timeit

import numpy as np
from ai_edge_litert.interpreter import Interpreter


def main(action: str, model: str, count: str = "1") -> None:
    interpreter = Interpreter(model, num_threads=1)
    interpreter.allocate_tensors()
    argument = interpreter.get_input_details()[0]
    values = np.random.default_rng(1).integers(-128, 128, argument["shape"], np.int8)
    if action == "prepare":
        np.save("input.npy", values)
        convert = ["tosa-converter-for-tflite", model, "--text", "-o", "model.mlir"]
        subprocess.run(convert, check=True, stdout=sys.stderr)
        return
    interpreter.set_tensor(argument["index"], values)
    interpreter.invoke()
    print(timeit.timeit(interpreter.invoke, number=int(count)) / int(count))


if __name__ == "__main__":
    main(*sys.argv[1:])
