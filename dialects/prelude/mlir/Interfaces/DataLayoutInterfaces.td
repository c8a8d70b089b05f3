// Sizes and alignments.

#ifndef OPBOOK_MLIR_INTERFACES_DATALAYOUTINTERFACES_TD
#define OPBOOK_MLIR_INTERFACES_DATALAYOUTINTERFACES_TD

include "opbook/Definitions.td"

def DataLayoutOpInterface : _OpInterface<"DataLayoutOpInterface",
  "The op fixes the sizes and alignments of the types within it.">;
def DataLayoutTypeInterface : _TypeInterface<"DataLayoutTypeInterface",
  "A type that computes its own size and alignment.">;

#endif
