// Ops that are given their outputs.

#ifndef OPBOOK_MLIR_INTERFACES_DESTINATIONSTYLEOPINTERFACE_TD
#define OPBOOK_MLIR_INTERFACES_DESTINATIONSTYLEOPINTERFACE_TD

include "opbook/Definitions.td"

def DestinationStyleOpInterface : _OpInterface<"DestinationStyleOpInterface",
  "Each tensor result starts as a copy of an operand, which the op then overwrites.">;

#endif
