// Bounds on integer results.

#ifndef OPBOOK_MLIR_INTERFACES_INFERINTRANGEINTERFACE_TD
#define OPBOOK_MLIR_INTERFACES_INFERINTRANGEINTERFACE_TD

include "opbook/Definitions.td"

def InferIntRangeInterface : _OpInterface<"InferIntRangeInterface",
  "The op bounds its integer results, given bounds on its operands.">;

#endif
