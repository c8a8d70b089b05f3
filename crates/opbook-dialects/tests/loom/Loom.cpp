// The parsers of Loom.td. The tests both interpret this file and compile it.

#include "Loom.h"

#include "mlir/Interfaces/FunctionImplementation.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mill::loom;

// Functions of the same names as the dialect's, which nothing may call.
namespace mill::kiln {
struct FoldOp {
  static ParseResult parse(OpAsmParser &parser, OperationState &state);
};
ParseResult FoldOp::parse(OpAsmParser &parser, OperationState &) {
  return parser.parseKeyword("never");
}
ParseResult parseRoll(OpAsmParser &parser, OperationState &, int) {
  return parser.parseKeyword("never");
}
} // namespace mill::kiln

ParseResult mill::loom::detail::parseAllTypes(OpAsmParser &parser, ArrayRef<Type *> inputs,
                                              Type &result) {
  SMLoc start = parser.getCurrentLocation();
  Type type;
  if (parser.parseType(type))
    return failure();
  if (auto function = dyn_cast<FunctionType>(type)) {
    if (function.getNumInputs() != inputs.size() || function.getNumResults() != 1)
      return parser.emitError(start) << "expected " << inputs.size() << " inputs and one result";
    for (auto [input, written] : llvm::zip(inputs, function.getInputs()))
      *input = written;
    result = function.getResult(0);
    return success();
  }
  for (Type *input : inputs)
    *input = type;
  result = type;
  return success();
}

static ParseResult parseWeave(OpAsmParser &parser, WeaveAttr &weave) {
  StringRef word;
  if (parser.parseKeyword(&word))
    return failure();
  std::optional<Weave> kind = llvm::StringSwitch<std::optional<Weave>>(word)
                                  .Case("tabby", Weave::Plain)
                                  .Default(symbolizeWeave(word));
  if (!kind)
    return parser.emitError(parser.getNameLoc(), "there is no weave " + word);
  weave = WeaveAttr::get(parser.getContext(), *kind);
  return success();
}

static ParseResult parseLengths(OpAsmParser &parser,
                                SmallVectorImpl<OpAsmParser::UnresolvedOperand> &marks,
                                DenseI64ArrayAttr &lengths) {
  return parseDynamicIndexList(parser, marks, lengths, nullptr, AsmParser::Delimiter::Paren);
}

// Two overloads of one arity, with different grammars.
[[maybe_unused]] static OptionalParseResult parseLabel(OpAsmParser &parser, ArrayAttr &labels) {
  return parser.parseAttribute(labels);
}

static OptionalParseResult parseLabel(OpAsmParser &parser, StringAttr &label) {
  if (failed(parser.parseOptionalKeyword("as")))
    return std::nullopt;
  return parser.parseSymbolName(label);
}

static ParseResult parseTargets(OpAsmParser &parser, SmallVectorImpl<Block *> &targets) {
  do {
    if (parser.parseSuccessor(targets.emplace_back()))
      return failure();
  } while (succeeded(parser.parseOptionalKeyword("or")));
  return success();
}

static ParseResult parseHoles(AsmParser &parser, SmallVector<Hole> &holes) {
  llvm::StringSet<> seen;
  return parser.parseCommaSeparatedList([&]() -> ParseResult {
    std::string name;
    uint8_t width = 1;
    if (parser.parseKeywordOrString(&name))
      return failure();
    if (!parser.parseOptionalStar() && parser.parseInteger(width))
      return failure();
    if (!seen.insert(name).second)
      return parser.emitError(parser.getNameLoc()) << "the hole " << name << " is there twice";
    holes.push_back({StringAttr::get(parser.getContext(), name), width});
    return success();
  });
}

static FailureOr<unsigned> parsePercent(AsmParser &parser) {
  unsigned value;
  if (parser.parseInteger(value) || parser.parseKeyword("percent"))
    return failure();
  return value;
}

