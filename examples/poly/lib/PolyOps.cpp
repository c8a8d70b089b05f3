// The custom directives of PolyOps.td. This example builds only its documentation, so the file
// is an excerpt: a real one also includes the headers that declare the dialect and its ops.

#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"

using namespace mlir;

/// power ::= `x` (`**` integer)?
static ParseResult parsePower(OpAsmParser &parser, IntegerAttr &degree) {
  int64_t exponent = 1;
  if (parser.parseKeyword("x"))
    return failure();
  if (succeeded(parser.parseOptionalStar()) &&
      (parser.parseStar() || parser.parseInteger(exponent)))
    return failure();
  degree = parser.getBuilder().getI64IntegerAttr(exponent);
  return success();
}

static void printPower(OpAsmPrinter &printer, Operation *, IntegerAttr degree) {
  printer << "x";
  if (degree.getInt() != 1)
    printer << " ** " << degree.getInt();
}

#define GET_OP_CLASSES
#include "Poly/PolyOps.cpp.inc"
