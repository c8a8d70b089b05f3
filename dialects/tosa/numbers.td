// Element types, shared with the legacy form of the dialect.

#ifndef OPBOOK_TOSA_NUMBERS_TD
#define OPBOOK_TOSA_NUMBERS_TD

include "mlir/IR/OpBase.td"

def Tosa_Integer : AnyTypeOf<[AnySignlessInteger, AnyUnsignedInteger], "integer">;

def Tosa_Quantized : Type<
    And<[CPred<"::llvm::isa<mlir::quant::QuantizedType>($_self)">,
         Or<!foreach(width, [4, 8, 16, 32],
                     CPred<"::llvm::cast<mlir::quant::QuantizedType>($_self)"
                           ".getStorageTypeIntegralWidth() == " # width>)>]>,
    "quantized integer">;

def Tosa_Number : AnyTypeOf<[Tosa_Integer, AnyFloat, Tosa_Quantized], "number">;

class Tosa_ScalarOrMany<Type element> : TypeConstraint<
    Or<[element.predicate, VectorOfNonZeroRankOf<[element]>.predicate,
        TensorOf<[element]>.predicate]>,
    element.summary # ", or a vector or tensor of them">;

#endif
