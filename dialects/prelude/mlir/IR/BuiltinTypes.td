// MLIR's own types, as constraints.

#ifndef OPBOOK_MLIR_IR_BUILTINTYPES_TD
#define OPBOOK_MLIR_IR_BUILTINTYPES_TD

include "mlir/IR/BuiltinTypeInterfaces.td"

foreach kind = ["Complex", "Function", "Index", "Integer", "MemRef", "None", "Opaque",
                "RankedTensor", "Tuple", "UnrankedMemRef", "UnrankedTensor", "Vector"] in
  def "Builtin_" # kind : _ClassType<kind # "Type", kind # " type">;
def ValueSemantics : NativeTypeTrait<"ValueSemantics">;

#endif
