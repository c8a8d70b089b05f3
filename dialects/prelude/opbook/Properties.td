// Properties: an op's data that is not stored as an attribute.

#ifndef OPBOOK_PROPERTIES_TD
#define OPBOOK_PROPERTIES_TD

include "opbook/Predicates.td"

class Property<string cpp = "", string words = "", string viewedAs = cpp>
    : PropConstraint<TruePred, words, viewedAs> {
  string description = "";
  code storageType = cpp;
  string defaultValue = "";
  Property baseProperty = ?;

  // C++ hooks, which a dialect may set.
  code assignToStorage = "";
  code convertFromAttribute = "";
  code convertFromStorage = "";
  code convertToAttribute = "";
  code hashProperty = "";
  code optionalParser = "";
  code parser = "";
  code printer = "";
  code readFromMlirBytecode = "";
  code writeToMlirBytecode = "";
  string storageTypeValueOverride = "";
}

class IntProp<string cpp, string words = ""> : Property<cpp, !if(!empty(words), cpp, words)>;
def I32Prop : IntProp<"int32_t">;
def I64Prop : IntProp<"int64_t">;
def BoolProp : IntProp<"bool", "boolean">;
def StringProp : Property<"std::string", "string", "::llvm::StringRef">;
def UnitProp : Property<"bool", "unit property"> { let defaultValue = "false"; }

class DefaultValuedProp<Property inner, string cpp = "">
    : Property<inner.storageType, inner.summary, inner.interfaceType> {
  let baseProperty = inner;
  let predicate = inner.predicate;
  let defaultValue = cpp;
}
class OptionalProp<Property inner>
    : Property<"std::optional<" # inner.storageType # ">", "optional " # inner.summary> {
  let baseProperty = inner;
  let defaultValue = "std::nullopt";
}
class ArrayProp<Property each, string words = "">
    : Property<"::llvm::SmallVector<" # each.storageType # ">",
               !if(!empty(words), "array of " # each.summary, words)>;
class IntArrayProp<Property each, string words = ""> : ArrayProp<each, words>;

#endif
