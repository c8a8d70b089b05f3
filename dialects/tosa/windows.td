// What the ops that slide a window over an image share.

#ifndef OPBOOK_TOSA_WINDOWS_TD
#define OPBOOK_TOSA_WINDOWS_TD

include "tosa/base.td"

class Tosa_Integers<int count> : ConfinedAttr<DenseI64ArrayAttr, [DenseArrayCount<count>]>;

def Tosa_Accumulator : Arg<TypeAttrOf<AnyTypeOf<[I32, I<48>, F16, F32]>>,
                           "the type that sums are kept in, at the least">;
def Tosa_Pad2D : Arg<Tosa_Integers<4>, "the padding at the top, bottom, left and right">;
def Tosa_Stride2D : Arg<Tosa_Integers<2>, "how far the window moves, down and across">;
def Tosa_LocalBound : Arg<DefaultValuedOptionalAttr<BoolAttr, "false">,
    "whether float error is bounded by the inputs of each result, not by the largest input">;

#endif
