// MLIR's own attributes, as constraints.

#ifndef OPBOOK_MLIR_IR_BUILTINATTRIBUTES_TD
#define OPBOOK_MLIR_IR_BUILTINATTRIBUTES_TD

include "mlir/IR/BuiltinAttributeInterfaces.td"

foreach kind = ["AffineMap", "Array", "DenseIntOrFPElements", "DenseResourceElements",
                "DenseStringElements", "Dictionary", "Float", "Integer", "IntegerSet", "Opaque",
                "SparseElements", "String", "SymbolRef", "Type", "Unit"] in
  def "Builtin_" # kind # "Attr" : _Stored<kind # "Attr", kind # " attribute">;
def Builtin_DenseArray : _Stored<"DenseArrayAttr", "dense array attribute">;
def StridedLayoutAttr : _Stored<"StridedLayoutAttr", "strided layout">;

#endif
