// Ops on vectors.

#ifndef OPBOOK_MLIR_INTERFACES_VECTORINTERFACES_TD
#define OPBOOK_MLIR_INTERFACES_VECTORINTERFACES_TD

include "opbook/Definitions.td"

def VectorUnrollOpInterface : _OpInterface<"VectorUnrollOpInterface",
  "The op can be split into the same op on smaller vectors.">;

#endif
