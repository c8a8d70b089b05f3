// Ops that combine the elements along one axis.

include "tosa/base.td"
include "tosa/nan_mode.td"

class Tosa_ReduceOp<string mnemonic> : Tosa_PureOp<mnemonic> {
  let arguments = (ins
    Arg<Tosa_TensorWithAxes, "the values">:$input,
    Arg<I32Attr, "the axis to reduce, counted from 0">:$axis);
  let results = (outs
    Res<Tosa_TensorWithAxes, "the input's shape, with an extent of 1 on that axis">:$output);
}

def Tosa_ReduceSumOp : Tosa_ReduceOp<"reduce_sum"> {
  let summary = "Adds up the elements along an axis";
  let description = [{
    Integers are added in order, and there is no defined result if a partial sum
    overflows. Floats may be added in any order.

    Element types: `i32`, `f16`, `bf16`, `f32`.

    The sum of each row:

    ```mlir run
    // %x = dense<[[1, 5, 2], [4, 0, 6]]>
    %y = tosa.reduce_sum %x {axis = 1 : i32} : (tensor<2x3xi32>) -> tensor<2x1xi32>
    // %y == dense<[[8], [10]]>
    ```
  }];
}

def Tosa_ReduceProductOp : Tosa_ReduceOp<"reduce_product"> {
  let summary = "Multiplies the elements along an axis";
  let description = [{
    They may be multiplied in any order.

    Element types: `f16`, `bf16`, `f32`.

    The product of each column:

    ```mlir run
    // %x = dense<[[2.0, 3.0], [4.0, 0.5]]>
    %y = tosa.reduce_product %x {axis = 0 : i32} : (tensor<2x2xf32>) -> tensor<1x2xf32>
    // %y == dense<[[8.0, 1.5]]>
    ```
  }];
}

def Tosa_ReduceMaxOp : Tosa_ReduceOp<"reduce_max"> {
  let summary = "Takes the greatest element along an axis";
  let description = [{
    To learn where that element is, use `tosa.argmax`.

    Element types: `i8`, `i16`, `i32`, `f16`, `bf16`, `f32`.

    The greatest in each column:

    ```mlir run
    // %x = dense<[[1, 5, 2], [4, 0, 6]]>
    %y = tosa.reduce_max %x {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<1x3xi32>
    // %y == dense<[[4, 5, 6]]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_TensorWithAxes, "the values">:$input,
    Arg<I32Attr, "the axis to reduce, counted from 0">:$axis,
    Tosa_NanModeArgument:$nan_mode);
  let assemblyFormat = ?;
  let hasCustomAssemblyFormat = 1;
}

def Tosa_ReduceMinOp : Tosa_ReduceOp<"reduce_min"> {
  let summary = "Takes the least element along an axis";
  let description = [{
    Integers are compared as signed.

    Element types: `i8`, `i16`, `i32`, `f16`, `bf16`, `f32`.

    The least in each row:

    ```mlir run
    // %x = dense<[[1, 5, 2], [4, 0, 6]]>
    %y = tosa.reduce_min %x {axis = 1 : i32} : (tensor<2x3xi32>) -> tensor<2x1xi32>
    // %y == dense<[[1], [0]]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_TensorWithAxes, "the values">:$input,
    Arg<I32Attr, "the axis to reduce, counted from 0">:$axis,
    Tosa_NanModeArgument:$nan_mode);
  let assemblyFormat = ?;
  let hasCustomAssemblyFormat = 1;
}

def Tosa_ReduceAllOp : Tosa_ReduceOp<"reduce_all"> {
  let summary = "Tests whether every element along an axis is true";
  let description = [{
    One false element makes the result false.

    Element types: `i1`.

    ```mlir run
    // %x = dense<[[true, true], [true, false]]>
    %y = tosa.reduce_all %x {axis = 1 : i32} : (tensor<2x2xi1>) -> tensor<2x1xi1>
    // %y == dense<[[true], [false]]>
    ```
  }];
}

def Tosa_ReduceAnyOp : Tosa_ReduceOp<"reduce_any"> {
  let summary = "Tests whether some element along an axis is true";
  let description = [{
    One true element makes the result true.

    Element types: `i1`.

    ```mlir run
    // %x = dense<[[false, true], [false, false]]>
    %y = tosa.reduce_any %x {axis = 1 : i32} : (tensor<2x2xi1>) -> tensor<2x1xi1>
    // %y == dense<[[true], [false]]>
    ```
  }];
}

def Tosa_ArgmaxOp : Tosa_PureOp<"argmax"> {
  let summary = "Finds the position of the greatest element along an axis";
  let description = [{
    Of equal elements, the first wins. The reduced axis is dropped, so the result
    has one axis fewer.

    | `input` | `output` |
    |---|---|
    | `i8`, `i16`, `f8E4M3FN`, `f8E5M2`, `f16`, `bf16`, `f32` | `i32` |

    ```mlir run
    // %scores = dense<[[1, 9, 9], [4, 0, 6]]>
    %best = tosa.argmax %scores {axis = 1 : i32} : (tensor<2x3xi8>) -> tensor<2xi32>
    // %best == dense<[1, 2]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_TensorWithAxes, "the values">:$input,
    Arg<I32Attr, "the axis to reduce, counted from 0">:$axis,
    Tosa_NanModeArgument:$nan_mode);
  let results = (outs Res<Tosa_Tensor, "the positions, counted from 0">:$output);
  let assemblyFormat = ?;
  let hasCustomAssemblyFormat = 1;
}
