// tosa.pad and tosa.rescale as LLVM 19 has them. Choose this form with `--td legacy/tosa.td`.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "tosa/numbers.td"

def Tosa_Dialect : Dialect {
  let name = "tosa";
  let cppNamespace = "::mlir::tosa";
  let summary = "Padding and rescaling, in their form before TOSA 1.0";
  let description = [{
    The ops as LLVM 19 spells them: padding is an ordinary tensor, and scales are
    attributes. Their verifiers check only the declared types. Everything else is
    left to `--tosa-validate`, which applies the rules of TOSA 1.0 and comes before
    every run.
  }];
}

class Tosa_Op<string mnemonic, list<Trait> traits = []>
    : Op<Tosa_Dialect, mnemonic, traits # [Pure]> {
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
}

def Tosa_Tensor : TensorOf<[Tosa_Number]>;
def Tosa_RankedTensor : RankedTensorOf<[Tosa_Number]>;

def Tosa_PadQuantizationAttr : AttrDef<Tosa_Dialect, "PadOpQuantization"> {
  let mnemonic = "pad_quant";
  let summary = "The zero point of a tensor that is padded";
  let description = [{
    `tosa.pad` fills with `input_zp` when it is given no value to fill with.

    ```mlir
    %padded = tosa.pad %row, %sides {quantization_info = #tosa.pad_quant<input_zp = -128>}
        : (tensor<2xi8>, tensor<1x2xi32>) -> tensor<?xi8>
    ```
  }];
  let parameters = (ins AttrParameter<"int64_t", "the value that stands for zero">:$input_zp);
  let assemblyFormat = "`<` struct(params) `>`";
}

def Tosa_ConstOp : Op<Tosa_Dialect, "const", [
    ConstantLike, Pure, AllShapesMatch<["value", "output"]>, FirstAttrDerivedResultType]> {
  let summary = "Makes a tensor from a literal";
  let description = [{
    It is always written in generic form.

    ```mlir run
    %sevens = "tosa.const"() {value = dense<7> : tensor<3xi8>} : () -> tensor<3xi8>
    // %sevens == dense<[7, 7, 7]>
    ```
  }];
  let arguments = (ins Arg<ElementsAttr, "the elements">:$value);
  let results = (outs Res<Tosa_Tensor, "a tensor of the literal's shape">:$output);
}

def Tosa_PadOp : Tosa_Op<"pad", [InferShapedTypeOpAdaptor]> {
  let summary = "Surrounds a tensor with a constant";
  let description = [{
    Copies `input1` into a larger tensor. `padding` has a row for each axis, with
    the number of elements to add before the data and the number to add after.
    They are filled with `pad_const`; without it, with the zero point in
    `quantization_info`; without that too, with zero.

    Element types: `i1`, `i8`, `i16`, `i32`, `f8E4M3FN`, `f8E5M2`, `f16`, `bf16`, `f32`.

    Here one row goes above and two below; three columns go left and four right:

    ```mlir run
    // %image = dense<[[1.0, 2.0]]>
    %sides = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
    %framed = tosa.pad %image, %sides : (tensor<1x2xf32>, tensor<2x2xi32>) -> tensor<4x9xf32>
    // %framed == dense<[[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    //                   [0.0, 0.0, 0.0, 1.0, 2.0, 0.0, 0.0, 0.0, 0.0],
    //                   [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    //                   [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]]>
    ```

    It lowers to `tensor.pad`, which groups the amounts by side instead of by axis:

    ```mlir after=tosa-to-tensor,canonicalize
    %framed = tensor.pad %image low[1, 3] high[2, 4] {
    ^bb0(%row: index, %column: index):
      tensor.yield %zero : f32
    } : tensor<1x2xf32> to tensor<4x9xf32>
    ```

    Quantized data is padded with the value that stands for zero:

    ```mlir run
    // %row = dense<[1, 2]>
    // %sides = dense<[[1, 2]]>
    %padded = tosa.pad %row, %sides {quantization_info = #tosa.pad_quant<input_zp = -128>}
        : (tensor<2xi8>, tensor<1x2xi32>) -> tensor<5xi8>
    // %padded == dense<[-128, 1, 2, -128, -128]>
    ```

    In this form the fill has rank 0, not one element:

    ```mlir invalid
    %padded = tosa.pad %row, %sides, %fill
        : (tensor<2xi8>, tensor<1x2xi32>, tensor<1xi8>) -> tensor<5xi8>
    ```

    A negative amount verifies, but neither validates nor runs.
  }];
  let arguments = (ins
    Arg<Tosa_RankedTensor, "the tensor to pad">:$input1,
    Arg<TensorOf<[I32, I64]>, "the amounts before and after, a row for each axis">:$padding,
    Arg<Optional<0DTensorOf<[Tosa_Number]>>, "the value of every added element">:$pad_const,
    Arg<OptionalAttr<Tosa_PadQuantizationAttr>, "the input's zero point">:$quantization_info);
  let results = (outs Res<Tosa_RankedTensor, "the padded tensor, of the same rank">:$output);
}

