// Reads a module from each line of its input, and says whether it is valid.

#include <iostream>

#include "Loom.cpp"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"

int main() {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<LoomDialect>();
  ScopedDiagnosticHandler silence(&context, [](Diagnostic &) { return success(); });
  for (std::string line; std::getline(std::cin, line);)
    std::cout << (parseSourceString<ModuleOp>(line, &context) ? "ok" : "no") << "\n";
}
