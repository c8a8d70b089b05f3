// Bitwise and boolean operations on pairs of elements.

include "tosa/broadcast.td"

def Tosa_BitwiseAndOp : Tosa_BinaryOp<"bitwise_and", [Commutative]> {
  let summary = "Keeps the bits that are set in both operands";
  let description = [{
    Computes `input1 & input2`. Here it keeps the low four bits.

    Element types: `i8`, `i16`, `i32`.

    ```mlir run
    // %x = dense<[18, 127, -1]>
    // %y = dense<[15]>
    %z = tosa.bitwise_and %x, %y : (tensor<3xi8>, tensor<1xi8>) -> tensor<3xi8>
    // %z == dense<[2, 15, 15]>
    ```
  }];
}

def Tosa_BitwiseOrOp : Tosa_BinaryOp<"bitwise_or", [Commutative]> {
  let summary = "Keeps the bits that are set in either operand";
  let description = [{
    Computes `input1 | input2`. Here it makes every number odd.

    Element types: `i8`, `i16`, `i32`.

    ```mlir run
    // %x = dense<[4, 5, -2]>
    // %y = dense<[1]>
    %z = tosa.bitwise_or %x, %y : (tensor<3xi8>, tensor<1xi8>) -> tensor<3xi8>
    // %z == dense<[5, 5, -1]>
    ```
  }];
}

def Tosa_BitwiseXorOp : Tosa_BinaryOp<"bitwise_xor", [Commutative]> {
  let summary = "Keeps the bits in which the operands differ";
  let description = [{
    Computes `input1 ^ input2`. Here it flips the sign bit.

    Element types: `i8`, `i16`, `i32`.

    ```mlir run
    // %x = dense<[0, 127, -1]>
    // %y = dense<[-128]>
    %z = tosa.bitwise_xor %x, %y : (tensor<3xi8>, tensor<1xi8>) -> tensor<3xi8>
    // %z == dense<[-128, -1, 127]>
    ```
  }];
}

def Tosa_LogicalLeftShiftOp : Tosa_BinaryOp<"logical_left_shift"> {
  let summary = "Shifts integers left";
  let description = [{
    Moves the bits of `input1` up and brings in zeros; bits that leave the top are
    lost. Each amount in `input2` must be at least 0 and less than the width of the
    type.

    Element types: `i8`, `i16`, `i32`.

    ```mlir run
    // %x = dense<[1, 3, 96]>
    // %y = dense<[7, 2, 1]>
    %z = tosa.logical_left_shift %x, %y : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
    // %z == dense<[-128, 12, -64]>
    ```
  }];
}

def Tosa_LogicalRightShiftOp : Tosa_BinaryOp<"logical_right_shift"> {
  let summary = "Shifts integers right, bringing in zeros";
  let description = [{
    Moves the bits of `input1` down as if it were unsigned. Each amount in `input2`
    must be at least 0 and less than the width of the type.

    Element types: `i8`, `i16`, `i32`.

    ```mlir run
    // %x = dense<[-128, -1, 12]>
    // %y = dense<[7, 4, 2]>
    %z = tosa.logical_right_shift %x, %y : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
    // %z == dense<[1, 15, 3]>
    ```
  }];
}

def Tosa_ArithmeticRightShiftOp : Tosa_BinaryOp<"arithmetic_right_shift"> {
  let summary = "Shifts integers right, keeping their sign";
  let description = [{
    Divides `input1` by a power of two, rounding down; or, with `round`, to nearest
    with ties upwards. Each amount in `input2` must be at least 0 and less than the
    width of the type.

    Element types: `i8`, `i16`, `i32`.

    ```mlir run
    // %x = dense<[5, 6, -6, -7]>
    // %y = dense<[2]>
    %z = tosa.arithmetic_right_shift %x, %y {round = true}
        : (tensor<4xi8>, tensor<1xi8>) -> tensor<4xi8>
    // %z == dense<[1, 2, -1, -2]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_Tensor, "the left-hand values; an axis of extent 1 is repeated">:$input1,
    Arg<Tosa_Tensor, "the right-hand values, of the same rank and repeated likewise">:$input2,
    Arg<BoolAttr, "whether to round to nearest rather than down">:$round);
}

def Tosa_LogicalAndOp : Tosa_BinaryOp<"logical_and", [Commutative], Tosa_Booleans> {
  let summary = "Tests whether both operands are true";
  let description = [{
    The result is true only where `input1` and `input2` both are.

    Element types: `i1`.

    ```mlir run
    // %x = dense<[false, false, true, true]>
    // %y = dense<[false, true, false, true]>
    %z = tosa.logical_and %x, %y : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
    // %z == dense<[false, false, false, true]>
    ```
  }];
}

def Tosa_LogicalOrOp : Tosa_BinaryOp<"logical_or", [Commutative], Tosa_Booleans> {
  let summary = "Tests whether either operand is true";
  let description = [{
    The result is false only where `input1` and `input2` both are.

    Element types: `i1`.

    ```mlir run
    // %x = dense<[false, false, true, true]>
    // %y = dense<[false, true, false, true]>
    %z = tosa.logical_or %x, %y : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
    // %z == dense<[false, true, true, true]>
    ```
  }];
}

def Tosa_LogicalXorOp : Tosa_BinaryOp<"logical_xor", [Commutative], Tosa_Booleans> {
  let summary = "Tests whether exactly one operand is true";
  let description = [{
    The result is true where `input1` and `input2` differ.

    Element types: `i1`.

    ```mlir run
    // %x = dense<[false, false, true, true]>
    // %y = dense<[false, true, false, true]>
    %z = tosa.logical_xor %x, %y : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
    // %z == dense<[false, true, true, false]>
    ```
  }];
}
