// Mapping each element to one of another type.

include "tosa/base.td"

def Tosa_CastOp : Tosa_PureOp<"cast", [SameOperandsAndResultShape]> {
  let summary = "Converts each element to another type";
  let description = [{
    A float becomes the nearest integer, ties to even, and saturates. An integer
    that is narrowed does not saturate, but keeps its low bits; `tosa.rescale` is
    the op that saturates. A float result is the nearest one, ties to even. Any
    integer but zero is true, and true is 1.

    | `input` | `output` |
    |---|---|
    | `i1` | `i8`, `i16`, `i32` |
    | `i8` | `i1`, `i16`, `i32`, `f16`, `bf16`, `f32` |
    | `i16` | `i1`, `i8`, `i32`, `f16`, `bf16`, `f32` |
    | `i32` | `i1`, `i8`, `i16`, `f16`, `bf16`, `f32` |
    | `f8E4M3FN`, `f8E5M2` | `f16`, `bf16`, `f32` |
    | `f16`, `bf16` | `i8`, `i16`, `i32`, `f8E4M3FN`, `f8E5M2`, `f32` |
    | `f32` | `i8`, `i16`, `i32`, `f8E4M3FN`, `f8E5M2`, `f16`, `bf16` |

    ```mlir run
    // %x = dense<[0.5, 1.5, -2.75, 300.0]>
    %y = tosa.cast %x : (tensor<4xf32>) -> tensor<4xi8>
    // %y == dense<[0, 2, -3, 127]>
    ```
  }];
  let arguments = (ins Arg<Tosa_Tensor, "the values">:$input);
  let results = (outs Res<Tosa_Tensor, "the same values in the new type">:$output);
}

def Tosa_TableOp : Tosa_PureOp<"table"> {
  let summary = "Looks each element up in a table";
  let description = [{
    Applies any function to integers. For bytes, `table` has 256 entries: the
    results for -128 to 127.

    For `i16` it has 513, for the inputs -32768, -32640 and so on up to 32768. The
    result is interpolated between two entries, and keeps 7 fractional bits. Those
    two must not differ by more than an `i16` can hold.

    | `input1` | `output` |
    |---|---|
    | `i8` | `i8` |
    | `i16` | `i32` |

    This table is a step, with 256 entries of 0 followed by 257 of 100. The input
    -64 lies halfway up the step, so its result is 50 times 128:

    ```mlir run
    // %x = dense<[-128, -64, 0]>
    // %low = dense<0>
    // %high = dense<100>
    %step = tosa.concat %low, %high {axis = 0 : i32}
        : (tensor<256xi16>, tensor<257xi16>) -> tensor<513xi16>
    %y = tosa.table %x, %step : (tensor<3xi16>, tensor<513xi16>) -> tensor<3xi32>
    // %y == dense<[0, 6400, 12800]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_Tensor, "the values to look up">:$input1,
    Arg<Tosa_TensorOfRank<1>, "the entries, of the same element type">:$table);
  let results = (outs Res<Tosa_Tensor, "the entry for each value">:$output);
}
