// Functions of one element.

include "tosa/base.td"
include "tosa/nan_mode.td"

class Tosa_UnaryOp<string mnemonic, Type tensor = Tosa_Tensor>
    : Tosa_PureOp<mnemonic, [SameOperandsAndResultShape, SameOperandsAndResultElementType]> {
  let arguments = (ins Arg<tensor, "the values">:$input1);
  let results = (outs Res<tensor, "a result for each value">:$output);
}

class Tosa_ActivationOp<string mnemonic> : Tosa_UnaryOp<mnemonic> {
  let arguments = (ins Arg<Tosa_Tensor, "the values">:$input);
}

def Tosa_AbsOp : Tosa_UnaryOp<"abs"> {
  let summary = "Takes the absolute value of each element";
  let description = [{
    Drops the sign. The least `i32` has no defined result, since its magnitude does
    not fit.

    Element types: `i32`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[-3, 0, 4]>
    %y = tosa.abs %x : (tensor<3xi32>) -> tensor<3xi32>
    // %y == dense<[3, 0, 4]>
    ```
  }];
}

def Tosa_NegateOp : Tosa_PureOp<"negate"> {
  let summary = "Changes the sign of each element";
  let description = [{
    Computes `output_zp - (input1 - input1_zp)`. Results of 8 and 16 bits saturate,
    and the least `i32` has no defined result. The zero points are 0 unless the
    elements are `i8`.

    Element types: `i8`, `i16`, `i32`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[10, 15, -128]>
    // %x_zp = dense<10>
    // %y_zp = dense<0>
    %y = tosa.negate %x, %x_zp, %y_zp : (tensor<3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
    // %y == dense<[0, -5, 127]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_Tensor, "the values">:$input1,
    Arg<Tosa_ZeroPoint, "the input value that stands for zero">:$input1_zp,
    Arg<Tosa_ZeroPoint, "the result value that stands for zero">:$output_zp);
  let results = (outs Res<Tosa_Tensor, "the negated values">:$output);
}

def Tosa_BitwiseNotOp : Tosa_UnaryOp<"bitwise_not"> {
  let summary = "Flips every bit of each element";
  let description = [{
    For a signed integer `x`, the result is `-x - 1`.

    Element types: `i8`, `i16`, `i32`.

    ```mlir run
    // %x = dense<[0, 5, -128]>
    %y = tosa.bitwise_not %x : (tensor<3xi8>) -> tensor<3xi8>
    // %y == dense<[-1, -6, 127]>
    ```
  }];
}

def Tosa_LogicalNotOp : Tosa_UnaryOp<"logical_not", Tosa_Booleans> {
  let summary = "Inverts each boolean";
  let description = [{
    The result is true where `input1` is false.

    Element types: `i1`.

    ```mlir run
    // %x = dense<[true, false]>
    %y = tosa.logical_not %x : (tensor<2xi1>) -> tensor<2xi1>
    // %y == dense<[false, true]>
    ```
  }];
}

def Tosa_ClzOp : Tosa_UnaryOp<"clz"> {
  let summary = "Counts the leading zero bits of each element";
  let description = [{
    Counts down from the top bit to the first that is set. The result is 32 for
    zero, and 0 for any negative number.

    Element types: `i32`.

    ```mlir run
    // %x = dense<[0, 1, 255, -1]>
    %y = tosa.clz %x : (tensor<4xi32>) -> tensor<4xi32>
    // %y == dense<[32, 31, 24, 0]>
    ```
  }];
}

def Tosa_CeilOp : Tosa_UnaryOp<"ceil"> {
  let summary = "Rounds each element up to a whole number";
  let description = [{
    Rounds towards positive infinity. The result is still a float.

    Element types: `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[1.25, -1.75, 3.0]>
    %y = tosa.ceil %x : (tensor<3xf32>) -> tensor<3xf32>
    // %y == dense<[2.0, -1.0, 3.0]>
    ```
  }];
}

def Tosa_FloorOp : Tosa_UnaryOp<"floor"> {
  let summary = "Rounds each element down to a whole number";
  let description = [{
    Rounds towards negative infinity. The result is still a float.

    Element types: `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[1.75, -1.25, 3.0]>
    %y = tosa.floor %x : (tensor<3xf32>) -> tensor<3xf32>
    // %y == dense<[1.0, -2.0, 3.0]>
    ```
  }];
}

def Tosa_ReciprocalOp : Tosa_UnaryOp<"reciprocal"> {
  let summary = "Divides 1 by each element";
  let description = [{
    A zero gives the infinity of the same sign. TOSA has no float division: multiply
    by this instead.

    Element types: `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[4.0, -0.5, 1.0]>
    %y = tosa.reciprocal %x : (tensor<3xf32>) -> tensor<3xf32>
    // %y == dense<[0.25, -2.0, 1.0]>
    ```
  }];
}

def Tosa_RsqrtOp : Tosa_UnaryOp<"rsqrt"> {
  let summary = "Divides 1 by the square root of each element";
  let description = [{
    Zero gives infinity, and a negative number gives NaN.

    Element types: `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[4.0, 0.25, 64.0]>
    %y = tosa.rsqrt %x : (tensor<3xf32>) -> tensor<3xf32>
    // %y == dense<[0.5, 2.0, 0.125]>
    ```
  }];
}

def Tosa_ExpOp : Tosa_UnaryOp<"exp"> {
  let summary = "Raises e to the power of each element";
  let description = [{
    Large values overflow to infinity, and very negative ones give zero.

    Element types: `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[0.0, 1.0, -1.0]>
    %y = tosa.exp %x : (tensor<3xf32>) -> tensor<3xf32>
    // %y == dense<[1.0, 2.7182817, 0.36787945]>
    ```
  }];
}

def Tosa_LogOp : Tosa_UnaryOp<"log"> {
  let summary = "Takes the natural logarithm of each element";
  let description = [{
    Zero gives negative infinity, and a negative number gives NaN.

    Element types: `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[1.0, 2.0, 0.5]>
    %y = tosa.log %x : (tensor<3xf32>) -> tensor<3xf32>
    // %y == dense<[0.0, 0.6931472, -0.6931472]>
    ```
  }];
}

def Tosa_SinOp : Tosa_UnaryOp<"sin", Tosa_TensorOf<[AnyFloat]>> {
  let summary = "Takes the sine of each element";
  let description = [{
    Angles are in radians. An infinite one gives NaN.

    Element types: `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[0.0, 1.5707964, -1.0]>
    %y = tosa.sin %x : (tensor<3xf32>) -> tensor<3xf32>
    // %y == dense<[0.0, 1.0, -0.84147096]>
    ```
  }];
}

def Tosa_CosOp : Tosa_UnaryOp<"cos", Tosa_TensorOf<[AnyFloat]>> {
  let summary = "Takes the cosine of each element";
  let description = [{
    Angles are in radians. An infinite one gives NaN.

    Element types: `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[0.0, 3.1415927, 1.0]>
    %y = tosa.cos %x : (tensor<3xf32>) -> tensor<3xf32>
    // %y == dense<[1.0, -1.0, 0.5403023]>
    ```
  }];
}

def Tosa_SigmoidOp : Tosa_ActivationOp<"sigmoid"> {
  let summary = "Applies the logistic function to each element";
  let description = [{
    Computes `1 / (1 + exp(-x))`, which rises from 0 to 1. For integers, use
    `tosa.table`.

    Element types: `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[0.0, 2.0, 100.0]>
    %y = tosa.sigmoid %x : (tensor<3xf32>) -> tensor<3xf32>
    // %y == dense<[0.5, 0.8807971, 1.0]>
    ```
  }];
}

def Tosa_TanhOp : Tosa_ActivationOp<"tanh"> {
  let summary = "Takes the hyperbolic tangent of each element";
  let description = [{
    The function rises from -1 to 1. For integers, use `tosa.table`.

    Element types: `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[-100.0, 0.0, 1.0]>
    %y = tosa.tanh %x : (tensor<3xf32>) -> tensor<3xf32>
    // %y == dense<[-1.0, 0.0, 0.7615942]>
    ```
  }];
}

def Tosa_ErfOp : Tosa_ActivationOp<"erf"> {
  let summary = "Applies the Gauss error function to each element";
  let description = [{
    The function rises from -1 to 1, and is the core of the GELU activation. For
    integers, use `tosa.table`.

    Element types: `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[-10.0, 0.0, 1.0]>
    %y = tosa.erf %x : (tensor<3xf32>) -> tensor<3xf32>
    // %y == dense<[-1.0, 0.0, 0.8427008]>
    ```
  }];
}

def Tosa_Bound : Attr<
    Or<[CPred<"::llvm::isa<::mlir::IntegerAttr>($_self)">,
        CPred<"::llvm::isa<::mlir::FloatAttr>($_self)">]>,
    "integer or float attribute"> {
  let storageType = "::mlir::Attribute";
  let returnType = "::mlir::Attribute";
  let convertFromStorage = "$_self";
}

def Tosa_ClampOp : Tosa_UnaryOp<"clamp"> {
  let summary = "Limits each element to a range";
  let description = [{
    Raises what is below `min_val`, and lowers what is above `max_val`. Both bounds
    have the type of the elements; neither is NaN, and they are in order. A NaN that
    is ignored becomes the lower bound.

    Element types: `i8`, `i16`, `f16`, `bf16`, `f32`.

    The activation known as ReLU6:

    ```mlir run
    // %x = dense<[-1.0, 2.5, 9.0]>
    %y = tosa.clamp %x {min_val = 0.0 : f32, max_val = 6.0 : f32}
        : (tensor<3xf32>) -> tensor<3xf32>
    // %y == dense<[0.0, 2.5, 6.0]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_Tensor, "the values">:$input,
    Arg<Tosa_Bound, "the least result">:$min_val,
    Arg<Tosa_Bound, "the greatest result">:$max_val,
    Tosa_NanModeArgument:$nan_mode);
  let assemblyFormat = ?;
  let hasCustomAssemblyFormat = 1;
}
