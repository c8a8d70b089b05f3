// Symbols, and the ops that hold or use them.

#ifndef OPBOOK_MLIR_IR_SYMBOLINTERFACES_TD
#define OPBOOK_MLIR_IR_SYMBOLINTERFACES_TD

include "opbook/Definitions.td"

def Symbol : _OpInterface<"SymbolOpInterface", "The op defines a name that `@name` refers to.">;
def SymbolUserOpInterface : _OpInterface<"SymbolUserOpInterface",
  "The op refers to symbols, and checks what they resolve to.">;
def SymbolTable : NativeOpTrait<"SymbolTable">;

#endif
