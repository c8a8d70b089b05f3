// Prints `ok` or `no` for each line of input: whether the generated parsers of kiln.td accept it.
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

#include <iostream>

#include "dialect-decls.inc"
#include "enum-decls.inc"
#define GET_TYPEDEF_CLASSES
#include "typedef-decls.inc"
#define GET_ATTRDEF_CLASSES
#include "attrdef-decls.inc"

#include "dialect-defs.inc"
#include "enum-defs.inc"
#define GET_TYPEDEF_CLASSES
#include "typedef-defs.inc"
#define GET_ATTRDEF_CLASSES
#include "attrdef-defs.inc"

void kiln::KilnDialect::initialize() {
  addTypes<PotType>();
  addAttributes<
#define GET_ATTRDEF_LIST
#include "attrdef-defs.inc"
      >();
}

int main() {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  context.loadDialect<kiln::KilnDialect>();
  for (std::string line; std::getline(std::cin, line);)
    std::cout << (mlir::parseAttribute(line, &context) ? "ok\n" : "no\n");
}
