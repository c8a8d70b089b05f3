include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/DestinationStyleOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Linalg_Dialect : Dialect {
  let name = "linalg";
  let cppNamespace = "::mlir::linalg";
  let summary = "Loop nests over tensors";
  let description = [{
    One op describes a whole loop nest: which element of each operand a point of the
    nest touches, and what is computed there. This is the part of LLVM's dialect that
    lowerings from TOSA use.
  }];
}

class Linalg_Op<string mnemonic, list<Trait> traits = []> : Op<Linalg_Dialect, mnemonic, traits>;

def IteratorType : I32EnumAttr<"IteratorType", "What a loop of the nest does",
    [I32EnumAttrCase<"parallel", 0>, I32EnumAttrCase<"reduction", 1>]> {
  let cppNamespace = "::mlir::utils";
  let genSpecializedAttr = 0;
}
def IteratorTypeEnum : EnumAttr<Linalg_Dialect, IteratorType, "iterator_type"> {
  let description = [{
    `value` is `parallel` if each round of the loop writes elements of its own, and
    `reduction` if the rounds accumulate into the same ones.
  }];
  let assemblyFormat = "`<` $value `>`";
}

def GenericOp : Linalg_Op<"generic", [AttrSizedOperandSegments, DestinationStyleOpInterface,
    RecursiveMemoryEffects, SingleBlockImplicitTerminator<"YieldOp">]> {
  let summary = "Runs a scalar computation at every point of a loop nest";
  let description = [{
    The nest has a loop for each of `iterator_types`. `indexing_maps` has a map for
    each of `inputs` and `outputs`, from the loops' counters to the indices of an
    element; the operands' shapes thus decide how far each loop runs. `region`
    receives those elements, and yields the outputs' new ones. `result_tensors` are
    the final values of the outputs that are tensors.

    `doc` is a comment, and `library_call` names a function that does the same.

    ```mlir
    %sums = linalg.generic {
        indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
        iterator_types = ["parallel", "reduction"]}
        ins(%t : tensor<4x8xf32>) outs(%zeros : tensor<4xf32>) {
    ^bb0(%x: f32, %sum: f32):
      %next = arith.addf %sum, %x : f32
      linalg.yield %next : f32
    } -> tensor<4xf32>
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$inputs, Variadic<AnyShaped>:$outputs,
    AffineMapArrayAttr:$indexing_maps,
    TypedArrayAttrBase<IteratorTypeEnum, "array of iterator types">:$iterator_types,
    OptionalAttr<StrAttr>:$doc, OptionalAttr<StrAttr>:$library_call);
  let results = (outs Variadic<AnyRankedTensor>:$result_tensors);
  let regions = (region AnyRegion:$region);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Linalg_YieldOp : Linalg_Op<"yield", [Pure, ReturnLike, Terminator]> {
  let summary = "Gives the outputs their new elements";
  let description = [{
    Ends the region of `linalg.generic`. `values` has an element for each output.

    ```mlir
    %filled = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>],
                              iterator_types = ["parallel"]} outs(%t : tensor<4xf32>) {
    ^bb0(%old: f32):
      linalg.yield %x : f32
    } -> tensor<4xf32>
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$values);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Linalg_IndexOp : Linalg_Op<"index", [Pure]> {
  let summary = "Gives a loop's counter";
  let description = [{
    Inside `linalg.generic`, `result` is the counter of the loop number `dim`.

    ```mlir
    %iota = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>],
                            iterator_types = ["parallel"]} outs(%t : tensor<4xindex>) {
    ^bb0(%old: index):
      %i = linalg.index 0 : index
      linalg.yield %i : index
    } -> tensor<4xindex>
    ```
  }];
  let arguments = (ins ConfinedAttr<I64Attr, [IntMinValue<0>]>:$dim);
  let results = (outs Index:$result);
  let assemblyFormat = "$dim attr-dict `:` type($result)";
  let hasVerifier = 1;
}
