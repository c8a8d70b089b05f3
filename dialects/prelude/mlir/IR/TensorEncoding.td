// What a tensor type may carry after its shape.

#ifndef OPBOOK_MLIR_IR_TENSORENCODING_TD
#define OPBOOK_MLIR_IR_TENSORENCODING_TD

include "opbook/Definitions.td"

def VerifiableTensorEncoding : _AttrInterface<"VerifiableTensorEncoding",
  "An encoding that checks the tensor types which carry it.">;

#endif
