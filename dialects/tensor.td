include "mlir/IR/OpBase.td"
include "mlir/Interfaces/CastInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/DestinationStyleOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "mlir/Interfaces/ViewLikeInterface.td"

def Tensor_Dialect : Dialect {
  let name = "tensor";
  let cppNamespace = "::mlir::tensor";
  let summary = "Making and taking apart tensors";
  let description = [{
    A tensor is a value: no op changes one, and an op that seems to returns a new
    one. This is the part of LLVM's dialect that lowerings from TOSA use.
  }];
}

class Tensor_Op<string mnemonic, list<Trait> traits = []> : Op<Tensor_Dialect, mnemonic, traits>;

class Tensor_ElementOf<string tensor, string element>
    : TypesMatchWith<element # " has the element type of " # tensor, tensor, element,
                     "::llvm::cast<TensorType>($_self).getElementType()">;
defvar Tensor_Yields = SingleBlockImplicitTerminator<"mlir::tensor::YieldOp">;

def Tensor_EmptyOp : Tensor_Op<"empty", [Pure]> {
  let summary = "Makes a tensor of which only the shape matters";
  let description = [{
    `dynamicSizes` has an extent for each `?` in the type of `result`. The elements
    are unspecified.

    ```mlir
    %t = tensor.empty(%rows) : tensor<?x8xf32>
    ```
  }];
  let arguments = (ins Variadic<Index>:$dynamicSizes);
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = "`(` $dynamicSizes `)` attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Tensor_SplatOp : Tensor_Op<"splat", [Pure, Tensor_ElementOf<"aggregate", "input">]> {
  let summary = "Fills a tensor with one value";
  let description = [{
    Every element of `aggregate` is `input`. `dynamicSizes` has an extent for each
    `?` in its type.

    ```mlir
    %t = tensor.splat %x : tensor<2x3xf32>
    ```
  }];
  let arguments = (ins AnyType:$input, Variadic<Index>:$dynamicSizes);
  let results = (outs AnyRankedTensor:$aggregate);
  let assemblyFormat = "$input (`[` $dynamicSizes^ `]`)? attr-dict `:` type($aggregate)";
  let hasVerifier = 1;
}

