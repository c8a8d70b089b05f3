// Type constraints: tensors, memrefs, vectors and tuples.

#ifndef OPBOOK_SHAPEDTYPES_TD
#define OPBOOK_SHAPEDTYPES_TD

include "opbook/ScalarTypes.td"

foreach kind = ["Shaped", "Tensor", "RankedTensor", "UnrankedTensor", "MemRef",
                "UnrankedMemRef", "BaseMemRef", "Tuple"] in
  def "Is" # kind # "TypePred" : _Is<kind # "Type">;
def IsVectorOfAnyRankTypePred : _Is<"VectorType">;
def IsFixedVectorOfAnyRankTypePred : _Is<"FixedVectorType">;
def IsVectorTypeWithAnyDimScalablePred : _Is<"ScalableVectorType">;
def IsVectorOfNonZeroRankTypePred
    : And<[IsVectorOfAnyRankTypePred, _As<"VectorType", "getRank() > 0">]>;
def HasValueSemanticsPred : CPred<"$_self.hasTrait<::mlir::ValueSemantics>()">;
def HasRankPred : _As<"ShapedType", "hasRank()">;
def HasStaticShapePred : _As<"ShapedType", "hasStaticShape()">;
def HasStridesPred : _As<"MemRefType", "isStrided()">;