def Tosa_RescaleOp : Tosa_Op<"rescale", [InferShapedTypeOpAdaptor]> {
  let summary = "Moves quantized integers to another scale, zero point and width";
  let description = [{
    Multiplies by a fraction in integer arithmetic. For each element `x` of `input`:

    ```text
    scaled = round((x - input_zp) * multiplier / 2^shift)
    output = scaled + output_zp, saturated to the result's range
    ```

    With `per_channel`, `multiplier` and `shift` have an entry for each position
    on the last axis; without, they have one entry. Multipliers may take 31 bits
    with `scale32`, else 15; none is negative. Shifts are from 2 to 62.

    Ties round upwards. With `double_round`, which needs `scale32`, a product that
    is shifted by more than 31 first moves 2^30 away from zero.

    In this form an unsigned side has an unsigned type. These are the 20 legal modes:

    | `input` | `output` | `scale32` |
    |---|---|---|
    | `i8`, `i16`, `i32` | `i8`, `i16`, `i32` | `true`, `false` |
    | `i48` | `i8`, `i16`, `i32` | `false` |
    | `ui8`, `ui16` | `i8`, `i16` | `true`, `false` |
    | `i8`, `i16` | `ui8`, `ui16` | `true`, `false` |

    An 8-bit side may have any zero point in its range, and a `ui16` side may have
    32768. Every other zero point is 0.

    Halving, then adding 10. Ties go up, and 1000 saturates:

    ```mlir run
    // %sums = dense<[3, -3, 100, 1000]>
    %bytes = tosa.rescale %sums {
      multiplier = array<i32: 1073741824>, shift = array<i8: 31>,
      input_zp = 0 : i32, output_zp = 10 : i32,
      scale32 = true, double_round = false, per_channel = false
    } : (tensor<4xi32>) -> tensor<4xi8>
    // %bytes == dense<[12, 9, 60, 127]>
    ```

    It lowers to one loop over the elements, around `tosa.apply_scale`:

    ```mlir after=tosa-to-linalg
    %bytes = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]
    } ins(%sums : tensor<4xi32>) outs(%empty : tensor<4xi8>) {
    ^bb0(%x: i32, %unused: i8):
      ...
      %centred = arith.subi %x, %in_zp : i32
      %scaled = tosa.apply_scale %centred, %m, %s {double_round = false} : (i32, i32, i8) -> i32
      %moved = arith.addi %scaled, %out_zp : i32
      ...
      %byte = arith.trunci %clamped : i32 to i8
      linalg.yield %byte : i8
    } -> tensor<4xi8>
    ```

    The shifts are bytes, where LLVM 16 had 32-bit integers:

    ```mlir invalid
    %bytes = tosa.rescale %sums {
      multiplier = array<i32: 1073741824>, shift = array<i32: 31>,
      input_zp = 0 : i32, output_zp = 0 : i32,
      scale32 = true, double_round = false, per_channel = false
    } : (tensor<4xi32>) -> tensor<4xi8>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_Tensor, "the integers to scale">:$input,
    Arg<I32Attr, "the input value that stands for zero">:$input_zp,
    Arg<I32Attr, "the result value that stands for zero">:$output_zp,
    Arg<DenseI32ArrayAttr, "the numerator of the scale">:$multiplier,
    Arg<DenseI8ArrayAttr, "the power of two that is its denominator">:$shift,
    Arg<BoolAttr, "whether multipliers have 32 bits rather than 16">:$scale32,
    Arg<BoolAttr, "whether to round twice">:$double_round,
    Arg<BoolAttr, "whether each position on the last axis has its own scale">:$per_channel);
  let results = (outs Res<Tosa_Tensor, "the scaled integers, in the input's shape">:$output);
}

def Tosa_ApplyScaleOp : Tosa_Op<"apply_scale", [ElementwiseMappable]> {
  let summary = "Multiplies an integer by a fraction, and rounds";
  let description = [{
    Computes `value * multiplier / 2^shift` in 64 bits, and keeps the low bits of
    the rounded quotient. `tosa.rescale` leaves it behind when it is lowered.

    ```mlir run
    // %x = dense<[1, 5, -6]>
    // %m = dense<1073741824>
    // %s = dense<32>
    %y = tosa.apply_scale %x, %m, %s {double_round = true}
        : (tensor<3xi32>, tensor<3xi32>, tensor<3xi8>) -> tensor<3xi32>
    // %y == dense<[1, 2, -2]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_ScalarOrMany<Tosa_Integer>, "the integer to scale">:$value,
    Arg<Tosa_ScalarOrMany<Tosa_Integer>, "the numerator, not negative">:$multiplier,
    Arg<Tosa_ScalarOrMany<I8>, "the power of two to divide by, from 2 to 62">:$shift,
    Arg<BoolAttr, "whether to round twice">:$double_round);
  let results = (outs Res<Tosa_ScalarOrMany<Tosa_Integer>, "the rounded quotient">:$output);
}