def Tensor_FromElementsOp : Tensor_Op<"from_elements", [Pure,
    TypesMatchWith<"there is an operand for each element", "result", "elements",
                   "SmallVector<Type, 2>(::llvm::cast<RankedTensorType>($_self).getNumElements(), "
                   "::llvm::cast<RankedTensorType>($_self).getElementType())">]> {
  let summary = "Makes a tensor from scalars";
  let description = [{
    `result` holds `elements`, with the last dimension varying fastest.

    ```mlir
    %t = tensor.from_elements %a, %b : tensor<2xi32>
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$elements);
  let results = (outs AnyStaticShapeTensor:$result);
  let assemblyFormat = "$elements attr-dict `:` type($result)";
}

def Tensor_GenerateOp : Tensor_Op<"generate", [RecursiveMemoryEffects, Tensor_Yields]> {
  let summary = "Computes each element from its indices";
  let description = [{
    `body` receives the indices of an element of `result`, and yields it.
    `dynamicExtents` has an extent for each `?` in the type.

    ```mlir
    %iota = tensor.generate %n {
    ^bb0(%i: index):
      tensor.yield %i : index
    } : tensor<?xindex>
    ```
  }];
  let arguments = (ins Variadic<Index>:$dynamicExtents);
  let results = (outs AnyRankedTensor:$result);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$dynamicExtents $body attr-dict `:` type($result)";
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
}

def Tensor_PadOp : Tensor_Op<"pad", [AttrSizedOperandSegments, Pure, Tensor_Yields]> {
  let summary = "Surrounds a tensor with new elements";
  let description = [{
    `result` is `source` with `low` elements before it and `high` after it in each
    dimension. `region` receives the indices of a new element, and yields it.
    `static_low` and `static_high` store the amounts that are written as numbers.
    `nofold` keeps the op even if it adds nothing.

    ```mlir
    %r = tensor.pad %t low[1, 3] high[2, 4] {
    ^bb0(%i: index, %j: index):
      tensor.yield %zero : f32
    } : tensor<1x2xf32> to tensor<4x9xf32>
    ```
  }];
  let arguments = (ins AnyRankedTensor:$source, Variadic<Index>:$low, Variadic<Index>:$high,
    DenseI64ArrayAttr:$static_low, DenseI64ArrayAttr:$static_high, UnitAttr:$nofold);
  let results = (outs AnyRankedTensor:$result);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    $source (`nofold` $nofold^)?
    `low` `` custom<DynamicIndexList>($low, $static_low)
    `high` `` custom<DynamicIndexList>($high, $static_high)
    $region attr-dict `:` type($source) `to` type($result)
  }];
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
}

def Tensor_YieldOp : Tensor_Op<"yield", [Pure, ReturnLike, Terminator,
    ParentOneOf<["::mlir::tensor::GenerateOp", "::mlir::tensor::PadOp"]>]> {
  let summary = "Gives an element its value";
  let description = [{
    Ends the region of `tensor.generate` or `tensor.pad`: `value` is the element.

    ```mlir
    %ones = tensor.generate {
    ^bb0(%i: index):
      tensor.yield %one : f32
    } : tensor<4xf32>
    ```
  }];
  let arguments = (ins AnyType:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

def Tensor_DimOp : Tensor_Op<"dim", [NoMemoryEffect]> {
  let summary = "Gives one extent of a tensor";
  let description = [{
    `result` is the extent of `source` in the dimension `index`, counted from 0.

    ```mlir
    %rows = tensor.dim %t, %c0 : tensor<?x8xf32>
    ```
  }];
  let arguments = (ins AnyNon0RankedOrUnrankedTensor:$source, Index:$index);
  let results = (outs Index:$result);
  let assemblyFormat = "attr-dict $source `,` $index `:` type($source)";
}

def Tensor_RankOp : Tensor_Op<"rank", [Pure]> {
  let summary = "Counts a tensor's dimensions";
  let description = [{
    Gives the number of dimensions that `tensor` has at run time.

    ```mlir
    %n = tensor.rank %t : tensor<*xf32>
    ```
  }];
  let arguments = (ins AnyTensor:$tensor);
  let results = (outs Index);
  let assemblyFormat = "$tensor attr-dict `:` type($tensor)";
}

def Tensor_ExtractOp : Tensor_Op<"extract", [Pure, Tensor_ElementOf<"tensor", "result">]> {
  let summary = "Gives one element";
  let description = [{
    `result` is the element of `tensor` at `indices`, one for each dimension.

    ```mlir
    %x = tensor.extract %t[%i, %j] : tensor<4x8xf32>
    ```
  }];
  let arguments = (ins AnyRankedTensor:$tensor, Variadic<Index>:$indices);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$tensor `[` $indices `]` attr-dict `:` type($tensor)";
  let hasVerifier = 1;
}

defvar Tensor_Updates = [DestinationStyleOpInterface, Pure, AllTypesMatch<["dest", "result"]>];

def Tensor_InsertOp : Tensor_Op<"insert",
    !listconcat(Tensor_Updates, [Tensor_ElementOf<"dest", "scalar">])> {
  let summary = "Replaces one element";
  let description = [{
    `result` is `dest` with `scalar` at `indices`.

    ```mlir
    %r = tensor.insert %x into %t[%i] : tensor<4xf32>
    ```
  }];
  let arguments = (ins AnyType:$scalar, AnyRankedTensor:$dest, Variadic<Index>:$indices);
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)";
  let hasVerifier = 1;
}

class Tensor_SliceOp<string mnemonic, list<Trait> traits, dag tensors, string before, string after>
    : Tensor_Op<mnemonic,
                !listconcat(traits, [AttrSizedOperandSegments, OffsetSizeAndStrideOpInterface])> {
  let arguments = !con(tensors, (ins
    Arg<Variadic<Index>, "where the slice starts">:$offsets,
    Arg<Variadic<Index>, "how many elements it has">:$sizes,
    Arg<Variadic<Index>, "how far apart they are">:$strides,
    Arg<DenseI64ArrayAttr, "the offsets that are written as numbers">:$static_offsets,
    Arg<DenseI64ArrayAttr, "the sizes that are written as numbers">:$static_sizes,
    Arg<DenseI64ArrayAttr, "the strides that are written as numbers">:$static_strides));
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = before # [{
    `` custom<DynamicIndexList>($offsets, $static_offsets)
    custom<DynamicIndexList>($sizes, $static_sizes)
    custom<DynamicIndexList>($strides, $static_strides) attr-dict `:` type($source)
  }] # after;
  let hasVerifier = 1;
}

def Tensor_ExtractSliceOp : Tensor_SliceOp<"extract_slice", [Pure],
    (ins AnyRankedTensor:$source), "$source", "`to` type($result)"> {
  let summary = "Copies a part of a tensor";
  let description = [{
    `result` is the slice of `source` that the three lists select. Its type may
    leave out dimensions of extent 1.

    ```mlir
    %row = tensor.extract_slice %t[2, 0] [1, 8] [1, 1] : tensor<4x8xf32> to tensor<8xf32>
    ```
  }];
}

def Tensor_InsertSliceOp : Tensor_SliceOp<"insert_slice", Tensor_Updates,
    (ins AnyRankedTensor:$source, AnyRankedTensor:$dest),
    "$source `into` $dest", "`into` type($dest)"> {
  let summary = "Replaces a part of a tensor";
  let description = [{
    `result` is `dest` with `source` in the slice that the three lists select.

    ```mlir
    %r = tensor.insert_slice %row into %t[2, 0] [1, 8] [1, 1] : tensor<8xf32> into tensor<4x8xf32>
    ```
  }];
}

def Tensor_CastOp : Tensor_Op<"cast", [CastOpInterface, Pure]> {
  let summary = "Changes what a type says about a shape";
  let description = [{
    `dest` is `source` under a type that knows more or fewer of its extents. Those
    that both types state must agree.

    ```mlir
    %r = tensor.cast %t : tensor<4x?xf32> to tensor<?x8xf32>
    ```
  }];
  let arguments = (ins AnyTensor:$source);
  let results = (outs AnyTensor:$dest);
  let assemblyFormat = "$source attr-dict `:` type($source) `to` type($dest)";
}

def Tensor_CollapseShapeOp : Tensor_Op<"collapse_shape", [Pure]> {
  let summary = "Merges neighbouring dimensions";
  let description = [{
    Each group in `reassociation` lists the dimensions of `src` that make up one of
    `result`. The elements keep their order.

    ```mlir
    %r = tensor.collapse_shape %t [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
    ```
  }];
  let arguments = (ins AnyTensor:$src, IndexListArrayAttr:$reassociation);
  let results = (outs AnyTensor:$result);
  let assemblyFormat = "$src $reassociation attr-dict `:` type($src) `into` type($result)";
  let hasVerifier = 1;
}

def Tensor_ExpandShapeOp : Tensor_Op<"expand_shape", [Pure]> {
  let summary = "Splits dimensions";
  let description = [{
    Each group in `reassociation` lists the dimensions of `result` that one of `src`
    becomes. `output_shape` gives their extents; `static_output_shape` stores those
    that are written as numbers.

    ```mlir
    %r = tensor.expand_shape %t [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
    ```
  }];
  let arguments = (ins AnyTensor:$src, IndexListArrayAttr:$reassociation,
    Variadic<Index>:$output_shape, DenseI64ArrayAttr:$static_output_shape);
  let results = (outs AnyTensor:$result);
  let assemblyFormat = [{
    $src $reassociation `output_shape`
    custom<DynamicIndexList>($output_shape, $static_output_shape)
    attr-dict `:` type($src) `into` type($result)
  }];
  let hasVerifier = 1;
}
