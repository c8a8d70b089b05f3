// Conditions, the constraints that name them, and dialects.

#ifndef OPBOOK_PREDICATES_TD
#define OPBOOK_PREDICATES_TD

// Operators of the dags that list an op's parts.
def ins;
def outs;
def region;
def successor;

class Deprecated<string why> { string odsDeprecated = why; }
class CppDeprecated<string why> { string odsCppDeprecated = why; }
class StrFunc<string text> { string result = text; }
class CArg<string cpp, string fallback = ""> {
  string type = cpp;
  string defaultValue = fallback;
}

// A predicate is a tree whose leaves are C++ expressions about `$_self`. They
// are spelt as MLIR spells them, since those are the shapes opbook evaluates.
class Pred;
class CPred<code cpp> : Pred { code predExpr = "(" # cpp # ")"; }

class PredCombinerKind;
foreach kind = ["And", "Or", "Not", "SubstLeaves", "Concat"] in
  def PredCombiner#kind : PredCombinerKind;

class CombinedPred<PredCombinerKind how, list<Pred> parts> : Pred {
  PredCombinerKind kind = how;
  list<Pred> children = parts;
}
class And<list<Pred> all> : CombinedPred<PredCombinerAnd, all>;
class Or<list<Pred> any> : CombinedPred<PredCombinerOr, any>;
class Neg<Pred inner> : CombinedPred<PredCombinerNot, [inner]>;
class SubstLeaves<string from, string to, Pred inner>
    : CombinedPred<PredCombinerSubstLeaves, [inner]> {
  string pattern = from;
  string replacement = to;
}
class Concat<string before, Pred inner, string after>
    : CombinedPred<PredCombinerConcat, [inner]> {
  string prefix = before;
  string suffix = after;
}
defvar TruePred = And<[]>;

// Names that start with an underscore are this prelude's own shorthand. They
// do not exist in LLVM's, so a dialect must not use them.
class _IsCpp<string cpp> : CPred<"::llvm::isa<" # cpp # ">($_self)">;
class _Is<string mlirClass> : _IsCpp<"::mlir::" # mlirClass>;
class _As<string mlirClass, string test>
    : CPred<"::llvm::cast<::mlir::" # mlirClass # ">($_self)." # test>;
class _Of<string subject, Pred test> : SubstLeaves<"$_self", subject, test>;

class Constraint<Pred test, string words = ""> {
  Pred predicate = test;
  string summary = words;
}
class TypeConstraint<Pred test, string words = "", string cpp = "::mlir::Type",
                     string function = ""> : Constraint<test, words> {
  string cppType = cpp;
  string cppFunctionName = function;
}
class AttrConstraint<Pred test, string words = "", string function = "">
    : Constraint<test, words> {
  string cppFunctionName = function;
}
class PropConstraint<Pred test, string words = "", string cpp = "">
    : Constraint<test, words> {
  code interfaceType = cpp;
}
class RegionConstraint<Pred test, string words = ""> : Constraint<test, words>;
class SuccessorConstraint<Pred test, string words = ""> : Constraint<test, words>;

class Dialect {
  string name = ?;
  string summary = ?;
  string description = ?;
  list<string> dependentDialects = [];
  dag discardableAttrs = (ins);
  bit isExtensible = 0;
  bit usePropertiesForAttributes = 1;
  bit useStrictPropertiesInAssemblyFormat = 0;
  bit useDefaultAttributePrinterParser = 0;
  bit useDefaultTypePrinterParser = 0;

  // The rest only steers generated C++.
  string cppNamespace = name;
  code extraClassDeclaration = "";
  bit hasCanonicalizer = 0;
  bit hasConstantMaterializer = 0;
  bit hasNonDefaultDestructor = 0;
  bit hasOperationAttrVerify = 0;
  bit hasOperationInterfaceFallback = 0;
  bit hasRegionArgAttrVerify = 0;
  bit hasRegionResultAttrVerify = 0;
}

#endif
