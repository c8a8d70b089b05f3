// Views and slices.

#ifndef OPBOOK_MLIR_INTERFACES_VIEWLIKEINTERFACE_TD
#define OPBOOK_MLIR_INTERFACES_VIEWLIKEINTERFACE_TD

include "opbook/Definitions.td"

def ViewLikeOpInterface : _OpInterface<"ViewLikeOpInterface",
  "The result shares its memory with an operand.">;
def OffsetSizeAndStrideOpInterface : _OpInterface<"OffsetSizeAndStrideOpInterface",
  "The op selects a slice by an offset, a size and a stride for each dimension.">;

#endif
