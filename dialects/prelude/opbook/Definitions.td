// What a dialect defines: ops, types and attributes.

#ifndef OPBOOK_DEFINITIONS_TD
#define OPBOOK_DEFINITIONS_TD

include "opbook/Properties.td"
include "opbook/Traits.td"

// Regions and successors.
class Region<Pred test, string words = ""> : RegionConstraint<test, words>;
class VariadicRegion<Region each> : Region<each.predicate, each.summary>;
class _Blocks<string counter, string bound, int n>
    : Region<CPred<"::llvm::" # counter # "($_self, " # n # ")">,
             "region with " # bound # n # " blocks">;
def AnyRegion : Region<CPred<"true">, "any region">;
class SizedRegion<int n> : _Blocks<"hasNItems", "", n> { int blocks = n; }
class MinSizedRegion<int n> : _Blocks<"hasNItemsOrMore", "at least ", n>;
class MaxSizedRegion<int n> : _Blocks<"hasNItemsOrLess", "at most ", n>;

class Successor<Pred test, string words = ""> : SuccessorConstraint<test, words>;
class VariadicSuccessor<Successor each> : Successor<each.predicate, each.summary>;
def AnySuccessor : Successor<?, "any successor">;

// An argument or a result with a description and effects of its own.
class OpVariableDecorator;
class OpVariable<Constraint what, string doc = "", list<OpVariableDecorator> effects = []> {
  Constraint constraint = what;
  string summary = doc;
  list<OpVariableDecorator> decorators = effects;
}
class Arg<Constraint what, string doc = "", list<OpVariableDecorator> effects = []>
    : OpVariable<what, doc, effects>;
class Res<Constraint what, string doc = "", list<OpVariableDecorator> effects = []>
    : OpVariable<what, doc, effects>;

class _Builder<dag parameters, code cpp> {
  dag dagParams = parameters;
  code body = cpp;
}
class OpBuilder<dag parameters, code cpp = ""> : _Builder<parameters, cpp>;
class OpDocGroup {
  string summary;
  string description;
}

// Fields that ops, types and attributes share.
class _Definition<list<Trait> given> {
  string description = "";
  list<Trait> traits = given;
  string assemblyFormat = ?;
  bit hasCustomAssemblyFormat = 0;
  bit skipDefaultBuilders = 0;
  code extraClassDeclaration = "";
  code extraClassDefinition = "";
}

class Op<Dialect owner, string mnemonic, list<Trait> given = []> : _Definition<given> {
  Dialect opDialect = owner;
  string opName = mnemonic;
  string summary = "";
  OpDocGroup opDocGroup = ?;
  dag arguments = (ins);
  dag results = (outs);
  dag regions = (region);
  dag successors = (successor);
  bit hasVerifier = 0;
  bit hasRegionVerifier = 0;

  // The rest only steers generated C++.
  string cppNamespace = owner.cppNamespace;
  list<OpBuilder> builders = ?;
  bit hasCanonicalizeMethod = 0;
  bit hasCanonicalizer = 0;
  bit hasFolder = 0;
  bit useCustomPropertiesEncoding = 0;
}
class Arguments<dag given> { dag arguments = given; }
class Results<dag given> { dag results = given; }

// Types and attributes.
class AttrOrTypeBuilder<dag parameters, code cpp = "", string returns = "">
    : _Builder<parameters, cpp> {
  string returnType = returns;
  bit hasInferredContextParam = 0;
}
class TypeBuilder<dag parameters, code cpp = "", string returns = "">
    : AttrOrTypeBuilder<parameters, cpp, returns>;
class AttrBuilder<dag parameters, code cpp = "", string returns = "">
    : AttrOrTypeBuilder<parameters, cpp, returns>;
let hasInferredContextParam = 1 in {
  class TypeBuilderWithInferredContext<dag parameters, code cpp = "", string returns = "">
      : TypeBuilder<parameters, cpp, returns>;
  class AttrBuilderWithInferredContext<dag parameters, code cpp = "", string returns = "">
      : AttrBuilder<parameters, cpp, returns>;
}

