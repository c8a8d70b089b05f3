// Values that are known before the program runs.

include "tosa/base.td"

def Tosa_ConstOp : Op<Tosa_Dialect, "const", [
    ConstantLike, Pure, AllShapesMatch<["values", "output"]>, FirstAttrDerivedResultType]> {
  let summary = "Makes a tensor from a literal";
  let description = [{
    Weights, zero points and other fixed inputs come from this op. It is always
    written in generic form.

    Element types: `i1`, `i4`, `i8`, `i16`, `i32`, `i48`, `f8E4M3FN`, `f8E5M2`, `f16`, `bf16`, `f32`.

    A literal with one number fills the whole tensor:

    ```mlir run
    %sevens = "tosa.const"() {values = dense<7> : tensor<2x3xi8>} : () -> tensor<2x3xi8>
    // %sevens == dense<[[7, 7, 7], [7, 7, 7]]>
    ```
  }];
  let arguments = (ins Arg<ElementsAttr, "the elements">:$values);
  let results = (outs Res<Tosa_Tensor, "a tensor of the literal's type">:$output);
  let hasVerifier = 1;
}

def Tosa_ConstShapeOp : Tosa_Op<"const_shape", [ConstantLike, Pure]> {
  let summary = "Makes a shape from a literal";
  let description = [{
    Ops that take extents, offsets or padding take them as a `!tosa.shape`, which
    starts here.

    ```mlir run
    // %row = dense<[1, 2]>
    // %fill = dense<0>
    %sides = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
    %padded = tosa.pad %row, %sides, %fill
        : (tensor<2xi32>, !tosa.shape<2>, tensor<1xi32>) -> tensor<5xi32>
    // %padded == dense<[0, 0, 1, 2, 0]>
    ```
  }];
  let arguments = (ins Arg<IndexElementsAttr, "the integers, as a 1-D tensor">:$values);
  let results = (outs Res<Tosa_Shape, "a shape with as many integers">:$output);
  let hasVerifier = 1;
}

def Tosa_AddShapeOp : Tosa_Op<"add_shape", [Pure]> {
  let summary = "Adds two shapes, entry by entry";
  let description = [{
    This op is newer than TOSA 1.0. LLVM 22 knows it, but cannot use its result
    as padding; opbook can.

    ```mlir run
    %a = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
    %b = tosa.const_shape {values = dense<[3, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
    %sum = tosa.add_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
    // %sum == dense<[4, 2]> : tensor<2xindex>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_Shape, "a shape">:$input1,
    Arg<Tosa_Shape, "a shape of the same length">:$input2);
  let results = (outs Res<Tosa_Shape, "their sum">:$output);
  let hasVerifier = 1;
}
