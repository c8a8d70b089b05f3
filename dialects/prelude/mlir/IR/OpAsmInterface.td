// Hooks into the printer.

#ifndef OPBOOK_MLIR_IR_OPASMINTERFACE_TD
#define OPBOOK_MLIR_IR_OPASMINTERFACE_TD

include "opbook/Definitions.td"

def OpAsmOpInterface : _OpInterface<"OpAsmOpInterface",
  "The op suggests names for its values, or a default dialect for its regions.">;
def OpAsmTypeInterface : _TypeInterface<"OpAsmTypeInterface", "The type suggests an alias.">;
def OpAsmAttrInterface : _AttrInterface<"OpAsmAttrInterface", "The attribute suggests an alias.">;

#endif