template <typename... Parts>
static void printAllTypes(Parts &&...) {}
#define printWeave printAllTypes
#define printLengths printAllTypes
#define printLabel printAllTypes
#define printTargets printAllTypes
#define printHoles printAllTypes

#include "dialect-defs.inc"
#include "enum-defs.inc"
#define GET_TYPEDEF_CLASSES
#include "typedef-defs.inc"
#define GET_ATTRDEF_CLASSES
#include "attrdef-defs.inc"
#define GET_OP_CLASSES
#include "op-defs.inc"

void LoomDialect::initialize() {
  addTypes<YarnType, BoltType, CardType>();
  addAttributes<DyeAttr>();
  addOperations<TwistOp, CutOp, FoldOp, RollOp, PunchOp, EndOp, RepeatOp, JumpOp, PatternOp,
                GuessOp>();
}

Type LoomDialect::parseType(DialectAsmParser &parser) const {
  StringRef mnemonic;
  Type type;
  if (generatedTypeParser(parser, &mnemonic, type).has_value())
    return type;
  unsigned plies;
  if (mnemonic == "thread")
    return YarnType::get(getContext(), 1);
  if (mnemonic.consume_front("y") && !mnemonic.getAsInteger(10, plies))
    return YarnType::get(getContext(), plies);
  parser.emitError(parser.getNameLoc(), "there is no such type");
  return {};
}

Type BoltType::parse(AsmParser &parser) {
  SmallVector<int64_t> shape;
  Type element;
  if (parser.parseLess() || parser.parseDimensionList(shape, /*allowDynamic=*/false) ||
      parser.parseType(element) || parser.parseGreater())
    return {};
  if (shape.empty())
    return element;
  int64_t length = 1;
  for (size_t i = 0, e = shape.size(); i != e; ++i)
    length *= shape[i];
  return parser.getChecked<BoltType>(parser.getContext(), length, element);
}

LogicalResult BoltType::verify(function_ref<InFlightDiagnostic()> emitError, int64_t length, Type) {
  if (length == 0)
    return emitError() << "a bolt cannot be empty";
  return success();
}

namespace {
class Clauses {
public:
  explicit Clauses(OpAsmParser &parser) : parser(parser) {}

  template <typename Int>
  ParseResult count(Int &result) {
    return failure(parser.parseLSquare() || parser.parseInteger(result) || parser.parseRSquare());
  }

  ParseResult pins() {
    assert(found.empty() && "they are read once");
    return parser.parseOperandList(found, OpAsmParser::Delimiter::OptionalParen);
  }

  SmallVector<OpAsmParser::UnresolvedOperand> found;

private:
  OpAsmParser &parser;
};
} // namespace

ParseResult FoldOp::parse(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  Clauses clauses(parser);
  OpAsmParser::UnresolvedOperand cloth, size;
  Type type;
  // A view of a variable that is filled later.
  ArrayRef<Type> types(type);
  int times;
  // A failure that is ignored.
  (void)parser.parseOptionalKeyword("neatly");
  if (clauses.count(times) || parser.parseOperand(cloth) || clauses.pins() ||
      parser.parseColonType(type) ||
      parser.resolveOperands(ArrayRef(cloth), types, parser.getNameLoc(), state.operands))
    return failure();
  bool isSized = isa<Sized>(type);
  if (isSized)
    if (parser.parseLBrace() || parser.parseOperand(size) || parser.parseRBrace() ||
        parser.resolveOperand(size, builder.getIndexType(), state.operands))
      return failure();
  auto &properties = state.getOrAddProperties<Properties>();
  properties.setTimes(builder.getI64IntegerAttr(times));
  properties.operandSegmentSizes = {1, isSized, static_cast<int32_t>(clauses.found.size())};
  state.types.append(times, type);
  return parser.resolveOperands(clauses.found, builder.getI1Type(), state.operands);
}

