// Loops.

#ifndef OPBOOK_MLIR_INTERFACES_LOOPLIKEINTERFACE_TD
#define OPBOOK_MLIR_INTERFACES_LOOPLIKEINTERFACE_TD

include "opbook/Definitions.td"

def LoopLikeOpInterface : _OpInterface<"LoopLikeOpInterface", "The op repeats a region.">;
def HasParallelRegion : NativeOpTrait<"HasParallelRegion">;

#endif
