// Casts.

#ifndef OPBOOK_MLIR_INTERFACES_CASTINTERFACES_TD
#define OPBOOK_MLIR_INTERFACES_CASTINTERFACES_TD

include "opbook/Definitions.td"

def CastOpInterface : _OpInterface<"CastOpInterface",
  "The op converts values, and knows which pairs of types it can convert.">;

#endif
