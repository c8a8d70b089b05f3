// Families of attributes that a dialect's own attribute can join.

#ifndef OPBOOK_MLIR_IR_BUILTINATTRIBUTEINTERFACES_TD
#define OPBOOK_MLIR_IR_BUILTINATTRIBUTEINTERFACES_TD

include "opbook/Definitions.td"

def TypedAttrInterface : _AttrInterface<"TypedAttr", "An attribute that has a type.">;
def ElementsAttrInterface : _AttrInterface<"ElementsAttr",
  "The contents of a constant tensor or vector.", [TypedAttrInterface]>;
def MemRefLayoutAttrInterface : _AttrInterface<"MemRefLayoutAttrInterface",
  "A map from a memref's indices to positions in memory.">;

#endif