ParseResult mill::loom::parseRoll(OpAsmParser &parser, OperationState &state, int dozens,
                                  StringRef keyword) {
  OpAsmParser::UnresolvedOperand element;
  Type type;
  if (parser.parseOperand(element) || parser.parseKeyword(keyword) || parser.parseType(type))
    return failure();
  state.addTypes(BoltType::get(type, dozens));
  return parser.resolveOperand(element, type, state.operands);
}

ParseResult PunchOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::UnresolvedOperand card;
  StringRef name;
  CardType type;
  if (parser.parseOperand(card) || parser.parseKeyword(&name) || parser.parseColon() ||
      parser.parseCustomTypeWithFallback(type) || parser.resolveOperand(card, type, state.operands))
    return failure();
  for (const auto &hole : llvm::enumerate(type.getHoles())) {
    if (hole.value().name != name)
      continue;
    auto *context = parser.getContext();
    state.addAttribute(getPositionAttrName(state.name),
                       parser.getBuilder().getI32IntegerAttr(hole.index()));
    state.addTypes(IntegerType::get(context, hole.value().width));
    return success();
  }
  return parser.emitError(parser.getNameLoc(), "the card has no such hole");
}

ParseResult RepeatOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::Argument> arguments;
  SmallVector<OpAsmParser::UnresolvedOperand> threads;
  SmallVector<Type> types;
  if (OptionalParseResult list = parser.parseOptionalAssignmentList(arguments, threads);
      list.has_value()) {
    if (failed(*list) || parser.parseColonTypeList(types))
      return failure();
  }
  if (parser.resolveOperands(threads, types, parser.getNameLoc(), state.operands))
    return failure();
  for (auto [argument, type] : llvm::zip(arguments, types))
    argument.type = TypeSwitch<Type, Type>(type)
                        .Case([](BoltType bolt) { return bolt.getElement(); })
                        .Default([](Type other) { return other; });
  Region *body = state.addRegion();
  if (parser.parseRegion(*body, arguments, /*enableNameShadowing=*/{}))
    return failure();
  ensureTerminator(*body, parser.getBuilder(), state.location);
  return success();
}

ParseResult PatternOp::parse(OpAsmParser &parser, OperationState &state) {
  auto build = [](Builder &builder, ArrayRef<Type> inputs, ArrayRef<Type> results,
                  function_interface_impl::VariadicFlag,
                  std::string &) { return builder.getFunctionType(inputs, results); };
  return function_interface_impl::parseFunctionOp(
      parser, state, false, getFunctionTypeAttrName(state.name), build,
      getArgAttrsAttrName(state.name), getResAttrsAttrName(state.name));
}

#define READ_OR_RETURN(step)                                                                       \
  if (step)                                                                                        \
    return failure();

// What opbook cannot work out: it has no `llvm::Regex`.
ParseResult GuessOp::parse(OpAsmParser &parser, OperationState &state) {
  StringRef mode, word;
  if (parser.parseKeyword(&mode) || parser.parseKeyword(&word))
    return failure();
  bool isShort = llvm::Regex("^..?$").match(word);
  if (mode == "check") {
    if (!isShort)
      return parser.emitError(parser.getNameLoc(), "the word is too long");
  } else if (mode == "store") {
    if (isShort)
      state.addAttribute("value", parser.getBuilder().getUnitAttr());
  } else if (mode == "branch") {
    if (isShort && parser.parseComma())
      return failure();
  } else if (mode == "macro") {
    READ_OR_RETURN(parser.parseComma());
  } else if (mode == "assert")
    assert(isShort);
  else if (parser.parseComma())
    return failure();
  return parser.parseKeyword("done");
}

void BoltType::print(AsmPrinter &) const {}
void FoldOp::print(OpAsmPrinter &) {}
void RollOp::print(OpAsmPrinter &) {}
void PunchOp::print(OpAsmPrinter &) {}
void RepeatOp::print(OpAsmPrinter &) {}
void PatternOp::print(OpAsmPrinter &) {}
void GuessOp::print(OpAsmPrinter &) {}
