// The dialect, its types and attributes, and the constraints that its ops share.

#ifndef OPBOOK_TOSA_BASE_TD
#define OPBOOK_TOSA_BASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "tosa/numbers.td"

def Tosa_Dialect : Dialect {
  let name = "tosa";
  let cppNamespace = "::mlir::tosa";
  let summary = "The tensor operators of TOSA 1.0, for neural networks";
  let description = [{
    TOSA is a small set of whole-tensor operators with exactly specified integer
    arithmetic and bounded floating-point error. These are its operators as LLVM 22
    spells them.

    A program can be wrong in three ways, and each is found at a different time:

    | What is wrong | For example | Found by |
    |---|---|---|
    | The op is malformed | a pad that changes the rank | the verifier |
    | TOSA forbids the op | negative padding, or `f64` elements | `--tosa-validate`, and before every run |
    | The data has no defined result | an `i32` sum that overflows | the run, which stops and names the element |

    The verifier lets almost any element type through. Those listed with each op
    are the ones that TOSA 1.0 allows; a run also takes `i64` where the int64
    extension of TOSA 1.1 does. Integers are signless and read as signed, and
    `i1` is the boolean type.
  }];
}

class Tosa_Op<string mnemonic, list<Trait> traits = []> : Op<Tosa_Dialect, mnemonic, traits> {
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
}

// An op without effects, whose result shapes follow from its inputs.
class Tosa_PureOp<string mnemonic, list<Trait> traits = []>
    : Tosa_Op<mnemonic, traits # [InferShapedTypeOpAdaptor, Pure]> {
  let hasVerifier = 1;
}

def Tosa_Shape : TypeDef<Tosa_Dialect, "shape"> {
  let mnemonic = "shape";
  let summary = "A list of integers that is known before the program runs";
  let description = [{
    Holds `rank` extents, offsets or amounts of padding. Only shape ops make such
    a value: it is never the argument of a function or a block.

    ```mlir
    %size = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
    ```
  }];
  let parameters = (ins TypeParameter<"int", "how many integers it holds">:$rank);
  let assemblyFormat = "`<` $rank `>`";
  let genVerifyDecl = 1;
}

class Tosa_ShapeOf<int count> : Type<
    And<[Tosa_Shape.predicate,
         CPred<"::llvm::cast<::mlir::tosa::shapeType>($_self).getRank() == " # count>]>,
    "shape of " # count # " integers">;

class Tosa_Enum<string name, string summary, list<I32EnumAttrCase> cases>
    : I32EnumAttr<name, summary, cases> {
  let cppNamespace = "::mlir::tosa";
  let genSpecializedAttr = 0;
}

class Tosa_EnumAttr<EnumAttrInfo cases, string mnemonic>
    : EnumAttr<Tosa_Dialect, cases, mnemonic> {
  let assemblyFormat = "`<` $value `>`";
}

// Tensors. None may have an extent of 0, and each may be unranked unless it says otherwise.

class Tosa_EveryExtent<string test> : CPred<
    "::llvm::all_of(::llvm::cast<::mlir::RankedTensorType>($_self).getShape(), "
    "[](auto v) { return v " # test # "; })">;

class Tosa_TensorOf<list<Type> elements, string noun = "non-empty tensor", list<Pred> ifRanked = []>
    : TensorOf<elements,
               [Or<[IsUnrankedTensorTypePred,
                    And<[IsRankedTensorTypePred, Tosa_EveryExtent<"!= 0">] # ifRanked>]>],
               noun>;

class Tosa_TensorOfRank<int rank, list<Type> elements = [Tosa_Number]>
    : Tosa_TensorOf<elements, "non-empty " # rank # "-D tensor", [HasAnyRankOfPred<[rank]>]>;

class Tosa_SingleOf<list<Type> elements> : Tosa_TensorOf<
    elements, "one-element 1-D tensor", [HasAnyRankOfPred<[1]>, Tosa_EveryExtent<"== 1">]>;

def Tosa_Tensor : Tosa_TensorOf<[Tosa_Number]>;
def Tosa_Booleans : Tosa_TensorOf<[I1]>;
def Tosa_TensorWithAxes : Tosa_TensorOf<
    [Tosa_Number], "non-empty tensor, with at least one axis,", [HasRankGreaterOrEqualPred<1>]>;
def Tosa_ZeroPoint : Tosa_SingleOf<[Tosa_Integer, AnyFloat]>;

#endif
