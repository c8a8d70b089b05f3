#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"

namespace mill::loom {

struct Hole {
  mlir::StringAttr name;
  unsigned width;
  bool operator==(const Hole &other) const { return name == other.name && width == other.width; }
};

inline llvm::hash_code hash_value(const Hole &hole) {
  return llvm::hash_combine(hole.name, hole.width);
}

mlir::ParseResult parseRoll(mlir::OpAsmParser &parser, mlir::OperationState &state, int dozens,
                            llvm::StringRef keyword = "of");

namespace detail {
mlir::ParseResult parseAllTypes(mlir::OpAsmParser &parser, llvm::ArrayRef<mlir::Type *> inputs,
                                mlir::Type &result);
} // namespace detail

template <class... Types>
mlir::ParseResult parseAllTypes(mlir::OpAsmParser &parser, Types &...types) {
  static_assert(sizeof...(types) > 0);
  llvm::SmallVector<mlir::Type *> all{&types...};
  llvm::ArrayRef<mlir::Type *> view = llvm::ArrayRef(all);
  return detail::parseAllTypes(parser, view.drop_back(1), *view.back());
}

} // namespace mill::loom

#include "dialect-decls.inc"
#include "enum-decls.inc"
#include "type-interface-decls.inc"
#define GET_TYPEDEF_CLASSES
#include "typedef-decls.inc"
#define GET_ATTRDEF_CLASSES
#include "attrdef-decls.inc"
#define GET_OP_CLASSES
#include "op-decls.inc"
