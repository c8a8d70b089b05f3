// Calls and what they call.

#ifndef OPBOOK_MLIR_INTERFACES_CALLINTERFACES_TD
#define OPBOOK_MLIR_INTERFACES_CALLINTERFACES_TD

include "opbook/Definitions.td"

def ArgAndResultAttrsOpInterface : _OpInterface<"ArgAndResultAttrsOpInterface",
  "The op keeps a dictionary of attributes for each argument and result.">;
def CallOpInterface : _OpInterface<"CallOpInterface",
  "The op runs a callable and waits for its results.", [ArgAndResultAttrsOpInterface]>;
def CallableOpInterface : _OpInterface<"CallableOpInterface",
  "The op holds a region that calls can run.", [ArgAndResultAttrsOpInterface]>;

#endif
