// Moving elements about without changing them.

include "tosa/base.td"

def Tosa_IdentityOp : Tosa_PureOp<"identity"> {
  let summary = "Returns its operand unchanged";
  let description = [{
    It gives a value a second name, as when an input is also an output.

    Element types: `i1`, `i4`, `i8`, `i16`, `i32`, `i48`, `f8E4M3FN`, `f8E5M2`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[140737488355327, -1]>
    %y = tosa.identity %x : (tensor<2xi48>) -> tensor<2xi48>
    // %y == dense<[140737488355327, -1]>
    ```
  }];
  let arguments = (ins Arg<Tosa_Tensor, "any tensor">:$input1);
  let results = (outs Res<Tosa_Tensor, "the same tensor">:$output);
}

def Tosa_ReshapeOp : Tosa_PureOp<"reshape"> {
  let summary = "Gives the same elements another shape";
  let description = [{
    The elements keep their row-major order, so their number cannot change. One
    entry of `shape` may be -1, which stands for the extent that makes them fit.

    Element types: `i1`, `i8`, `i16`, `i32`, `f8E4M3FN`, `f8E5M2`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[[1, 2, 3], [4, 5, 6]]>
    %shape = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
    %y = tosa.reshape %x, %shape : (tensor<2x3xi8>, !tosa.shape<2>) -> tensor<3x2xi8>
    // %y == dense<[[1, 2], [3, 4], [5, 6]]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_Tensor, "the tensor to reshape">:$input1,
    Arg<Tosa_Shape, "the new extents">:$shape);
  let results = (outs Res<Tosa_Tensor, "the elements in that shape">:$output);
}

def Tosa_TransposeOp : Tosa_PureOp<"transpose", [AllElementTypesMatch<["input1", "output"]>]> {
  let summary = "Reorders the axes of a tensor";
  let description = [{
    Axis `i` of the result is axis `perms[i]` of the input.

    Element types: `i1`, `i8`, `i16`, `i32`, `f8E4M3FN`, `f8E5M2`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[[1, 2, 3], [4, 5, 6]]>
    %y = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<2x3xi8>) -> tensor<3x2xi8>
    // %y == dense<[[1, 4], [2, 5], [3, 6]]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_TensorWithAxes, "the tensor to transpose">:$input1,
    Arg<DenseI32ArrayAttr, "every axis of the input, once">:$perms);
  let results = (outs Res<Tosa_TensorWithAxes, "the transposed tensor">:$output);
}

def Tosa_ReverseOp : Tosa_PureOp<"reverse"> {
  let summary = "Mirrors a tensor along one axis";
  let description = [{
    The last position on `axis` becomes the first. The shape does not change.

    Element types: `i1`, `i8`, `i16`, `i32`, `f8E4M3FN`, `f8E5M2`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[[1, 2, 3], [4, 5, 6]]>
    %y = tosa.reverse %x {axis = 1 : i32} : (tensor<2x3xi8>) -> tensor<2x3xi8>
    // %y == dense<[[3, 2, 1], [6, 5, 4]]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_TensorWithAxes, "the tensor to mirror">:$input1,
    Arg<I32Attr, "the axis to reverse, counted from 0">:$axis);
  let results = (outs Res<Tosa_TensorWithAxes, "the mirrored tensor">:$output);
}

def Tosa_SliceOp : Tosa_PureOp<"slice"> {
  let summary = "Cuts a box out of a tensor";
  let description = [{
    On each axis it takes `size` elements, beginning at `start`. The box is not
    empty, and lies wholly within the input.

    Element types: `i1`, `i8`, `i16`, `i32`, `f8E4M3FN`, `f8E5M2`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[[1, 2, 3], [4, 5, 6]]>
    %start = tosa.const_shape {values = dense<[0, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
    %size = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
    %y = tosa.slice %x, %start, %size
        : (tensor<2x3xi8>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x2xi8>
    // %y == dense<[[2, 3], [5, 6]]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_TensorWithAxes, "the tensor to cut from">:$input1,
    Arg<Tosa_Shape, "the first position on each axis">:$start,
    Arg<Tosa_Shape, "the extent on each axis">:$size);
  let results = (outs Res<Tosa_TensorWithAxes, "the box">:$output);
}

def Tosa_TileOp : Tosa_PureOp<"tile"> {
  let summary = "Repeats a tensor along each axis";
  let description = [{
    Whole copies follow one another, so each extent is multiplied by its entry in
    `multiples`.

    Element types: `i1`, `i8`, `i16`, `i32`, `f8E4M3FN`, `f8E5M2`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %x = dense<[[1, 2]]>
    %copies = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
    %y = tosa.tile %x, %copies : (tensor<1x2xi8>, !tosa.shape<2>) -> tensor<2x6xi8>
    // %y == dense<[[1, 2, 1, 2, 1, 2], [1, 2, 1, 2, 1, 2]]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_TensorWithAxes, "the tensor to repeat">:$input1,
    Arg<Tosa_Shape, "the number of copies on each axis">:$multiples);
  let results = (outs Res<Tosa_TensorWithAxes, "the copies">:$output);
}

def Tosa_ConcatOp : Tosa_PureOp<"concat"> {
  let summary = "Joins tensors along one axis";
  let description = [{
    The tensors have the same rank, and the same extents on every other axis.

    Element types: `i1`, `i8`, `i16`, `i32`, `f8E4M3FN`, `f8E5M2`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %left = dense<[[1], [4]]>
    // %right = dense<[[2, 3], [5, 6]]>
    %y = tosa.concat %left, %right {axis = 1 : i32}
        : (tensor<2x1xi8>, tensor<2x2xi8>) -> tensor<2x3xi8>
    // %y == dense<[[1, 2, 3], [4, 5, 6]]>
    ```
  }];
  let arguments = (ins
    Arg<Variadic<Tosa_TensorWithAxes>, "one or more tensors, in order">:$input1,
    Arg<I32Attr, "the axis to join along, counted from 0">:$axis);
  let results = (outs Res<Tosa_TensorWithAxes, "the joined tensor">:$output);
}

