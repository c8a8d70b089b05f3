// Making images smaller and larger.

include "tosa/nan_mode.td"
include "tosa/windows.td"

def Tosa_MaxPool2DOp : Tosa_PureOp<"max_pool2d"> {
  let summary = "Takes the greatest value under a sliding window";
  let description = [{
    Each channel is pooled by itself. Padding never wins, and is less than `kernel`
    on every side.

    The height is `(IH + top + bottom - kernel) / stride + 1`, and the division must
    be exact; likewise the width.

    Element types: `i8`, `i16`, `f8E4M3FN`, `f8E5M2`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[[[[1], [5], [-2], [-8]], [[3], [4], [-7], [-6]]]]>
    %y = tosa.max_pool2d %x {
      kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>
    } : (tensor<1x2x4x1xi8>) -> tensor<1x1x2x1xi8>
    // %y == dense<[[[[5], [-2]]]]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_TensorOfRank<4>, "the images, as N x IH x IW x C">:$input,
    Arg<Tosa_Integers<2>, "the height and width of the window">:$kernel,
    Tosa_Stride2D:$stride,
    Tosa_Pad2D:$pad,
    Tosa_NanModeArgument:$nan_mode);
  let results = (outs Res<Tosa_TensorOfRank<4>, "the images, as N x OH x OW x C">:$output);
  let assemblyFormat = ?;
  let hasCustomAssemblyFormat = 1;
}

def Tosa_AvgPool2DOp : Tosa_PureOp<"avg_pool2d"> {
  let summary = "Takes the mean of the values under a sliding window";
  let description = [{
    Padding counts neither in the sum nor in the number of values. Extents are as
    for `tosa.max_pool2d`.

    Integers have `input_zp` taken off, and their rounded mean gains `output_zp` and
    saturates. The zero points are 0 unless the elements are `i8`.

    | `input` | `acc_type` |
    |---|---|
    | `i8`, `i16` | `i32` |
    | `f8E4M3FN`, `f8E5M2`, `f16` | `f16` |
    | `f16`, `bf16`, `f32` | `f32` |

    At either end, the window holds only two values:

    ```mlir run
    // %x = dense<[[[[10], [20], [60]]]]>
    // %x_zp = dense<0>
    // %y_zp = dense<0>
    %y = tosa.avg_pool2d %x, %x_zp, %y_zp {
      kernel = array<i64: 1, 3>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 1, 1>,
      acc_type = i32
    } : (tensor<1x1x3x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x3x1xi8>
    // %y == dense<[[[[15], [30], [40]]]]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_TensorOfRank<4>, "the images, as N x IH x IW x C">:$input,
    Arg<Tosa_ZeroPoint, "the input value that stands for zero">:$input_zp,
    Arg<Tosa_ZeroPoint, "the result value that stands for zero">:$output_zp,
    Arg<Tosa_Integers<2>, "the height and width of the window">:$kernel,
    Tosa_Stride2D:$stride,
    Tosa_Pad2D:$pad,
    Tosa_Accumulator:$acc_type);
  let results = (outs Res<Tosa_TensorOfRank<4>, "the images, as N x OH x OW x C">:$output);
}

def Tosa_ResizeMode : Tosa_Enum<"ResizeMode", "How an image is sampled between its pixels", [
    I32EnumAttrCase<"NEAREST_NEIGHBOR", 1>,
    I32EnumAttrCase<"BILINEAR", 2>]>;

def Tosa_ResizeModeAttr : Tosa_EnumAttr<Tosa_ResizeMode, "resize_mode"> {
  let description = [{
    `NEAREST_NEIGHBOR` copies the closest pixel, and the later one on a tie.
    `BILINEAR` weighs the four around the sample by how close they are.

    ```mlir
    %two = tosa.const_shape {values = dense<[2, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
    %none = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
    %y = "tosa.resize"(%x, %two, %none, %none) {mode = #tosa.resize_mode<BILINEAR>}
        : (tensor<1x2x2x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>)
        -> tensor<1x3x3x1xf32>
    ```
  }];
}

def Tosa_ResizeOp : Tosa_PureOp<"resize"> {
  let summary = "Resamples an image to another size";
  let description = [{
    `scale` holds two fractions, `n / d` for the height and then for the width.
    Output row `y` samples the input at `(y * d + offset) / n`, and a sample outside
    the image takes the value at its edge. The height is `((IH - 1) * n - offset +
    border) / d + 1`, and the division must be exact; likewise the width.

    Every extent is below 16384, `n` is at most 2048, and `d` is below `16 * n`. The
    offset is at least `-n` and below `16 * n`; the border is at least `-16 * n` and
    below `n`.

    Bilinear sampling of integers does not divide: it gives the wider result type,
    too large by the product of the two numerators. Otherwise the type stays the
    same.

    | `input` | `output` |
    |---|---|
    | `i8` | `i8`, `i32` |
    | `i16` | `i16`, `i48` |
    | `f16` | `f16` |
    | `bf16` | `bf16` |
    | `f32` | `f32` |

    Three new pixels between two old ones:

    ```mlir run
    // %x = dense<[[[[0.0], [8.0]]]]>
    %scale = tosa.const_shape {values = dense<[1, 1, 4, 1]> : tensor<4xindex>}
        : () -> !tosa.shape<4>
    %offset = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
    %border = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
    %y = tosa.resize %x, %scale, %offset, %border {mode = BILINEAR}
        : (tensor<1x1x2x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>)
        -> tensor<1x1x5x1xf32>
    // %y == dense<[[[[0.0], [2.0], [4.0], [6.0], [8.0]]]]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_TensorOfRank<4>, "the images, as N x IH x IW x C">:$input,
    Arg<Tosa_ShapeOf<4>, "a numerator and denominator for the height, then for the width">:$scale,
    Arg<Tosa_ShapeOf<2>, "where the first sample lies, down and across">:$offset,
    Arg<Tosa_ShapeOf<2>, "how far sampling goes past the last pixel, down and across">:$border,
    Arg<Tosa_ResizeModeAttr, "how a sample is made from the pixels around it">:$mode);
  let results = (outs Res<Tosa_TensorOfRank<4>, "the images, as N x OH x OW x C">:$output);
  let assemblyFormat = ?;
  let hasCustomAssemblyFormat = 1;
}