class AttrOrTypeDef<string entity, string name, list<Trait> given, string base>
    : _Definition<given> {
  string mnemonic = ?;
  dag parameters = (ins);
  bit genVerifyDecl = 0;
  string cppClassName = name # entity;
  string cppBaseClassName = base;

  // The rest only steers generated C++.
  list<AttrOrTypeBuilder> builders = ?;
  string storageClass = name # entity # "Storage";
  string storageNamespace = "detail";
  bit genAccessors = 1;
  bit genMnemonicAlias = 0;
  bit genStorageClass = 1;
  bit hasStorageCustomConstructor = 0;
}
class TypeDef<Dialect owner, string name, list<Trait> given = [], string base = "::mlir::Type">
    : DialectType<owner, ?>, AttrOrTypeDef<"Type", name, given, base> {
  string typeName = owner.name # "." # mnemonic;
  let cppType = owner.cppNamespace # "::" # cppClassName;
  let predicate = _IsCpp<cppType>;
  let builderCall = !if(!empty(parameters), "$_builder.getType<" # cppType # ">()", "");
}
class AttrDef<Dialect owner, string name, list<Trait> given = [],
              string base = "::mlir::Attribute">
    : DialectAttr<owner, ?>, AttrOrTypeDef<"Attr", name, given, base> {
  string attrName = owner.name # "." # mnemonic;
  string cppType = owner.cppNamespace # "::" # cppClassName;
  let storageType = cppType;
  let returnType = cppType;
  let predicate = _IsCpp<cppType>;
}

class AttrOrTypeParameter<string cpp, string doc, string accessor = ""> {
  string cppType = cpp;
  string summary = doc;
  string defaultValue = "";
  string syntax = ?;
  string parser = ?;
  string printer = ?;

  // The rest only steers generated C++.
  string cppAccessorType = !if(!empty(accessor), cpp, accessor);
  string cppStorageType = cppType;
  string convertFromStorage = "$_self";
  code allocator = ?;
  code comparator = ?;
}
class TypeParameter<string cpp, string doc, string accessor = "">
    : AttrOrTypeParameter<cpp, doc, accessor>;
class AttrParameter<string cpp, string doc, string accessor = "">
    : AttrOrTypeParameter<cpp, doc, accessor>;
class DefaultValuedParameter<string cpp, string value, string doc = "">
    : AttrOrTypeParameter<cpp, doc> {
  let defaultValue = value;
}
class OptionalParameter<string cpp, string doc = ""> : AttrOrTypeParameter<cpp, doc> {
  let defaultValue = cppStorageType # "()";
}
class StringRefParameter<string doc = "", string value = "">
    : AttrOrTypeParameter<"::llvm::StringRef", doc> {
  let cppStorageType = "std::string";
  let defaultValue = value;
}
class APIntParameter<string doc> : AttrOrTypeParameter<"::llvm::APInt", doc>;
class APFloatParameter<string doc> : AttrOrTypeParameter<"::llvm::APFloat", doc>;
class ArrayRefParameter<string each, string doc = "">
    : AttrOrTypeParameter<"::llvm::ArrayRef<" # each # ">", doc> {
  let cppStorageType = "::llvm::SmallVector<" # each # ">";
}
class OptionalArrayRefParameter<string each, string doc = "">
    : OptionalParameter<"::llvm::ArrayRef<" # each # ">", doc> {
  let cppStorageType = "::llvm::SmallVector<" # each # ">";
}
class AttributeSelfTypeParameter<string doc, string cpp = "::mlir::Type", string builder = "">
    : AttrOrTypeParameter<cpp, doc> {
  let defaultValue = !cond(!ne(builder, ""): builder,
                           !eq(cpp, "::mlir::Type"): "::mlir::NoneType::get($_ctxt)",
                           true: "");
}
class ArrayOfAttr<Dialect owner, string name, string keyword, string each,
                  list<Trait> given = []> : AttrDef<owner, name, given> {
  let mnemonic = keyword;
  let parameters = (ins OptionalArrayRefParameter<each>:$value);
  let assemblyFormat = "`[` (`]`) : ($value^ `]`)?";
}

#endif
