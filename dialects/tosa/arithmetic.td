// Arithmetic on pairs of elements.

include "tosa/broadcast.td"
include "tosa/nan_mode.td"

def Tosa_AddOp : Tosa_BinaryOp<"add", [Commutative]> {
  let summary = "Adds two tensors";
  let description = [{
    Computes `input1 + input2`. An integer sum that overflows has no defined result.

    As for all ops on pairs of elements, both operands have the same rank, and an
    axis of extent 1 is repeated to match the other operand.

    Element types: `i32`, `f16`, `bf16`, `f32`.

    A column plus a row gives a table:

    ```mlir run
    // %column = dense<[[10], [20]]>
    // %row = dense<[[1, 2, 3]]>
    %sums = tosa.add %column, %row : (tensor<2x1xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
    // %sums == dense<[[11, 12, 13], [21, 22, 23]]>
    ```
  }];
}

def Tosa_SubOp : Tosa_BinaryOp<"sub"> {
  let summary = "Subtracts one tensor from another";
  let description = [{
    Computes `input1 - input2`. An integer difference that overflows has no defined
    result.

    Element types: `i32`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[5.0, 0.5, -1.0]>
    // %y = dense<[2.0]>
    %z = tosa.sub %x, %y : (tensor<3xf32>, tensor<1xf32>) -> tensor<3xf32>
    // %z == dense<[3.0, -1.5, -3.0]>
    ```
  }];
}

def Tosa_MulOp : Tosa_PureOp<"mul"> {
  let summary = "Multiplies two tensors, element by element";
  let description = [{
    Computes `input1 * input2`. Narrow integers give their whole product. Two `i32`
    give its low 32 bits if `shift` is 0. Otherwise the product is divided by
    `2^shift`, rounded with ties upwards, and must fit in 32 bits.

    The shift is from 0 to 63 for `i32`, and 0 for every other type.

    | `input1` | `output` |
    |---|---|
    | `i8`, `i16`, `i32` | `i32` |
    | `f16` | `f16` |
    | `bf16` | `bf16` |
    | `f32` | `f32` |

    With eight fractional bits, 1.5 times 2.5 is 384 times 640:

    ```mlir run
    // %x = dense<[384, -128, 1]>
    // %y = dense<[640]>
    // %shift = dense<8>
    %z = tosa.mul %x, %y, %shift : (tensor<3xi32>, tensor<1xi32>, tensor<1xi8>) -> tensor<3xi32>
    // %z == dense<[960, -320, 3]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_Tensor, "the left-hand values; an axis of extent 1 is repeated">:$input1,
    Arg<Tosa_Tensor, "the right-hand values, of the same rank and repeated likewise">:$input2,
    Arg<Tosa_SingleOf<[I8]>, "how many bits to drop from each product">:$shift);
  let results = (outs Res<Tosa_Tensor, "the products">:$output);
}

def Tosa_IntdivOp : Tosa_BinaryOp<"intdiv", [], Tosa_TensorOf<[I32, I64]>> {
  let summary = "Divides integers, rounding towards zero";
  let description = [{
    Computes `input1 / input2`. There is no defined result for a zero divisor, nor
    for the least integer divided by -1.

    Element types: `i32`.

    ```mlir run
    // %x = dense<[7, -7, 1]>
    // %y = dense<[2]>
    %z = tosa.intdiv %x, %y : (tensor<3xi32>, tensor<1xi32>) -> tensor<3xi32>
    // %z == dense<[3, -3, 0]>
    ```
  }];
}

def Tosa_PowOp : Tosa_BinaryOp<"pow"> {
  let summary = "Raises one tensor to the power of another";
  let description = [{
    Computes `input1` to the power `input2`. Both must be finite, and the base must
    not be negative. A base of zero needs a positive exponent.

    Element types: `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[2.0, 9.0, 4.0]>
    // %y = dense<[10.0, 0.5, -1.0]>
    %z = tosa.pow %x, %y : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
    // %z == dense<[1024.0, 3.0, 0.25]>
    ```
  }];
}

def Tosa_MaximumOp : Tosa_BinaryOp<"maximum", [Commutative]> {
  let summary = "Takes the greater of each pair";
  let description = [{
    Picks the greater of `input1` and `input2` at each position.

    Element types: `i32`, `f16`, `bf16`, `f32`.

    A rectifier that also turns NaN, written here by its bits, into zero:

    ```mlir run
    // %x = dense<[-2.0, 3.0, 0x7FC00000]>
    // %zero = dense<0.0>
    %z = tosa.maximum %x, %zero {nan_mode = IGNORE}
        : (tensor<3xf32>, tensor<1xf32>) -> tensor<3xf32>
    // %z == dense<[0.0, 3.0, 0.0]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_Tensor, "the left-hand values; an axis of extent 1 is repeated">:$input1,
    Arg<Tosa_Tensor, "the right-hand values, of the same rank and repeated likewise">:$input2,
    Tosa_NanModeArgument:$nan_mode);
  let assemblyFormat = ?;
  let hasCustomAssemblyFormat = 1;
}

def Tosa_MinimumOp : Tosa_BinaryOp<"minimum", [Commutative]> {
  let summary = "Takes the lesser of each pair";
  let description = [{
    Picks the lesser of `input1` and `input2` at each position.

    Element types: `i32`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[1, 8, -3]>
    // %y = dense<[4, 4, 4]>
    %z = tosa.minimum %x, %y : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
    // %z == dense<[1, 4, -3]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_Tensor, "the left-hand values; an axis of extent 1 is repeated">:$input1,
    Arg<Tosa_Tensor, "the right-hand values, of the same rank and repeated likewise">:$input2,
    Tosa_NanModeArgument:$nan_mode);
  let assemblyFormat = ?;
  let hasCustomAssemblyFormat = 1;
}
