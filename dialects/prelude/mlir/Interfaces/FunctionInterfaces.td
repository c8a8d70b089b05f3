// Functions.

#ifndef OPBOOK_MLIR_INTERFACES_FUNCTIONINTERFACES_TD
#define OPBOOK_MLIR_INTERFACES_FUNCTIONINTERFACES_TD

include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/CallInterfaces.td"

def FunctionOpInterface : _OpInterface<"FunctionOpInterface",
  "The op is a named function: its body's arguments follow its signature.",
  [Symbol, CallableOpInterface]>;

#endif