class _OneOf<string mlirClass, string getter, list<int> values>
    : Or<!foreach(value, values, _As<mlirClass, getter # "() == " # value>)>;
class HasAnyRankOfPred<list<int> ranks>
    : And<[HasRankPred, _OneOf<"ShapedType", "getRank", ranks>]>;
class HasRankGreaterOrEqualPred<int least>
    : And<[HasRankPred, _As<"ShapedType", "getRank() >= " # least>]>;

class ContainerType<Type element, Pred outer, code getter, string noun,
                    string cpp = "::mlir::Type">
    : Type<And<[outer, _Of<getter, element.predicate>]>,
           noun # " of " # element.summary # " values", cpp>;

class _ElementIs<Pred test>
    : Concat<"[](::mlir::Type elementType) { return ", _Of<"elementType", test>,
             "; }(::llvm::cast<::mlir::ShapedType>($_self).getElementType())">;
class ShapedContainerType<list<Type> elements, Pred outer, string noun,
                          string cpp = "::mlir::Type">
    : Type<And<[outer, _ElementIs<AnyTypeOf<elements>.predicate>]>,
           noun # " of " # AnyTypeOf<elements>.summary # " values", cpp>;
class _Shaped<string kind, list<Type> elements, list<Pred> tests, string noun>
    : ShapedContainerType<elements, And<[_Is<kind # "Type">] # tests>, noun,
                          "::mlir::" # kind # "Type">;
class _Ranks<list<int> ranks> {
  string words = !interleave(!foreach(rank, ranks, rank # "D"), "/");
}

def AnyShaped : _Shaped<"Shaped", [AnyType], [], "shaped">;

// Tensors.
class TensorOf<list<Type> elements, list<Pred> preds = [], string summary = "tensor">
    : _Shaped<"Tensor", elements, preds, summary>;
class RankedTensorOf<list<Type> elements, list<Pred> preds = [],
                     string summary = "ranked tensor">
    : _Shaped<"RankedTensor", elements, preds, summary>;
class UnrankedTensorOf<list<Type> elements, list<Pred> preds = [],
                       string summary = "unranked tensor">
    : _Shaped<"UnrankedTensor", elements, preds, summary>;
class Non0RankedTensorOf<list<Type> elements>
    : TensorOf<elements, [HasRankGreaterOrEqualPred<1>], "non-0-ranked.tensor">;
class StaticShapeTensorOf<list<Type> elements>
    : RankedTensorOf<elements, [HasStaticShapePred], "statically shaped tensor">;
class TensorRankOf<list<Type> elements, list<int> ranks>
    : RankedTensorOf<elements, [HasAnyRankOfPred<ranks>], _Ranks<ranks>.words # " tensor">;
class 0DTensorOf<list<Type> elements> : TensorRankOf<elements, [0]>;
class 1DTensorOf<list<Type> elements> : TensorRankOf<elements, [1]>;
class 2DTensorOf<list<Type> elements> : TensorRankOf<elements, [2]>;
class 3DTensorOf<list<Type> elements> : TensorRankOf<elements, [3]>;
class 4DTensorOf<list<Type> elements> : TensorRankOf<elements, [4]>;

def AnyTensor : TensorOf<[AnyType]>;
def AnyRankedTensor : RankedTensorOf<[AnyType]>;
def AnyUnrankedTensor : UnrankedTensorOf<[AnyType]>;
def AnyNon0RankedTensor : Non0RankedTensorOf<[AnyType]>;
def AnyStaticShapeTensor : StaticShapeTensorOf<[AnyType]>;
def AnyNon0RankedOrUnrankedTensor
    : AnyTypeOf<[AnyUnrankedTensor, AnyNon0RankedTensor],
                "non-0-ranked or unranked tensor", "::mlir::TensorType">;

// Memrefs.
class MemRefOf<list<Type> elements> : _Shaped<"MemRef", elements, [], "memref">;
class UnrankedMemRefOf<list<Type> elements>
    : _Shaped<"UnrankedMemRef", elements, [], "unranked.memref">;
class RankedOrUnrankedMemRefOf<list<Type> elements, list<Pred> preds = [],
                               string summary = "ranked or unranked memref">
    : _Shaped<"BaseMemRef", elements, preds, summary>;
class _MemRefThat<list<Type> elements, Pred test, string adjective>
    : ConfinedType<MemRefOf<elements>, [test], adjective # MemRefOf<elements>.summary>;
class MemRefRankOf<list<Type> elements, list<int> ranks>
    : _MemRefThat<elements, HasAnyRankOfPred<ranks>, _Ranks<ranks>.words # " ">;
class Non0RankedMemRefOf<list<Type> elements>
    : _MemRefThat<elements, HasRankGreaterOrEqualPred<1>, "non-0-ranked.">;
class StaticShapeMemRefOf<list<Type> elements>
    : _MemRefThat<elements, HasStaticShapePred, "statically shaped ">;
class StridedMemRefOf<list<Type> elements> : _MemRefThat<elements, HasStridesPred, "strided ">;

def AnyMemRef : MemRefOf<[AnyType]>;
def AnyUnrankedMemRef : UnrankedMemRefOf<[AnyType]>;
def AnyRankedOrUnrankedMemRef : RankedOrUnrankedMemRefOf<[AnyType]>;
def AnyNon0RankedMemRef : Non0RankedMemRefOf<[AnyType]>;
def AnyNon0RankedOrUnrankedMemRef : AnyTypeOf<[AnyUnrankedMemRef, AnyNon0RankedMemRef]>;
def AnyStaticShapeMemRef : StaticShapeMemRefOf<[AnyType]>;
def AnyStridedMemRef : StridedMemRefOf<[AnyType]>;

foreach element = [I1, I8, I16, I32, I64, Index, BF16, F16, F32, F64] in {
  def !cast<string>(element) # "Tensor" : TensorOf<[element]>;
  if !ne(element, Index) then
    def !cast<string>(element) # "MemRef" : MemRefOf<[element]>;
}
class TensorOrMemRef<list<Type> elements>
    : ShapedContainerType<elements, Or<[IsTensorTypePred, IsMemRefTypePred]>,
                          "Tensor or MemRef", "::mlir::ShapedType">;

// Vectors.
class _Vector<list<Type> elements, Pred outer, string noun = "vector">
    : ShapedContainerType<elements, outer, noun, "::mlir::VectorType">;
class VectorOfAnyRankOf<list<Type> elements> : _Vector<elements, IsVectorOfAnyRankTypePred>;
class VectorOfNonZeroRankOf<list<Type> elements>
    : _Vector<elements, IsVectorOfNonZeroRankTypePred>;
class FixedVectorOfAnyRank<list<Type> elements>
    : _Vector<elements, IsFixedVectorOfAnyRankTypePred, "fixed-length vector">;
class ScalableVectorOfAnyRank<list<Type> elements>
    : _Vector<elements, IsVectorTypeWithAnyDimScalablePred, "scalable vector">;
class _VectorWith<string getter, string noun, list<int> values>
    : Type<And<[IsVectorOfNonZeroRankTypePred, _OneOf<"VectorType", getter, values>]>,
           " of " # noun # " " # !interleave(values, "/"), "::mlir::VectorType">;
class VectorOfRank<list<int> ranks> : _VectorWith<"getRank", "ranks", ranks>;
class VectorOfLength<list<int> lengths> : _VectorWith<"getNumElements", "length", lengths>;
class _Both<Type first, Type second>
    : AllOfType<[first, second], first.summary # second.summary, first.cppType>;
class VectorOfRankAndType<list<int> ranks, list<Type> elements>
    : _Both<VectorOfNonZeroRankOf<elements>, VectorOfRank<ranks>>;
class VectorOfLengthAndType<list<int> lengths, list<Type> elements>
    : _Both<VectorOfNonZeroRankOf<elements>, VectorOfLength<lengths>>;
class FixedVectorOfRankAndType<list<int> ranks, list<Type> elements>
    : _Both<FixedVectorOfAnyRank<elements>, VectorOfRank<ranks>>;
class FixedVectorOfLengthAndType<list<int> lengths, list<Type> elements>
    : _Both<FixedVectorOfAnyRank<elements>, VectorOfLength<lengths>>;

def AnyVectorOfAnyRank : VectorOfAnyRankOf<[AnyType]>;
def AnyVectorOfNonZeroRank : VectorOfNonZeroRankOf<[AnyType]>;
def AnyFixedVectorOfAnyRank : FixedVectorOfAnyRank<[AnyType]>;
def AnyScalableVectorOfAnyRank : ScalableVectorOfAnyRank<[AnyType]>;

// Tuples.
def AnyTuple : _ClassType<"TupleType", "tuple">;
class TupleOf<list<Type> members>
    : Type<And<[IsTupleTypePred,
                Concat<"::llvm::all_of(::llvm::cast<::mlir::TupleType>($_self).getTypes(), "
                       "[](::mlir::Type t) { return t && (",
                       _Of<"t", AnyTypeOf<members>.predicate>, "); })">]>,
           "tuple with any combination of " # AnyTypeOf<members>.summary # " values">;

// A scalar, or a vector or tensor of it.
class ValueSemanticsContainerOf<list<Type> elements>
    : ShapedContainerType<elements, HasValueSemanticsPred, "container with value semantics">;
class TypeOrValueSemanticsContainer<Type scalar, string words>
    : Type<Or<[scalar.predicate, ValueSemanticsContainerOf<[scalar]>.predicate]>, words>;
def BoolLike : TypeOrValueSemanticsContainer<I1, "bool-like">;
def FloatLike : TypeOrValueSemanticsContainer<AnyFloat, "floating-point-like">;
def SignlessIntegerLike : TypeOrValueSemanticsContainer<AnySignlessInteger, "signless-integer">;
def SignlessIntegerOrIndexLike
    : TypeOrValueSemanticsContainer<AnySignlessIntegerOrIndex, "signless-integer-like">;
def SignlessIntegerOrFloatLike : AnyTypeOf<[SignlessIntegerLike, FloatLike]>;

#endif
