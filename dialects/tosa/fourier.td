// Fourier transforms.

include "tosa/windows.td"

def Tosa_Fft2DOp : Tosa_PureOp<"fft2d",
    [SameOperandsAndResultElementType, SameOperandsAndResultShape, ResultsAreFloatLike]> {
  let summary = "Takes the Fourier transform of complex images";
  let description = [{
    Transforms each image of the batch along both axes, whose extents are powers of
    two. Neither direction divides by the size, so going there and back multiplies
    by `H * W`.

    Element types: `f32`.

    An impulse at position 1 becomes one turn around the unit circle:

    ```mlir run
    // %re = dense<[[[0.0, 1.0, 0.0, 0.0]]]>
    // %im = dense<0.0>
    %out_re, %out_im = tosa.fft2d %re, %im {inverse = false}
        : (tensor<1x1x4xf32>, tensor<1x1x4xf32>) -> (tensor<1x1x4xf32>, tensor<1x1x4xf32>)
    // %out_re == dense<[[[1.0, 0.0, -1.0, 0.0]]]>
    // %out_im == dense<[[[0.0, -1.0, 0.0, 1.0]]]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_TensorOfRank<3>, "the real parts, as N x H x W">:$input_real,
    Arg<Tosa_TensorOfRank<3>, "the imaginary parts, in the same shape">:$input_imag,
    Arg<BoolAttr, "whether the exponent is positive rather than negative">:$inverse,
    Tosa_LocalBound:$local_bound);
  let results = (outs
    Res<Tosa_TensorOfRank<3>, "the real parts of the transform">:$output_real,
    Res<Tosa_TensorOfRank<3>, "its imaginary parts">:$output_imag);
}

def Tosa_Rfft2DOp : Tosa_PureOp<"rfft2d",
    [SameOperandsAndResultElementType, ResultsAreFloatLike]> {
  let summary = "Takes the Fourier transform of real images";
  let description = [{
    This is the forward `tosa.fft2d` with no imaginary input. Half of that result
    mirrors the other half, so only the first `W / 2 + 1` columns are returned. The
    height and width are powers of two.

    Element types: `f32`.

    The first coefficient is the sum:

    ```mlir run
    // %x = dense<[[[1.0, 2.0, 3.0, 4.0]]]>
    %re, %im = tosa.rfft2d %x : (tensor<1x1x4xf32>) -> (tensor<1x1x3xf32>, tensor<1x1x3xf32>)
    // %re == dense<[[[10.0, -2.0, -2.0]]]>
    // %im == dense<[[[0.0, 2.0, 0.0]]]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_TensorOfRank<3>, "the images, as N x H x W">:$input_real,
    Tosa_LocalBound:$local_bound);
  let results = (outs
    Res<Tosa_TensorOfRank<3>, "the real parts of the transform">:$output_real,
    Res<Tosa_TensorOfRank<3>, "its imaginary parts">:$output_imag);
}
