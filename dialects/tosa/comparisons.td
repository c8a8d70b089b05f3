// Comparing elements, and choosing between them.

include "tosa/broadcast.td"

class Tosa_ComparisonOp<string mnemonic, list<Trait> traits = []>
    : Tosa_BroadcastOp<mnemonic, traits # [SameOperandsElementType]> {
  let arguments = (ins
    Arg<Tosa_Tensor, "the left-hand values; an axis of extent 1 is repeated">:$input1,
    Arg<Tosa_Tensor, "the right-hand values, of the same rank and repeated likewise">:$input2);
  let results = (outs Res<Tosa_Booleans, "true for each pair that passes the test">:$output);
}

def Tosa_EqualOp : Tosa_ComparisonOp<"equal", [Commutative]> {
  let summary = "Tests pairs of elements for equality";
  let description = [{
    Computes `input1 == input2`. The two zeros are equal, and NaN equals nothing,
    not even itself.

    Element types: `i32`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[1.0, -0.0, 0x7FC00000]>
    // %y = dense<[2.0, 0.0, 0x7FC00000]>
    %z = tosa.equal %x, %y : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
    // %z == dense<[false, true, false]>
    ```
  }];
}

def Tosa_GreaterOp : Tosa_ComparisonOp<"greater"> {
  let summary = "Tests whether the first of each pair is greater";
  let description = [{
    Computes `input1 > input2`, which is false if either is NaN. To test for less,
    swap the operands.

    Element types: `i32`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[1, 2, 3]>
    // %y = dense<[2]>
    %z = tosa.greater %x, %y : (tensor<3xi32>, tensor<1xi32>) -> tensor<3xi1>
    // %z == dense<[false, false, true]>
    ```
  }];
}

def Tosa_GreaterEqualOp : Tosa_ComparisonOp<"greater_equal"> {
  let summary = "Tests whether the first of each pair is at least the second";
  let description = [{
    Computes `input1 >= input2`, which is false if either is NaN.

    Element types: `i32`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[1, 2, 3]>
    // %y = dense<[2]>
    %z = tosa.greater_equal %x, %y : (tensor<3xi32>, tensor<1xi32>) -> tensor<3xi1>
    // %z == dense<[false, true, true]>
    ```
  }];
}

def Tosa_SelectOp : Tosa_BroadcastOp<"select"> {
  let summary = "Chooses each element from one of two tensors";
  let description = [{
    Takes `input2` where `input1` is true, and `input3` where it is false. All three
    have the same rank, and an axis of extent 1 is repeated to match the others.

    Element types: `i1`, `i8`, `i16`, `i32`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %keep = dense<[true, false, true]>
    // %x = dense<[1, 2, 3]>
    // %other = dense<-1>
    %z = tosa.select %keep, %x, %other
        : (tensor<3xi1>, tensor<3xi8>, tensor<1xi8>) -> tensor<3xi8>
    // %z == dense<[1, -1, 3]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_Booleans, "the conditions">:$input1,
    Arg<Tosa_Tensor, "the values for true">:$input2,
    Arg<Tosa_Tensor, "the values for false">:$input3);
  let results = (outs Res<Tosa_Tensor, "the chosen values">:$output);
}
