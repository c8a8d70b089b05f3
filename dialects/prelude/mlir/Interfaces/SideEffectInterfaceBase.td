// LLVM's name for a part of the effects.

include "mlir/Interfaces/SideEffectInterfaces.td"
