// Sums of products.

include "tosa/windows.td"

class Tosa_ConvolutionOp<string mnemonic, int rank, string inputAxes, string weightAxes,
                         string outputAxes, dag geometry> : Tosa_PureOp<mnemonic> {
  let arguments = !con(
    (ins Arg<Tosa_TensorOfRank<rank>, "the data, as " # inputAxes>:$input,
         Arg<Tosa_TensorOfRank<rank>, "the filters, as " # weightAxes>:$weight,
         Arg<Tosa_TensorOfRank<1>, "a value for each output channel, or one for all">:$bias,
         Arg<Tosa_ZeroPoint, "the input value that stands for zero">:$input_zp,
         Arg<Tosa_ZeroPoint, "the filter value that stands for zero">:$weight_zp),
    geometry,
    (ins Tosa_Accumulator:$acc_type, Tosa_LocalBound:$local_bound));
  let results = (outs Res<Tosa_TensorOfRank<rank>, "the sums, as " # outputAxes>:$output);
}

def Tosa_Dilation2D : Arg<Tosa_Integers<2>, "how far apart the taps are, down and across">;

defvar Tosa_ConvolutionTypes = [{

    | `input` | `weight` | `output` | `acc_type` |
    |---|---|---|---|
    | `i8` | `i4`, `i8` | `i32` | `i32` |
    | `i16` | `i8` | `i48` | `i48` |
    | `f8E4M3FN` | `f8E4M3FN` | `f16` | `f16` |
    | `f8E5M2` | `f8E5M2` | `f16` | `f16` |
    | `f16` | `f16` | `f16` | `f16`, `f32` |
    | `bf16` | `bf16` | `bf16` | `f32` |
    | `f32` | `f32` | `f32` | `f32` |

}];

def Tosa_Conv2DOp : Tosa_ConvolutionOp<"conv2d",
    4, "N x IH x IW x IC", "OC x KH x KW x IC",
    "N x OH x OW x OC",
    (ins Tosa_Pad2D:$pad, Tosa_Stride2D:$stride, Tosa_Dilation2D:$dilation)> {
  let summary = "Slides filters over an image";
  let description = !strconcat([{
    Each result is `bias` plus the sum, over a window and all input channels, of
    `(input - input_zp) * (weight - weight_zp)`. Padding adds nothing to the sum.
    The filters are not mirrored.

    The height is `(IH + top + bottom - (KH - 1) * dilation - 1) / stride + 1`, and
    the division must be exact; likewise the width. A zero point is 0 unless its
    tensor holds `i8`. The bias has the result's element type. An integer sum that
    overflows has no defined result.
  }], Tosa_ConvolutionTypes, [{
    The differences between neighbours in a row, plus 100:

    ```mlir run
    // %x = dense<[[[[1], [4], [9], [16]]]]>
    // %w = dense<[[[[-1], [1]]]]>
    // %bias = dense<100>
    // %x_zp = dense<0>
    // %w_zp = dense<0>
    %y = tosa.conv2d %x, %w, %bias, %x_zp, %w_zp {
      pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>,
      acc_type = i32
    } : (tensor<1x1x4x1xi8>, tensor<1x1x2x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>)
        -> tensor<1x1x3x1xi32>
    // %y == dense<[[[[103], [105], [107]]]]>
    ```
  }]);
}

def Tosa_Conv3DOp : Tosa_ConvolutionOp<"conv3d",
    5, "N x ID x IH x IW x IC", "OC x KD x KH x KW x IC",
    "N x OD x OH x OW x OC",
    (ins Arg<Tosa_Integers<6>, "the padding before and after: depth, height, width">:$pad,
         Arg<Tosa_Integers<3>, "how far the window moves on those axes">:$stride,
         Arg<Tosa_Integers<3>, "how far apart the taps are on those axes">:$dilation)> {
  let summary = "Slides filters through a volume";
  let description = !strconcat([{
    This is `tosa.conv2d` with a third axis, depth, before height and width. Its
    rules for extents, zero points and the bias apply.
  }], Tosa_ConvolutionTypes, [{
    The mean of each two frames of a one-pixel film:

    ```mlir run
    // %x = dense<[[[[[2.0]]], [[[4.0]]], [[[8.0]]]]]>
    // %w = dense<0.5>
    // %bias = dense<0.0>
    // %x_zp = dense<0.0>
    // %w_zp = dense<0.0>
    %y = tosa.conv3d %x, %w, %bias, %x_zp, %w_zp {
      pad = array<i64: 0, 0, 0, 0, 0, 0>, stride = array<i64: 1, 1, 1>,
      dilation = array<i64: 1, 1, 1>, acc_type = f32
    } : (tensor<1x3x1x1x1xf32>, tensor<1x2x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>)
        -> tensor<1x2x1x1x1xf32>
    // %y == dense<[[[[[3.0]]], [[[6.0]]]]]>
    ```
  }]);
}

def Tosa_DepthwiseConv2DOp : Tosa_ConvolutionOp<"depthwise_conv2d",
    4, "N x IH x IW x C", "KH x KW x C x M",
    "N x OH x OW x (C * M)",
    (ins Tosa_Pad2D:$pad, Tosa_Stride2D:$stride, Tosa_Dilation2D:$dilation)> {
  let summary = "Slides separate filters over each channel of an image";
  let description = !strconcat([{
    Channels do not mix: input channel `c` has `M` filters of its own, and filter
    `m` gives output channel `c * M + m`. The rules of `tosa.conv2d` for extents,
    zero points and the bias apply.
  }], Tosa_ConvolutionTypes, [{
    Of two pixels, the sum in the first channel and the difference in the second:

    ```mlir run
    // %x = dense<[[[[1, 10], [2, 30]]]]>
    // %w = dense<[[[[1], [-1]], [[1], [1]]]]>
    // %bias = dense<0>
    // %x_zp = dense<0>
    // %w_zp = dense<0>
    %y = tosa.depthwise_conv2d %x, %w, %bias, %x_zp, %w_zp {
      pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>,
      acc_type = i32
    } : (tensor<1x1x2x2xi8>, tensor<1x2x2x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>)
        -> tensor<1x1x1x2xi32>
    // %y == dense<[[[[3, 20]]]]>
    ```
  }]);
}

def Tosa_TransposeConv2DOp : Tosa_ConvolutionOp<"transpose_conv2d",
    4, "N x IH x IW x IC", "OC x KH x KW x IC",
    "N x OH x OW x OC",
    (ins Arg<Tosa_Integers<4>, "what is added at the top, bottom, left and right">:$out_pad,
         Tosa_Stride2D:$stride)> {
  let summary = "Enlarges an image by spreading each pixel through filters";
  let description = !strconcat([{
    Each input pixel adds a copy of the filter, times its value, to the result. The
    copies lie `stride` apart.

    The height is `(IH - 1) * stride + KH + top + bottom`; likewise the width. A
    negative entry of `out_pad` crops, by less than the extent of the filter. The
    rules of `tosa.conv2d` for zero points and the bias apply.
  }], Tosa_ConvolutionTypes, [{
    Two copies of the filter 1, 2, 1 overlap in the middle:

    ```mlir run
    // %x = dense<[[[[10], [20]]]]>
    // %w = dense<[[[[1], [2], [1]]]]>
    // %bias = dense<0>
    // %x_zp = dense<0>
    // %w_zp = dense<0>
    %y = tosa.transpose_conv2d %x, %w, %bias, %x_zp, %w_zp {
      out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 2>,
      acc_type = i32
    } : (tensor<1x1x2x1xi8>, tensor<1x1x3x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>)
        -> tensor<1x1x5x1xi32>
    // %y == dense<[[[[10], [20], [30], [40], [20]]]]>
    ```
  }]);
}

def Tosa_MatmulOp : Tosa_PureOp<"matmul"> {
  let summary = "Multiplies batches of matrices";
  let description = [{
    Computes `(a - a_zp) * (b - b_zp)` for each pair of matrices in the batch. The
    zero points are 0 unless the elements are `i8`. An integer sum that overflows
    has no defined result.

    | `a` | `output` |
    |---|---|
    | `i8` | `i32` |
    | `i16` | `i48` |
    | `f8E4M3FN`, `f8E5M2`, `f16` | `f16` |
    | `f16`, `bf16`, `f32` | `f32` |

    ```mlir run
    // %a = dense<[[[1, 2], [3, 4]]]>
    // %b = dense<[[[10], [1]]]>
    // %a_zp = dense<0>
    // %b_zp = dense<0>
    %c = tosa.matmul %a, %b, %a_zp, %b_zp
        : (tensor<1x2x2xi8>, tensor<1x2x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x1xi32>
    // %c == dense<[[[12], [34]]]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_TensorOfRank<3>, "the left matrices, as N x H x C">:$a,
    Arg<Tosa_TensorOfRank<3>, "the right matrices, as N x C x W">:$b,
    Arg<Tosa_ZeroPoint, "the value that stands for zero on the left">:$a_zp,
    Arg<Tosa_ZeroPoint, "the value that stands for zero on the right">:$b_zp);
  let results = (outs Res<Tosa_TensorOfRank<3>, "the products, as N x H x W">:$output);
}