def Tosa_GatherOp : Tosa_PureOp<"gather"> {
  let summary = "Picks rows by their numbers";
  let description = [{
    Row `w` of batch `n` in the result is row `indices[n, w]` of the same batch in
    `values`. A row may be picked more than once. The indices are `i32`, and one
    that is out of range has no defined result.

    Element types: `i1`, `i8`, `i16`, `i32`, `f8E4M3FN`, `f8E5M2`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %rows = dense<[[[0, 1], [10, 11], [20, 21]]]>
    // %picks = dense<[[2, 0, 2]]>
    %y = tosa.gather %rows, %picks : (tensor<1x3x2xi8>, tensor<1x3xi32>) -> tensor<1x3x2xi8>
    // %y == dense<[[[20, 21], [0, 1], [20, 21]]]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_TensorOfRank<3>, "the rows, as N x K x C">:$values,
    Arg<Tosa_TensorOfRank<2, [I32, I64]>, "the row numbers, as N x W">:$indices);
  let results = (outs Res<Tosa_TensorOfRank<3>, "the picked rows, as N x W x C">:$output);
}

def Tosa_ScatterOp : Tosa_PureOp<"scatter"> {
  let summary = "Replaces rows by their numbers";
  let description = [{
    Copies `values_in`, and puts row `w` of batch `n` of `input` in place of row
    `indices[n, w]`. The indices are `i32`. There is no defined result if one is out
    of range, or comes twice in a batch.

    Element types: `i1`, `i8`, `i16`, `i32`, `f8E4M3FN`, `f8E5M2`, `f16`, `bf16`, `f32`.

    ```mlir run
    // %old = dense<0>
    // %places = dense<[[2, 0]]>
    // %new = dense<[[[1, 2], [3, 4]]]>
    %y = tosa.scatter %old, %places, %new
        : (tensor<1x3x2xi8>, tensor<1x2xi32>, tensor<1x2x2xi8>) -> tensor<1x3x2xi8>
    // %y == dense<[[[3, 4], [0, 0], [1, 2]]]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_TensorOfRank<3>, "the old rows, as N x K x C">:$values_in,
    Arg<Tosa_TensorOfRank<2, [I32, I64]>, "the rows to replace, as N x W">:$indices,
    Arg<Tosa_TensorOfRank<3>, "the new rows, as N x W x C">:$input);
  let results = (outs Res<Tosa_TensorOfRank<3>, "the rows afterwards, as N x K x C">:$values_out);
}
