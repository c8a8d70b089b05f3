// LLVM's name for a part of the core definitions.

include "opbook/Definitions.td"
