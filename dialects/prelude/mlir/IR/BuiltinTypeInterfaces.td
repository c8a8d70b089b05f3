// Families of types that a dialect's own type can join.

#ifndef OPBOOK_MLIR_IR_BUILTINTYPEINTERFACES_TD
#define OPBOOK_MLIR_IR_BUILTINTYPEINTERFACES_TD

include "opbook/Definitions.td"

def FloatTypeInterface : _TypeInterface<"FloatType", "A floating-point type.">;
def ShapedTypeInterface : _TypeInterface<"ShapedType", "A type with a shape and elements.">;
def PtrLikeTypeInterface : _TypeInterface<"PtrLikeTypeInterface", "A type that holds an address.">;
def MemRefElementTypeInterface : _TypeInterface<"MemRefElementTypeInterface",
  "A type that a memref may hold.">;
def VectorElementTypeInterface : _TypeInterface<"VectorElementTypeInterface",
  "A type that a vector may hold.">;

#endif
