include "tosa/base.td"

def Tosa_PadOp : Tosa_PureOp<"pad"> {
  let summary = "Surrounds a tensor with a constant";
  let description = [{
    Copies `input1` into a larger tensor, and fills the rest with `pad_const`.

    `padding` has two amounts for each axis, outermost axis first: how many
    elements to add before the data, and how many after. Axis `i` of `output`
    therefore has the extent `padding[2*i] + extent + padding[2*i + 1]`.

    Element types: `i1`, `i8`, `i16`, `i32`, `f8E4M3FN`, `f8E5M2`, `f16`, `bf16`, `f32`.

    The input, the fill and the result have the same one. To pad quantized data
    with a real zero, fill with its zero point.

    Here one row goes above and two below; three columns go left and four right:

    ```mlir run
    // %image = dense<[[1.0, 2.0]]>
    %sides = tosa.const_shape {values = dense<[1, 2, 3, 4]> : tensor<4xindex>}
        : () -> !tosa.shape<4>
    %fill = "tosa.const"() {values = dense<7.0> : tensor<1xf32>} : () -> tensor<1xf32>
    %framed = tosa.pad %image, %sides, %fill
        : (tensor<1x2xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<4x9xf32>
    // %framed == dense<[[7.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0],
    //                   [7.0, 7.0, 7.0, 1.0, 2.0, 7.0, 7.0, 7.0, 7.0],
    //                   [7.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0],
    //                   [7.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0]]>
    ```

    It lowers to `tensor.pad`, which groups the amounts by side instead of by axis:

    ```mlir after=tosa-to-tensor
    %seven = arith.constant 7.0 : f32
    ...
    %framed = tensor.pad %image low[1, 3] high[2, 4] {
    ^bb0(%row: index, %column: index):
      tensor.yield %seven : f32
    } : tensor<1x2xf32> to tensor<4x9xf32>
    ```

    The verifier checks each extent that is known on both sides:

    ```mlir invalid
    %sides = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
    // 1 + 3 + 2 is 6, not 5.
    %padded = tosa.pad %row, %sides, %fill
        : (tensor<3xi8>, !tosa.shape<2>, tensor<1xi8>) -> tensor<5xi8>
    ```

    Padding never crops. An amount of -1 passes the verifier, and shape inference
    leaves its axis as `?`, but TOSA forbids it, so it neither validates nor runs:

    ```mlir invalid under=tosa-validate{strict-op-spec-alignment=true}
    %sides = tosa.const_shape {values = dense<[-1, 2, 3, 4]> : tensor<4xindex>}
        : () -> !tosa.shape<4>
    %fill = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
    %cropped = tosa.pad %image, %sides, %fill
        : (tensor<1x2xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<2x9xf32>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_TensorWithAxes, "the tensor to pad">:$input1,
    Arg<Tosa_Shape, "the amounts before and after, for each axis in turn">:$padding,
    Arg<Tosa_SingleOf<[Tosa_Number]>, "the value of every added element">:$pad_const);
  let results = (outs Res<Tosa_TensorWithAxes, "the padded tensor, of the same rank">:$output);
}
