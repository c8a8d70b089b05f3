include "tosa/base.td"

def Tosa_RoundingMode : Tosa_Enum<"RoundingMode", "How a scaled value is rounded", [
    I32EnumAttrCase<"SINGLE_ROUND", 1>,
    I32EnumAttrCase<"INEXACT_ROUND", 2>,
    I32EnumAttrCase<"DOUBLE_ROUND", 3>]>;

def Tosa_RoundingModeAttr : Tosa_EnumAttr<Tosa_RoundingMode, "rounding_mode"> {
  let description = [{
    `tosa.rescale` describes the modes. Its own syntax takes the bare word; generic
    form takes the whole attribute:

    ```mlir
    %y = "tosa.apply_scale"(%x, %multiplier, %shift)
        {rounding_mode = #tosa.rounding_mode<DOUBLE_ROUND>} : (i32, i32, i8) -> i32
    ```
  }];
}

def Tosa_RescaleOp : Tosa_PureOp<"rescale"> {
  let summary = "Moves quantized integers to another scale, zero point and width";
  let description = [{
    Multiplies by a fraction in integer arithmetic. This is how the wide sums of a
    convolution become bytes again. For each element `x` of `input`:

    ```text
    scaled = round((x - input_zp) * multiplier / 2^shift)
    output = scaled + output_zp, saturated to the result's range
    ```

    With `per_channel`, `multiplier` and `shift` have an entry for each position
    on the last axis; without, they have one entry. With `scale32` the multiplier
    is an `i32`, else an `i16`. To scale by a real number, pick the shift that puts
    the multiplier between 2^30 and 2^31: 0.75 is 1610612736 with a shift of 31.

    | `rounding_mode` | Rounds |
    |---|---|
    | `SINGLE_ROUND` | to nearest, ties upwards: 2.5 to 3, and -2.5 to -2 |
    | `DOUBLE_ROUND` | like that up to a shift of 31. Past it, the product first moves 2^30 away from zero, as in TensorFlow Lite. Needs `scale32` |
    | `INEXACT_ROUND` | to within half a step plus the error of `f32` arithmetic, so implementations may differ |

    Types have no sign. `input_unsigned` says that the input and its zero point are
    unsigned, and `output_unsigned` says so of the result and its zero point; the
    unsigned byte 128 is thus written -128. These are the 20 legal modes:

    | `input` | `input_unsigned` | `output` | `output_unsigned` | `scale32` |
    |---|---|---|---|---|
    | `i8`, `i16`, `i32` | `false` | `i8`, `i16`, `i32` | `false` | `true`, `false` |
    | `i48` | `false` | `i8`, `i16`, `i32` | `false` | `false` |
    | `i8`, `i16` | `true` | `i8`, `i16` | `false` | `true`, `false` |
    | `i8`, `i16` | `false` | `i8`, `i16` | `true` | `true`, `false` |

    An 8-bit side may have any zero point, and an unsigned 16-bit side may have
    32768. Every other zero point is 0.

    The result is defined only if the multiplier is not negative and the shift is
    from 2 to 62. With `scale32`, `x - input_zp` must be at least `-2^(shift-1)` and
    less than `2^(shift-1)`. Without, the scaled value must fit in 32 bits, both
    before and after the zero point is added.

    Halving, then adding 10. Ties go up, and 1000 saturates:

    ```mlir run
    // %sums = dense<[3, -3, 100, 1000]>
    %m = "tosa.const"() {values = dense<1073741824> : tensor<1xi32>} : () -> tensor<1xi32>
    %s = "tosa.const"() {values = dense<31> : tensor<1xi8>} : () -> tensor<1xi8>
    %in_zp = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
    %out_zp = "tosa.const"() {values = dense<10> : tensor<1xi8>} : () -> tensor<1xi8>
    %bytes = tosa.rescale %sums, %m, %s, %in_zp, %out_zp {
      scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false,
      input_unsigned = false, output_unsigned = false
    } : (tensor<4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<4xi8>
    // %bytes == dense<[12, 9, 60, 127]>
    ```

    It lowers to one loop over the elements, around `tosa.apply_scale`:

    ```mlir after=tosa-to-linalg
    %bytes = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]
    } ins(%sums : tensor<4xi32>) outs(%empty : tensor<4xi8>) {
    ^bb0(%x: i32, %unused: i8):
      %in_zp = arith.constant 0 : i32
      %out_zp = arith.constant 10 : i32
      %centred = arith.subi %x, %in_zp : i32
      %scaled = tosa.apply_scale %centred, %m, %s {rounding_mode = SINGLE_ROUND}
          : (i32, i32, i8) -> i32
      %moved = arith.addi %scaled, %out_zp : i32
      %least = arith.constant -128 : i32
      %greatest = arith.constant 127 : i32
      %raised = arith.maxsi %least, %moved : i32
      %clamped = arith.minsi %greatest, %raised : i32
      %byte = arith.trunci %clamped : i32 to i8
      linalg.yield %byte : i8
    } -> tensor<4xi8>
    ```

    Three channels, scaled by 1, 1/2 and 3/8:

    ```mlir run
    // %sums = dense<[[10, 10, 10], [-7, -7, -7]]>
    // %m = dense<[1073741824, 1073741824, 1610612736]>
    // %s = dense<[30, 31, 32]>
    // %in_zp = dense<0>
    // %out_zp = dense<0>
    %bytes = tosa.rescale %sums, %m, %s, %in_zp, %out_zp {
      scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = true,
      input_unsigned = false, output_unsigned = false
    } : (tensor<2x3xi32>, tensor<3xi32>, tensor<3xi8>, tensor<1xi32>, tensor<1xi8>)
        -> tensor<2x3xi8>
    // %bytes == dense<[[10, 5, 4], [-7, -3, -3]]>
    ```

    The unsigned pixels 0, 128 and 255, with a zero point of 128, as signed bytes:

    ```mlir run
    // %pixels = dense<[0, -128, -1]>
    // %m = dense<16384>
    // %s = dense<14>
    // %in_zp = dense<-128>
    // %out_zp = dense<0>
    %signed = tosa.rescale %pixels, %m, %s, %in_zp, %out_zp {
      scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = false,
      input_unsigned = true, output_unsigned = false
    } : (tensor<3xi8>, tensor<1xi16>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
    // %signed == dense<[-128, 0, 127]>
    ```

    The verifier refuses a constant zero point on a side that cannot have one:

    ```mlir invalid
    %in_zp = "tosa.const"() {values = dense<5> : tensor<1xi32>} : () -> tensor<1xi32>
    %bytes = tosa.rescale %sums, %m, %s, %in_zp, %out_zp {
      scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false,
      input_unsigned = false, output_unsigned = false
    } : (tensor<4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<4xi8>
    ```

    Only validation refuses a mode that is not in the table, such as 32 bits to
    unsigned bytes:

    ```mlir invalid under=tosa-validate{strict-op-spec-alignment=true}
    %m = "tosa.const"() {values = dense<1073741824> : tensor<1xi32>} : () -> tensor<1xi32>
    %s = "tosa.const"() {values = dense<31> : tensor<1xi8>} : () -> tensor<1xi8>
    %in_zp = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
    %out_zp = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
    %pixels = tosa.rescale %sums, %m, %s, %in_zp, %out_zp {
      scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false,
      input_unsigned = false, output_unsigned = true
    } : (tensor<4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<4xi8>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_Tensor, "the integers to scale">:$input,
    Arg<1DTensorOf<[I16, I32]>, "the numerator of the scale">:$multiplier,
    Arg<1DTensorOf<[I8]>, "the power of two that is its denominator">:$shift,
    Arg<Tosa_ZeroPoint, "the input value that stands for zero">:$input_zp,
    Arg<Tosa_ZeroPoint, "the result value that stands for zero">:$output_zp,
    Arg<BoolAttr, "whether multipliers have 32 bits rather than 16">:$scale32,
    Arg<Tosa_RoundingModeAttr, "how the quotient is rounded">:$rounding_mode,
    Arg<BoolAttr, "whether each position on the last axis has its own scale">:$per_channel,
    Arg<BoolAttr, "whether the input is read as unsigned">:$input_unsigned,
    Arg<BoolAttr, "whether the result is unsigned">:$output_unsigned);
  let results = (outs Res<Tosa_Tensor, "the scaled integers, in the input's shape">:$output);
  let assemblyFormat = ?;
  let hasCustomAssemblyFormat = 1;
}

def Tosa_ApplyScaleOp : Tosa_Op<"apply_scale", [Pure, ElementwiseMappable]> {
  let summary = "Multiplies an integer by a fraction, and rounds";
  let description = [{
    Computes `value * multiplier / 2^shift` in 64 bits, and keeps the low bits of
    the rounded quotient. This is no TOSA operator, but the core of `tosa.rescale`,
    which leaves it behind when it is lowered.

    ```mlir run
    // %x = dense<[100, -100, 2]>
    // %m = dense<1610612736>
    // %s = dense<31>
    %y = tosa.apply_scale %x, %m, %s {rounding_mode = SINGLE_ROUND}
        : (tensor<3xi32>, tensor<3xi32>, tensor<3xi8>) -> tensor<3xi32>
    // %y == dense<[75, -75, 2]>
    ```

    On request, `tosa-to-arith` spells the arithmetic out:

    ```mlir
    %y = tosa.apply_scale %x, %m, %s {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32
    ```

    ```mlir after=tosa-to-arith{include-apply-rescale=true}
    %product = arith.muli %wide_x, %wide_m : i64
    ...
    %nudged = arith.addi %product, %half : i64
    %quotient = arith.shrsi %nudged, %wide_s : i64
    %y = arith.trunci %quotient : i64 to i32
    ```
  }];
  let arguments = (ins
    Arg<Tosa_ScalarOrMany<Tosa_Integer>, "the integer to scale">:$value,
    Arg<Tosa_ScalarOrMany<Tosa_Integer>, "the numerator, not negative">:$multiplier,
    Arg<Tosa_ScalarOrMany<I8>, "the power of two to divide by, from 2 to 62">:$shift,
    Arg<Tosa_RoundingModeAttr, "how the quotient is rounded">:$rounding_mode);
  let results = (outs Res<Tosa_ScalarOrMany<Tosa_Integer>, "the rounded quotient">:$output);
  let assemblyFormat = ?;
  let hasCustomAssemblyFormat = 1;
}
